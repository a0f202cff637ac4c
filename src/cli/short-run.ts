import { setFlagsFromString } from 'node:v8'

/**
 * Most of a run's code is finished before optimising it could pay, and the optimiser takes a core from git and the
 * scan. Later versions of V8 have a cheaper middle tier, and lack this flag.
 */
export function tuneForShortRun(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=400000')
  // Optimised code that inlines nothing is ready much sooner.
  setFlagsFromString('--no-turbo-inlining')
  // The byte loop is hot from its first call, and nearly every pattern is used more than once.
  setFlagsFromString('--wasm-tiering-budget=100000')
  setFlagsFromString('--no-regexp-tier-up')
  // The young heap reaches its full size anyway, so the collections on the way there are wasted.
  setFlagsFromString('--semi-space-growth-factor=8')
}

/** V8 lets the heap grow to four times what is alive before it collects, which only a long run reaches. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=50')
}
