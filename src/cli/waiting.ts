// Tells a person at a terminal that a slow command is still at work.

const [IDLE, DRAWING, STOPPED] = [0, 1, 2]
export const QUIET_FOR_MS = 1000
export const ERASE_LINE = '\r\x1b[K'

/** The work never leaves the event loop free for a timer, so another thread draws. The two share one cell as a lock. */
const DRAW = `
const { cell, startedAt } = require('node:worker_threads').workerData
const { writeSync } = require('node:fs')
for (let pause = startedAt + ${QUIET_FOR_MS} - Date.now(); Atomics.wait(cell, 0, ${IDLE}, pause) === 'timed-out'; pause = 500) {
  if (Atomics.compareExchange(cell, 0, ${IDLE}, ${DRAWING}) !== ${IDLE}) break
  const seconds = Math.round((Date.now() - startedAt) / 1000)
  try {
    writeSync(2, ${JSON.stringify(ERASE_LINE)} + 'Reading the workspace (' + seconds + ' s)')
  } finally {
    Atomics.store(cell, 0, ${IDLE})
  }
}`

export const showsProgress = (screen: { isTTY?: boolean }): boolean => !!screen.isTTY && process.env.TERM !== 'dumb'

/** Starts the note on stderr, which appears after a second. The result stops it, and erases the line. */
export function showWaiting(): () => void {
  if (!showsProgress(process.stderr)) return () => {}
  const workerData = { cell: new Int32Array(new SharedArrayBuffer(4)), startedAt: Date.now() }
  void import('node:worker_threads').then(({ Worker }) =>
    new Worker(DRAW, { eval: true, workerData }).on('error', () => {}).unref(),
  )
  return () => {
    let state = DRAWING
    while (state === DRAWING) state = Atomics.compareExchange(workerData.cell, 0, IDLE, STOPPED)
    if (state === IDLE && Date.now() >= workerData.startedAt + QUIET_FOR_MS) process.stderr.write(ERASE_LINE)
  }
}
