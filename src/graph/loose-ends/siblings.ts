// The files or folders beside a new one, and how other files name them.
import { memoize, unique } from '../../base/collections.js'
import { extensionOf, fileNameOf, folderOf, foldersAbove, isUnder, stemOf } from '../../base/paths.js'
import { escapeRegExp, wordsOf } from '../../base/words.js'
import { isNamed } from '../../languages/definition.js'
import { languageOf } from '../../languages/index.js'
import { roleOf, subjectOf } from '../../languages/roles.js'
import { type Change, isComment } from './change.js'

const MOST = { siblings: 12, names: 4, ownNames: 20, filesOfFolder: 50, lineLength: 500 }

export class Siblings {
  /** Those named most like the new one first, and then the newest. */
  readonly all: string[]
  readonly isFolder: boolean
  /** The files of a package are used by the names that they define, and not by their paths. */
  readonly isPackaged: boolean

  /** `entry` is the new file or folder, and `path` the file that stands for it. */
  constructor(
    private readonly entry: string,
    private readonly path: string,
    added: ReadonlySet<string>,
    private readonly change: Change,
  ) {
    const { files, history } = change
    const parent = folderOf(entry)
    this.isFolder = entry !== path
    this.isPackaged = !this.isFolder && (languageOf(path)?.folderIsPackage ?? false) && !/\.(?:sql|tf)$/.test(path)
    const alike = files
      .under(parent)
      .filter(
        (other) => !added.has(other) && extensionOf(other) === extensionOf(path) && roleOf(other) === roleOf(path),
      )
    const isBeside = (other: string): boolean => other !== parent && folderOf(other) === parent
    const all = this.isFolder
      ? unique(alike.flatMap((other) => foldersAbove(other).filter(isBeside)))
      : alike.filter((other) => isBeside(other) && subjectOf(other) === stemOf(other))
    const words = wordsOf(stemOf(entry))
    const likeness = memoize((other: string) => wordsOf(stemOf(other)).filter((word) => words.includes(word)).length)
    const ageOf = (other: string): number => history.agesOf(other).at(-1) ?? history.commits.length
    this.all = all.sort((a, b) => likeness(b) - likeness(a) || ageOf(a) - ageOf(b)).slice(0, MOST.siblings)
  }

  /** The words by which a file would name the new entry or a sibling. A Go file has its exported names first. */
  readonly namesOf = memoize((each: string): string[] => {
    if (this.isFolder || !each.endsWith('.go'))
      return [this.isFolder ? fileNameOf(each) : stemOf(each)].filter(({ length }) => length > 1)
    const isOwn = each === this.entry
    const defined = this.change
      .facts(each)
      .raw.outline()
      .filter((one) => isNamed(one) && (isOwn || one.parents.length === 0) && one.name.length > 5)
    return unique(defined.map(({ name }) => name))
      .sort((a, b) => Number(/^[A-Z]/.test(b)) - Number(/^[A-Z]/.test(a)))
      .slice(0, isOwn ? MOST.ownNames : MOST.names)
  })

  /** The last line on which a file names an entry, or 0. */
  lineOf(user: string, each: string): number {
    const parent = folderOf(this.entry)
    const name = `(?:${this.namesOf(each).map(escapeRegExp).join('|')})`
    const afterFolder = parent ? String.raw`\b${escapeRegExp(fileNameOf(parent))}(?:[./\\]|::| import )` : '(?!)'
    const fromWithin =
      isUnder(user, parent) || user === `${parent}.rs`
        ? String.raw`\./|\bmod |\b(?:from|import) \.*|\b(?:super|self|crate)::`
        : '(?!)'
    const asFile = String.raw`(?<![\w./-])${name}${this.isFolder ? '/' : String.raw`\.${escapeRegExp(extensionOf(this.path))}\b`}`
    const alone = String.raw`["'\x60]${name}["'\x60]|^\s*(?:- |<module>)?${name}(?:,|</module>)?$`
    const pattern = new RegExp(
      this.isPackaged
        ? `\\b${name}\\b`
        : String.raw`(?:${afterFolder}|${fromWithin})${name}(?![\w-])|${asFile}|${alone}`,
    )
    const isCode = languageOf(user) !== undefined
    return (
      1 +
      this.change
        .rawLines(user)
        .findLastIndex(
          (text) => text.length < MOST.lineLength && pattern.test(text) && !(isCode && isComment(text.trim())),
        )
    )
  }

  /** The ages of the oldest commits of the siblings, which mostly added them. */
  firstCommits(): number[] {
    const { files, history } = this.change
    const filesOf = (each: string): readonly string[] =>
      this.isFolder ? files.under(each).slice(0, MOST.filesOfFolder) : [each]
    return this.all
      .map((each) => Math.max(...filesOf(each).map((path) => history.agesOf(path).at(-1) ?? -1)))
      .filter((age) => age >= 0)
  }
}
