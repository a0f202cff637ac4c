import { expect, test } from 'vitest'
import { isOwnOutput } from '../../src/evidence/own-output.js'

const GATE = '"schema": "pi.context_intelligence.closeout_gate.v1"'

test.each([
  '{\n  "schema": "ctx.context_bundle_preview.v1",\n  "bundle": {"selected_items": [{"title": "cut sh',
  '\ufeff\r\n{"note":{"a":"}\\""},"schema":"ctx.doctor.v1"}',
  `{${GATE}, "generator": "ctx"}`,
  'ctx context-preview: ready',
  '\x1b[1mctx context-preview:\x1b[22m ready',
  '# Context from ctx\n',
])('%j is our own', (head) => expect(isOwnOutput(head)).toBe(true))

test.each([
  `{${GATE}, "status": "pass"}`,
  `{${GATE}, "input": {"generator": "ctx"}}`,
  '{"schema": "report.v1", "input": {"schema": "ctx.doctor.v1"}}',
  '{"schema": "ctxlib.v1"}',
  'Run ctx context-preview: it prints a bundle',
  '# Context from ctxlib',
  '',
])('%j is not', (head) => expect(isOwnOutput(head)).toBe(false))
