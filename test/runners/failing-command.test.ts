import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { quoteWords, splitCommands } from '../../src/runners/command-line/arguments.js'
import { parseFailingCommand } from '../../src/runners/failing-command.js'
import { COMMAND_STARTS, exercise, expectToSurvive, HOSTILE_UNITS } from './hostile.js'
import { files, JAVA_TEST, KOTLIN_TEST, named } from './monorepo.js'

const parse = (command: string) => parseFailingCommand(command, files, '/home/me/shop')

test.each([
  'rch exec -- cargo test --test graph',
  'env -u HOME X=1 timeout -s KILL 60 cargo +nightly t --test=graph',
  'X="a b" nice -n 5 cargo test --test graph 2>&1 | tee log.txt',
  'bash -lc "cargo test --test graph" > out.rs',
  'cargo fmt --check && \\\n cargo test --test graph # as in CI',
  '(cd crates/cart && cargo build); cargo test --test graph',
  'cd /home/me/shop && cargo.exe test --test graph',
  '$ just only graph',
])('peels %s', (command) => {
  expect(parse(command)).toMatchObject({
    runner: 'cargo',
    paths: ['tests/graph.rs'],
    missingPaths: [],
    nameFilters: [],
  })
})

const TAX = 'py/tests/test_tax.py'
const BUTTON = 'packages/ui/button.test.js'

describe.each([
  ['cargo test --test graph', 'cargo', 'tests/common/mod.rs', 'tests/other.rs'],
  ['cargo test', 'cargo', 'tests/other.rs', 'crates/cart/src/lib.rs'],
  ['cargo test --workspace', 'cargo', 'crates/cart/src/lib.rs', 'fuzz/src/lib.rs'],
  ['cargo test -pcart', 'cargo', 'crates/cart/src/lib.rs', 'src/lib.rs'],
  ['cargo nextest run --lib', 'nextest', 'src/tax_tests.rs', 'tests/graph.rs'],
  ['go test ./...', 'go', 'sum/sum_test.go', 'tools/gen_test.go'],
  ['go -C tools test', 'go', 'tools/gen_test.go', 'sum/sum_test.go'],
  ['go test -p 1 -count=1 example.com/shop/sum', 'go', 'sum/sum_test.go', 'sum/sum.go'],
  ['make -j 4 test', 'go', 'sum/sum_test.go', 'tools/gen_test.go'],
  ['uv run --directory py python -m pytest -xq tests/test_tax.py', 'pytest', TAX, 'py/tests/test_cart.py'],
  [String.raw`py -3 -m pytest py\tests\test_tax.py`, 'pytest', TAX, 'py/tests/test_cart.py'],
  ['poetry run pytest /ci/build/py/tests/test_tax.py', 'pytest', TAX, 'py/tests/test_cart.py'],
  ['pytest py --ignore py/tests/test_cart.py', 'pytest', TAX, 'py/tests/test_cart.py'],
  ['cd py; python -m unittest discover -s tests', 'unittest', TAX, 'py/tests/conftest.py'],
  ['python site/manage.py test blog --parallel 4', 'django', 'site/blog/tests.py', TAX],
  ['npm test -- tax', 'vitest', 'web/tax.test.ts', BUTTON],
  ['pnpm exec vitest --dir web', 'vitest', 'web/tax.test.ts', BUTTON],
  ['pnpm --filter ui test', 'jest', BUTTON, 'web/tax.test.ts'],
  ['yarn workspace @shop/ui test "but+on"', 'jest', BUTTON, 'web/tax.test.ts'],
  ['npm test -w packages/ui', 'jest', BUTTON, 'web/tax.test.ts'],
  ['node --import tsx --test "web/**/*.test.{ts,js}"', 'node:test', 'web/tax.test.ts', 'web/page.spec.ts'],
  ['npx -y mocha -r esm packages', 'mocha', BUTTON, 'web/tax.test.ts'],
  ['./mvnw -q verify -pl :shop-core', 'maven', JAVA_TEST, KOTLIN_TEST],
  ['cd droid && ./gradlew :app:test', 'gradle', KOTLIN_TEST, JAVA_TEST],
  ['dotnet test net/Shop.Tests/Shop.Tests.csproj', 'dotnet', 'net/Shop.Tests/TaxTests.cs', 'net/Shop/Tax.cs'],
  ['bundle exec rake test TEST=rb/test/tax_test.rb', 'minitest', 'rb/test/tax_test.rb', 'rb/spec/tax_spec.rb'],
])('%s', (command, runner, covered, other) => {
  test(`is a run of ${runner} that covers ${covered} but not ${other}`, () => {
    const failing = parse(command)
    expect([failing.runner, failing.covers(covered), failing.covers(other)]).toEqual([runner, true, false])
  })
})

