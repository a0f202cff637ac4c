import { isUnder } from '../base/paths.js'
import type { Ledger } from '../beads/ledger.js'
import { History } from '../graph/co-change.js'
import { largeFolders, withoutFolders } from '../graph/large-folders.js'
import type { Mentions } from '../graph/mentions.js'
import type { Defined } from '../graph/names/meaning.js'
import { Namesakes } from '../graph/namesakes.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Query } from '../task/query.js'
import type { Task } from '../task/task.js'
import type { Commit } from '../workspace/git/history.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { type Answer, exactAnswers, isLoneName } from './answers.js'
import { type Corpus, readCorpus } from './corpus.js'
import { grep, type Hits } from './grep.js'
import { dropMaskedWords } from './masked-words.js'
import { NameSearch } from './name-search.js'
import { siblingHits } from './siblings.js'
import { TermCounts } from './term-counts.js'
import { type QueryTerms, termsOf } from './terms.js'
import { Vocabulary } from './vocabulary.js'

/** One query, with what a search for its names has found. */
export interface ScannedQuery {
  query: Query
  terms: QueryTerms
  /** The exact answers by file, if the query is nothing but a name or a message. */
  answers: Map<string, Answer>
  /** The definitions of each name that the query writes as code. */
  definitions: Map<string, Defined[]>
}

/** What one pass over the workspace found for a task. It is plain data. */
export interface Scan {
  queries: ScannedQuery[]
  corpus: Corpus
  /** The files in which a word of the request lies under a mask. They are ranked on their masked text. */
  hiding: Set<string>
  /** The number of files in each large folder that was not read. */
  skipped: Map<string, number>
  /** The lines that match the caller's patterns, or the sibling of a new flag. */
  hits: Hits[]
  /** The lines of the task's rare names and literals. */
  rare: Hits[]
  history: History
  /** The terms in each commit's message, by its age. */
  messages: TermCounts
  ledger: Ledger
  mentions: Mentions
  namesakes: Namesakes
}

const MAX_LOOKED_UP_NAMES = 16

const messageOf = ({ message }: Commit): string => message

/** Scans the workspace once for the terms of all queries. */
export async function scanWorkspace(task: Task, snapshot: Snapshot, graph: WorkspaceGraph): Promise<Scan> {
  const { files, facts, ledger, mentions } = graph
  const { patterns } = task
  const vocabulary = new Vocabulary()
  const read = task.queries.map((query) => ({ query, terms: termsOf(query, vocabulary) }))
  const written = task.queries.flatMap(({ names }) => names)
  const flag = written.find(({ form, place }) => form === 'flag' && place === 'title')
  if (flag || patterns.length > 0) snapshot.files.keepPeeked()
  const corpusWithout = (folders: Map<string, number>): Promise<Corpus> =>
    readCorpus(withoutFolders(files.paths, folders), files, vocabulary, (path) => graph.evidence.isEvidence(path))
  const skipped = foldersToSkip(task, graph)
  let corpus = await corpusWithout(skipped)
  // A name that no other file has can only be meant there.
  const isElsewhere = ({ query }: (typeof read)[number]): boolean =>
    isLoneName(query) && new NameSearch(corpus, graph).candidatesFor(query.title).length === 0
  if (skipped.size > 0 && read.some(isElsewhere)) {
    skipped.clear()
    corpus = await corpusWithout(skipped)
  }
  const history = new History(withoutPaths(await snapshot.history(), corpus.savedOutput), ledger)
  const messages = TermCounts.ofKept(vocabulary, history.commits, messageOf)
  // The words of a change come from masked text, and so hold no secret.
  const hiding = task.queries.every(({ kind }) => kind === 'changed')
    ? new Set<string>()
    : dropMaskedWords(corpus, messages, facts)
  const search = new NameSearch(corpus, graph)
  const definitionsIn = ({ names }: Query): Map<string, Defined[]> => {
    const own = names.filter(({ form }) => form === 'name').slice(0, MAX_LOOKED_UP_NAMES)
    return new Map(own.map(({ text }) => [text, search.definitionsOf(text)]))
  }
  const queries = read.map((each) => ({
    ...each,
    answers: exactAnswers(each.query, each.terms, search),
    definitions: definitionsIn(each.query),
  }))
  const title = task.queries.find(({ bodyIsCode }) => !bodyIsCode)?.title ?? ''
  // With patterns, the caller has said which lines it wants listed.
  const rare = patterns.length > 0 ? [] : search.rareLines(written, title)
  const hits = await grep(patterns, corpus, graph)
  if (flag) hits.push(...siblingHits(flag.text, title, history.commits, search))
  const namesakes = skipped.size > 0 ? new Namesakes([...corpus.byPath.keys()]) : graph.namesakes
  return { queries, corpus, hiding, skipped, hits, rare, history, messages, ledger, mentions, namesakes }
}

/** The large vendored and fixture folders that nothing in the request points to, with their numbers of files. */
function foldersToSkip({ queries, patterns, scope }: Task, { files, mentions }: WorkspaceGraph): Map<string, number> {
  if (patterns.length > 0) return new Map()
  const pointsTo = (folder: string, { anchors, pointers, dependents, body, bodyIsCode }: Query): boolean => {
    const isInside = ({ path }: { path: string }): boolean => isUnder(path, folder)
    if (anchors.some((path) => isUnder(path, folder)) || [...pointers, ...dependents].some(isInside)) return true
    if (bodyIsCode) return false
    const named = mentions.in(body).filter(({ form, certainty }) => form === 'path' && certainty === 1)
    return named.some(isInside) || body.includes(folder.includes('/') ? folder : `${folder}/`)
  }
  const isPointedTo = (folder: string): boolean =>
    (scope.isNarrowed && files.under(folder).some(scope.offers)) || queries.some((query) => pointsTo(folder, query))
  return new Map([...files.fromPaths(largeFolders)].filter(([folder]) => !isPointedTo(folder)))
}

/** History as if these files had never been committed, so that to save a preview does not change the next one. */
function withoutPaths(commits: Commit[], saved: ReadonlySet<string>): Commit[] {
  if (saved.size === 0) return commits
  return commits.flatMap((commit) => {
    const paths = commit.paths.filter((path) => !saved.has(path))
    return paths.length === 0 && commit.paths.length > 0 ? [] : { ...commit, paths }
  })
}
