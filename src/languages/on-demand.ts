import { lazy } from '../base/collections.js'
import type { Language } from './language.js'

export type Patterns = Pick<Language, 'syntax' | 'rules' | 'imports'>

/** A language whose patterns are built when its first file is read, so that other repositories do not pay for them. */
export function onDemand(build: () => Patterns, rest: Omit<Language, keyof Patterns>): Language {
  const patterns = lazy(build)
  return {
    ...rest,
    get syntax() {
      return patterns().syntax
    },
    get rules() {
      return patterns().rules
    },
    get imports() {
      return patterns().imports
    },
  }
}
