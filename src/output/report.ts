import { mapStrings, redactDeep } from '../privacy/redact.js'
import { relativeToRoot } from './local-paths.js'

const MAX_STRING_CHARACTERS = 4000

/** The last step before an operator's report leaves the program: redact every string, and only then cut long ones. */
export async function publishReport<T>(draft: T, root: string): Promise<T> {
  const { value } = await redactDeep(draft)
  return mapStrings(value, (text) => cut(relativeToRoot(text, root), MAX_STRING_CHARACTERS)) as T
}

export function cut(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`
}
