import { DEFINITION_SIGNALS } from './definitions.js'
import { ANCHOR_SIGNALS, SPREAD_SIGNALS } from './edges.js'
import { HISTORY_SIGNALS } from './history.js'
import { PATH_SIGNALS } from './paths.js'
import { PRIOR_SIGNALS } from './priors.js'
import type { FileSignal } from './signal.js'
import { PATTERN_SIGNALS, TEXT_SIGNALS } from './text.js'

const SIGNALS = {
  ...TEXT_SIGNALS,
  ...PATTERN_SIGNALS,
  ...PATH_SIGNALS,
  ...DEFINITION_SIGNALS,
  ...ANCHOR_SIGNALS,
  ...HISTORY_SIGNALS,
  ...SPREAD_SIGNALS,
  ...PRIOR_SIGNALS,
}

export type FileSignalName = keyof typeof SIGNALS

/** Every signal that scores a file. A new one needs a row in weights.ts, which the refit then fills. */
export const FILE_SIGNALS = Object.entries(SIGNALS) as Array<[FileSignalName, FileSignal]>

const PRIORS = new Set<string>(FILE_SIGNALS.flatMap(([name, { kind }]) => (kind === 'prior' ? name : [])))

export const isPrior = (signal: string): boolean => PRIORS.has(signal)
