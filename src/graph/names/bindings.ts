import { append } from '../../base/collections.js'
import type { Import } from '../../languages/definition.js'
import type { Target } from '../../languages/imports/locator.js'
import { IMPLICIT } from '../../languages/imports/resolver.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { ImportStatement } from '../../languages/names/naming.js'
import type { Packages } from './packages.js'

export type Locate = (fromPath: string, imported: Import) => Target[]

/** A name that an import brings into a file. */
export interface Binding {
  statement: ImportStatement
  specifier: string
  /** As the other side spells it; undefined for a whole module. */
  original: string | undefined
}

/** The names that each file imports. Under `*` are the modules of which it takes all. */
export function readBindings(file: FileNames, locate: Locate, packages: Packages): Map<string, Binding[]> {
  const bindings = new Map<string, Binding[]>()
  const implicit = file.language.hasImplicitImports ? [{ ...IMPLICIT, start: 0, end: 0 }] : []
  for (const statement of [...file.statements(), ...implicit]) {
    const { specifier, names, aliases, reexport } = statement
    const bind = (name: string, original: string | undefined, from = specifier): void =>
      append(bindings, name, { statement, specifier: from, original })
    const renamed = new Set(aliases.values())
    for (const name of names) if (!renamed.has(name)) bind(name, name)
    for (const [alias, original] of aliases) bind(alias, original === '*' ? undefined : original)
    if (names.length + aliases.size > 0) continue
    const packageName = (): string | undefined => {
      const named = locate(file.path, statement).slice(0, 3)
      return named.map(({ path }) => packages.nameOf(path)).find((name) => name && name !== 'main')
    }
    for (const module of file.naming.moduleNames?.(file.code, statement, packageName) ?? [])
      bind(module.name, undefined, module.specifier)
    if (reexport || !file.naming.isExact) bind('*', undefined)
  }
  return bindings
}
