import { expect, test } from 'vitest'
import { parseFailingCommand } from '../../src/runners/failing-command.js'
import { testsIn } from '../../src/runners/project-files.js'
import { suggestCommands } from '../../src/runners/suggest.js'
import { memoryFiles } from '../support/file-source.js'

type Contents = Record<string, string>

/** The commands for the first test of the first file, or for that file as a source if it is not `aTest`. */
function commandsFor(contents: Contents, aTest = true) {
  const [files, [path = '']] = [memoryFiles(contents), Object.keys(contents)]
  const targets = aTest ? [{ path, tests: testsIn(files, path).slice(0, 1) }] : []
  return suggestCommands(targets, { files, wrappers: {}, sourcePaths: aTest ? [] : [path] }).map(
    ({ command }) => command,
  )
}

const TWO = "test('adds (vat)', () => {})\ntest('rounds', () => {})\n"
const IT = "it('adds', () => {})\n"
const VITEST = { 'package.json': '{"devDependencies": {"vitest": "5"}}' }
const DART = "void main() {\n  test('adds (vat)', () {});\n  test('rounds', () {});\n}\n"
const KOTLIN = 'package com.shop\n\nclass VatTest {\n  @Test\n  fun `adds, once`() {}\n  @Test\n  fun rounds() {}\n}\n'
const SBT = { 'build.sbt': 'lazy val taxCore = project\n  .in(file("tax"))\n' }
const SWIFT = { 'Package.swift': '.testTarget(name: "ShopTests")' }
const HSPEC = 'spec = do\n  it "adds vat" $ True\n  it "rounds" $ True\n'
const CSHARP = 'public class TaxTests {\n  [Fact]\n  public void Adds() {}\n  [Fact]\n  public void Rounds() {}\n}\n'
const PLATFORM = { 'global.json': '{"test": {"runner": "Microsoft.Testing.Platform"}}' }
const ZIG = 'test "adds vat" {}\ntest "rounds" {}\n'

