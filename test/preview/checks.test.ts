import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { repository } from '../support/workspace.js'

/** The review of an edit that replaces a part of one file. */
async function review(files, path, from, to) {
  expect(files[path]).toContain(from)
  const workspace = repository(files).write({ [path]: files[path].replace(from, to) })
  const { bundle, diagnostics } = await openWorkspace(workspace.root).preview({ changedSince: 'HEAD' })
  const untested = diagnostics.flatMap(({ reason, message }) => (reason === 'change_without_test' ? message : []))
  return { commands: bundle.suggested_validation_commands, untested }
}

const manifest = (fields) => JSON.stringify(fields, null, 2)
const spec = (from, name) => `import { ${name} } from '${from}'\ntest('${name} works', () => ${name}(1))\n`
const pytest = (body, head = '') => `${head}\ndef test_it(client):\n    assert ${body}\n`
const PYTHON = { 'pytest.ini': '[pytest]\n', 'tests/test_aardvark.py': pytest('True') }
const FEED = 'export function ration(kilos) {\n  return kilos > 1\n}\n'

describe('together the commands run every test that can reach a change', () => {
  test('in Go, after the package of the change', async () => {
    const files = {
      'go.mod': 'module example.com/farm\n',
      'feed/feed.go': 'package feed\n\nfunc Ration(n int) bool {\n\treturn n > 1\n}\n',
      'feed/feed_test.go': 'package feed\n\nfunc TestRation(t *testing.T) {\n\tRation(1)\n}\n',
      'barn/barn_test.go': 'package barn\n\nfunc TestRoof(t *testing.T) {}\n',
      'tools/go.mod': 'module example.com/tools\n\nrequire example.com/farm v0.0.0\n',
      'tools/main_test.go': 'package main\n\nfunc TestTool(t *testing.T) {}\n',
      'other/go.mod': 'module example.com/other\n',
      'other/main_test.go': 'package main\n\nfunc TestOther(t *testing.T) {}\n',
    }
    const { commands } = await review(files, 'feed/feed.go', '>', '>=')
    expect(commands).toEqual(['go test ./feed', 'go test ./...', '(cd tools && go test ./...)'])
  })

  test('in the packages of a JavaScript workspace that depend on it, however indirectly', async () => {
    const member = (name, dependency) => ({
      [`packages/${name}/package.json`]: manifest({
        name: `@farm/${name}`,
        scripts: { test: 'vitest run' },
        dependencies: dependency && { [`@farm/${dependency}`]: '*' },
      }),
      [`packages/${name}/${name}.test.js`]: spec(`./${name}.js`, name === 'feed' ? 'ration' : name),
    })
    const files = {
      'package.json': manifest({ workspaces: ['packages/*'] }),
      'packages/feed/feed.js': FEED,
      ...member('feed'),
      ...member('barn', 'feed'),
      ...member('app', 'barn'),
      'packages/vet/package.json': manifest({
        name: 'vet',
        description: 'Like @farm/feed',
        scripts: { test: 'vitest run' },
      }),
      'packages/vet/vet.test.js': spec('./vet.js', 'vet'),
    }
    expect((await review(files, 'packages/feed/feed.js', '>', '>=')).commands).toEqual([
      '(cd packages/feed && npx vitest run feed.test.js)',
      ...['feed', 'barn', 'app'].map((name) => `(cd packages/${name} && npm test)`),
    ])
  })

  test('in a Cargo workspace', async () => {
    const crate = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\n`
    const files = {
      'Cargo.toml': '[workspace]\nmembers = ["feed", "barn"]\n',
      'feed/Cargo.toml': crate('feed'),
      'feed/src/lib.rs':
        'pub fn ration(n: u8) -> bool {\n    n > 1\n}\n\n#[test]\nfn small() {\n    assert!(!ration(0));\n}\n',
      'feed/tests/large.rs': '#[test]\nfn large() {\n    assert!(feed::ration(9));\n}\n',
      'barn/Cargo.toml': crate('barn'),
      'barn/src/lib.rs': '#[test]\nfn roof() {}\n',
    }
    expect((await review(files, 'feed/src/lib.rs', '> 1', '>= 1')).commands).toEqual([
      'cargo test -p feed --tests',
      'cargo test --workspace',
    ])
  })

  test('in a Maven build of several modules', async () => {
    const files = {
      'pom.xml': '<project><modules><module>feed</module><module>barn</module></modules></project>',
      'feed/pom.xml': '<project/>',
      'barn/pom.xml': '<project/>',
      'feed/src/main/java/Feed.java': 'class Feed {\n  boolean ration(int n) {\n    return n > 1;\n  }\n}\n',
      'feed/src/test/java/FeedTest.java':
        'class FeedTest {\n  @Test\n  void small() {\n    new Feed().ration(1);\n  }\n}\n',
    }
    const { commands } = await review(files, 'feed/src/main/java/Feed.java', '>', '>=')
    expect(commands).toEqual([expect.stringContaining('-pl feed -am -Dtest=FeedTest '), 'mvn test'])
  })

  test('with the type check, once a signature changes', async () => {
    const files = {
      'package.json': manifest({ scripts: { test: 'vitest run', typecheck: 'tsc --noEmit' } }),
      'feed.ts': FEED,
      'feed.test.ts': spec('./feed', 'ration'),
    }
    expect((await review(files, 'feed.ts', '>', '>=')).commands).toEqual(['npx vitest run feed.test.ts', 'npm test'])
    expect((await review(files, 'feed.ts', 'kilos)', 'kilos = 2)')).commands).toEqual([
      'npx vitest run feed.test.ts',
      'npm run typecheck',
      'npm test',
    ])
  })

  test('also for an edit to a helper that stands beside tests', async () => {
    const files = { ...PYTHON, 'tests/test_feed.py': `def herd():\n    return 1\n${pytest('herd()')}` }
    expect((await review(files, 'tests/test_feed.py', '1', '2')).commands).toEqual([
      'python3 -m pytest tests/test_feed.py',
      'python3 -m pytest',
    ])
  })

  test('and nothing more for an edit to a test alone', async () => {
    const files = { ...PYTHON, 'tests/test_feed.py': `${pytest('1 > 0')}\ndef test_other():\n    pass\n` }
    expect((await review(files, 'tests/test_feed.py', '1 >', '2 >')).commands).toEqual([
      'python3 -m pytest tests/test_feed.py::test_it',
      'python3 -m pytest tests/test_feed.py',
    ])
  })
})

describe('the first command', () => {
  const firstOf = async (...edit) => (await review(...edit)).commands[0]
  const JEST = {
    'package.json': manifest({ scripts: { test: 'jest' } }),
    'src/alarm.test.js': spec('./alarm', 'alarm'),
  }

  test('runs the tests that ask for a changed mock', async () => {
    const files = {
      ...JEST,
      'src/radio.js': FEED,
      'src/radio.test.js': spec('./radio', 'ration'),
      'src/__mocks__/radio.js': FEED,
      'src/tower.test.js': `jest.mock('./radio')\n${spec('./tower', 'tower')}`,
    }
    expect(await firstOf(files, 'src/__mocks__/radio.js', '>', '>=')).toMatch(
      /^npx jest --runTestsByPath src.tower.test.js\b/,
    )
  })

  test('runs the tests that use a changed fixture', async () => {
    const files = {
      ...PYTHON,
      'tests/fixtures/herds.py': 'def large_herd():\n    return 1 > 0\n',
      'tests/test_vet.py': pytest('large_herd()', 'from fixtures.herds import large_herd\n'),
    }
    expect(await firstOf(files, 'tests/fixtures/herds.py', '>', '>=')).toBe('python3 -m pytest tests/test_vet.py')
  })

  test.each([
    ['a decorator', { 'app.py': '@app.route("/herds/<name>")\ndef show(name):\n    return len(name) > 1\n' }],
    [
      'a table',
      {
        'app.py': 'def show(name):\n    return len(name) > 1\n',
        'urls.py': 'import app\n\nurlpatterns = [\n    path("herds/<name>", app.show),\n]\n',
      },
    ],
  ])('runs the test that requests a URL which %s gives to the changed handler', async (_, code) => {
    const files = { ...PYTHON, ...code, 'tests/test_web.py': pytest('client.get("/herds/north")') }
    expect(await review(files, 'app.py', '> 1', '>= 1')).toEqual({
      commands: ['python3 -m pytest tests/test_web.py', 'python3 -m pytest'],
      untested: [],
    })
  })

  test('runs whole files, and also those of the callers', async () => {
    const files = {
      ...PYTHON,
      'feed.py': 'def ration(n):\n    return n > 1\n',
      'barn.py': 'from feed import ration\n\ndef restock(n):\n    return ration(n)\n',
      'tests/test_feed.py': pytest('ration(1)'),
      'tests/test_store.py': pytest('restock(1)'),
    }
    expect(await firstOf(files, 'feed.py', '>', '>=')).toBe('python3 -m pytest tests/test_feed.py tests/test_store.py')
  })

  test('leaves out the tests that the project deselects, unless a file has no others', async () => {
    const [quick, slow] = [pytest('ration(1)'), `@pytest.mark.stress${pytest('ration(2)').replace('_it', '_load')}`]
    const files = {
      'pytest.ini': '[pytest]\naddopts = -m "not stress"\n',
      'feed.py': 'def ration(n):\n    return n > 1\n',
    }
    expect(await firstOf({ ...files, 'test_feed.py': quick + slow }, 'feed.py', '>', '>=')).toBe(
      'python3 -m pytest test_feed.py',
    )
    expect(await firstOf({ ...files, 'test_feed.py': slow }, 'feed.py', '>', '>=')).toBe(
      "python3 -m pytest test_feed.py -m ''",
    )
  })

  test("runs a package that uses the change, where its own package's tests do not name it", async () => {
    const files = {
      'go.mod': 'module example.com/farm\n',
      'feed/feed.go': 'package feed\n\nfunc IsLarge(n int) bool {\n\treturn n > 1\n}\n',
      'feed/feed_test.go': 'package feed\n\nfunc TestOther(t *testing.T) {}\n',
      'barn/barn.go':
        'package barn\n\nimport "example.com/farm/feed"\n\nfunc Restock() bool {\n\treturn feed.IsLarge(2)\n}\n',
      'barn/roof_test.go': 'package barn\n\nfunc TestRoof(t *testing.T) {\n\tRestock()\n}\n',
    }
    expect(await firstOf(files, 'feed/feed.go', '>', '>=')).toBe('go test ./feed ./barn')
  })

  test('singles out no test without evidence', async () => {
    const files = { ...PYTHON, 'feed.py': 'def ration(n):\n    return n > 1\n' }
    expect((await review(files, 'feed.py', '>', '>=')).commands).toEqual(['python3 -m pytest'])
  })

  test.each(['**/(*.)+(spec|test).+(ts|tsx)', 'src/**/!(*.e2e).test.?(c|m)ts'])(
    'reads the glob %s as vitest does',
    async (glob) => {
      const files = {
        'package.json': manifest({ scripts: { test: 'vitest' } }),
        'vitest.config.ts': `export default { test: { include: ['${glob}'] } }\n`,
        'src/feed.ts': FEED,
        'src/feed.test.ts': spec('./feed', 'ration'),
      }
      expect(await firstOf(files, 'src/feed.ts', '>', '>=')).toBe('npx vitest run src/feed.test.ts')
    },
  )

  test('runs each test that the bundle quotes', async () => {
    const quoting = (name) =>
      `from feed import shear_sheep\n\ndef test_${name}_shear_sheep():\n    assert shear_sheep("${name}") == "${name}"\n`
    const workspace = repository({
      ...PYTHON,
      'feed.py': 'def shear_sheep(wool):\n    return wool\n',
      'tests/test_feed.py': quoting('one'),
      'tests/test_wool.py': quoting('two'),
    })
    const { bundle } = await openWorkspace(workspace.root).preview({
      query: 'tests/test_feed.py:4 and tests/test_wool.py:4 are flaky',
    })
    expect(bundle.selected_items.map(({ source_path }) => source_path)).toEqual(
      expect.arrayContaining(['tests/test_feed.py', 'tests/test_wool.py']),
    )
    expect(bundle.suggested_validation_commands[0].split(' ').slice(3).sort()).toEqual([
      'tests/test_feed.py',
      'tests/test_wool.py',
    ])
  })
})

describe('changed logic that no test reaches', () => {
  const files = {
    ...PYTHON,
    'feed.py':
      'def ration(n):\n    return n > 1\n\ndef is_spoilt(n):\n    # Old.\n    return n > 2\n\ndef is_damp(n):\n    return n > 3\n',
    'barn.py': 'from feed import is_damp\n\ndef inspect(n):\n    return is_damp(n)\n',
    'farm.py': 'from barn import inspect\n\ndef audit(n):\n    return inspect(n)\n',
    'tests/test_feed.py': pytest('ration(1)', 'from feed import ration\n'),
    'tests/test_year.py': pytest('audit(1)', 'from farm import audit\n'),
  }

  test('is named, though its file has a test', async () => {
    expect((await review(files, 'feed.py', '> 2', '>= 2')).untested).toEqual([
      'No test is known to reach is_spoilt in feed.py.',
    ])
  })

  test.each([
    ['a tested function', '> 1', '>= 1'],
    ['one that a test reaches through two callers', '> 3', '>= 3'],
    ['a comment', 'Old', 'New'],
  ])('is not claimed of %s', async (_, from, to) => {
    expect((await review(files, 'feed.py', from, to)).untested).toEqual([])
  })
})
