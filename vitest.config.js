import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/**/fixtures/**'],
    globalSetup: ['test/support/build.ts'],
    // Tests start real compilers and test runners. The limit only ends a hang.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
})
