import { forEachAtOnce, lazy, memoize, unique } from '../base/collections.js'
import { describeBytes, LIMITS } from '../base/limits.js'
import { extensionOf, fileNameOf, folderOf, joinPath } from '../base/paths.js'
import { firstFew } from '../base/phrases.js'
import type { ContentProblem } from '../workspace/file-content.js'
import type { FileSource } from '../workspace/file-source.js'
import type { ChangedSince } from '../workspace/git/diff.js'
import { globMatcher, inputMatcher } from '../workspace/settings/globs.js'
import type { Settings } from '../workspace/settings/settings.js'
import { type Freshness, finding, freshnessOf, hasGenerationTime, parseEvidence, summarize } from './document.js'
import { type Mention, mentionsIn, pathsInJson } from './mentions.js'
import { isOwnOutput } from './own-output.js'

export interface Evidence extends Freshness {
  path: string
  /** One short line of metadata, never the body. */
  summary: string
  /** The workspace files that it names, sorted. */
  namedPaths: string[]
}

interface EvidenceOptions extends Pick<Settings, 'evidenceGlobs' | 'expectedInputs' | 'staleAfterDays'> {
  now: number
  changedSince: ChangedSince
  /** For a file that `FileSource.text` does not give: one past its size limit, or one that is not listed. */
  read?: (path: string) => string | undefined
  /** Why a listed file has no content. It may be this run's own output, or not on disk although git lists it. */
  problemOf?: (path: string) => ContentProblem | undefined
  /** The files that a sparse checkout leaves out. */
  skipped?: () => Promise<Set<string> | undefined>
}

const EVIDENCE_FOLDER = /(?:^|\/)(?:evidence|reports)\//i
const DOCS_FOLDER = /(?:^|\/)docs\//i
/** A source folder may be called `reports` too, and its manifests are not evidence. */
const MANIFEST = /(?:^|\/)(?:package(?:-lock)?|composer|deno|[jt]sconfig(?:\.\w+)?|\.[\w.-]+)\.json$/
/** Each may start a git process. */
const ASSESSED_AT_ONCE = 8

