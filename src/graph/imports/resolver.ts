import { memoize, unique } from '../../collections.js'
import type { FileSource } from '../../workspace/file-source.js'
import { languageOf } from '../languages/index.js'
import type { Import } from '../outline.js'
import { sketchOutline } from '../outlines/sketch.js'
import { boundImportsOf } from './extract.js'
import type { LocatorFactory, Target } from './locator.js'
import { Project } from './project.js'

const MAX_REEXPORT_HOPS = 5

/** Resolves imports to files of the workspace. It reads a file or a manifest only when an import needs it. */
export class ImportResolver {
  private readonly project: Project
  private readonly locator = memoize((create: LocatorFactory) => create(this.project))
  private readonly importsIn = memoize((path: string) => boundImportsOf(path, this.files.text(path) ?? ''))
  private readonly origins = new Map<string, Target | undefined>()
  private readonly targetsOf = memoize((path: string) => {
    const namesByPath = new Map<string, string[]>()
    for (const target of this.importsIn(path).flatMap((imported) => this.targets(path, imported))) {
      namesByPath.set(target.path, unique([...(namesByPath.get(target.path) ?? []), ...target.names]))
    }
    return namesByPath
  })

  constructor(private readonly files: FileSource) {
    this.project = new Project(
      files,
      memoize((path) => sketchOutline(path, files.text(path) ?? '')),
    )
  }

  /** The files that an import names, then those that define the names that these only pass on. */
  resolve(fromPath: string, imported: Import): string[] {
    return unique(this.targets(fromPath, imported).map(({ path }) => path))
  }

  /** Every file that `path` imports, with the names that it takes from each. No names means the whole module. */
  importedFiles(path: string): Map<string, string[]> {
    return this.targetsOf(path)
  }

  private targets(fromPath: string, imported: Import): Target[] {
    const named = this.locate(fromPath, imported)
    const origins = named.flatMap(({ path, names }) =>
      languageOf(path)?.hasReexports ? names.flatMap((name) => this.originOf(path, name, new Set()) ?? []) : [],
    )
    return [...named, ...origins].filter(({ path }) => path !== fromPath)
  }

  private locate(fromPath: string, imported: Import): Target[] {
    const language = languageOf(fromPath)
    return language ? this.locator(language.locator)(fromPath, imported) : []
  }

  /** The file that defines what `path` offers as `name`. */
  private originOf(path: string, name: string, visited: Set<string>, hops = 0): Target | undefined {
    const key = `${name} ${path}`
    if (this.origins.has(key)) return this.origins.get(key)
    if (hops > MAX_REEXPORT_HOPS || visited.has(key)) return undefined
    visited.add(key)
    const origin = this.search(path, name, (next, nextName) => this.originOf(next, nextName, visited, hops + 1))
    // A search that was cut short says nothing about one that starts here.
    if (hops === 0) this.origins.set(key, origin)
    return origin
  }

  private search(
    path: string,
    name: string,
    follow: (path: string, name: string) => Target | undefined,
  ): Target | undefined {
    const imports = this.importsIn(path)
    const bindings = imports.flatMap((imported) => {
      const original = imported.aliases.get(name) ?? (imported.names.includes(name) ? name : undefined)
      return original && (imported.reexport || name !== 'default')
        ? [{ ...imported, names: original === '*' ? [] : [original] }]
        : []
    })
    const wildcards = imports.filter(
      ({ reexport, names, aliases }) => reexport && names.length === 0 && aliases.size === 0,
    )
    // Most files neither import the name nor pass anything on, and need no outline to tell.
    if (bindings.length + wildcards.length === 0 && !this.files.text(path)?.includes(name)) return undefined
    if (this.defines(path, name)) return { path, names: [name] }

    for (const target of bindings.flatMap((imported) => this.locate(path, imported))) {
      const [original] = target.names
      if (target.path !== path) return (original && follow(target.path, original)) || target
    }
    for (const target of wildcards.flatMap((imported) => this.locate(path, imported))) {
      const origin = follow(target.path, name)
      if (origin) return origin
    }
    return undefined
  }

  private defines(path: string, name: string): boolean {
    return this.project
      .outlineOf(path)
      .some((definition) => definition.name === name && definition.parents.length === 0)
  }
}