test.each([
  ['cargo test tax::tests::add', 'src/tax_tests.rs', ['adds'], ['sums'], ['tax::tests::add']],
  ['cargo test -- --exact tax::tests::add', 'src/tax_tests.rs', ['add'], ['adds'], ['tax::tests::add']],
  ['cargo test -- --skip slow --test-threads 1', 'tests/graph.rs', ['fast'], ['slow_one'], []],
  ["cargo nextest run -E 'test(/^b.+s$/) - test(bad)'", 'tests/graph.rs', ['builds'], ['bads'], ['b', 's']],
  [
    "go test ./sum -run '^TestSum$/two_items'",
    'sum/sum_test.go',
    ['TestSum'],
    ['TestSumAll'],
    ['TestSum', 'two_items'],
  ],
  [
    'go test ./sum -run TestAll/TestAdd',
    'sum/suite_test.go',
    ['Carts', 'TestAdd'],
    ['Carts', 'TestPay'],
    ['TestAll', 'TestAdd'],
  ],
  ['make unit RUN=All', 'sum/sum_test.go', ['TestSumAll'], ['TestSum'], ['All']],
  [
    `pytest '${TAX}::TestTax::test_vat[a::b]'`,
    TAX,
    ['Base', 'test_vat'],
    ['TestTax', 'test_vat_2'],
    ['TestTax', 'test_vat'],
  ],
  ['pytest -k "(VAT or rate) and not slow"', TAX, ['test_vat'], ['test_vat_slow'], ['VAT', 'rate']],
  ['python -m unittest tests.test_tax.TestTax', TAX, ['TestTax', 'test_vat'], ['Other', 'test_vat'], ['TestTax']],
  [
    String.raw`vitest -t 'tax adds \(net\)$'`,
    'web/tax.test.ts',
    ['tax', 'adds (net)'],
    ['cart', 'adds (net)'],
    ['tax adds (net)'],
  ],
  ["vitest -t 'tax > adds vat'", 'web/tax.test.ts', ['tax', 'adds vat'], ['cart', 'adds vat'], ['tax', 'adds vat']],
  ['jest -t "Clicks 3 times"', BUTTON, ['clicks 3 times'], ['clicks'], ['Clicks 3 times']],
  ['jest -t "clicks 3 times"', BUTTON, ['clicks %i times'], ['drags %i times'], ['clicks 3 times']],
  ['node --test --test-name-pattern=/^TAX$/i', 'web/tax.test.ts', ['tax', 'adds'], ['taxes', 'adds'], ['TAX']],
  ['mocha -f a.b -i', BUTTON, ['axb'], ['a.b'], []],
  [
    'mvn test -Dtest=shop.TaxTest#add*+rounds',
    JAVA_TEST,
    ['TaxTest', 'adds'],
    ['TaxTest', 'pays'],
    ['TaxTest', 'add', 'rounds'],
  ],
  [
    'gradle test --tests "*CartTest.adds one"',
    KOTLIN_TEST,
    ['CartTest', 'adds one'],
    ['CartTest', 'pays'],
    ['CartTest', 'adds one'],
  ],
  [
    'dotnet test --filter "FullyQualifiedName~Shop.TaxTests&Name!=Pays"',
    'net/Shop.Tests/TaxTests.cs',
    ['TaxTests', 'Adds'],
    ['TaxTests', 'Pays'],
    ['Shop', 'TaxTests'],
  ],
  ['rspec -e "Tax#vat adds"', 'rb/spec/tax_spec.rb', ['Tax', '#vat', 'adds'], ['Tax', 'adds'], ['Tax#vat adds']],
  [
    'ruby -Itest rb/test/tax_test.rb -n test_adds_up',
    'rb/test/tax_test.rb',
    ['adds up'],
    ['test_adds_up_2'],
    ['test_adds_up'],
  ],
  [
    'php vendor/bin/phpunit --filter "TaxTest::testVat#2"',
    'php/tests/TaxTest.php',
    ['TaxTest', 'testVat'],
    ['TaxTest', 'testNet'],
    ['TaxTest', 'testVat'],
  ],
  [String.raw`ctest -R '^Tax\.'`, 'cpp/tax_test.cc', ['Tax', 'Adds'], ['Cart', 'Adds'], ['Tax.']],
])('applies the name filter of %s', (command, path, selected, other, nameFilters) => {
  const failing = parse(command)
  expect([failing.selects(path, named(...selected)), failing.selects(path, named(...other))]).toEqual([true, false])
  expect(failing.nameFilters).toEqual(nameFilters)
})

