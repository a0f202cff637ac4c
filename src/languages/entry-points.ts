import { fileNameOf, folderOf, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { jsonIn, stringsOf, tableOf, tomlIn } from './imports/files.js'
import { IMPLICIT, type ImportResolver } from './imports/resolver.js'

/** Where a program starts, or what a package offers to its users. */
export interface EntryPoint {
  path: string
  kind: 'executable' | 'main' | 'export'
  name?: string
}

/** What a program's first function looks like, in the languages that have one. */
export const MAIN_FUNCTION =
  /^(?:func main\(|(?:pub )?(?:async )?fn main\(|fun main\(|(?:int|void) main ?\(|main ::|[ \t]+(?:public )?static (?:async )?(?:void|int|Task(?:<int>)?) [Mm]ain ?\()/m

const MAX_SUBPATHS = 8

/** The entry points that a file declares by being a manifest, or by its name. */
export function entryPointsDeclaredBy(path: string, files: FileSource, resolver: ImportResolver): EntryPoint[] {
  const folder = folderOf(path)
  const located = (from: string, specifier: string, kind: EntryPoint['kind'], name: string | undefined): EntryPoint[] =>
    resolver.locate(joinPath(folder, from), { ...IMPLICIT, specifier }).map(({ path }) => ({ path, kind, name }))
  const exported = (name: string): EntryPoint[] =>
    files.has(joinPath(folder, name)) ? [{ path: joinPath(folder, name), kind: 'export' }] : []
  switch (fileNameOf(path)) {
    case 'package.json': {
      const manifest = jsonIn(files, path)
      const [name] = stringsOf(manifest.name)
      const programs = typeof manifest.bin === 'string' ? { [name ?? '']: manifest.bin } : tableOf(manifest.bin)
      const subpaths = Object.keys(tableOf(manifest.exports)).filter((key) => /^\.\/[^*]*(?<!\.json)$/.test(key))
      const parts = subpaths.slice(0, MAX_SUBPATHS).map((key) => name + key.slice(1))
      return [
        ...Object.entries(programs).flatMap(([command, file]) =>
          located('index.js', `./${file}`, 'executable', command),
        ),
        ...located('index.js', './', 'export', name),
        ...parts.flatMap((part) => located('index.js', part, 'export', part)),
      ]
    }
    case 'pyproject.toml': {
      const { project, tool } = tomlIn(files, path)
      const scripts = { ...tableOf(tableOf(tableOf(tool).poetry).scripts), ...tableOf(tableOf(project).scripts) }
      return Object.entries(scripts).flatMap(([program, target]) =>
        located('setup.py', String(target).split(':')[0] as string, 'executable', program),
      )
    }
    case '__main__.py':
      return [{ path, kind: 'main' }]
    case '__init__.py':
      return files.firstIn(folderOf(folder), '__init__.py') ? [] : [{ path, kind: 'export', name: fileNameOf(folder) }]
    case 'Cargo.toml':
      return exported('src/lib.rs')
    case 'go.mod':
      return exported(`${/^module \S*?([\w-]+)(?:\/v\d+)?$/m.exec(files.textIn(path))?.[1]}.go`)
    default:
      return path.endsWith('.gemspec') ? exported(`lib/${fileNameOf(path).replace(/gemspec$/, 'rb')}`) : []
  }
}
