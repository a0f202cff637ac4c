import { setFlagsFromString } from 'node:v8'

/**
 * Most of a run's code is finished before optimising it could pay, and the optimiser takes a core from git and the
 * scan. Later versions of V8 have a cheaper middle tier, and lack this flag.
 */
export function tuneForShortRun(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=800000')
}
