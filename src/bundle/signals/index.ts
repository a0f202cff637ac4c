import { HISTORY_SIGNALS } from './history.js'
import { ANCHOR_SIGNALS, SPREAD_SIGNALS } from './links.js'
import { NAME_SIGNALS } from './names.js'
import { PRIOR_SIGNALS } from './priors.js'
import type { FileSignal } from './signal.js'
import { TEXT_SIGNALS } from './text.js'

const SIGNALS = {
  ...TEXT_SIGNALS,
  ...NAME_SIGNALS,
  ...ANCHOR_SIGNALS,
  ...HISTORY_SIGNALS,
  ...SPREAD_SIGNALS,
  ...PRIOR_SIGNALS,
}

export type FileSignalName = keyof typeof SIGNALS

/** Every signal that scores a file. A new one needs a row in weights.ts, which the refit then fills. */
export const FILE_SIGNALS = Object.entries(SIGNALS) as Array<[FileSignalName, FileSignal]>
