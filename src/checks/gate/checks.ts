import querystring from 'node:querystring'
import { unique } from '../../base/collections.js'
import { CtxError } from '../../base/errors.js'
import { readJsonl } from '../../base/jsonl.js'
import { fileNameOf, folderOf, joinPath } from '../../base/paths.js'
import { firstFew, plural } from '../../base/phrases.js'
import { type Bead, BLOCKING_TYPES, type Ledger, stalenessOf, whyNoBeads } from '../../beads/ledger.js'
import type { Evidence } from '../../evidence/catalog.js'
import type { WorkspaceGraph } from '../../graph/workspace-graph.js'
import { roleOf } from '../../languages/roles.js'
import { splitCommands } from '../../runners/command-line/arguments.js'
import type { Check, ChildArtifacts, Contract, QualityResult } from '../../schemas/closeout-gate.js'
import { isCommitted, remoteRefs, unpushedCommits } from '../../workspace/git/history.js'
import { inputMatcher } from '../../workspace/settings/globs.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import { locateUserPath } from '../../workspace/user-paths.js'
import { firstLines } from '../finding.js'

/** All that the checks judge. */
interface Subject {
  snapshot: Snapshot
  graph: WorkspaceGraph
  contract: Contract
  /** Undefined when the Beads file gives no beads to look it up in. */
  epic: Bead | undefined
  gateBead: Bead | undefined
  /** With their lists of paths in full. */
  children: ChildArtifacts[]
  /** The children and all beads below them, without deleted ones and the gate bead. */
  members: Bead[]
  results: QualityResult[]
}

/** A check passes when it finds no faults. */
interface Outcome {
  faults: string[]
  /** What a passing check has seen. */
  seen?: string[]
  /** What to do about the faults. */
  action: string
}

type Checker = (subject: Subject) => Outcome | Promise<Outcome>

const BUILT_IN = new Map<string, Checker>([
  ['child_beads_closed', childBeadsClosed],
  ['child_artifact_mapping', childArtifactMapping],
  ['operator_docs', operatorDocs],
  ['readme_freshness', readmeFreshness],
  ['bead_ledger_reconciled', ledgerReconciled],
  ['pushed_commits', pushedCommits],
  ['quality_gates', qualityGates],
])

const MAX_EVIDENCE_LINES = 100

export async function runChecks(subject: Subject): Promise<Check[]> {
  const { contract, epic, results } = subject
  const listed = contract.required_check_ids ?? []
  const required = unique(listed.length > 0 ? listed : [...BUILT_IN.keys(), ...Object.keys(contract.checks ?? {})])
  // What the contract or the caller states is enforced even where the list of checks leaves it out.
  const implied = Object.entries({
    child_beads_closed: !epic || contract.required_child_bead_ids?.length,
    pushed_commits: contract.required_remote_refs?.length,
    quality_gates: results.length || contract.required_quality_gate_ids?.length,
  }).flatMap(([id, isStated]) => (isStated && !required.includes(id) ? id : []))
  const checks = await Promise.all([...required, ...implied].map((id) => runCheck(id, subject)))
  return checks.filter(({ id, status }) => status === 'fail' || required.includes(id))
}

export function checkersOf(id: string, { checks = {} }: Contract): Checker[] {
  const definition = Object.hasOwn(checks, id) ? checks[id] : undefined
  return [BUILT_IN.get(id) ?? [], definition ? definedCheck(definition) : []].flat()
}

async function runCheck(id: string, subject: Subject): Promise<Check> {
  const outcomes = await Promise.all(checkersOf(id, subject.contract).map((check) => check(subject)))
  if (outcomes.length === 0) {
    const action = 'Define each under "checks" in the contract, or take it out of "required_check_ids".'
    return { id, status: 'fail', evidence: [`${id} is required, but nothing defines it.`], action }
  }
  const failing = outcomes.filter(({ faults }) => faults.length > 0)
  const seen = outcomes.flatMap((outcome) => outcome.seen ?? [])
  const evidence = firstLines(failing.length === 0 ? seen : failing.flatMap(({ faults }) => faults), MAX_EVIDENCE_LINES)
  if (failing.length === 0) return { id, status: 'pass', evidence }
  return { id, status: 'fail', evidence, action: failing.map(({ action }) => action).join(' ') }
}

function childBeadsClosed({ graph: { ledger }, epic, children, members }: Subject): Outcome {
  if (!epic) return withoutLedger(ledger)
  if (children.length === 0) {
    const action = 'Check the id, or list its beads under "required_child_bead_ids" in a contract.'
    return { faults: [`${epic.id} has no children.`], action }
  }
  const unfinished = members.flatMap((bead) => {
    const { status, why } = ledger.actionability(bead)
    return status === 'closed_reference_only' ? [] : `${bead.id} is not closed: ${why}.`
  })
  const absent = children.filter(({ bead_id }) => !ledger.get(bead_id))
  return {
    faults: [...absent.map(({ bead_id }) => `${bead_id} is required, but is not in ${ledger.path}.`), ...unfinished],
    seen: [`${plural(members.length, 'bead')} under ${epic.id}, all closed.`],
    action: 'Finish and close them, or move them out of the epic. Name the bead for this closeout with --gate-bead.',
  }
}

