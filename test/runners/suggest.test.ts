import { expect, test } from 'vitest'
import { parseFailingCommand } from '../../src/runners/failing-command.js'
import type { TestTarget } from '../../src/runners/runner.js'
import { suggestCommands } from '../../src/runners/suggest.js'
import { memoryFiles } from '../support/file-source.js'
import { files, JAVA_TEST, KOTLIN_TEST, named } from './monorepo.js'

function suggest(
  targets: TestTarget[],
  { failing = '', wrappers = {}, sourcePaths = [] as string[], source = files } = {},
) {
  const context = { files: source, wrappers, sourcePaths, failing: parseFailingCommand(failing, source, '/shop') }
  return suggestCommands(targets, context).map(({ command }) => command)
}

const target = (path: string, ...names: string[]) => ({ path, tests: names.length > 0 ? [named(...names)] : [] })
const GRAPH = target('tests/graph.rs', 'builds')

test.each([
  [target('src/tax_tests.rs', 'adds'), 'cargo test --lib tax::tests::adds'],
  [target('crates/cart/src/lib.rs', 'sums'), 'cargo test -p cart --lib sums'],
  [target('fuzz/src/lib.rs', 'runs'), '(cd fuzz && cargo test --lib runs)'],
  [target('tests/common/mod.rs'), 'cargo test --test graph'],
  [target('sum/sum_test.go'), "go test ./sum -run '^(TestSum|TestSumAll)$'"],
  [target('sum/sum_test.go', 'BenchmarkSum'), "go test ./sum -run '^$' -bench '^BenchmarkSum$' -benchtime 1x"],
  [target('sum/suite_test.go', 'Carts', 'TestAdd'), "go test ./sum -run '^TestAll$'"],
  [target('sum/sum_windows_test.go', 'TestDrive'), 'go test ./sum'],
  [target('py/tests/test_cart.py', 'test_sum'), '(cd py && uv run python -m pytest tests/test_cart.py::test_sum)'],
  [target('py/tests/conftest.py'), '(cd py && uv run python -m pytest)'],
  [
    target('site/blog/tests.py', 'PostTests', 'test_slug'),
    '(cd site && python3 manage.py test blog.tests.PostTests.test_slug)',
  ],
  [
    target('web/tax.test.ts', 'adds %d\n(net)'),
    String.raw`pnpm exec vitest run web/tax.test.ts -t 'adds .*[^]\(net\)$'`,
  ],
  [target('web/page.spec.ts', 'opens'), "pnpm exec playwright test web/page.spec.ts -g 'opens( @|$)'"],
  [
    target('packages/ui/button.test.js'),
    '(cd packages/ui && TZ=UTC pnpm exec jest -c unit.json --runTestsByPath button.test.js)',
  ],
  [
    target(JAVA_TEST, 'TaxTest', 'Inner', 'adds'),
    "(cd jvm && ./mvnw test -pl core -am -Dtest='TaxTest$Inner#adds' -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false)",
  ],
  [target(KOTLIN_TEST, 'CartTest', 'adds one'), "(cd droid && ./gradlew :app:test --tests 'shop.CartTest.adds one')"],
  [
    target('net/Shop.Tests/TaxTests.cs', 'TaxTests', 'Adds'),
    "dotnet test net/Shop.Tests/Shop.Tests.csproj --filter 'FullyQualifiedName~TaxTests.Adds'",
  ],
  [target('rb/spec/tax_spec.rb', 'adds'), '(cd rb && bundle exec rspec spec/tax_spec.rb:3)'],
  [target('php/tests/TaxTest.php'), '(cd php && vendor/bin/phpunit tests/TaxTest.php)'],
  [
    target('cpp/tax_test.cc', 'Tax', 'Adds'),
    '(cd cpp && cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure -R Adds)',
  ],
])('starts with the narrowest command for $path', (given, command) => {
  expect(suggest([given])[0]).toBe(command)
})

test('goes from named tests to their files, which share a command', () => {
  expect(suggestCommands([GRAPH, target('tests/other.rs')], { files, wrappers: {}, sourcePaths: [] })).toEqual([
    { command: 'cargo test --test graph builds', paths: ['tests/graph.rs'] },
    { command: 'cargo test --test graph --test other', paths: ['tests/graph.rs', 'tests/other.rs'] },
  ])
})

