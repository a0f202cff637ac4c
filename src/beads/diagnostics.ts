import type { Diagnostic } from '../base/diagnostics.js'
import { plural } from '../base/phrases.js'
import type { BeadsFile } from './export-file.js'
import type { Ledger } from './ledger.js'
import type { Records } from './records.js'

const UNITS_MS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 }

/** `bd` exports only when asked to, so the file is compared with the database or, for a server, with the clock. */
export function stalenessOf(file: BeadsFile, now: number): Diagnostic | undefined {
  if (file.state !== 'loaded' || file.lastWrite === undefined) return undefined
  const { path, exportedAt, lastWrite, exportCommand } = file
  const lag = lastWrite === 'on_server' ? now - exportedAt : lastWrite.at - exportedAt
  if (lastWrite === 'on_server' ? lag < UNITS_MS.day : lag <= 0) return undefined
  const [unit, unitMs] = Object.entries(UNITS_MS).find(([, ms]) => lag >= ms) ?? []
  const age = unit && unitMs ? plural(Math.floor(lag / unitMs), unit) : 'less than a second'
  const cause =
    lastWrite === 'on_server'
      ? `may be stale: it is ${age} old, and the beads live on a Dolt server`
      : lastWrite.isExact
        ? `is stale: the Dolt database was written ${age} after it`
        : `may be stale: the Dolt database was in use ${age} after it`
  return {
    reason: 'beads_export_stale',
    source_path: path,
    message: `${path} ${cause}.`,
    action: `Before you trust a bead's status, export the beads: ${exportCommand}`,
  }
}

export function diagnose(file: BeadsFile, { faults, faultCount }: Records): Diagnostic[] {
  const source_path = file.path
  if (file.state === 'unreadable') {
    return [
      { reason: 'semantic_graph_unreadable_inputs', source_path, message: `${file.problem}.`, action: file.action },
    ]
  }
  const reason = 'semantic_graph_malformed_inputs'
  const repair = `Repair the line, or write the file again with: ${file.exportCommand}`
  const diagnostics = faults.map(
    ({ kind, line, problem }): Diagnostic => ({
      reason,
      source_path,
      line,
      message: `Line ${line} of ${file.path} ${problem}.`,
      action:
        kind === 'conflict'
          ? 'Resolve the merge conflict. Until then, beads on both sides of it are not offered as work.'
          : repair,
    }),
  )
  const unlisted = faultCount - faults.length
  if (unlisted > 0)
    diagnostics.push({
      reason,
      source_path,
      message: `Further bad lines in ${file.path}: ${unlisted}.`,
      action: repair,
    })
  return diagnostics
}

/** Why a ledger that is not loaded has no beads. */
export function whyNoBeads({
  state,
  path,
  exportCommand,
  diagnostics,
}: Ledger): Pick<Diagnostic, 'message' | 'action'> {
  if (state === 'absent') return { message: 'This workspace has no Beads.', action: 'Set BEADS_DIR or --root.' }
  return (
    diagnostics[0] ?? { message: `The tracker has no export at ${path}.`, action: `Export the beads: ${exportCommand}` }
  )
}
