import { expect, test } from 'vitest'
import { parseFailingCommand } from '../../src/runners/failing-command.js'
import { projectCommand } from '../../src/runners/project-commands.js'
import { testsIn } from '../../src/runners/project-files.js'
import { suggestCommands } from '../../src/runners/suggest.js'
import { memoryFiles } from '../support/file-source.js'

type Contents = Record<string, string>

/** The commands for the first file, with all its tests named if `isNamed`. */
function commandsFor(contents: Contents, { isNamed = false, failing = '' } = {}) {
  const [files, [path = '']] = [memoryFiles(contents), Object.keys(contents)]
  const context = { files, wrappers: {}, sourcePaths: [], failing: parseFailingCommand(failing, files, '/shop') }
  return suggestCommands([{ path, tests: isNamed ? testsIn(files, path) : [] }], context).map(({ command }) => command)
}

const goTest = (name: string, body = '') => `func ${name}(t *testing.T) {\n${body}}\n`
const GO = { 'tax/a_test.go': `package tax\n${goTest('TestA')}`, 'go.mod': 'module shop', 'cmd/b_test.go': '' }
const RUN = "./tax -run '^TestA$'"
const RUST = { 'tests/a.rs': '#[test]\nfn a() {}', 'Cargo.toml': '[package]\nname = "shop"\n[features]\ndb = []' }
const PYTHON = { 'tests/test_a.py': 'def test_a(): ...' }
const fenced = (...lines: string[]) => `Run:\n\`\`\`sh\n${lines.join('\n')}\n\`\`\`\n`

test.each<[string, Contents]>([
  [
    `CGO_ENABLED=1 go test -tags pure ${RUN}`,
    { ...GO, 'AGENTS.md': fenced('$ CGO_ENABLED=1 go test -tags pure ./cmd/...') },
  ],
  [`go test -tags pure ${RUN}`, { ...GO, Makefile: 'TAGS := pure\ntest:\n\tgo test -v -tags "$(TAGS)" ./...' }],
  [`go test -tags pure ${RUN}`, { ...GO, 'scripts/test.sh': '#!/bin/sh\nset -e\nexec go test -tags=pure "$@"' }],
  [
    `go test -tags near ${RUN}`,
    { ...GO, 'AGENTS.md': '`go test -tags far ./...`', 'tax/AGENTS.md': '`go test -tags near`' },
  ],
  [`go test -tags pure ${RUN}`, { ...GO, 'CLAUDE.md': 'Never run `go test ./...`; use `go test -tags pure ./...`.' }],
  [
    `go test -tags pure ${RUN}`,
    { ...GO, 'CLAUDE.md': '`go test .` will fail, as does plain `go test`. Run `go test -tags pure`' },
  ],
  [`go test ${RUN}`, { ...GO, 'CLAUDE.md': fenced('# Do not:', 'go test -tags old ./...') }],
  [`go test ${RUN}`, { ...GO, 'CLAUDE.md': fenced('go test -tags integration ./...', 'go test -tags <tag> ./...') }],
  [`go test ${RUN}`, { ...GO, 'AGENTS.md': fenced('go test -race ./...', 'go test ./...', 'go test -v ./tax') }],
  [
    `TZ=UTC go test ${RUN}`,
    {
      ...GO,
      'AGENTS.md': fenced(
        'TZ=UTC API_KEY=abc LD_PRELOAD=a.so UPDATE=1 A="b;c" sudo go test -tags "$(id)" -exec x ./...',
      ),
    },
  ],
  [
    `go test ${RUN}`,
    { ...GO, 'tax/a_test.go': `//go:build !pure\n${GO['tax/a_test.go']}`, 'AGENTS.md': '`go test -tags pure`' },
  ],
  [
    'cargo test --all-features --test a',
    { ...RUST, 'CONTRIBUTING.md': 'Check with\n\n    cargo test --all-features\n' },
  ],
  ['cargo test --features=db --test a', { ...RUST, 'AGENTS.md': '`cargo test -F db,other`' }],
  ['cargo nextest run --locked --test a', { ...RUST, justfile: 'test:\n  cargo nextest run --locked' }],
  [
    'uv run --extra dev pytest tests/test_a.py',
    { ...PYTHON, 'AGENTS.md': '`uv run --extra dev pytest tests/test_foo.py -x`' },
  ],
  ['poetry run python -m pytest tests/test_a.py', { ...PYTHON, 'AGENTS.md': '`poetry run python -m pytest`' }],
  ['python3 -m pytest tests/test_a.py', { ...PYTHON, 'AGENTS.md': '`docker compose exec web pytest`' }],
])('suggests %s for %j', (command, contents) => {
  expect(commandsFor(contents)[0]).toBe(command)
})

