import { cargo } from './cargo.js'
import { ctest } from './ctest.js'
import { django } from './django.js'
import { dotnet } from './dotnet.js'
import { go } from './go.js'
import { gradle } from './gradle.js'
import { jest } from './jest.js'
import { maven } from './maven.js'
import { minitest } from './minitest.js'
import { mocha } from './mocha.js'
import { nextest } from './nextest.js'
import { nodeTest } from './node-test.js'
import { phpunit } from './phpunit.js'
import { pytest } from './pytest.js'
import { rspec } from './rspec.js'
import type { Runner } from './runner.js'
import { unittest } from './unittest.js'
import { vitest } from './vitest.js'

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
