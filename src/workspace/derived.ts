/**
 * What has been worked out from one thing: a version of a file, or a list of paths.
 * It is let go with that thing, so nothing else ever has to be invalidated.
 */
export class Derived {
  readonly #values = new Map<unknown, unknown>()

  /** `compute` runs once. It is also the key, so it must be a named function, and `from` must be that one thing. */
  of<From extends unknown[], Value>(compute: (...from: From) => Value, ...from: From): Value {
    if (!this.#values.has(compute)) this.#values.set(compute, compute(...from))
    return this.#values.get(compute) as Value
  }
}
