// Counts and lists, as every message says them.

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

/** `a, b and 3 more`, or with a noun `a, b and 3 more files`. */
export function firstFew(names: readonly string[], most: number, noun?: string): string {
  const rest = names.length - most
  const more = noun ? plural(rest, `more ${noun}`) : `${rest} more`
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${more}` : '')
}
