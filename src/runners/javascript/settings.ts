import { foldersAbove, joinPath } from '../../base/paths.js'
import { pathGlobMatcher } from '../../base/patterns.js'
import { perFile } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'

/** What can be seen of an object or a value in a settings file without running it. */
export class Setting {
  /** Its string literals, and its regular expression literals with their slashes. */
  readonly strings: string[] = []
  /** Its entries, and the objects in it, which have no key. */
  readonly parts: Setting[] = []
  /** The variables and functions that it uses, and `...` for a spread. */
  readonly words: string[] = []

  constructor(readonly key = '') {}

  /** The entry with this key, in this object or in the one that is this value. */
  get(key: string): Setting | undefined {
    const own = this.parts.find((part) => part.key === key)
    return own ?? this.objects.map((object) => object.get(key)).find(Boolean)
  }

  get objects(): Setting[] {
    return this.parts.filter(({ key }) => key === '')
  }

  /** The strings of an entry, if they are all that it holds. */
  literal(key: string): string[] | undefined {
    const entry = this.get(key)
    return entry?.words.length === 0 ? entry.strings : undefined
  }

  /** Whether it may take entries from elsewhere, so that a missing one need not have its default. */
  get isOpen(): boolean {
    return this.words.some((word) => /^\.\.\.|merge/i.test(word)) || this.objects.some((object) => object.isOpen)
  }
}

const STRING = String.raw`'(?:[^'\\\n]|\\.)*'?|"(?:[^"\\\n]|\\.)*"?|\`[^\`]*\`?`
const TOKEN = new RegExp(
  String.raw`//.*|/\*[^]*?(?:\*/|$)|(${STRING}|[\w$]+)(\s{0,9}:)?|(?<=[:[,]\s{0,40})/(?:[^/\\\n]|\\.)+/?|\.\.\.|[{}[\](),]`,
  'g',
)
const LONGEST_SETTINGS = 50_000
const MOST_DEPTH = 40

const VALUE = String.raw`'[^'\n]*'|"[^"\n]*"|\[[^[\]]*\]`
const BY_MODE = new RegExp(String.raw`\bmode ([!=])== ['"](\w+)['"]\s*\?\s*(${VALUE})\s*:\s*(${VALUE})`, 'g')

/** A JavaScript or JSON settings file, with what it chooses by Vite's `mode`. One that is absent is empty. */
export function settingsIn(files: FileSource, path: string, mode = ''): Setting {
  const text = files.textIn(path).slice(0, LONGEST_SETTINGS)
  const choose = (_: string, sign: string, name: string, yes: string, no: string): string =>
    (name === mode) === (sign === '=') ? yes : no
  return parsedSettings(files, text.replace(BY_MODE, choose))
}

const parsedSettings = perFile((_, source): Setting => {
  const file = new Setting()
  /** An entry has no bracket, and ends at a comma or with the object around it. */
  const open: { setting: Setting; bracket?: string }[] = [{ setting: file, bracket: '' }]
  for (const [token, word = token, colon] of source.matchAll(TOKEN)) {
    if (/^[,}\])]/.test(token) && open.at(-1)?.bracket === undefined) open.pop()
    const { setting = file, bracket } = open.at(-1) ?? {}
    const text = /^['"`]/.test(word) ? word.slice(1, -1).replace(/\\(.)/g, '$1') : word
    const enter = (key: string, opening?: string): void => {
      const part = new Setting(key)
      setting.parts.push(part)
      open.push({ setting: part, bracket: opening })
    }
    if (open.length > MOST_DEPTH) break
    if (colon && bracket === '{') enter(text)
    else if (token === '{') enter('', token)
    else if (token === '[' || token === '(') open.push({ setting, bracket: token })
    else if (/^[}\])]/.test(token)) open.length = Math.max(1, open.length - 1)
    else if (/^(?:['"`]|\/[^/*])/.test(token) && !text.includes('${')) setting.strings.push(text)
    else if (!/^[,/]/.test(token)) setting.words.push(text)
  }
  return file
})

/** Whether the globs take in a path or one of its folders. One that starts with `!` takes it out again. */
export function matchesGlobs(globs: readonly string[], path: string): boolean {
  const matches = (glob: string): boolean => [path, ...foldersAbove(path)].some(pathGlobMatcher(joinPath(glob)))
  return globs.some(matches) && !globs.some((glob) => glob.startsWith('!') && matches(glob.slice(1)))
}

const OWN_SETTINGS = /(?:^|\/)(?:(vitest|jest)\.(?:config|workspace)|\.(mocha)rc)\.\w+$/

/** The settings file that a runner finds by itself in a folder. */
export const settingsFileOf = (files: FileSource, folder: string, id: string): string | undefined =>
  files.inFolder(folder).findLast((path) => OWN_SETTINGS.exec(path)?.includes(id))

export const viteSettingsIn = (folder: string): string[] =>
  ['ts', 'js', 'mts', 'mjs'].map((end) => joinPath(folder, `vite.config.${end}`))
