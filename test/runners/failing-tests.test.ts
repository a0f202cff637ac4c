import { expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { type Files, folder } from '../support/workspace.js'

async function bundleFor(files: Files, failingCommand: string, failureOutput?: string) {
  const workspace = await openWorkspace(folder(files).root)
  const { bundle } = await workspace.preview({ failingCommand, failureOutput })
  return {
    paths: [...new Set(bundle.selected_items.map((item) => item.source_path))],
    commands: bundle.suggested_validation_commands,
  }
}

const router = (name: string): Files => ({
  [`src/${name}/router.ts`]: `export class Router {\n  match(path: string) {\n    return path.split('/')\n  }\n}\n`,
  [`src/${name}/router.test.ts`]: `import { runCases } from '../cases'\nimport { Router } from './router'\n
describe('Suite', () => {\n  runCases(() => new Router())\n  it('starts', () => {})\n})\n`,
})

test('cases that several files share lead to the file that failed, and to what it imports', async () => {
  const files = {
    'package.json': '{"devDependencies": {"vitest": "5"}}',
    ...router('a'),
    ...router('b'),
    'src/cases.ts': `export function runCases(make) {\n  it('case', () => {\n    expect(make().match('/')).toMatchObject([])\n  })\n}\n`,
    'src/errors.ts':
      'export function errorObject(error: Error) {\n  // The expected error, as an object.\n  return { error }\n}\n',
  }
  const log = ` ✓ |main| src/b/router.test.ts (2 tests) 3ms
 FAIL  |main| src/a/router.test.ts > Suite > case
AssertionError: expected [ Error ] to match object []
 ❯ src/cases.ts:3:31`
  const { paths, commands } = await bundleFor(files, 'npx vitest run src', log)
  const sources = paths.filter((path) => !path.includes('.test.'))
  expect(sources.slice(0, 2).sort()).toEqual(['src/a/router.ts', 'src/cases.ts'])
  expect(paths.filter((path) => path.includes('.test.'))).toEqual(['src/a/router.test.ts'])
  expect(paths).not.toContain('src/errors.ts')
  expect(commands[1]).toBe('npx vitest run src/a/router.test.ts')
  expect(commands.join()).not.toContain('cases.ts')
})

test('of two tests with one name, the one on the trace failed', async () => {
  const crate = (name: string): Files => ({
    [`${name}/Cargo.toml`]: `[package]\nname = "${name}"\n`,
    [`${name}/src/lib.rs`]: '#[test]\nfn starts_empty() {\n    assert!(false);\n}\n',
  })
  const files = { 'Cargo.toml': '[workspace]\nmembers = ["alpha", "zeta"]\n', ...crate('alpha'), ...crate('zeta') }
  const log = "test starts_empty ... FAILED\nthread 'starts_empty' panicked at zeta/src/lib.rs:3:5:"
  const { commands } = await bundleFor(files, 'cargo test', log)
  expect(commands[1]).toBe('cargo test -p zeta --lib starts_empty')
})
