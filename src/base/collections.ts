export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key)
  if (list) list.push(value)
  else map.set(key, [value])
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>()
  for (const value of values) append(groups, keyOf(value), value)
  return groups
}

export function addTo<K>(totals: Map<K, number>, key: K, amount: number): void {
  totals.set(key, (totals.get(key) ?? 0) + amount)
}

export const unique = <T>(values: Iterable<T>): T[] => [...new Set(values)]

/** The first value of each key. */
export const uniqueBy = <T>(values: Iterable<T>, keyOf: (value: T) => unknown): T[] =>
  Array.from(groupBy(values, keyOf).values(), ([first]) => first as T)

export function sum<T>(values: Iterable<T>, amountOf: (value: T) => number): number {
  let total = 0
  for (const value of values) total += amountOf(value)
  return total
}

/** Divides `total` evenly, but gives none more than it needs. */
export function fairShares(total: number, needs: readonly number[]): number[] {
  const shares = [...needs]
  let [left, waiting] = [total, needs.length]
  for (const [at, need] of [...needs.entries()].sort((a, b) => a[1] - b[1])) {
    const share = Math.min(need, Math.floor(left / waiting--))
    shares[at] = share
    left -= share
  }
  return shares
}

type Store<K, V> = Pick<Map<K, V>, 'has' | 'get'> & { set(key: K, value: V): void }

/** `compute`, run at most once for each key. */
export function memoize<K, V>(compute: (key: K) => V, known: Store<K, V> = new Map()): (key: K) => V {
  return (key) => {
    let value = known.get(key)
    if (value === undefined && !known.has(key)) {
      value = compute(key)
      known.set(key, value)
    }
    return value as V
  }
}

/** The same, for as long as the object that is the key lives. A server keeps its work this way. */
export const memoizeWeakly = <K extends object, V>(compute: (key: K) => V) => memoize(compute, new WeakMap<K, V>())

/** The same, until a key is forgotten. A weak map would hold its values until the next full collection. */
export function memoizeUntilForgotten<K, V>(compute: (key: K) => V) {
  const known = new Map<K, V>()
  const forget = (key: K): V | undefined => {
    const value = known.get(key)
    known.delete(key)
    return value
  }
  return Object.assign(memoize(compute, known), { forget })
}

/** `compute`, run on first use. */
export function lazy<V>(compute: () => V): () => V {
  let known: [V] | undefined
  return () => {
    known ??= [compute()]
    return known[0]
  }
}

/** Visits each value, with at most `most` visits under way. */
export async function forEachAtOnce<T>(values: Iterable<T>, most: number, visit: (value: T) => unknown): Promise<void> {
  const queue = [...values].values()
  const work = async (): Promise<void> => {
    for (const value of queue) await visit(value)
  }
  await Promise.all(Array.from({ length: most }, work))
}

export const sameItems = <T>(a: readonly T[], b: readonly T[]): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at])

/** A binary search: how many of the items, which are sorted by `keyOf`, have a key below `key`. */
export function countBefore<T, Key extends number | string>(
  items: readonly T[],
  keyOf: (item: T) => Key,
  key: Key,
): number {
  let [low, high] = [0, items.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (keyOf(items[middle] as T) < key) low = middle + 1
    else high = middle
  }
  return low
}

/** The first result that `find` has for any of the values. */
export function firstOf<T, R>(values: Iterable<T>, find: (value: T) => R | undefined): R | undefined {
  for (const value of values) {
    const found = find(value)
    if (found !== undefined) return found
  }
  return undefined
}

/** The values that are taken while their costs have not used up `room`, and the rest. What costs nothing is taken. */
export function within<T>(room: number, values: readonly T[], costOf: (value: T) => number): [taken: T[], left: T[]] {
  const parts: [T[], T[]] = [[], []]
  let spent = 0
  for (const value of values) {
    const cost = costOf(value)
    parts[cost === 0 || spent < room ? 0 : 1].push(value)
    spent += cost
  }
  return parts
}
