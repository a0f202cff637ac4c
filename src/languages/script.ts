import type { Language, Part } from './language.js'
import { shell } from './shell.js'

/** Where projects keep programs whose names have no extension. */
export const SCRIPT_PATH =
  /(?:^|\/)(?:s?bin|libexec|scripts?|tools|hack|ci|hooks|\.githooks|\.husky)\/(?:[\w-]+\/)?[a-z][\w-]*$/

const partsOf = (text: string): Part[] => (/^#!.*\b(?:ba|da|z|k)?sh\b/.test(text) ? [{ code: text, firstLine: 1 }] : [])

/** Such a program is shell if its first line says so. It inherits the rest, so that no pattern is built early. */
export const script: Language = Object.assign(Object.create(shell), { partsOf })
