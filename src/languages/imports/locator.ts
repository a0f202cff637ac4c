import type { Import } from '../definition.js'
import type { Project } from './project.js'

/** A file that an import leads to, with the names that are taken from it. */
export interface Target {
  path: string
  names: string[]
}

/** One language's way from an import to the files that it names. Re-exports are not its concern. */
export type Locator = (fromPath: string, imported: Import) => Target[]

/** `path` as the only target, if there is one. */
export const targetAt = (path: string | undefined, names: string[]): Target[] => (path ? [{ path, names }] : [])

export type LocatorFactory = (project: Project) => Locator
