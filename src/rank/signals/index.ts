import { DEFINITION_SIGNALS } from './definitions.js'
import { ANCHOR_SIGNALS, SPREAD_SIGNALS } from './edges.js'
import { HISTORY_SIGNALS } from './history.js'
import { PATH_SIGNALS } from './paths.js'
import { PRIOR_SIGNALS } from './priors.js'
import type { FileSignal } from './signal.js'
import { PATTERN_SIGNALS, TEXT_SIGNALS } from './text.js'

const FAMILIES = {
  text: TEXT_SIGNALS,
  patterns: PATTERN_SIGNALS,
  path: PATH_SIGNALS,
  definitions: DEFINITION_SIGNALS,
  anchors: ANCHOR_SIGNALS,
  history: HISTORY_SIGNALS,
  spread: SPREAD_SIGNALS,
  priors: PRIOR_SIGNALS,
}

export type FileSignalName = {
  [Family in keyof typeof FAMILIES]: keyof (typeof FAMILIES)[Family]
}[keyof typeof FAMILIES]

/** Every signal that scores a file. A new one needs a row in weights.ts, which the refit then fills. */
export const FILE_SIGNALS = Object.values(FAMILIES).flatMap(Object.entries) as Array<[FileSignalName, FileSignal]>

const PRIORS = new Set<string>(FILE_SIGNALS.flatMap(([name, { kind }]) => (kind === 'prior' ? name : [])))

export const isPrior = (signal: string): boolean => PRIORS.has(signal)
