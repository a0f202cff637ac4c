import { append, memoize, unique } from '../base/collections.js'
import { extensionOf, folderOf, foldersFrom, joinPath } from '../base/paths.js'
import { firstFew } from '../base/phrases.js'
import type { Rule } from '../schemas/preview.js'
import { decodeText } from '../workspace/file-content.js'
import type { FileSource } from '../workspace/file-source.js'
import { readGuidanceFile, workspaceFile } from '../workspace/guidance/files.js'
import type { PathTest } from '../workspace/settings/globs.js'
import { frontMatterValues } from './front-matter.js'
import { atAnyDepth, byGlobs, byIgnoreRules } from './rule-globs.js'

const everything: PathTest = () => true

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
const BY_GLOB: Array<{ folder: string; isRule(path: string): boolean; testOf(text: string): PathTest }> = [
  {
    folder: '.cursor/rules',
    isRule: (path) => extensionOf(path) === 'mdc',
    testOf: (text) =>
      /^true$/i.test(frontMatterValues(text, 'alwaysApply')[0] ?? '')
        ? everything
        : byGlobs(frontMatterValues(text, 'globs').map(atAnyDepth)),
  },
  {
    folder: '.claude/rules',
    isRule: (path) => extensionOf(path) === 'md',
    testOf: (text) => {
      const globs = frontMatterValues(text, 'paths')
      return globs.length > 0 ? byIgnoreRules(globs) : everything
    },
  },
  {
    folder: '.github/instructions',
    isRule: (path) => path.endsWith('.instructions.md'),
    testOf: (text) => byGlobs(frontMatterValues(text, 'applyTo')),
  },
]

interface RuleFile {
  path: string
  /** Links to one file share it. */
  location: string
  isLink: boolean
  /** Asked only of paths in its folder. */
  governs(path: string): boolean
}

/** Finds the rule files of other agents. They are pointed to and never quoted, since each agent loads its own. */
export function ruleFilePointers(root: string, files: FileSource): (paths: readonly string[]) => Rule[] {
  const open = (path: string, folder: string, testOf: (text: string) => PathTest): RuleFile[] => {
    const file = workspaceFile(root, path)
    const text = decodeText(readGuidanceFile(file).bytes)
    if (text.trim() === '') return []
    const matches = testOf(text)
    const governs = (each: string): boolean => matches(folder === '' ? each : each.slice(folder.length + 1))
    return [{ path, location: file.location, isLink: files.text(path) === undefined, governs }]
  }
  const inFolder = memoize((folder: string): RuleFile[] => [
    ...FOLDER_WIDE.flatMap(
      (names) => names.map((name) => joinPath(folder, name)).find((path) => files.has(path)) ?? [],
    ).flatMap((path) => open(path, folder, () => everything)),
    ...BY_GLOB.flatMap((kind) =>
      files
        .under(joinPath(folder, kind.folder))
        .filter(kind.isRule)
        .flatMap((path) => open(path, folder, kind.testOf)),
    ),
  ])
  return (paths) => {
    const pointers = new Map<string, Rule>()
    const above = memoize((folder: string): RuleFile[] => foldersFrom(folder).flatMap(inFolder))
    const governed = new Map<RuleFile, string[]>()
    for (const path of unique(paths))
      for (const file of above(folderOf(path))) if (file.governs(path)) append(governed, file, path)
    for (const [file, own] of governed) {
      if (file.isLink && pointers.has(file.location)) continue
      const text = `${file.path} has rules for ${firstFew(own, 1)}`
      pointers.set(file.location, {
        text,
        category: 'RULE_FILE',
        state: 'POINTER',
        confidence: null,
        source_path: file.path,
        ...(above('').includes(file) &&
          file.governs('any') &&
          file.governs('any/file') && { everywhere: true as const }),
      })
    }
    return [...pointers.values()]
  }
}
