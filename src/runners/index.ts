import { ctest } from './ctest.js'
import { dotnet } from './dotnet.js'
import { go } from './go/go.js'
import { jest } from './javascript/jest.js'
import { mocha } from './javascript/mocha.js'
import { nodeTest } from './javascript/node-test.js'
import { vitest } from './javascript/vitest.js'
import { gradle } from './jvm/gradle.js'
import { maven } from './jvm/maven.js'
import { phpunit } from './phpunit.js'
import { django } from './python/django.js'
import { pytest } from './python/pytest.js'
import { unittest } from './python/unittest.js'
import { minitest } from './ruby/minitest.js'
import { rspec } from './ruby/rspec.js'
import type { Runner } from './runner.js'
import { cargo } from './rust/cargo.js'
import { nextest } from './rust/nextest.js'

/** Of two runners that could run a file, the earlier one is asked first. */
export const RUNNERS: Runner[] = [
  nextest,
  cargo,
  go,
  django,
  pytest,
  unittest,
  vitest,
  jest,
  mocha,
  nodeTest,
  maven,
  gradle,
  dotnet,
  rspec,
  minitest,
  phpunit,
  ctest,
]