function childArtifactMapping(subject: Subject): Outcome {
  const { children } = subject
  if (!subject.epic || children.length === 0) return childBeadsClosed(subject)
  const faults = children.flatMap(({ bead_id, commit, close_reason, path_count }) => {
    const needs = { commit, 'close reason': close_reason, 'changed path': path_count }
    const lacking = Object.entries(needs).flatMap(([name, value]) => (value ? [] : `no ${name}`))
    return lacking.length > 0 ? `${bead_id} has ${lacking.join(', ')}.` : []
  })
  return {
    faults,
    seen: ['Each child has a commit, a close reason and a changed path.'],
    action:
      'Name each bead in the message of a commit that holds its work, and close it with a reason. In a shallow clone, fetch the history.',
  }
}

async function ledgerReconciled({ snapshot, graph, epic, gateBead, members }: Subject): Promise<Outcome> {
  const { ledger } = graph
  if (!epic) return withoutLedger(ledger)
  const records = [epic, ...(gateBead && gateBead !== epic ? [gateBead] : []), ...members]
  // A team that keeps an export shares its beads through that file, whichever source was read here.
  const { saved } = ledger
  const hasExport = saved.state !== 'no_export'
  const isSaved = !hasExport || (snapshot.git !== undefined && (await isCommitted(snapshot.git, saved.path)))
  const staleness = ledger.staleness ?? (ledger.source === 'bd' ? stalenessOf(saved, 0) : undefined)
  // The epic and its gate bead close together, so one may wait for the other.
  const closing = new Set([epic.id, gateBead?.id])
  const faults = [
    ...(isSaved ? [] : [`${saved.path} is not committed as it stands.`]),
    ...(staleness ? [staleness.message] : []),
    ...badLines(ledger, records),
    ...records.flatMap((bead) => recordFaults(bead, ledger, closing)),
  ]
  const seen = `${hasExport ? `${saved.path} is committed` : 'The tracker keeps no export'}, and ${plural(records.length, 'record')} parse and have no dangling or open blocker.`
  const action = `Settle these in the tracker, export it (${ledger.exportCommand}) and commit the file.`
  return { faults, seen: [seen], action }
}

/** A line that cannot be parsed may be one of the epic's, unless it shows the id of another bead and none of these. */
function badLines(ledger: Ledger, records: readonly Bead[]): string[] {
  const { file } = ledger
  if (file.state !== 'loaded' || ledger.faultCount === 0) return []
  const lines = file.bytes.toString('utf8').split('\n')
  return [...readJsonl(file.bytes)].flatMap((entry) => {
    if (entry.kind === 'record' && typeof entry.value.id === 'string') return []
    if (entry.kind === 'record' && ('_schema' in entry.value || '_type' in entry.value)) return []
    const text = lines[entry.line - 1] ?? ''
    const isForeign =
      /"id" ?: ?"[^"]{1,200}"/.test(text) &&
      !records.some(({ id }) => text.includes(`"${id}"`) || text.includes(`"${id}.`))
    const problem = entry.kind === 'record' ? 'has no "id"' : entry.problem
    return isForeign ? [] : `Line ${entry.line} of ${ledger.path} ${problem}.`
  })
}

function recordFaults(bead: Bead, ledger: Ledger, closing: ReadonlySet<string | undefined>): string[] {
  const edges = bead.dependencies.flatMap(({ type, dependsOnId }) => {
    const isBlocking = BLOCKING_TYPES.has(type)
    if (closing.has(dependsOnId) || (!isBlocking && type !== 'parent-child')) return []
    const target = ledger.get(dependsOnId)
    if (!target) return `${bead.id} depends on ${dependsOnId}, which is not in the file.`
    const isDone = ledger.actionability(target).status.endsWith('_reference_only')
    return isBlocking && !isDone ? `${bead.id} is blocked by ${dependsOnId} (${target.status}).` : []
  })
  return bead.unreadableField ? [`The ${bead.unreadableField} field of ${bead.id} cannot be read.`, ...edges] : edges
}

function withoutLedger(ledger: Ledger): Outcome {
  const { message, action } = whyNoBeads(ledger)
  return { faults: [message], action }
}

const DOCS_NAMED = 3

