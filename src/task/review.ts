// A review shows the change itself, the riskiest part first, and then the lines that it breaks.
import { groupBy, unique } from '../base/collections.js'
import type { FileDiff, Hunk } from '../base/line-diff.js'
import { oneLine } from '../base/lines.js'
import { identifiersOf, isDistinct } from '../base/words.js'
import type { Affected } from '../graph/changes/affected.js'
import type { Edit } from '../graph/changes/edit.js'
import { wordingHunks } from '../graph/changes/wording.js'
import type { FactsOf } from '../graph/file-facts.js'
import type { Use } from '../graph/names/uses.js'
import { type Role, roleOf } from '../languages/roles.js'
import { diffPointers, type Pointer, type Query } from './query.js'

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

/** `bundle.impact` lists the rest. */
const DEPENDENT_FILES: Record<Role, number> = { source: 6, test: 2, doc: 3, evidence: 0, other: 1 }
const DEPENDENTS_IN_FILE = 3
const STRENGTH = { broken: 1, caller: 0.7, example: 0.3 }

/** The lines that a change breaks or outdates. Of each file, those of the most urgent names count. */
export function dependentsOf(affected: readonly Affected[], factsOf: FactsOf): Pointer[] {
  const all = affected.flatMap(({ name, change, uses, broken }): Pointer[] => {
    const at = ({ path, line }: Use, strength: number, why: string): Pointer => ({
      path,
      ...oneLine(line),
      strength,
      why,
    })
    const isExample = ({ path, line }: Use): boolean =>
      roleOf(path) === 'doc' && isDistinct(name) && factsOf(path).raw.lines().text(oneLine(line)).includes(`${name}(`)
    return [
      ...broken.map((use) =>
        at(
          use,
          roleOf(use.path) === 'doc' ? STRENGTH.example : STRENGTH.broken,
          `still has ${name}, which was removed`,
        ),
      ),
      ...(change === 'signature' ? uses : []).flatMap((use) => {
        const strength = use.certain && use.kind === 'call' ? STRENGTH.caller : isExample(use) ? STRENGTH.example : 0
        return strength > 0 ? at(use, strength, `has a call of ${name}, whose signature changed`) : []
      }),
    ]
  })
  const byFile = groupBy(
    all.sort((a, b) => b.strength - a.strength),
    ({ path }) => path,
  )
  const ofRole = groupBy(byFile.values(), ([first]) => roleOf(first?.path ?? ''))
  return [...ofRole].flatMap(([role, files]) =>
    files.slice(0, DEPENDENT_FILES[role]).flatMap((own) => own.slice(0, DEPENDENTS_IN_FILE)),
  )
}