test("the project's flags are in its general command, and give way to those of a failing one", () => {
  const contents = { ...GO, 'AGENTS.md': '`go test -tags pure ./...`' }
  expect(projectCommand('test', '', memoryFiles(contents))).toBe('go test -tags pure ./...')
  expect(commandsFor(contents, { failing: 'go test -tags mine ./cmd' })[1]).toBe(`go test -tags mine ${RUN}`)
})

const guard = (condition: string) => `\tif os.Getenv(${condition} {\n\t\tt.Skip("not asked for")\n\t}\n`

test('a Go test that waits for a switch gets it, also through a helper of another file', () => {
  const contents = {
    ...GO,
    'tax/a_test.go': goTest('TestA', '\tdb := open(t)\n') + goTest('TestB', '\tt.Skip("later")\n'),
    'tax/b_test.go': goTest('open', guard('"WITH_DB") != "1"')),
  }
  expect(commandsFor(contents)[0]).toBe(`WITH_DB=1 go test ${RUN}`)
})

test.each<Contents>([
  { ...GO, 'tax/a_test.go': goTest('TestA', guard('"DB_URL") == ""')) },
  { ...GO, 'tax/a_test.go': goTest('TestA', guard('"LIVE_API") != "1"')) },
  { 'tax/test_a.py': 'import pytest\npytestmark = pytest.mark.skip("later")\ndef test_a(): ...' },
  { 'tax/test_a.py': '@pytest.mark.skipif(\n    not os.getenv("DB"), reason="")\ndef test_a(): ...' },
  { 'tax/test_a.py': '@unittest.skip("later")\nclass TestA(TestCase):\n    def test_a(self): ...' },
  { 'tax/a.test.ts': "import { it } from 'vitest'\ndescribe.skip('tax', () => {\n  it('adds', () => {})\n})" },
  { 'src/test/java/taxTest.java': '@Disabled\nclass taxTest {\n  @Test\n  void a() {}\n}', 'pom.xml': '' },
])('names no file whose tests all skip: %j', (contents) => {
  expect(commandsFor(contents, { isNamed: true }).join()).not.toContain('tax')
})

test('runs the many tests of a Go file by how their names start, and not its whole package', () => {
  const names = ['TestRounds', ...[...'ABCDEFGH'].map((letter) => `TestVatRate_${letter}`)]
  const [first] = commandsFor({ ...GO, 'tax/a_test.go': names.map((name) => goTest(name)).join('') })
  expect(first).toBe("go test ./tax -run '^(TestRounds|TestVatRate.*)$'")
})

const IT = "it('adds', () => {})\n"
const settings = (test: string) => `export default defineConfig(({ mode }) => ({ test: ${test} }))`
const scripts = (all: Contents) => ({ 'package.json': JSON.stringify({ scripts: all }) })
const MIXED = {
  ...scripts({ test: 'bun test bun/', 'test:web': 'vitest -c vitest.web.config.ts', 'test:db': 'vitest db --mode db' }),
  'vitest.config.ts': settings("{ exclude: ['bun/**', 'web/**'] }"),
  'vitest.web.config.ts': settings('{ include: patterns }'),
}
const BY_MODE = {
  ...scripts({ test: 'vitest run', 'test:slow': 'vitest run --mode slow' }),
  'vitest.config.ts': settings("{ include: [mode === 'slow' ? 'slow/**' : 'src/**'] }"),
}

test.each<[string[], Contents]>([
  [
    ['npx vitest run src/a.test.ts', 'npx vitest run'],
    { 'src/a.test.ts': `const sample = "import { it } from 'bun:test'"\n${IT}`, ...MIXED },
  ],
  [['bun test ./bun/a.test.ts', 'npm test'], { 'bun/a.test.ts': IT, ...MIXED }],
  [
    ['npx vitest run -c vitest.web.config.ts web/a.test.ts', 'npx vitest run -c vitest.web.config.ts'],
    { 'web/a.test.ts': IT, ...MIXED },
  ],
  [['npx vitest run --mode=db db/a.test.ts', 'npx vitest run --mode=db'], { 'db/a.test.ts': IT, ...MIXED }],
  [['npx vitest run src/a.test.ts', 'npm test'], { 'src/a.test.ts': IT, ...BY_MODE }],
  [['npx vitest run --mode=slow slow/a.test.ts', 'npx vitest run --mode=slow'], { 'slow/a.test.ts': IT, ...BY_MODE }],
])('among several runners and settings, suggests %j', (commands, contents) => {
  expect(commandsFor(contents)).toEqual(commands)
})
