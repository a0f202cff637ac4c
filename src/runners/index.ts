import { haskell, swift, zig } from './compiled.js'
import { ctest } from './ctest.js'
import { dotnet } from './dotnet.js'
import { go } from './go/go.js'
import { cypress, playwright } from './javascript/browsers.js'
import { jest } from './javascript/jest.js'
import { bun, deno, mocha, nodeTest } from './javascript/runners.js'
import { vitest } from './javascript/vitest.js'
import { ant } from './jvm/ant.js'
import { gradle } from './jvm/gradle.js'
import { maven } from './jvm/maven.js'
import { sbt } from './jvm/sbt.js'
import { pytest } from './python/pytest.js'
import { django, unittest } from './python/unittest.js'
import { minitest, rspec } from './ruby.js'
import type { Runner } from './runner.js'
import { cargo, nextest } from './rust/cargo.js'
import { bats, busted, dart, mix, phpunit } from './scripting.js'

/** Of two runners that could run a file, the earlier one is asked first. */
export const RUNNERS: Runner[] = [
  ...[nextest, cargo, go],
  ...[django, pytest, unittest],
  ...[playwright, cypress, deno, vitest, jest, mocha, nodeTest, bun],
  ...[maven, gradle, sbt, ant],
  ...[dotnet, rspec, minitest, phpunit, ctest, swift, dart, mix, busted, zig, haskell, bats],
]
