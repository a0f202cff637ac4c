import { CtxError } from '../base/errors.js'
import type { ParsedLesson } from './lessons.js'

/** The domain that was asked for, else the one that the environment hands down. */
export function resolveDomain(given: string | undefined): string | undefined {
  if (given !== undefined) return checkDomain(given)
  return process.env.CTX_SCOPE_DOMAIN?.trim() || process.env.GRADATA_SCOPE_DOMAIN?.trim() || undefined
}

export function checkDomain(domain: unknown): string {
  if (typeof domain === 'string' && domain.trim() !== '') return domain.trim()
  throw new CtxError('empty_scope', 'The scope is empty. Name a domain, or leave --scope out.')
}

/** Scope is strict: the category never counts, and `codex` is not in `code`. With no domain, every lesson is in. */
export function isInDomain(lesson: ParsedLesson, domain: string | undefined): boolean {
  if (domain === undefined) return true
  const wanted = domain.toLowerCase()
  const appliesTo = scopeValue(lesson, 'applies_to')?.toLowerCase() ?? ''
  return scopeValue(lesson, 'domain')?.toLowerCase() === wanted || `${appliesTo}:`.startsWith(`${wanted}:`)
}

/** Gradata writes an unset value as an empty string. */
export function scopeValue({ scope }: ParsedLesson, key: 'domain' | 'applies_to'): string | null {
  const value = scope[key]
  return (typeof value === 'string' && value.trim()) || null
}

export const isScoped = (lesson: ParsedLesson): boolean =>
  scopeValue(lesson, 'domain') !== null || scopeValue(lesson, 'applies_to') !== null
