import { setTimeout as sleep } from 'node:timers/promises'
import { attempt } from '../../base/errors.js'

/** A request that arrives meanwhile waits no longer than this, and for the step that is under way. */
const SLICE_MS = 4

/** Runs work between requests. It never keeps the process alive. */
export class IdleWork {
  readonly #requests = new Set<Promise<unknown>>()

  /** All work pauses until the request is answered. */
  during<Answer>(request: () => Promise<Answer>): Promise<Answer> {
    const answer = request().finally(() => this.#requests.delete(answer))
    this.#requests.add(answer)
    return answer
  }

  /** Runs a step, again and again for as long as it gives true. No answer depends on it, so a fault only ends it. */
  async repeat(step: () => unknown): Promise<void> {
    for (;;) {
      await Promise.allSettled(this.#requests)
      await sleep(0, undefined, { ref: false })
      for (const end = performance.now() + SLICE_MS; this.#requests.size === 0 && performance.now() < end; )
        if (attempt(step) !== true) return
    }
  }
}
