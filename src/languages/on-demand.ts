import { lazy } from '../base/collections.js'
import type { Language } from './language.js'

export type Grammar = Pick<Language, 'syntax' | 'rules' | 'imports'>

/** A language whose patterns are built when its first file is read, so that other repositories do not pay for them. */
export function onDemand(build: () => Grammar, rest: Omit<Language, keyof Grammar>): Language {
  const grammar = lazy(build)
  return {
    ...rest,
    get syntax() {
      return grammar().syntax
    },
    get rules() {
      return grammar().rules
    },
    get imports() {
      return grammar().imports
    },
  }
}
