import { unique } from '../../base/collections.js'
import { firstFew, plural } from '../../base/phrases.js'
import { roleOf } from '../../languages/roles.js'
import { remoteRefs, unpushedCommits } from '../../workspace/git/history.js'
import { inputMatcher } from '../../workspace/settings/globs.js'
import { withoutLedger } from './beads.js'
import type { Contract } from './contract.js'
import type { Checker, Outcome, Subject } from './subject.js'

const DOCS_NAMED = 3

export function operatorDocs({ epic, children, graph: { files, ledger } }: Subject): Outcome {
  if (!epic) return withoutLedger(ledger)
  const changed = unique(children.flatMap((child) => child.docs_or_evidence_paths)).filter(
    (path) => roleOf(path) === 'doc',
  )
  const present = changed.filter((path) => files.content(path).problem !== 'missing')
  const gone = changed.map((path) => `${path} was changed, but no longer exists.`)
  return {
    faults: present.length > 0 ? [] : gone.length > 0 ? gone : ['No child changed a doc.'],
    seen: [`The children changed ${firstFew(present, DOCS_NAMED)}.`],
    action: 'Document the work, in a commit that names one of the children.',
  }
}

/** The children's commits lie in HEAD's history, so they are pushed when HEAD is. */
export async function pushedCommits({ snapshot, contract, children }: Subject): Promise<Outcome> {
  const { git, repository, gitProblem } = snapshot
  if (gitProblem) return { faults: [`git could not be used (${gitProblem}).`], seen: [], action: 'Make git work here.' }
  const action = 'Push, or fetch if that was done from elsewhere. Only local remote-tracking refs are read.'
  const head = repository?.head
  if (!git || !head) return { faults: ['There are no commits.'], seen: [], action: 'Commit the work, and push it.' }
  const known = await remoteRefs(git)
  const required = (contract.required_remote_refs ?? []).map((ref) => ref.replace(/^(refs\/)?remotes\//, ''))
  const faultOf = async (ref?: string): Promise<string[]> => {
    if (ref === undefined ? known.length === 0 : !known.includes(ref))
      return [`There is no remote-tracking ref${ref === undefined ? '' : ` ${ref}`}.`]
    const unpushed = new Set(await unpushedCommits(git, head, ref))
    if (unpushed.size === 0) return []
    const owners = children.filter(({ commit, commits }) => [commit ?? '', ...commits].some((id) => unpushed.has(id)))
    const among = owners.length > 0 ? `, with work of ${owners.map(({ bead_id }) => bead_id).join(', ')}` : ''
    return [
      `${ref ?? 'Every remote-tracking ref'} lacks ${plural(unpushed.size, 'commit')} up to ${head.slice(0, 8)}${among}.`,
    ]
  }
  const faults = await Promise.all(required.length > 0 ? required.map(faultOf) : [faultOf()])
  const seen = [`HEAD (${head.slice(0, 8)}) is on ${required.join(' and ') || 'a remote-tracking ref'}.`]
  return { faults: faults.flat(), seen, action }
}

/** A check of the contract's own: each path exists, and each text occurs in one of them. */
export const definedCheck =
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
