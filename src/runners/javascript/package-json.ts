import { folderOf, foldersFrom, joinPath } from '../../base/paths.js'
import { jsonIn, perFile, stringsOf, tableOf } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'

interface PackageJson {
  name: string | undefined
  scripts: Map<string, string>
  /** Dependencies of every kind. */
  dependencies: Set<string>
  fields: Record<string, unknown>
}

/** The package.json of a folder. */
export const packageIn = perFile((files, folder): PackageJson => {
  const fields = jsonIn(files, joinPath(folder, 'package.json'))
  const scripts = Object.entries(tableOf(fields.scripts))
  return {
    name: stringsOf(fields.name)[0],
    scripts: new Map(scripts.flatMap(([name, line]) => (typeof line === 'string' ? [[name, line]] : []))),
    dependencies: new Set(Object.keys({ ...tableOf(fields.dependencies), ...tableOf(fields.devDependencies) })),
    fields,
  }
})

export const packageFolders = (files: FileSource): string[] => files.named('package.json').map(folderOf)

const LOCKFILES = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['pnpm-workspace.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['package-lock.json', 'npm'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
] as const

export function packageManagerOf(files: FileSource, folder: string): string {
  for (const above of foldersFrom(folder)) {
    const declared = /^(?:npm|pnpm|yarn|bun)\b/.exec(stringsOf(packageIn(files, above).fields.packageManager)[0] ?? '')
    const manager = declared?.[0] ?? LOCKFILES.find(([name]) => files.has(joinPath(above, name)))?.[1]
    if (manager) return manager
  }
  return 'npm'
}

/** The words that start an installed package's program in `folder`. */
export function packageProgram(files: FileSource, folder: string, program: string): string[] {
  const manager = packageManagerOf(files, folder)
  if (manager === 'pnpm') return ['pnpm', 'exec', program]
  if (manager !== 'yarn') return [manager === 'bun' ? 'bunx' : 'npx', program]
  // From version 2, Yarn hides the root's programs from a member unless it is asked.
  const fromRoot = folder !== '' && files.has('.yarnrc.yml') && !packageIn(files, folder).dependencies.has(program)
  return fromRoot ? ['yarn', 'run', '-T', program] : ['yarn', program]
}