function operatorDocs({ epic, children, graph: { files, ledger } }: Subject): Outcome {
  if (!epic) return withoutLedger(ledger)
  const paths = unique(children.flatMap((child) => child.docs_or_evidence_paths))
  const changed = paths.filter((path) => roleOf(path) === 'doc')
  const present = changed.filter((path) => files.content(path).problem !== 'missing')
  const gone = changed.map((path) => `${path} was changed, but no longer exists.`)
  return {
    faults: present.length > 0 ? [] : gone.length > 0 ? gone : ['No child changed a doc.'],
    seen: [`The children changed ${firstFew(present, DOCS_NAMED)}.`],
    action: 'Document the work, in a commit that names one of the children.',
  }
}

/** The children's commits lie in HEAD's history, so they are pushed when HEAD is. */
async function pushedCommits({ snapshot, contract, children }: Subject): Promise<Outcome> {
  const { git, repository, gitProblem } = snapshot
  if (gitProblem) return { faults: [`git could not be used (${gitProblem}).`], action: 'Make git work here.' }
  const action = 'Push, or fetch if that was done from elsewhere. Only local remote-tracking refs are read.'
  const head = repository?.head
  if (!git || !head) return { faults: ['There are no commits.'], action: 'Commit the work, and push it.' }
  const known = await remoteRefs(git)
  const required = (contract.required_remote_refs ?? []).map((ref) => ref.replace(/^(refs\/)?remotes\//, ''))
  const faultOf = async (ref?: string): Promise<string[]> => {
    if (ref === undefined ? known.length === 0 : !known.includes(ref))
      return [`There is no remote-tracking ref${ref === undefined ? '' : ` ${ref}`}.`]
    const unpushed = new Set(await unpushedCommits(git, head, ref))
    if (unpushed.size === 0) return []
    const owners = children.filter(({ commit, commits }) => [commit ?? '', ...commits].some((id) => unpushed.has(id)))
    const among = owners.length > 0 ? `, with work of ${owners.map(({ bead_id }) => bead_id).join(', ')}` : ''
    const commits = `${plural(unpushed.size, 'commit')} up to ${head.slice(0, 8)}`
    return [`${ref ?? 'Every remote-tracking ref'} lacks ${commits}${among}.`]
  }
  const faults = await Promise.all(required.length > 0 ? required.map(faultOf) : [faultOf()])
  const seen = [`HEAD (${head.slice(0, 8)}) is on ${required.join(' and ') || 'a remote-tracking ref'}.`]
  return { faults: faults.flat(), seen, action }
}

/** A check of the contract's own: each path exists, and each text occurs in one of them. */
const definedCheck =
  ({ paths, contains = [] }: NonNullable<Contract['checks']>[string]): Checker =>
  ({ graph }) => {
    const { files } = graph
    const filesAt = (written: string): string[] =>
      files.paths.filter(inputMatcher(written)).filter((each) => files.peek(each).problem !== 'missing')
    const found = paths.map(filesAt)
    const readable = found.flat().filter((path) => contains.length > 0 && !graph.withholding(path))
    const holders = contains.map((text) =>
      readable.find((path) => files.text(path)?.normalize().includes(text.normalize().replaceAll('\r\n', '\n'))),
    )
    return {
      faults: [
        ...paths.flatMap((path, at) => (found[at]?.length ? [] : `${path} is absent, ignored or excluded.`)),
        ...contains.flatMap((text, at) => (holders[at] ? [] : `"${text}" does not occur in ${paths.join(', ')}.`)),
      ],
      seen: [`Present: ${paths.join(', ')}.`, ...contains.map((text, at) => `${holders[at]} holds "${text}".`)],
      action: 'Finish that work, or correct the check in the contract.',
    }
  }

const README = /^(?:\.github\/|docs\/)?readme(?:\.(?:md|markdown|mdx|rst|adoc|txt))?$/i
/** An inline link or image, a link definition, and a link or image in HTML. */
const LINK =
  /\]\( {0,8}(?:<([^<>]{1,400})>|((?:[^\s()]|\([^\s()]{0,80}\)){1,400})(?=[ )]))|^ {0,3}\[(?!\^)[^\]]{1,200}\]: {1,8}<?([^\s<>]{1,400})>?(?= {0,8}$| {1,8}["'(])|\b(?:href|src)=["']([^"']{1,400})["']/g

async function readmeFreshness({ snapshot: { files, root }, graph }: Subject): Promise<Outcome> {
  const [path] = files.paths.filter((each) => README.test(each)).sort((a, b) => folderOf(a).length - folderOf(b).length)
  const text = path === undefined ? undefined : files.text(path)
  if (path === undefined) return { faults: ['There is no README.'], action: 'Write one.' }
  if (text === undefined) return { faults: [`${path} is withheld or cannot be read.`], action: 'Write one.' }
  const links = localLinks(text, path)
  const broken = links.filter(({ target }) => !locateUserPath(`${root}/${target}`, root, () => false).exists)
  const cited = await graph.evidence.assess(unique(graph.evidence.citedIn(text, path).map((each) => each.path)))
  const unfit = cited.filter((each) => each.status !== 'current' && !broken.some(({ target }) => target === each.path))
  const causeOf = ({ path: file, why }: Evidence): string => (graph.withholding(file) ? '' : `: ${why}`)
  return {
    faults: [
      ...broken.map(({ target, line }) => `${path}:${line} links to ${target}, which does not exist.`),
      ...unfit.map((each) => `${path} cites ${each.path}, which is ${each.status}${causeOf(each)}.`),
    ],
    seen: [
      `${path} has ${plural(links.length, 'local link')} and cites ${plural(cited.length, 'evidence file')}, all good.`,
    ],
    action: 'Correct the links, and generate the evidence again or stop citing it.',
  }
}

/** The workspace paths that a document links to. Code and comments hold examples, not links. */
export function localLinks(markdown: string, path: string): Array<{ target: string; line: number }> {
  let closer: string | undefined
  return markdown.split('\n').flatMap((text, index) => {
    const trimmed = text.trimStart()
    if (closer !== undefined) {
      if (closer === '-->' ? text.includes(closer) : trimmed.startsWith(closer)) closer = undefined
      return []
    }
    const opensComment = trimmed.startsWith('<!--') && !text.includes('-->')
    closer = opensComment ? '-->' : /^(?:`{3,20}(?!`|.{0,400}`)|~{3,20})/.exec(trimmed)?.[0]
    if (closer !== undefined) return []
    return [...text.replace(/`[^`]{0,400}`|<!--.{0,400}?-->/g, '').matchAll(LINK)].flatMap((match) => {
      const written = match.slice(1).find((group) => group !== undefined) ?? ''
      const file = querystring.unescape(written.split(/[#?]/, 1)[0] ?? '')
      if (file === '' || /^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(written)) return []
      const target = joinPath(file.startsWith('/') ? '' : folderOf(path), file)
      // `../../issues` leads to a page of the site that hosts the repository.
      return target.startsWith('..') ? [] : { target, line: index + 1 }
    })
  })
}

const FLAG = '--quality-gate-result'

/** Results are taken as they are reported. No command is run. */
function qualityGates({ contract, results }: Subject): Outcome {
  const required = contract.required_quality_gate_ids
  const wrappers = Object.entries(contract.required_command_wrappers ?? {})
  const unreported = (required ?? []).filter((id) => !results.some((result) => result.id === id))
  const faults = [
    ...(required === undefined && results.length === 0 ? ['No result was reported.'] : []),
    ...(unreported.length > 0 ? [`No result was reported for ${unreported.join(', ')}.`] : []),
    ...results.flatMap(({ id, status }) => (status === 'fail' ? `${id} was reported as failing.` : [])),
    ...results.flatMap(({ id, command }) =>
      wrappers.flatMap(([program, wrapper]) =>
        runsBare(command, program, wrapper) ? `${id} ran ${program} without "${wrapper}".` : [],
      ),
    ),
  ]
  const passing = `${plural(results.length, 'result')} reported, all passing.`
  const seen = results.length === 0 ? 'The contract requires no result.' : passing
  return { faults, seen: [seen], action: `Run the checks, and report each with ${FLAG} "id=pass:command".` }
}

export function parseQualityResult(text: string): QualityResult {
  const [, id = '', word = '', command = ''] = /^([^=]*)=([^:]*):(.*)$/s.exec(text) ?? []
  const status = word.trim().toLowerCase()
  if (id.trim() !== '' && command.trim() !== '' && (status === 'pass' || status === 'fail'))
    return { id: id.trim(), status, command: command.trim() }
  const fix = 'Write it as "id=pass:command" or "id=fail:command".'
  throw new CtxError('bad_quality_result', `${FLAG} "${text}" cannot be read. ${fix}`)
}

/** Whether some part of a shell line runs `program` with no `wrapper` before it. */
function runsBare(line: string, program: string, wrapper: string): boolean {
  return splitCommands(line).some((command) => {
    // A quoted word may be a command for `sh -c`.
    const words = wordsOf(command.join(' '))
    const at = indexOfWords(words, wordsOf(program))
    return at >= 0 && indexOfWords(words.slice(0, at), wordsOf(wrapper)) < 0
  })
}

/** A program is the same by its path as by its name. An assignment, such as `HOME=/opt/cargo`, names none. */
const wordsOf = (text: string): string[] =>
  text
    .trim()
    .split(/\s+/)
    .map((word) => (word.includes('=') ? word : fileNameOf(word).replace(/\.exe$/, '')))

const indexOfWords = (words: string[], wanted: string[]): number =>
  words.findIndex((_, start) => wanted.every((word, offset) => words[start + offset] === word))
