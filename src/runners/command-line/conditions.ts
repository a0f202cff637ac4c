const MOST_TOKENS = 400
const OPERATORS: Record<string, string> = { and: '&', '&&': '&', or: '|', '||': '|', not: '!' }
const asSign = (token: string): string => (Object.hasOwn(OPERATORS, token) && OPERATORS[token]) || token

/** Evaluates tokens joined by and, or, not and brackets, as in `pytest -k` and Go's build constraints. */
export function evaluateCondition(tokens: readonly string[], isTrue: (term: string) => boolean): boolean {
  const queue = tokens.slice(0, MOST_TOKENS).map(asSign)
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
  tokens.filter((token) => !/^[&|!()]$/.test(asSign(token)))

/** The terms that a match must or may hold, as opposed to those right after a `not`. */
export const wantedTermsOf = (tokens: readonly string[]): string[] =>
  termsOf(tokens.filter((_, index) => asSign(tokens[index - 1] ?? '') !== '!'))
