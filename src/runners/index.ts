import { cargo, nextest } from './cargo.js'
import { haskell, swift, zig } from './compiled.js'
import { ctest } from './ctest.js'
import { dotnet } from './dotnet.js'
import { go } from './go.js'
import { cypress, playwright } from './javascript/browsers.js'
import { bun, deno, mocha, nodeTest } from './javascript/runners.js'
import { jest, vitest } from './javascript/vitest-and-jest.js'
import { gradle, sbt } from './jvm/gradle-and-sbt.js'
import { ant, maven } from './jvm/maven-and-ant.js'
import { django, pytest, unittest } from './python.js'
import { minitest, rspec } from './ruby.js'
import type { Runner } from './runner.js'
import { bats, busted, dart, mix, phpunit } from './scripting.js'

/** Of two runners that could run a file, the earlier one is asked first. */
export const RUNNERS: Runner[] = [
  ...[nextest, cargo, go],
  ...[django, pytest, unittest],
  ...[playwright, cypress, deno, vitest, jest, mocha, nodeTest, bun],
  ...[maven, gradle, sbt, ant],
  ...[dotnet, rspec, minitest, phpunit, ctest, swift, dart, mix, busted, zig, haskell, bats],
]
