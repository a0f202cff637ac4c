// A review shows the change itself, the riskiest part first, and then only what is tied to it.
import { groupBy, unique } from '../base/collections.js'
import { identifiersOf } from '../base/words.js'
import type { Offer } from '../bundle/offer.js'
import type { Affected } from '../graph/changes/affected.js'
import type { Edit } from '../graph/changes/edit.js'
import { wordingHunks } from '../graph/changes/wording.js'
import { isDistinct } from '../graph/names/meaning.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Role, roleOf } from '../languages/roles.js'
import { explainLines } from '../rank/explain.js'
import { scoreOf } from '../rank/reasons.js'
import { diffPointers } from '../task/changed.js'
import type { Query } from '../task/query.js'
import type { FileDiff, Hunk } from '../workspace/git/diff.js'
import type { Claim } from './claims.js'

/** The riskiest first. What is not logic comes after the callers that a change breaks. */
const RISKS = {
  interface: { strength: 1, why: 'changes a signature, or removes a name' },
  source: { strength: 1, why: 'changes logic' },
  other: { strength: 1, why: 'is changed' },
  test: { strength: 1, why: 'changes a test' },
  doc: { strength: 0.5, why: 'changes a doc' },
  wording: { strength: 0.35, why: 'changes only comments or layout' },
}

type Risk = keyof typeof RISKS

const RISK_OF_ROLE: Record<Role, Risk> = {
  source: 'source',
  test: 'test',
  doc: 'doc',
  other: 'other',
  evidence: 'other',
}

/** In the files after these, comments are not told from logic, since no bundle has room for either. */
const MAX_JUDGED_FILES = 100

/** The query of a change, with its files and its changed lines in the order of their risk. */
export function inOrderOfRisk(query: Query, edits: readonly Edit[], affected: readonly Affected[]): Query {
  const breaking = affected.filter(({ change, uses, broken }) => change !== 'body' && uses.length + broken.length > 0)
  const breakingIn = groupBy(breaking, ({ path }) => path)
  const editOf = new Map(edits.map((edit) => [edit.path, edit]))
  const edited = query.anchors.filter((path) => query.diffs.has(path))
  const judged = edited.map((path, at) => {
    const edit = editOf.get(path) as Edit
    const names = new Set(breakingIn.get(path)?.map(({ name }) => name))
    const wording = at < MAX_JUDGED_FILES ? wordingHunks(edit) : undefined
    const riskOf = (hunk: Hunk): Risk => {
      if (wording?.has(hunk)) return 'wording'
      const breaks = names.size > 0 && identifiersOf(hunk.removed.join('\n')).some((name) => names.has(name))
      return breaks ? 'interface' : RISK_OF_ROLE[roleOf(path)]
    }
    return { path, byRisk: groupBy(edit.hunks, riskOf) }
  })
  const pointers = Object.entries(RISKS).flatMap(([risk, { strength, why }]) => {
    const diffs = judged.flatMap(({ path, byRisk }): Array<[string, FileDiff]> => {
      const hunks = byRisk.get(risk as Risk)
      return hunks ? [[path, { hunks }]] : []
    })
    return diffPointers(new Map(diffs), why, strength)
  })
  // A file without a diff keeps its place.
  const riskiest = unique([...pointers.map(({ path }) => path), ...edited]).values()
  const anchors = query.anchors.map((path) => (query.diffs.has(path) ? (riskiest.next().value as string) : path))
  return { ...query, anchors, pointers }
}

const MAX_READ_CHANGES = 200

/** The edges of the graph, as against shared words. */
const EDGE = /^(?:twin|namesake|import(?:ed|ing)|changed_\w*with|depends_on_change)$/
/** A file that an edge leads to, and that is this likely to need an edit too, is worth a look in any case. */
const FOLLOWS = { chance: 0.15, points: 0.3 }

/**
 * Beside a diff, shared words are no tie. A guess must spell a name that the change defines, define one that it spells,
 * or lie in a file that is likely to follow the change.
 */
export function tiedToChange(guesses: readonly Offer[], claims: readonly Claim[], graph: WorkspaceGraph): Offer[] {
  const changes = claims.filter(({ isChange }) => isChange).slice(0, MAX_READ_CHANGES)
  if (changes.length === 0) return [...guesses]
  const defined = new Set(changes.flatMap(({ definitions }) => definitions.map(({ name }) => name)).filter(isDistinct))
  const spelled = new Set(changes.flatMap((at) => identifiersOf(graph.facts(at.path).lines().text(at))))
  return guesses.map((offer) => {
    const { file, range, definitions } = offer
    if (!range || offer.need === 1) return offer
    const used = identifiersOf(graph.facts(file.path).lines().text(range)).find((name) => defined.has(name))
    const own = definitions.find(({ name }) => isDistinct(name) && spelled.has(name))?.name
    const tie = used ? `spells ${used}, which is changed` : own && `defines ${own}, which the changed lines spell`
    const edges = file.reasons.filter(({ signal }) => EDGE.test(signal))
    const follows = scoreOf(edges) >= FOLLOWS.points && file.chance >= FOLLOWS.chance
    const explain = (): string => tie || explainLines([], edges.length > 0 ? edges : file.reasons)
    return { ...offer, isUntied: !!file.given || !(tie || follows), explain }
  })
}
