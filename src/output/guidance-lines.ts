import type { Pattern, Rule } from '../schemas/preview.js'

export const patternLine = ({ tag, sessions }: Pattern): string => `- [${tag}] appeared in ${sessions} prior sessions`

/** A pointer to a rule file has no confidence, and its text says it all. */
export const ruleLine = ({ state, confidence, category, text }: Rule): string =>
  confidence === null ? `- ${text}` : `- [${state}:${confidence.toFixed(2)}] ${category}: ${text}`

/** An agent has loaded the rule files that hold everywhere, so naming them tells it nothing. */
export const ruleLines = (rules: readonly Rule[]): string[] =>
  rules.filter(({ everywhere }) => !everywhere).map(ruleLine)
