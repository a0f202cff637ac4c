import type { Definition } from '../../src/languages/definition.js'
import { memoryFiles } from '../support/file-source.js'

/** A test, from its parents and name. */
export const named = (...names: string[]): Definition => ({
  name: names.at(-1) ?? '',
  kind: 'test',
  parents: names.slice(0, -1),
  firstLine: 3,
  lastLine: 5,
})

export const JAVA_TEST = 'jvm/core/src/test/java/shop/TaxTest.java'
export const KOTLIN_TEST = 'droid/app/src/test/kotlin/shop/CartTest.kt'

/** One small project for each runner. */
export const CONTENTS = {
  'Cargo.toml': '[package]\nname = "shop"\n[workspace]\nmembers = ["crates/*"]\n',
  'src/lib.rs': 'mod tax;\n',
  'src/tax.rs': '#[cfg(test)]\n#[path = "tax_tests.rs"]\nmod tests;\n',
  'src/tax_tests.rs': '#[test]\nfn adds() {}\n',
  'tests/graph.rs': 'mod common;\n#[test]\nfn builds() {}\n',
  'tests/other.rs': '#[test]\nfn other() {}\n',
  'tests/common/mod.rs': 'pub fn helper() {}\n',
  'crates/cart/Cargo.toml': '[package]\nname = "cart"\n',
  'crates/cart/src/lib.rs': '#[test]\nfn sums() {}\n',
  'fuzz/Cargo.toml': '[package]\nname = "fuzz"\n',
  'fuzz/src/lib.rs': '#[test]\nfn runs() {}\n',
  'go.mod': 'module example.com/shop\n',
  'sum/sum.go': 'package sum\n',
  'sum/sum_test.go':
    'package sum\nfunc TestSum(t *testing.T) {}\nfunc TestSumAll(t *testing.T) {}\nfunc BenchmarkSum(b *testing.B) {}\n',
  'sum/suite_test.go':
    'package sum\nfunc TestAll(t *testing.T) { suite.Run(t, new(Carts)) }\nfunc (s *Carts) TestAdd() {}\n',
  'sum/sum_windows_test.go': 'package sum\nfunc TestDrive(t *testing.T) {}\n',
  'tools/go.mod': 'module example.com/shop/tools\n',
  'tools/gen_test.go': 'package tools\nfunc TestGen(t *testing.T) {}\n',
  'py/pyproject.toml': '[tool.pytest.ini_options]\n',
  'py/uv.lock': '',
  'py/tax.py': '',
  'py/tests/conftest.py': '',
  'py/tests/test_tax.py': 'class TestTax(Base):\n    def test_vat(self): ...\n',
  'py/tests/test_cart.py': 'def test_sum(): ...\n',
  'site/manage.py': 'import django\n',
  'site/blog/tests.py': 'class PostTests(TestCase):\n    def test_slug(self): ...\n',
  'package.json':
    '{"scripts": {"test": "vitest run", "loop": "npm run loop; npm run loop", "test:odd": "ava", "check": "tsc"}}',
  'pnpm-lock.yaml': '',
  'web/tax.ts': '',
  'web/tax.test.ts': "import { it } from 'vitest'\n\nit('adds', () => {})\n",
  'web/page.spec.ts': "import { test } from '@playwright/test'\ntest('opens', () => {})\n",
  'packages/ui/package.json': '{"name": "@shop/ui", "scripts": {"test": "cross-env TZ=UTC jest -c unit.json"}}',
  'packages/ui/button.test.js': "test('clicks', () => {})\n",
  'jvm/pom.xml': '<modules><module>core</module></modules>',
  'jvm/mvnw': '',
  'jvm/core/pom.xml': '<parent><artifactId>all</artifactId></parent><artifactId>shop-core</artifactId>',
  [JAVA_TEST]: 'class TaxTest { @Test void adds() {} }',
  'droid/settings.gradle.kts': 'include(":app")',
  'droid/gradlew': '',
  'droid/app/build.gradle.kts': '',
  [KOTLIN_TEST]: 'class CartTest { @Test fun `adds one`() {} }',
  'net/Shop/Shop.csproj': '',
  'net/Shop/Tax.cs': '',
  'net/Shop.Tests/Shop.Tests.csproj':
    '<PackageReference Include="xunit"/><ProjectReference Include="../Shop/Shop.csproj"/>',
  'net/Shop.Tests/TaxTests.cs': 'namespace Shop;\npublic class TaxTests { [Fact] public void Adds() {} }',
  'rb/Gemfile': '',
  'rb/spec/tax_spec.rb': "describe 'Tax' do\n\n  it 'adds' do\n  end\nend\n",
  'rb/test/tax_test.rb': '',
  'php/composer.json': '{"require-dev": {"phpunit/phpunit": "^10"}}',
  'php/tests/TaxTest.php': 'class TaxTest extends TestCase {}',
  'cpp/CMakeLists.txt': 'enable_testing()\nadd_executable(unit tax_test.cc)\ngtest_discover_tests(unit)\n',
  'cpp/tax_test.cc': '',
  Makefile: 'GO ?= go\nRUN = TestSum$$\ntest: unit\nunit:\n\t@$(GO) test \\\n\t  ./sum -run $(RUN)\n',
  justfile: 'only name:\n  cargo test --test {{name}}\n',
}

export const files = memoryFiles(CONTENTS)
