import picomatch from 'picomatch'
import { append, memoize, unique } from '../base/collections.js'
import { extensionOf, folderOf, foldersAbove, foldersFrom, joinPath } from '../base/paths.js'
import { firstFew } from '../base/phrases.js'
import type { Rule } from '../schemas/preview.js'
import { decodeText } from '../workspace/file-content.js'
import type { FileSource } from '../workspace/file-source.js'
import { readGuidanceFile, workspaceFile } from '../workspace/guidance/files.js'
import type { PathTest } from '../workspace/settings/globs.js'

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
      const pointer: Rule = { text, category: 'RULE_FILE', state: 'POINTER', confidence: null, source_path: file.path }
      const isEverywhere = above('').includes(file) && file.governs('any') && file.governs('any/file')
      pointers.set(file.location, isEverywhere ? { ...pointer, everywhere: true } : pointer)
    }
    return [...pointers.values()]
  }
}

const GLOB_LIMITS = { characters: 500, wildcards: 5, wildcardsInName: 3 }

/** A path must match one of the globs, and none of those that start with `!`. */
function byGlobs(globs: readonly string[]): PathTest {
  const included = globs.filter((glob) => !glob.startsWith('!')).map((glob) => globTest(glob, true))
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => globTest(glob, true))
  return (path) => included.some((test) => test(path)) && !excluded.some((test) => test(path))
}

/** As in .gitignore, the last rule that matches decides, and a folder takes all that it holds. Braces work too. */
function byIgnoreRules(globs: readonly string[]): PathTest {
  const rules = globs.map((glob) => ({ glob, test: globTest(atAnyDepth(glob.replace(/\/$/, ''))) }))
  const isTaken = (path: string, isFolder: boolean): boolean =>
    rules.findLast(({ glob, test }) => (isFolder || !glob.endsWith('/')) && test(path))?.glob.startsWith('!') === false
  return (path) => isTaken(path, false) || foldersAbove(path).some((folder) => folder !== '' && isTaken(folder, true))
}

const atAnyDepth = (glob: string): string => (glob.includes('/') ? glob : glob.replace(/^!?/, '$&**/'))

/** Brackets and braces are also tried as plain characters, since routes and templates are named with them. */
function globTest(written: string, withContents = false): PathTest {
  const glob = written
    .normalize()
    .replace(/^!?(\.?\/)?/, '')
    .replace(/\/$/, '/**')
  if (glob === '' || !isQuickToMatch(glob)) return () => false
  const readings = [/\\.|[()|+]/g, /\\.|[()|+[\]]/g, /\\.|[()|+[\]{}]/g].map((plain) =>
    glob.replace(plain, (found) => `\\${found.at(-1)}`),
  )
  const matches = picomatch(readings, { dot: true, noextglob: true, nonegate: true, strictSlashes: true })
  return (path) => matches(path.normalize()) || (withContents && path.normalize().startsWith(`${glob}/`))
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

/**
 * The values of one key of a file's front matter: a list in either YAML form, or one comma-separated string.
 * A YAML parser will not do, because Cursor writes `globs: *.ts, lib/**`, which is not YAML.
 */
export function frontMatterValues(text: string, key: string): string[] {
  const lines = text.trimStart().split('\n')
  const end = lines.findIndex((line, at) => at > 0 && line.trim() === '---')
  if (lines[0]?.trim() !== '---' || end < 0) return []
  const start = lines.slice(0, end).findIndex((line) => line.toLowerCase().startsWith(`${key.toLowerCase()}:`))
  if (start < 0) return []
  const next = lines.findIndex((line, at) => at > start && (at === end || /^\w[\w-]*:/.test(line)))
  const rows = [lines[start]?.slice(key.length + 1) ?? '', ...lines.slice(start + 1, next)]
    .map((line) => (line.split(/(?:^|\s)#/, 1)[0] ?? '').trim().replace(/^[>|][+-]?$/, ''))
    .filter((line) => line !== '')
  return valuesIn(rows).filter((each) => each !== '' && each !== 'null')
}

function valuesIn(rows: readonly string[]): string[] {
  if (rows.every((row) => /^-\s/.test(row))) return rows.flatMap((row) => globsOfItem(unquoted(row.slice(1))))
  const value = rows.join(',')
  // A path such as `[lang]/[id]` is no list, and keeps its brackets.
  const list = /^\[(?![\w.-]*\].)(.*)\]$/.exec(value)?.[1]
  const items = splitAtCommas(list ?? value)
  return list === undefined && items.length === 1 ? splitAtCommas(items[0] ?? '') : items.flatMap(globsOfItem)
}

/** An item of a list is one glob, commas and all, unless each of its parts is plainly a glob of its own. */
function globsOfItem(item: string): string[] {
  const parts = splitAtCommas(item)
  return parts.every((part) => part.includes('*')) ? parts : [item]
}

/** A value in quotes, or else one that runs to a comma that is neither escaped nor in braces or brackets. */
const VALUE =
  /\s*(?:"[^"]*"|'[^']*')\s*(?=,|$)|(?:\\.|\{(?:[^{}]|\{[^{}]{0,500}\}){0,500}\}|\[[^[\]]{0,80}\]|[^,]){1,2000}/g

const splitAtCommas = (text: string): string[] => (text.match(VALUE) ?? []).map(unquoted)

const unquoted = (value: string): string =>
  value
    .trim()
    .replace(/^["']|["']$/g, '')
    .trim()
