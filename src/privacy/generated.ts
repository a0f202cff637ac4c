// Finds the words that look generated and stand in a statement that speaks of a secret, or beside a user.
import { HINT, TELLING, USER } from './names.js'
import { type Offsets, spansOf } from './spans.js'
import { looksGenerated, looksIssued, looksRandom } from './values.js'

const REACH = 120
/**
 * A whole literal, or a word between spaces. A name in code would touch a bracket, a dot or a comma.
 * The search starts at the word's first capital, which is much faster than trying every word.
 */
const WORD = /[A-Z](?<=[\s"'`:>][a-z\d]{0,63}.)[A-Za-z\d]{0,63}(?=$|[\s"'`@<]|\.(?:$|\s))(?<=\W([A-Za-z\d]{12,64}))/g
/** The word is said to be something else. */
const LABELLED =
  /(?:id|sub(?:ject)?|sha\d*|hash|commit|digest|nonce|salt|etag|name|class|func|def|type|struct)["']?\W{1,5}$/i
/** A sentence may end in a colon, and give the word in a line or a block of its own. */
const INTRODUCED = /:\s*\n(?:```\w*\s*\n)?\s*$/
const LITERAL = /["'`]([^"'`\n]{3,400})(?=["'`])/g
/** A word, and one that is part of a URL. */
const WORDS = [/[^\s"'`=:,;|()<>[\]{}]{8,}/g, /[\w!#%^*+-]{8,}/g]

export function findGenerated(text: string): Offsets[] {
  return spansOf(text, WORD, looksGenerated).filter(([start, end]) => {
    const before = text
      .slice(Math.max(0, start - REACH), start)
      .replace(INTRODUCED, ': ')
      .replace(/^.*\n/s, '')
    const after = text.slice(end, end + REACH).replace(/\n.*/s, '')
    const isQuoted = /["'`]$/.test(before) && /^["'`]/.test(after)
    if (LABELLED.test(before) || (!isQuoted && !/\d/.test(text.slice(start, end)))) return false
    const user = /([\w.@-]+)(?::| ?\/ )$/.exec(before)?.[1] ?? ''
    return TELLING.test(`${before} ${after}`) || USER.test(`"${user}"`) || (user !== '' && after.startsWith('@'))
  })
}

/** A value such as `password2` or `team-123` may be a name elsewhere. */
const isDistinctive = (value: string): boolean =>
  looksIssued(value) && (looksRandom(value) || !(HINT.test(value) || /[_.-]/.test(value)))

/** The other places at which a text contains a distinctive secret that was found in it. */
export function findRepeats(text: string, found: readonly Offsets[]): Offsets[] {
  const secrets = new Set(found.map((span) => text.slice(...span)).filter(isDistinctive))
  return secrets.size === 0 ? [] : findValues(text, secrets)
}

/** The places of known secrets. One that could also be a name counts only as a whole literal. */
export function findValues(text: string, secrets: ReadonlySet<string>): Offsets[] {
  const isKnown = (word: string): boolean => secrets.has(word) && isDistinctive(word)
  return [
    ...spansOf(text, LITERAL, (value) => secrets.has(value)),
    ...WORDS.flatMap((word) => spansOf(text, word, (value) => isKnown(value) || isKnown(value.replace(/\.$/, '')))),
  ]
}
