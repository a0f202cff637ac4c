import { cargo } from './cargo.js'
import { django } from './django.js'
import { go } from './go.js'
import { jest } from './jest.js'
import { mocha } from './mocha.js'
import { nextest } from './nextest.js'
import { nodeTest } from './node-test.js'
import { pytest } from './pytest.js'
import type { Runner } from './runner.js'
import { unittest } from './unittest.js'
import { vitest } from './vitest.js'

/** Of two runners that could run a file, the earlier one is asked first. */
export const RUNNERS: Runner[] = [nextest, cargo, go, django, pytest, unittest, vitest, jest, mocha, nodeTest]
