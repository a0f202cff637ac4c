import { utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { loadLedger } from '../../src/beads/ledger.js'
import { ctxJson, NOW, preview } from '../support/ctx.js'
import { bead } from '../support/health.js'
import { beadsFile, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const EXPORT = '.beads/issues.jsonl'
const JOURNAL = `shop/.dolt/noms/${'v'.repeat(32)}`
const DAY = 86_400

/** Writes each file as it was so many seconds before `NOW`. */
function aged(workspace, ages: Record<string, number>) {
  for (const [path, age] of Object.entries(ages)) {
    const time = Date.parse(NOW) / 1000 - age
    utimesSync(workspace.write({ [path]: beadsFile(bead('s-1', { title: 'Fix vat' })) }).path(path), time, time)
  }
  return workspace
}

/** Writes a journal as Dolt does. The times are milliseconds after `NOW`, and a write need not have a commit. */
function journal(workspace, { written, opened = written, hasCommit = true }) {
  const time = Date.parse(NOW) + written
  const commit = Buffer.alloc(20_000, 'chunk')
  if (hasCommit) commit.writeBigUInt64LE(BigInt(time), 19_001)
  const root = Buffer.alloc(40, 0xab)
  root.write('00000028010104', 'hex')
  root.writeBigUInt64BE(BigInt(Math.floor(time / 1000)), 7)
  const path = `.beads/embeddeddolt/${JOURNAL}`
  const modified = new Date(Date.parse(NOW) + opened)
  utimesSync(workspace.write({ [path]: Buffer.concat([commit, root]) }).path(path), modified, modified)
  return workspace
}

const stalenessIn = ({ root }) => loadLedger(root, Date.parse(NOW)).staleness?.message

test.each([
  [{ [`.beads/dolt/${JOURNAL}`]: DAY - 7200 }, 'in use 2 hours after it'],
  [{ [`.beads/proxieddb/${JOURNAL}`]: DAY - 60 }, 'in use 1 minute after it'],
  [{ '.beads/embeddeddolt/unknown-layout': 0 }, 'may be stale'],
  [{ [`.beads/embeddeddolt/${JOURNAL}`]: DAY - 1 }, 'may be stale'],
  [{ [`.beads/embeddeddolt/${JOURNAL}`]: 9 * DAY, '.beads/embeddeddolt/shop/.dolt/noms/manifest': 0 }, undefined],
  [{ '.beads/beads.db': 0 }, undefined],
  [{}, undefined],
])('a day-old export beside %j, in an unknown format: %s', (ages, said) => {
  expect(stalenessIn(aged(folder(), { ...ages, [EXPORT]: DAY }))).toEqual(said && expect.stringContaining(said))
})

test.each([
  [{ written: -3000, opened: 6500 }, undefined],
  [{ written: 200, opened: 6500 }, undefined],
  [{ written: -3000, opened: 6500, hasCommit: false }, undefined],
  [{ written: 200, opened: 400, hasCommit: false }, undefined],
  [{ written: 200, opened: 6500, hasCommit: false }, 'may be stale'],
  [{ written: 800 }, 'is stale: the Dolt database was written less than a second after it'],
  [{ written: 800, opened: 6500 }, 'is stale'],
  [{ written: 2600, opened: 60_000 }, 'is stale: the Dolt database was written 2 seconds after it'],
  [{ written: 2600, hasCommit: false }, 'may be stale'],
])('an export at 500 ms, beside a journal %j: %s', (times, said) => {
  const workspace = journal(aged(folder(), { [EXPORT]: -0.5 }), times)
  expect(stalenessIn(workspace)).toEqual(said && expect.stringContaining(said))
})

test('the export of a server is doubted from a day on', () => {
  const workspace = folder({ '.beads/metadata.json': '{"dolt_mode":"server"}' })
  expect(stalenessIn(aged(workspace, { [EXPORT]: DAY - 1 }))).toBeUndefined()
  expect(stalenessIn(aged(workspace, { [EXPORT]: 3 * DAY }))).toContain('may be stale: it is 3 days old')
})

test('doctor, a preview and the map call a year-old export stale, and name the command, until it is written again', () => {
  const workspace = journal(aged(shop(), { [EXPORT]: 365 * DAY }), { written: 0 })
  const finding = () => ctxJson(workspace, 'doctor').json.findings.find(({ id }) => id === 'beads_export')
  const message = `${EXPORT} is stale: the Dolt database was written 365 days after it.`
  const action = expect.stringContaining(`bd export -o ${EXPORT}`)
  expect(finding()).toMatchObject({ severity: 'warn', detail: message, remediation: action })
  expect(preview(workspace, '--bead', 's-1').diagnostics).toContainEqual({
    reason: 'beads_export_stale',
    source_path: EXPORT,
    message,
    action,
  })
  expect(ctxJson(workspace, 'map').json.diagnostics).toMatchObject([{ message, action }])
  aged(workspace, { [EXPORT]: 0 })
  expect(finding().severity).toBe('pass')
})
