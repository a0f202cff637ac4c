// A package that a change starts to import, and that the project's manifest does not have.
import { isBuiltin } from 'node:module'
import { fileNameOf, foldersAbove, joinPath } from '../../base/paths.js'
import { escapeRegExp, hasWhole } from '../../base/words.js'
import type { ImportResolver } from '../../languages/imports/resolver.js'
import { familyOf } from '../../languages/index.js'
import { isPeripheral, roleOf } from '../../languages/roles.js'
import type { Change, Lead, LooseEnd } from './change.js'

interface Ecosystem {
  manifest: string
  /** The line at which dependencies start. */
  section: RegExp
  /** The names by which a manifest may have what an import asks for, the likeliest first. None for a built-in module or an alias. */
  namesOf(specifier: string): string[]
}

/** Elsewhere, the name of an import does not tell that of its package. */
const ECOSYSTEMS: Record<string, Ecosystem> = {
  javascript: {
    manifest: 'package.json',
    section: /"(?:dev|peer)?dependencies"/i,
    namesOf(specifier) {
      const name = isBuiltin(specifier) ? undefined : /^(?:@[a-z][\w.-]*\/)?[a-z][\w.-]*(?=\/|$)/.exec(specifier)?.[0]
      return name ? [name, name.replace('@', '').replace('/', '__')] : []
    },
  },
  go: {
    manifest: 'go.mod',
    section: /^require\b/,
    namesOf: (specifier) =>
      /^[\w-]+\.[\w.-]+\//.test(specifier)
        ? [specifier, ...foldersAbove(specifier)].filter((name) => name.includes('/'))
        : [],
  },
}

export function dependencyLeads(change: Change, imports: ImportResolver): Lead[] {
  const { files } = change
  return change.edits.flatMap(({ path, after, wrote }) => {
    const ecosystem = ECOSYSTEMS[familyOf(path)]
    const manifests = ecosystem && !isPeripheral(path, roleOf(path)) ? files.above(path, ecosystem.manifest) : []
    const [manifest] = manifests
    if (!ecosystem || !manifest) return []
    return after.raw.imports().flatMap((imported): Lead | [] => {
      const names = ecosystem.namesOf(imported.specifier)
      const [name] = names
      if (!name || !wrote(imported.line)) return []
      const isListed = (each: string): boolean =>
        names.some((one) => new RegExp(`(?:^|[\\s"]|@types/)${escapeRegExp(one)}["\\s]`).test(files.textIn(each)))
      const isOwn = foldersAbove(path).some((folder) => files.isFolder(joinPath(folder, name)))
      if (manifests.some(isListed) || isOwn || imports.locate(path, imported).length > 0) return []
      const section = change.rawLines(manifest).findIndex((text) => ecosystem.section.test(text))
      const line = Math.max(1, section + 1)
      const message = `${name} is imported at ${path}:${imported.line}, but this ${fileNameOf(manifest)} does not list it.`
      // What other code imports already, or a bundler's settings name, is found in some other way.
      const isKnown = (other: string): boolean =>
        roleOf(other) !== 'doc' &&
        !/lock|\.sum$/.test(other) &&
        hasWhole(change.editOf.get(other)?.before.raw.text() ?? name, name)
      const looseEnd: LooseEnd = { kind: 'not_defined', source_path: manifest, line, message }
      return { texts: [name], follow: (holdersOf) => (holdersOf(name).some(isKnown) ? [] : [looseEnd]) }
    })
  })
}