test.each<[string, Contents]>([
  [
    String.raw`bun test ./a.test.ts -t 'adds \(vat\)$'`,
    { 'a.test.ts': `import { test } from 'bun:test'\n${TWO}`, 'bun.lock': '' },
  ],
  [String.raw`bun test ./a.test.ts -t 'adds \(vat\)$'`, { 'a.test.ts': TWO, 'bun.lock': '', 'package.json': '{}' }],
  [
    String.raw`deno test --allow-read a_test.ts --filter '/adds \(vat\)$/'`,
    {
      'a_test.ts': TWO.replaceAll('test', 'Deno.test'),
      'deno.json': '{"tasks": {"test": "deno test --allow-read --coverage"}}',
    },
  ],
  [
    String.raw`npx playwright test e2e/a.spec.ts -g 'adds \(vat\)( @|$)'`,
    {
      'e2e/a.spec.ts': `import { test } from './fixtures'\n${TWO}`,
      'playwright.config.ts': "export default { testDir: './e2e' }",
      ...VITEST,
    },
  ],
  [
    "./gradlew test --tests 'com.shop.VatTest.adds, once'",
    { 'src/test/kotlin/Taxes.kt': KOTLIN, 'build.gradle.kts': '', gradlew: '' },
  ],
  ["mvn test -Dtest='VatTest#adds? once'", { 'src/test/kotlin/Taxes.kt': KOTLIN, 'pom.xml': '' }],
  [
    `sbt 'taxCore/testOnly shop.TaxSuite -- "*adds (vat)"'`,
    {
      'tax/src/test/scala/TaxSuite.scala':
        'package shop\nclass TaxSuite extends munit.FunSuite {\n  test("adds (vat)") {}\n  test("rounds") {}\n}\n',
      ...SBT,
    },
  ],
  [
    `sbt 'testOnly TaxSpec -- -z "add vat"'`,
    {
      'src/test/scala/TaxSpec.scala':
        'import org.scalatest._\nclass TaxSpec extends Base {\n  it should "add vat" in {}\n  it should "round" in {}\n}\n',
      ...SBT,
    },
  ],
  [
    String.raw`swift test --filter 'TaxTests/testAdds\b'`,
    {
      'Tests/ShopTests/TaxTests.swift':
        'class TaxTests: XCTestCase {\n  func testAdds() {}\n  func testAddsMore() {}\n}\n',
      ...SWIFT,
    },
  ],
  [
    String.raw`swift test --filter '\.adds\('`,
    { 'Tests/ShopTests/Tax.swift': '@Test func adds() {}\n@Test func rounds() {}\n', ...SWIFT },
  ],
  [
    String.raw`dart test test/tide_test.dart --name 'adds \(vat\)$'`,
    { 'test/tide_test.dart': DART, 'pubspec.yaml': '' },
  ],
  [
    String.raw`(cd app && flutter test test/tide_test.dart --name 'adds \(vat\)$')`,
    { 'app/test/tide_test.dart': DART, 'app/pubspec.yaml': 'dependencies:\n  flutter:\n    sdk: flutter\n' },
  ],
  [
    'mix test test/a_test.exs:3',
    {
      'test/a_test.exs': 'defmodule ATest do\n  @tag :slow\n  test "adds" do\n  end\n  test "rounds" do\n  end\nend\n',
      'mix.exs': '',
    },
  ],
  [
    "busted spec/a_spec.lua --filter='adds %(a%-b%)$'",
    { 'spec/a_spec.lua': 'it("adds (a-b)", function() end)\nit("rounds", function() end)\n' },
  ],
  ["zig test src/tax.zig --test-filter 'adds vat'", { 'src/tax.zig': `const std = @import("std");\n${ZIG}` }],
  [
    "zig build test -Dtest-filter='adds vat'",
    {
      'src/tax.zig': `const a = @import("a.zig");\n${ZIG}`,
      'src/a.zig': '@import("money")',
      'build.zig': 'b.option(T, "test-filter", ""); b.step("test", "")',
    },
  ],
  [
    "cabal test shop:test:spec --test-show-details=direct --test-option='--match=adds vat'",
    {
      'test/TaxSpec.hs': HSPEC,
      'shop.cabal': 'name: shop\ntest-suite spec\n  hs-source-dirs: test\n  build-depends: hspec\n',
    },
  ],
  [
    `stack test shop:test:unit --test-arguments='"--pattern=/adds vat/"'`,
    {
      'test/TaxSpec.hs': HSPEC,
      'stack.yaml': '',
      'package.yaml': 'name: shop\ntests:\n  unit:\n    source-dirs: test\n    dependencies:\n    - tasty\n',
    },
  ],
  [
    String.raw`bats test/a.bats -f '^adds \(vat\)$'`,
    { 'test/a.bats': '@test "adds (vat)" {\n  true\n}\n@test "rounds" {\n  true\n}\n' },
  ],
  [
    "dotnet test --project T/T.csproj --filter-method '*TaxTests.Adds*'",
    { 'T/A.cs': CSHARP, 'T/T.csproj': 'Include="xunit.v3"', ...PLATFORM },
  ],
  [
    "dotnet test --project T/T.csproj --filter 'FullyQualifiedName~TaxTests.Adds'",
    { 'T/A.cs': CSHARP, 'T/T.csproj': 'Sdk="MSTest.Sdk"', ...PLATFORM },
  ],
])('suggests %s, and reads it back as the first test alone', (command, contents) => {
  expect(commandsFor(contents)[0]).toBe(command)
  const [files, [path = '']] = [memoryFiles(contents), Object.keys(contents)]
  const { selects } = parseFailingCommand(command, files, '/shop')
  expect(testsIn(files, path).map((each) => selects(path, each))).toEqual([true, false])
})

const cypress = (settings: string) => ({ 'cypress.config.ts': `export default defineConfig(${settings})`, ...VITEST })

test.each<[string, Contents]>([
  ['npx cypress run --spec cypress/e2e/a.cy.ts', { 'cypress/e2e/a.cy.ts': IT, ...VITEST }],
  [
    'npx cypress run --spec e2e/a.ts',
    { 'e2e/a.ts': `${IT}cy.visit('/')`, ...cypress("{ e2e: { specPattern: 'e2e/*.ts' } }") },
  ],
  ['npx cypress run --component --spec src/a.cy.tsx', { 'src/a.cy.tsx': IT, ...cypress('{ e2e: {}, component: {} }') }],
  [
    'ant one -Dcase=shop.TaxTest',
    {
      'test/shop/TaxTest.java': 'package shop;\nclass TaxTest { @Test void a() {} }',
      'build.xml': `<target name="one"><junit><test name="\${case}"/>`,
    },
  ],
])('suggests %s for a whole file', (command, contents) => {
  expect(commandsFor(contents)[0]).toBe(command)
  expect(parseFailingCommand(command, memoryFiles(contents), '/shop').paths).toEqual(Object.keys(contents).slice(0, 1))
})

const vitest = (settings: string) => ({ 'vitest.config.ts': `export default defineConfig({ test: ${settings} })` })
const PROJECTS = `{ coverage: { exclude: ['src/**'] }, projects: [
  // The browser's tests run elsewhere.
  { test: { name: 'main', include: ['src/**/*.test.ts'], exclude: [...defaults, '**/old/**'] } },
  { test: { name: 'old', include: ['src/old/kept.test.ts'] } }, 'tools/*' ] }`

