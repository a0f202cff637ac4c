import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { renderReference } from '../scripts/reference.js'
import { COMMANDS } from '../src/main.js'
import { PROJECT } from './support/ctx.js'

const page = readFileSync(`${PROJECT}docs/reference.md`, 'utf8').replaceAll('\r\n', '\n')

test('docs/reference.md is current', () => {
  expect(page, 'Run: npm run docs').toBe(renderReference(COMMANDS))
})

test('each command has a section, and each flag that its help shows has a row there or at the top', () => {
  for (const [id, { flags }] of Object.entries(COMMANDS).filter(([name]) => name !== 'context-preview')) {
    const section = page.split('\n## ').find((text) => text.startsWith(`ctx ${id.replace(':', ' ')}\n`))
    const rows = [...(page.split('\n## ')[0] + section).matchAll(/^- `--([\w-]+)/gm)].map(([, name]) => name)
    expect(rows, id).toEqual(expect.arrayContaining(Object.keys(flags).filter((name) => !flags[name].hidden)))
  }
})
