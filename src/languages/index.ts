import { extensionOf } from '../base/paths.js'
import { c, cpp } from './c.js'
import { csharp } from './csharp.js'
import { dart } from './dart.js'
import { elixir } from './elixir.js'
import { go } from './go.js'
import { haskell } from './haskell.js'
import { java } from './java.js'
import { component, javascript, tsx, typescript } from './javascript/index.js'
import { kotlin } from './kotlin.js'
import type { Language } from './language.js'
import { lua } from './lua.js'
import { php } from './php.js'
import { protobuf } from './protobuf.js'
import { notebook, python } from './python/index.js'
import { ruby } from './ruby.js'
import { rust } from './rust/index.js'
import { scala } from './scala.js'
import { SCRIPT_PATH, script, shell } from './shell.js'
import { sql } from './sql.js'
import { swift } from './swift.js'
import { terraform } from './terraform.js'
import { zig } from './zig.js'

export type { Language } from './language.js'

/** The programming language of a file, by its extension or, without one, by its place. */
export function languageOf(path: string): Language | undefined {
  const extension = extensionOf(path)
  return extension === '' && SCRIPT_PATH.test(path) ? script : BY_EXTENSION.get(extension)
}

/** The languages of one family can import each other's files and use each other's names. */
const FAMILIES = [
  [javascript, typescript, tsx, component],
  [python, notebook],
  [java, kotlin, scala],
  [c, cpp],
]
const OTHERS = [rust, go, csharp, ruby, php, swift, dart, elixir, lua, zig, haskell, shell, sql, terraform, protobuf]
export const LANGUAGES: readonly Language[] = [...FAMILIES.flat(), ...OTHERS]

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
)

/** The id of the first language of a file's family, or else its extension. */
export function familyOf(path: string): string {
  const language = languageOf(path)
  return language ? (FAMILIES.find((family) => family.includes(language))?.[0] ?? language).id : extensionOf(path)
}
