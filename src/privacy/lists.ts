import type { Span } from './spans.js'
import { looksIssued, looksRandom } from './values.js'

const NAME =
  /(?:(?<weak>token|secret|credential)|pass(?:word|phrase)|(?:api|access|secret|private|signing|auth)[_ -]?key)s?/
/** `name: [`, `name = vec![`, `name: string[] = [`, `names = []string{`, `List.of(`, or a YAML list on the next line. */
const OPENING =
  /\\?["'`]?(?:: ?[\w&<>[\]; ]{1,24}(?==))? {0,8}(?::=|=>|[:=])(?: {0,8}(?:(?:vec!|&)?\[(?:\]string\{)?|\{|(?:List\.of|listOf|Arrays\.asList)?\()|(?=[ \t]{0,8}\r?\n[ \t]{0,40}- ))/
const LIST = new RegExp(`${NAME.source}${OPENING.source}`, 'gi')
/** A quoted element, or a whole line of a YAML list. It must not be the key of a map. */
const ELEMENT =
  /(?:\s{0,80},)?\s{0,80}(?:(?:- )?\\?["'`]([^\s"'`\\]{1,512})\\?["'`](?! ?:)|- ([^\s"'`]{1,512})(?<!:)(?=[ \t]{0,8}(?:[\r\n]|$)))/dy
/** Lists of secrets also hold their names, paths and addresses. */
const REFERENCE = /^(?:[~.]{0,2}\/|[a-z]{2,12}:\/\/|arn:)|^[A-Z\d]+(?:_[A-Z\d]+)+$/

/** The elements of a list with a secret-sounding name, where they look the part. */
export function findListedSecrets(text: string): Span[] {
  const spans: Span[] = []
  LIST.lastIndex = 0
  for (let list = LIST.exec(text); list; list = LIST.exec(text)) {
    // A lexer has tokens too, and a deployment lists its secrets by name.
    const isSecret = list.groups?.weak ? looksRandom : looksIssued
    ELEMENT.lastIndex = LIST.lastIndex
    for (let element = ELEMENT.exec(text); element; element = ELEMENT.exec(text)) {
      const value = element[1] ?? element[2] ?? ''
      const span = element.indices?.[1] ?? element.indices?.[2]
      if (span && !REFERENCE.test(value) && isSecret(value)) spans.push(span)
      LIST.lastIndex = ELEMENT.lastIndex
    }
  }
  return spans
}
