import type { Diagnostic } from '../base/diagnostics.js'
import { plural } from '../base/phrases.js'
import type { BeadsFile } from './export-file.js'
import type { Ledger } from './ledger.js'
import type { Records } from './records.js'

/** `bd` may still be closing its database when the export has been written. */
const CLOSING_MS = 5000
const UNITS_MS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 }

/** `bd` exports only when asked to, so the file is compared with the database or, for a server, with the clock. */
export function stalenessOf(file: BeadsFile, now: number): Diagnostic | undefined {
  if (file.state !== 'loaded' || file.databaseWrittenAt === undefined) return undefined
  const { path, exportedAt, databaseWrittenAt, exportCommand } = file
  const isOnServer = databaseWrittenAt === 'on_server'
  const lag = (isOnServer ? now : databaseWrittenAt) - exportedAt
  if (lag < (isOnServer ? UNITS_MS.day : CLOSING_MS)) return undefined
  const [unit, unitMs] = Object.entries(UNITS_MS).find(([, ms]) => lag >= ms) ?? ['second', 1000]
  const age = plural(Math.floor(lag / unitMs), unit)
  const cause = isOnServer
    ? `may be stale: it is ${age} old, and the beads live on a Dolt server`
    : `is stale: the Dolt database was written ${age} after it`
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
