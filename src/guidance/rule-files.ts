import picomatch from 'picomatch'
import { memoize, unique } from '../collections.js'
import type { Rule } from '../output/schemas/preview.js'
import { extensionOf, foldersAbove, isUnder, joinPath } from '../paths.js'
import { decodeText } from '../workspace/decode.js'
import type { FileSource } from '../workspace/file-source.js'
import { readGuidanceFile, workspaceFile } from '../workspace/guidance-files.js'
import { frontMatterValues } from './front-matter.js'

/** Each governs all of its folder. Of names in one row, only the first that exists counts. */
const FOLDER_WIDE = [
  ['AGENTS.override.md', 'AGENTS.md'],
  ['CLAUDE.md'],
  ['.claude/CLAUDE.md'],
  ['CLAUDE.local.md'],
  ['GEMINI.md'],
  ['.github/copilot-instructions.md'],
  ['.cursorrules'],
]

/** Folders of rule files, whose front matter says what they govern. */
const BY_GLOB: Array<{ folder: string; isRule(path: string): boolean; globsOf(text: string): string[] }> = [
  {
    folder: '.cursor/rules',
    isRule: (path) => extensionOf(path) === 'mdc',
    globsOf: (text) =>
      /^true$/i.test(frontMatterValues(text, 'alwaysApply')[0] ?? '')
        ? ['**']
        : frontMatterValues(text, 'globs').map((glob) => (glob.includes('/') ? glob : glob.replace(/^!?/, '$&**/'))),
  },
  {
    folder: '.claude/rules',
    isRule: (path) => extensionOf(path) === 'md',
    globsOf: (text) => {
      const globs = frontMatterValues(text, 'paths')
      return globs.length > 0 ? globs : ['**']
    },
  },
  {
    folder: '.github/instructions',
    isRule: (path) => path.endsWith('.instructions.md'),
    globsOf: (text) => frontMatterValues(text, 'applyTo'),
  },
]

const GLOB_LIMITS = { characters: 500, wildcards: 5, wildcardsInName: 3 }

interface RuleFile {
  path: string
  /** Links to one file share it. */
  location: string
  isLink: boolean
  governs(path: string): boolean
}

/** Finds the rule files of other agents. They are pointed to and never quoted, since each agent loads its own. */
export function ruleFilePointers(root: string, files: FileSource): (paths: readonly string[]) => Rule[] {
  const open = (path: string, folder: string, globsOf: (text: string) => string[]): RuleFile[] => {
    const file = workspaceFile(root, path)
    const text = decodeText(readGuidanceFile(file).bytes)
    if (text.trim() === '') return []
    const matches = matcherOf(globsOf(text))
    const governs = (each: string): boolean =>
      isUnder(each, folder) && matches(folder === '' ? each : each.slice(folder.length + 1))
    return [{ path, location: file.location, isLink: files.text(path) === undefined, governs }]
  }
  const inFolder = memoize((folder: string): RuleFile[] => [
    ...FOLDER_WIDE.flatMap(
      (names) => names.map((name) => joinPath(folder, name)).find((path) => files.has(path)) ?? [],
    ).flatMap((path) => open(path, folder, () => ['**'])),
    ...BY_GLOB.flatMap((kind) =>
      pathsUnder(files.paths, joinPath(folder, kind.folder))
        .filter(kind.isRule)
        .flatMap((path) => open(path, folder, kind.globsOf)),
    ),
  ])
  return (paths) => {
    const pointers = new Map<string, Rule>()
    for (const file of unique(paths.flatMap(foldersAbove)).flatMap(inFolder)) {
      const [first, ...others] = unique(paths).filter(file.governs)
      if (first === undefined || (file.isLink && pointers.has(file.location))) continue
      const text = `${file.path} has rules for ${first}${others.length > 0 ? ` and ${others.length} more` : ''}`
      pointers.set(file.location, {
        text,
        category: 'RULE_FILE',
        state: 'POINTER',
        confidence: null,
        source_path: file.path,
      })
    }
    return [...pointers.values()]
  }
}

function matcherOf(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 1 && globs[0] === '**') return () => true
  const usable = globs.filter(isQuickToMatch).map((glob) => glob.replace(/^(!?)\.?\//, '$1').replace(/\/$/, '/**'))
  const anyOf = (patterns: string[]): ((path: string) => boolean) =>
    picomatch(patterns.filter(Boolean), { dot: true, noextglob: true, nonegate: true })
  const isIncluded = anyOf(usable.filter((glob) => !glob.startsWith('!')))
  const isExcluded = anyOf(usable.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)))
  return (path) => isIncluded(path) && !isExcluded(path)
}

/** Matching takes longer with each wildcard, by a factor of the path's length. Of a brace, one choice counts. */
function isQuickToMatch(glob: string): boolean {
  const wildcardsIn = (text: string): number => text.split(/\*+/).length - 1
  return (
    glob.length <= GLOB_LIMITS.characters &&
    wildcardsIn(glob.replace(/\{[^{}]*\}/g, (choices) => (choices.includes('*') ? 'x*x' : ''))) <=
      GLOB_LIMITS.wildcards &&
    glob.split(/[/,]/).every((name) => wildcardsIn(name) <= GLOB_LIMITS.wildcardsInName)
  )
}

/** A binary search, so that a workspace without rule files pays nothing for its size. */
function pathsUnder(sorted: readonly string[], folder: string): string[] {
  const firstFrom = (bound: string): number => {
    let [low, high] = [0, sorted.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((sorted[middle] as string) < bound) low = middle + 1
      else high = middle
    }
    return low
  }
  // "0" is the character after the slash.
  return sorted.slice(firstFrom(`${folder}/`), firstFrom(`${folder}0`))
}
