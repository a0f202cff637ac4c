import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** The first tier needs only Node and git. The second, `--mode system`, starts other programs. */
export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'system' ? 'test/system/**/*.test.ts' : 'test/**/*.test.ts'],
    exclude: ['test/**/fixtures/**', ...(mode === 'system' ? [] : ['test/system/**'])],
    setupFiles: ['test/support/parser.ts'],
    globalSetup: ['test/support/build.ts'],
    // The main process is idle, so it needs no core of its own.
    maxWorkers: availableParallelism(),
    // Loading the source afresh for each file would take longer than most files' tests.
    isolate: false,
    unstubEnvs: true,
    // The limit only ends a hang.
    chaiConfig: { truncateThreshold: 400 },
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}))