/** Which files are evidence, who cites them, and whether each can be believed today. */
export class EvidenceCatalog {
  readonly #matchesGlob: (path: string) => boolean
  readonly #isDatedDoc = memoize((path: string) => {
    const text = this.#text(path)
    return text !== undefined && hasGenerationTime(text) && !isOwnOutput(text)
  })
  readonly #isOwnOutput = memoize(
    (path: string) => this.options.problemOf?.(path) === 'own_output' || isOwnOutput(this.#text(path) ?? ''),
  )
  readonly #assessOne = memoize((path: string) => this.#judge(path))

  /** All evidence that is listed or that the settings expect, sorted. */
  readonly paths = lazy((): readonly string[] => {
    const unlisted = this.options.expectedInputs
      .filter((path) => !/[*?{]/.test(path) && !this.files.paths.some(inputMatcher(path)))
      .map((path) => joinPath(path.replaceAll('\\', '/')))
    const candidates = unique([...this.files.paths, ...unlisted])
    return candidates.filter((path) => this.isEvidence(path) && !this.#isOwnOutput(path)).sort()
  })

  constructor(
    private readonly files: FileSource,
    private readonly options: EvidenceOptions,
  ) {
    this.#matchesGlob = globMatcher(options.evidenceGlobs)
  }

  /** The path need not exist. Only JSON under `docs/` is read, so elsewhere the caller must rule out own output. */
  isEvidence(path: string): boolean {
    if (this.#matchesGlob(path)) return !this.files.isFolder(path)
    if (extensionOf(path) !== 'json' || MANIFEST.test(path)) return false
    return EVIDENCE_FOLDER.test(path) || (DOCS_FOLDER.test(path) && this.files.has(path) && this.#isDatedDoc(path))
  }

  /** The evidence, present or absent, that a doc, bead or request names: each path once for each line it is on. */
  citedIn(text: string, fromPath?: string): { path: string; line: number }[] {
    const hint = this.options.evidenceGlobs.length > 0 ? /[./]/ : /\.json/i
    if (!hint.test(text)) return []
    const isListed = (mention: Mention): boolean => readings(mention, fromPath).some((path) => this.files.has(path))
    return text.split('\n').flatMap((lineText, index) => {
      if (!hint.test(lineText)) return []
      return unique(mentionsIn(lineText, isListed).flatMap((mention) => this.#resolve(mention, fromPath) ?? []))
        .filter((path) => path !== fromPath && this.isEvidence(path) && !this.#isOwnOutput(path))
        .map((path) => ({ path, line: index + 1 }))
    })
  }

  /** One result for each path, in the same order. */
  async assess(paths: readonly string[]): Promise<Evidence[]> {
    await forEachAtOnce(paths, ASSESSED_AT_ONCE, this.#assessOne)
    return Promise.all(paths.map(this.#assessOne))
  }

  #resolve(mention: Mention, fromPath: string | undefined): string | undefined {
    const candidates = readings(mention, fromPath)
    const listed = candidates.find((path) => this.files.has(path))
    if (listed !== undefined) return listed
    if (mention.isLink) return candidates[0]
    // Prose often gives only the end of a path. A plain name such as `results.json` could be any file.
    const ending = `/${joinPath(mention.path)}`
    const endings = this.files.named(fileNameOf(ending)).filter((path) => path.endsWith(ending))
    if (endings.length > 0) return endings.length === 1 && /[/_-]/.test(mention.path) ? endings[0] : undefined
    const isAbsentFile = mention.path.includes('/') && !mention.path.startsWith('/') && extensionOf(mention.path) !== ''
    return isAbsentFile ? candidates[0] : undefined
  }

  async #judge(path: string): Promise<Evidence> {
    const text = this.#text(path)
    if (text === undefined && (!this.files.has(path) || this.options.problemOf?.(path) === 'missing')) {
      const isSkipped = this.files.has(path) && (await this.options.skipped?.())?.has(path)
      const missing = isSkipped
        ? finding('notCheckedOut', 'the file is not checked out')
        : finding('absent', 'the file does not exist')
      return { path, ...missing, summary: 'absent', namedPaths: [] }
    }
    const document =
      text === undefined ? `is unreadable, binary or over ${describeBytes(LIMITS.recordBytes)}` : parseEvidence(text)
    if (typeof document === 'string')
      return { path, ...finding('broken', `the file ${document}`), summary: 'unreadable', namedPaths: [] }

    const named = pathsInJson(document.value, (candidate) => this.files.has(candidate))
    named.delete(path)
    const { commit } = document
    let freshness = freshnessOf(document, this.options.now, this.options.staleAfterDays)
    if (freshness.status === 'current' && commit !== undefined && named.size > 0)
      freshness = (await this.#outdatedByContent(path, commit, [...named])) ?? freshness
    const namedPaths = [...named].filter((candidate) => this.files.has(candidate)).sort()
    return { path, ...freshness, summary: summarize(document), namedPaths }
  }

  /** `named` holds absent paths too, because deleting a file changes it. */
  async #outdatedByContent(path: string, commit: string, named: string[]): Promise<Freshness | undefined> {
    const itsCommit = /^[\da-f]+$/.test(commit) ? `commit ${commit.slice(0, 12)}` : 'its commit'
    const changed = await this.options.changedSince(commit, named)
    if (changed === undefined) {
      if (!named.some((candidate) => this.files.has(candidate) || this.files.isFolder(candidate))) return undefined
      const why = `${itsCommit} is not in the history here, so the paths that it names cannot be compared`
      return finding('unknownCommit', why)
    }
    const others = changed.filter((file) => file !== path && !this.#isOwnOutput(file))
    return others.length > 0 ? finding('stale', `${firstFew(others, 1)} changed since ${itsCommit}`) : undefined
  }

  #text(path: string): string | undefined {
    return this.files.text(path) ?? this.options.read?.(path)
  }
}

/** The workspace paths that a mention may mean, the likelier first. */
function readings({ path, isLink }: Mention, fromPath: string | undefined): string[] {
  const fromRoot = joinPath(path)
  if (path.startsWith('/') || fromPath === undefined) return fromRoot.startsWith('..') ? [] : [fromRoot]
  const fromDocument = joinPath(folderOf(fromPath), path)
  const ordered = isLink || path.startsWith('../') ? [fromDocument, fromRoot] : [fromRoot, fromDocument]
  return ordered.filter((reading) => !reading.startsWith('..'))
}
