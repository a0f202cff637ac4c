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

const stalenessIn = ({ root }) => loadLedger(root, Date.parse(NOW)).staleness?.message

test.each([
  [{ [`.beads/dolt/${JOURNAL}`]: DAY - 7200 }, 'written 2 hours after it'],
  [{ [`.beads/proxieddb/${JOURNAL}`]: DAY - 60 }, 'written 1 minute after it'],
  [{ '.beads/embeddeddolt/unknown-layout': 0 }, 'is stale'],
  [{ [`.beads/embeddeddolt/${JOURNAL}`]: DAY - 1 }, undefined],
  [{ [`.beads/embeddeddolt/${JOURNAL}`]: 9 * DAY, '.beads/embeddeddolt/shop/.dolt/noms/manifest': 0 }, undefined],
  [{ '.beads/beads.db': 0 }, undefined],
  [{}, undefined],
])('a day-old export beside %j: %s', (ages, said) => {
  expect(stalenessIn(aged(folder(), { ...ages, [EXPORT]: DAY }))).toEqual(said && expect.stringContaining(said))
})

test('the export of a server is doubted from a day on', () => {
  const workspace = folder({ '.beads/metadata.json': '{"dolt_mode":"server"}' })
  expect(stalenessIn(aged(workspace, { [EXPORT]: DAY - 1 }))).toBeUndefined()
  expect(stalenessIn(aged(workspace, { [EXPORT]: 3 * DAY }))).toContain('may be stale: it is 3 days old')
})

test('doctor, a preview and the map call a year-old export stale, and name the command, until it is written again', () => {
  const workspace = aged(shop(), { [EXPORT]: 365 * DAY, [`.beads/embeddeddolt/${JOURNAL}`]: 0 })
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
