import { Derived } from './derived.js'

/** Sorted paths, with the tables that are built from them. */
export class PathList {
  readonly derived = new Derived()
  #narrowed: { key: string; list: PathList } | undefined

  constructor(readonly paths: readonly string[]) {}

  /** The paths that pass a test. `key` must change whenever the test does. */
  where(key: string, keeps: (path: string) => boolean): PathList {
    if (this.#narrowed?.key !== key) this.#narrowed = { key, list: new PathList(this.paths.filter(keeps)) }
    return this.#narrowed.list
  }
}