test('selects an RSpec example by a line inside it', () => {
  const selects = (line: number) =>
    parse(`rspec rb/spec/tax_spec.rb:${line}`).selects('rb/spec/tax_spec.rb', named('Tax', 'adds'))
  expect([1, 4, 9].map(selects)).toEqual([true, true, false])
})

test.each([
  ['mvn test -Dtest=TaxTest#adds', [JAVA_TEST], []],
  ['gradle test --tests shop.CartTest', [KOTLIN_TEST], []],
  ['cd site && ./manage.py test blog.tests.PostTests.test_slug', ['site/blog/tests.py'], []],
  ['cargo test --test gone', [], ['tests/gone.rs']],
  ['pytest py/gone.py::test_x --some-plugin value', [], ['py/gone.py']],
  ['npx vitest run web/gone.test.ts', [], ['web/gone.test.ts']],
  ['tsc --outFile out.js /home/me/shop/web/tax.ts web/gone.ts ../outside.ts', ['web/tax.ts'], ['web/gone.ts']],
])('finds the files of %s', (command, paths, missingPaths) => {
  expect(parse(command)).toMatchObject({ paths, missingPaths })
})

test.each([
  '',
  'cargo build',
  'echo pytest',
  'npm run check',
  'npm run loop',
  'mvn install -DskipTests',
  'echo "unclosed',
])('does not take %j for a test run', (command) => {
  expect([parse(command).runner, parse(command).covers(TAX)]).toEqual([undefined, false])
})

test('takes a test script with an unknown runner for a test run', () => {
  expect(parse('npm run test:odd').runner).toBe('npm')
})

test('is not hung by a pattern that backtracks', () => {
  for (const pattern of ['(a+)+$', '(?=(a+)+b)(a*)*\\1c', `${'.*'.repeat(40)}b`]) {
    expect(parse(`jest -t '${pattern}'`).selects(BUTTON, named(`${'a'.repeat(5000)}!`))).toBe(false)
  }
})

test('reads back any words that it has quoted', () => {
  const words = fc.array(fc.string({ unit: 'binary-ascii' }), { minLength: 1 })
  fc.assert(
    fc.property(words, (given) => void expect(splitCommands(quoteWords(given))).toEqual([given])),
    { seed: 1 },
  )
})

test('survives any command', () => {
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom(...files.paths, '--', '-t', '(', ')', '&&', '..', '*', 'constructor'),
  )
  fc.assert(
    fc.property(fc.constantFrom(...COMMAND_STARTS), fc.array(word), (start, words) =>
      exercise([start, ...words].join(' ')),
    ),
    { seed: 1, numRuns: 40 },
  )
})

test.each(HOSTILE_UNITS)('survives a run of %j in a command or a project file', (unit) =>
  expectToSurvive(unit, 2 ** 11),
)

test.each(['npx playwright test', 'npx vitest run', 'npx jest'])('%s reports a file that is absent', (start) => {
  expect(parse(`${start} web/gone.spec.ts`).missingPaths).toEqual(['web/gone.spec.ts'])
})

test("Playwright's --grep-invert may be a regular expression literal", () => {
  const { selects } = parse("npx playwright test --grep-invert '/OPENS/i'")
  expect(['opens', 'closes'].map((title) => selects('web/page.spec.ts', named(title)))).toEqual([false, true])
})
