import { attempt } from '../../base/errors.js'

/** A request that arrives meanwhile waits no longer than this, and for the step that is under way. */
const SLICE_MS = 4

/** Runs work between requests. It never keeps the process alive. */
export class IdleWork {
  #requests = 0
  #steps: Iterator<unknown> | undefined
  #timer: NodeJS.Timeout | undefined

  /** The work pauses until the request is answered. */
  async during<Answer>(request: () => Promise<Answer>): Promise<Answer> {
    this.#requests++
    try {
      return await request()
    } finally {
      this.#requests--
      this.#resume()
    }
  }

  /** Takes the place of any earlier work. */
  start(steps: Iterator<unknown>): void {
    this.#steps = steps
    this.#resume()
  }

  #resume(): void {
    if (this.#steps) this.#timer ??= setTimeout(() => this.#runSlice()).unref()
  }

  #runSlice(): void {
    this.#timer = undefined
    if (this.#requests > 0) return
    const end = performance.now() + SLICE_MS
    while (this.#steps && performance.now() < end) if (this.#isDone(this.#steps)) this.#steps = undefined
    this.#resume()
  }

  /** No answer depends on this work, so a fault only ends it. */
  #isDone(steps: Iterator<unknown>): boolean {
    return attempt(() => steps.next().done) ?? true
  }
}
