const MOST_TOKENS = 400

const OPERATORS: Record<string, string> = { and: '&', '&&': '&', or: '|', '||': '|', not: '!' }

/** Evaluates tokens joined by and, or, not and brackets, as in `pytest -k` and Go's build constraints. */
export function evaluateCondition(tokens: readonly string[], isTrue: (term: string) => boolean): boolean {
  const queue = tokens
    .slice(0, MOST_TOKENS)
    .map((token) => (Object.hasOwn(OPERATORS, token) ? OPERATORS[token] : token))
  const take = (token: string): boolean => queue[0] === token && queue.shift() !== undefined
  const either = (): boolean => {
    let result = both()
    while (take('|')) result = both() || result
    return result
  }
  const both = (): boolean => {
    let result = term()
    while (take('&')) result = term() && result
    return result
  }
  const term = (): boolean => {
    if (take('!')) return !term()
    if (!take('(')) return isTrue(queue.shift() ?? '')
    const result = either()
    take(')')
    return result
  }
  return queue.length === 0 || either()
}

/** The tokens that are not operators or brackets. */
export const termsOf = (tokens: readonly string[]): string[] =>
  tokens.filter((token) => !Object.hasOwn(OPERATORS, token) && !/^[&|!()]$/.test(token))

/** The terms that a match must or may hold, as opposed to those right after a `not`. */
export const wantedTermsOf = (tokens: readonly string[]): string[] =>
  termsOf(tokens.filter((_, index) => tokens[index - 1] !== 'not' && tokens[index - 1] !== '!'))
