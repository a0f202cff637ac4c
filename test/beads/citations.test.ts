import { expect, test } from 'vitest'
import { loadLedger } from '../../src/beads/ledger.js'
import { preview } from '../support/ctx.js'
import { bead } from '../support/health.js'
import { beadsFile, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const CITING = 'The rate is wrong at shop/tax.py:2'
const TRACE =
  'Traceback (most recent call last):\n  File "shop/cart.py", line 1, in total\n  File "shop/tax.py", line 2, in vat\n'

test.each([
  [['--bead', 's-1'], 'the bead cites'],
  [[CITING], 'the request cites'],
  [[`Rates\n\n${CITING}`], 'the request cites'],
  [['--failure-output', 'types.log'], 'the log cites'],
  [['--failure-output', 'trace.log'], 'the trace passes'],
])('for %j, a reason says that %s the line', (args, words) => {
  const workspace = shop({
    '.beads/issues.jsonl': beadsFile(bead('s-1', { description: CITING })),
    'types.log': 'shop/tax.py:2: error: Unsupported operand types\n',
    'trace.log': TRACE,
  })
  const said = JSON.stringify(preview(workspace, ...args).bundle.selected_items).match(/the \w+ \w+(?= line 2)/g)
  expect([...new Set(said)]).toEqual([words])
})

test("colour codes are no part of a bead's words", () => {
  const coloured = bead('s-1', { title: '\x1b[31mFAIL\x1b[0m vat', notes: 'at \x1b[36mshop/tax.py\x1b[0m:2' })
  const ledger = loadLedger(folder({ '.beads/issues.jsonl': beadsFile(coloured) }).root, 0)
  expect(ledger.get('s-1').text).toBe('FAIL vat\nat shop/tax.py:2')
})
