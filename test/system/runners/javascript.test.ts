import { mkdirSync, realpathSync, symlinkSync } from 'node:fs'
import { dirname } from 'node:path'
import { test } from 'vitest'
import type { TestWorkspace } from '../../support/workspace.js'
import { checkPlantedFault, TOOLS } from './planted-fault.js'

const AWKWARD = `-it's "50" [net] (a|b) $(touch injected) \`x\` C:\\ 税`
const TITLE = JSON.stringify(AWKWARD)
const VAT = 'const vat = (net) => (net * 20) / 100\n'

/** Installs a package by linking to a copy that is already on this machine. */
const linking = (name: string, home: string, program: string) => (workspace: TestWorkspace) => {
  mkdirSync(workspace.path('node_modules/.bin'), { recursive: true })
  mkdirSync(dirname(workspace.path(`node_modules/${name}`)), { recursive: true })
  symlinkSync(realpathSync(`${home}/${name}`), workspace.path(`node_modules/${name}`))
  symlinkSync(`../${name}/${program}`, workspace.path(`node_modules/.bin/${name.replace(/^@|\/.*/g, '')}`))
}

test("vitest runs awkward and templated titles with a member's second settings file", () => {
  checkPlantedFault({
    files: {
      'package.json': '{"workspaces": ["packages/*"], "devDependencies": {"vitest": "*"}}',
      'packages/my shop/package.json': '{"name": "shop", "type": "module"}',
      'packages/my shop/vitest.config.js': "export default { test: { include: ['unit/**/*.test.js'] } }\n",
      'packages/my shop/vitest.slow.config.js': "export default { test: { include: ['slow/**/*.test.js'] } }\n",
      'packages/my shop/tax.js': `export ${VAT}`,
      'packages/my shop/slow/tax.test.js': `import { describe, expect, it } from 'vitest'
import { vat } from '../tax.js'

describe('vat', () => {
  it(${TITLE}, () => {
    expect(vat(50)).toBe(10)
  })
  it.each([[5, 1]])('of %i is %s', (net, tax) => {
    expect(vat(net)).toBe(tax)
  })
})
`,
    },
    source: 'packages/my shop/tax.js',
    test: 'packages/my shop/slow/tax.test.js',
    command: /npx vitest run/,
    named: 'touch injected',
    ran: /Tests +2 passed/,
    failing: [AWKWARD, 'of %i is %s'],
    prepare: linking('vitest', 'node_modules', 'vitest.mjs'),
  })
})

test("jest runs awkward titles in a bracketed path with the test script's environment", () => {
  checkPlantedFault({
    files: {
      'package.json':
        '{"scripts": {"test": "NET=50 jest --coverage"}, "jest": {"transform": {}, "cacheDirectory": "build"}}',
      'app/[id]/tax.js': `${VAT}module.exports = { vat }\n`,
      'app/[id]/tax.test.js': `const { vat } = require('./tax.js')

describe('vat', () => {
  test(${TITLE}, () => {
    expect(vat(Number(process.env.NET))).toBe(10)
  })
  test.each([{ net: 5 }])('of $net', ({ net }) => {
    expect(vat(net)).toBe(1)
  })
})
`,
    },
    source: 'app/[id]/tax.js',
    test: 'app/[id]/tax.test.js',
    command: /npx jest/,
    named: 'touch injected',
    ran: /Tests: +2 passed/,
    failing: [AWKWARD, 'of $net'],
    prepare: linking('jest', 'node_modules', 'bin/jest.js'),
  })
})

const SUITE = `import assert from 'node:assert'
import { vat } from '../tax.js'

describe('vat', () => {
  it(${TITLE}, () => {
    assert.equal(vat(50), 10)
  })
})
`

test.each([
  ['my tests/tax.test.js', /^node --test /],
  ['-my tests/tax.test.js', /^node ('?--test-name-pattern=.+ )?'\.\/-my tests\/tax\.test\.js'$/],
])('node:test runs an awkward title inside a suite, in %s', (path, command) => {
  checkPlantedFault({
    files: {
      'package.json': '{"type": "module"}',
      'tax.js': `export ${VAT}`,
      [path]: `import { describe, it } from 'node:test'\n${SUITE}`,
    },
    source: 'tax.js',
    test: path,
    command,
    named: 'touch injected',
    ran: /pass 1/,
    failing: [AWKWARD],
  })
})

test('mocha runs an awkward title', () => {
  checkPlantedFault({
    files: {
      'package.json': '{"type": "module", "scripts": {"test": "mocha"}}',
      'tax.js': `export ${VAT}`,
      'test/tax.test.js': SUITE,
    },
    source: 'tax.js',
    test: 'test/tax.test.js',
    command: /^npx mocha/,
    named: 'touch injected',
    ran: /1 passing/,
    failing: [AWKWARD],
    env: { NODE_PATH: '/usr/share/nodejs' },
    prepare: linking('mocha', '/usr/share/nodejs', 'bin/mocha.js'),
  })
})

const TAX = { source: 'tax.js', named: 'touch injected', failing: [AWKWARD] }

test('Bun runs an awkward title in a project with no test script', () => {
  checkPlantedFault({
    ...TAX,
    files: {
      'tax.js': `export ${VAT}`,
      'test/tax.test.js': `import { describe, it } from 'bun:test'\n${SUITE}`,
    },
    test: 'test/tax.test.js',
    command: /^bun test /,
    ran: /1 pass/,
  })
})

test('Deno runs an awkward title with the permissions of the test task', () => {
  checkPlantedFault({
    ...TAX,
    files: {
      'deno.json': '{"tasks": {"test": "NET=50 deno test --allow-env"}}',
      'tax.js': `export ${VAT}`,
      'tax_test.js': `import assert from 'node:assert'
import { vat } from './tax.js'

Deno.test(${TITLE}, () => {
  assert.equal(vat(Number(Deno.env.get('NET'))), 10)
})
`,
    },
    test: 'tax_test.js',
    command: /deno test --allow-env /,
    ran: /1 passed/,
    env: { DENO_NO_UPDATE_CHECK: '1', DENO_DIR: 'build' },
  })
})

test('Playwright runs a tagged title in a bracketed path of a vitest project', () => {
  checkPlantedFault({
    ...TAX,
    files: {
      'package.json': '{"type": "module", "scripts": {"test": "vitest"}}',
      'playwright.config.js': "export default { testDir: 'e2e', projects: [{ name: 'plain' }] }\n",
      'tax.js': `export ${VAT}`,
      'e2e/[id]/tax.spec.js': `import { expect, test } from '@playwright/test'
import { vat } from '../../tax.js'

test(${TITLE}, { tag: '@money' }, () => {
  expect(vat(50)).toBe(10)
})
`,
    },
    test: 'e2e/[id]/tax.spec.js',
    command: /^npx playwright test /,
    ran: /1 passed/,
    prepare: linking('@playwright/test', `${TOOLS}/node_modules`, 'cli.js'),
  })
})