test('gives each runner and project one command', () => {
  const paths = ['sum/sum_test.go', 'py/tests/test_tax.py', 'sum/suite_test.go', 'py/tests/test_cart.py']
  expect(suggest(paths.map((path) => target(path)))).toEqual([
    "go test ./sum -run '^(TestSum|TestSumAll|TestAll)$'",
    '(cd py && uv run python -m pytest tests/test_tax.py tests/test_cart.py)',
  ])
})

test.each([
  ['cargo test --test graph builds', ['cargo test --test graph']],
  ['rch exec -- cargo test --test graph', ['rch exec -- cargo test']],
  ['cargo test', ['cargo test --test graph builds']],
  ['rch exec -- go test ./sum', ['cargo test --test graph']],
])('after the failing %j comes one more command', (failing, others) => {
  expect(suggest([GRAPH], { failing })).toEqual([failing, ...others])
})

test('repeats a pasted command as a shell can run it', () => {
  expect(suggest([], { failing: 'go\u00a0test ./sum -run “TestSum”' })[0]).toBe('go test ./sum -run "TestSum"')
})

test.each([
  ['timeout 60 cargo build', GRAPH, 'timeout 60 cargo test --test graph builds'],
  ['X="a b" cargo test\necho done', GRAPH, "X='a b' cargo test --test graph builds"],
  ['cargo +beta nextest run --all-features b', GRAPH, 'cargo +beta nextest run --all-features --test graph'],
  ['go test -tags e2e .', target('sum/suite_test.go'), "go test -tags e2e ./sum -run '^TestAll$'"],
  [
    'cd py && poetry run pytest -k sum',
    target('py/tests/test_cart.py'),
    '(cd py && poetry run pytest tests/test_cart.py)',
  ],
])('carries over what matters of %j', (failing, given, command) => {
  expect(suggest([given], { failing })).toContain(command)
})

test('puts a wrapper from the settings before the environment', () => {
  const [first] = suggest([target('packages/ui/button.test.js')], { wrappers: { jest: 'remote --' } })
  expect(first).toMatch(/^\(cd packages\/ui && remote -- env TZ=UTC pnpm exec jest /)
})

test.each([
  ['crates/cart/src/lib.rs', 'cargo test -p cart'],
  ['sum/sum.go', 'go test ./sum'],
  ['web/tax.ts', 'pnpm test'],
  ['net/Shop/Tax.cs', 'dotnet test net/Shop.Tests/Shop.Tests.csproj'],
])('falls back to the general command for %s', (path, command) => {
  expect(suggest([], { sourcePaths: [path] })).toEqual([command])
})

test.each([
  { 'a.js': '', 'package.json': '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' },
  { 'a.js': '', 'package.json': '{broken' },
  { 'a.c': '', Makefile: 'all:\n\tcc a.c\n', 'CMakeLists.txt': 'project(a)' },
  { 'a.c': '', justfile: 'test name:\n  ./run {{name}}\n' },
  { 'a.py': '', 'pyproject.toml': '' },
])('invents no command for %j', (contents) => {
  expect(suggest([], { source: memoryFiles(contents), sourcePaths: Object.keys(contents) })).toEqual([])
})

test('names no skipped test, and no title that is only known at run time', () => {
  const source = memoryFiles({ 'a.test.js': "import { it } from 'vitest'\n\nit.skip('later', run)\nit(title, run)\n" })
  const tests = [named('later'), { ...named('title'), firstLine: 4 }]
  expect(suggest([{ path: 'a.test.js', tests }], { source })[0]).toBe('npx vitest run a.test.js')
})

test.each([
  [
    { 'test_a.py': 'def test_a(): ...', 'pytest.ini': 'addopts = --cov --cov-fail-under=90' },
    /pytest test_a\.py --no-cov$/,
  ],
  [
    { 'a.test.js': "it('a')", 'package.json': '{"scripts": {"test": "run-s ci:*", "ci:a": "COVERAGE=1 jest"}}' },
    /^npx jest /,
  ],
  [{ 'a-test.cc': '', 'CMakeLists.txt': 'enable_testing()\nadd_shop_test(a-test)' }, /-R '\^a-test\$'$/],
])('follows the settings of %j', (contents, command) => {
  expect(suggest([target(Object.keys(contents)[0] ?? '')], { source: memoryFiles(contents) })[0]).toMatch(command)
})
