import { bats } from './bats.js'
import { busted } from './busted.js'
import { ctest } from './ctest.js'
import { dart } from './dart.js'
import { dotnet } from './dotnet.js'
import { go } from './go/go.js'
import { haskell } from './haskell.js'
import { bun } from './javascript/bun.js'
import { cypress } from './javascript/cypress.js'
import { deno } from './javascript/deno.js'
import { jest } from './javascript/jest.js'
import { mocha } from './javascript/mocha.js'
import { nodeTest } from './javascript/node-test.js'
import { playwright } from './javascript/playwright.js'
import { vitest } from './javascript/vitest.js'
import { ant } from './jvm/ant.js'
import { gradle } from './jvm/gradle.js'
import { maven } from './jvm/maven.js'
import { sbt } from './jvm/sbt.js'
import { mix } from './mix.js'
import { phpunit } from './phpunit.js'
import { django } from './python/django.js'
import { pytest } from './python/pytest.js'
import { unittest } from './python/unittest.js'
import { minitest } from './ruby/minitest.js'
import { rspec } from './ruby/rspec.js'
import type { Runner } from './runner.js'
import { cargo } from './rust/cargo.js'
import { nextest } from './rust/nextest.js'
import { swift } from './swift.js'
import { zig } from './zig.js'

/** Of two runners that could run a file, the earlier one is asked first. */
export const RUNNERS: Runner[] = [
  nextest,
  cargo,
  go,
  django,
  pytest,
  unittest,
  playwright,
  cypress,
  deno,
  vitest,
  jest,
  mocha,
  nodeTest,
  bun,
  maven,
  gradle,
  sbt,
  ant,
  dotnet,
  rspec,
  minitest,
  phpunit,
  ctest,
  swift,
  dart,
  mix,
  busted,
  zig,
  haskell,
  bats,
]
