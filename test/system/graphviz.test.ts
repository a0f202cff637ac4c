import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { ctx, ctxJson } from '../support/ctx.js'
import { commitLinkedShop, hostile, LABELS } from '../support/graphs.js'
import { folder } from '../support/workspace.js'

test('Graphviz draws each name as it is', () => {
  const input = ctx(hostile(), ['graph', '--format', 'dot']).stdout
  const drawn = JSON.parse(execFileSync('dot', ['-Tjson'], { input, encoding: 'utf8' }))
  expect(drawn.objects.map((node) => node._ldraw_.at(-1).text).sort()).toEqual(LABELS)
})

test('Graphviz reads every node and edge', () => {
  const workspace = commitLinkedShop(folder())
  const whole = ctxJson(workspace, 'graph').json
  const input = ctx(workspace, ['graph', '--format', 'dot']).stdout
  const drawn = JSON.parse(execFileSync('dot', ['-Tdot_json'], { input, encoding: 'utf8' }))
  expect([drawn.objects.length, drawn.edges.length]).toEqual([whole.nodes.length, whole.edges.length])
})