test.each<[string, boolean, Contents]>([
  ['e2e/a.test.ts', false, vitest("{ exclude: [...defaults.exclude, 'e2e'] }")],
  ['src/cases.ts', false, vitest('{ globals: true }')],
  ['src/cases.ts', true, vitest('{ include: patterns }')],
  ['src/a.test.ts', true, vitest(PROJECTS)],
  ['src/old/a.test.ts', false, vitest(PROJECTS)],
  ['src/old/kept.test.ts', true, vitest(PROJECTS)],
  ['tools/a/a.test.ts', true, vitest(PROJECTS)],
  ['docs/a.test.ts', false, vitest(PROJECTS)],
  ['e2e/a.test.ts', false, vitest("{ exclude: ['e2e/**'], projects: [{ extends: true, test: { name: 'a' } }] }")],
  ['e2e/a.test.ts', false, { 'vite.config.ts': "export default { test: { include: ['src/**'] } }" }],
  ['e2e/a.test.ts', false, { 'package.json': '{"jest": {"testPathIgnorePatterns": ["<rootDir>/e2e/"]}}' }],
  ['e2e/a.test.ts', false, { 'jest.config.js': "module.exports = { projects: [{ roots: ['<rootDir>/src'] }] }" }],
  [
    'src/a.test.ts',
    true,
    { 'jest.config.js': "module.exports = { projects: [{ testMatch: ['<rootDir>/src/**/*.test.ts'] }] }" },
  ],
  ['lib/cases_test.dart', false, { 'pubspec.yaml': '' }],
  ['test/slow/a.js', false, { '.mocharc.json': '{"ignore": ["test/slow/**"]}' }],
  ['cypress/e2e/old/a.cy.ts', false, cypress("{ e2e: { excludeSpecPattern: '**/old/*' } }")],
])('whether a command names %s is %s with %j', (path, isNamed, settings) => {
  expect(commandsFor({ [path]: IT, ...settings }).some((command) => command.includes(path))).toBe(isNamed)
})

const MODULES = { 'settings.gradle': "include 'api', 'app'", 'api/build.gradle': '', 'app/build.gradle': '' }
const CRATES = {
  'Cargo.toml': '[workspace]\nmembers = ["a", "b"]',
  'a/Cargo.toml': '[package]\nname = "a"',
  'b/Cargo.toml': '[package]\nname = "b"',
}

test.each<[string[], Contents]>([
  [[], { 'api/src/main/java/A.java': '', ...MODULES }],
  [['gradle test'], { 'api/src/main/java/A.java': '', 'app/src/test/java/BTest.java': '', ...MODULES }],
  [['gradle :api:test'], { 'api/src/main/java/A.java': '', 'api/src/test/java/BTest.java': '', ...MODULES }],
  [[], { 'src/main/java/A.java': '', 'pom.xml': '' }],
  [[], { 'a.c': '', 'CMakeLists.txt': 'include(CTest)\nenable_testing()\nadd_executable(a a.c)' }],
  [[], { 'a.go': '', 'go.mod': '' }],
  [['cargo test --workspace'], { 'a/src/lib.rs': '', 'b/src/lib.rs': '#[test]\nfn a() {}', ...CRATES }],
  [[], { 'lib/a.dart': '', 'pubspec.yaml': '' }],
  [['dart test'], { 'lib/a.dart': '', 'pubspec.yaml': '', 'test/b_test.dart': '' }],
  [['bun test'], { 'a.ts': '', 'bun.lock': '', 'b.test.ts': "import { test } from 'bun:test'" }],
  [
    ['ant test'],
    {
      'A.java': '',
      'test/ATest.java': '',
      'build.xml': '<import file="ant/tests.xml"/>',
      'ant/tests.xml': '<target name="test">',
    },
  ],
  [[], { 'lua/a.lua': '', 'tests/a_spec.lua': '' }],
])('the general command is %j for %j', (commands, contents) => {
  expect(commandsFor(contents, false)).toEqual(commands)
})

test.each([
  ['1.10.7', 'sbt test'],
  ['2.0.0', 'sbt testFull'],
])('sbt %s runs every test with %s', (version, command) => {
  const test = 'src/test/scala/ASpec.scala'
  const contents = { 'A.scala': '', [test]: '', 'build.sbt': '', 'project/build.properties': `sbt.version=${version}` }
  expect(commandsFor(contents, false)).toEqual([command])
  expect(parseFailingCommand(command, memoryFiles(contents), '/shop').covers(test)).toBe(true)
})
