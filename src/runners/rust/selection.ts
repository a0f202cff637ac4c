import { memoize } from '../../base/collections.js'
import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { type Matcher, pathGlobMatcher, wildcardMatcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { nearestFolderWith, perFile, stringsOf, tableOf } from '../../languages/imports/files.js'
import { allCrates, type CargoTarget, type Crate, crateIn, crateOf, manifestIn } from '../../languages/rust/cargo.js'
import { findModule, type ModulePlace } from '../../languages/rust/modules.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Arguments } from '../command-line/arguments.js'
import { workspacePath } from '../command-line/scope.js'
import { relativePath } from '../project-files.js'
import type { Call, Selection } from '../runner.js'

export const CARGO_VALUED = `-p --package --exclude --test --bin --example --bench -F --features --manifest-path --target
  --target-dir --profile -j --jobs --color --message-format --config -Z`

/** The arguments after cargo's subcommand, if it is one of `names`. */
export function cargoSubcommand({ program, args }: Call, ...names: string[]): string[] | undefined {
  const index = args.findIndex((word) => !/^[-+]/.test(word))
  return program === 'cargo' && names.includes(args[index] ?? '') ? args.slice(index + 1) : undefined
}

/** What cargo's package and target options select. `matches` is given a test's full name. */
export function cargoSelection(call: Call, options: Arguments, nameFilters: string[], matches: Matcher): Selection {
  const { files } = call
  const crates = selectedCrates(call, options)
  // `--tests` takes every target that has tests, not only those under tests/.
  const flags = { lib: '--lib', bin: '--bins', example: '--examples', bench: '--benches' }
  const kinds = Object.entries(flags).flatMap(([kind, flag]) => (options.has(flag) ? kind : []))
  const wanted = (['bin', 'test', 'example', 'bench'] as const).flatMap((kind) =>
    options.values(`--${kind}`).map((name) => ({ kind, name, matches: wildcardMatcher(name) })),
  )
  const targets = crates.flatMap((crate) => crate.targets)
  const found = wanted.map(({ kind, matches }) =>
    targets.filter((target) => target.kind === kind && matches(target.name)),
  )
  const chosen = [...found.flat(), ...targets.filter(({ kind }) => kinds.includes(kind))]
  const takesAll = wanted.length + kinds.length === 0 || options.has('--tests', '--all-targets')
  const missing = wanted.filter(
    ({ kind, name }, index) => kind === 'test' && !found[index]?.length && /^[\w-]+$/.test(name),
  )
  const placeOf = memoize((path: string): ModulePlace | undefined =>
    takesAll ? homeOf(files, path) : homeAmong(files, chosen, path),
  )
  return {
    paths: found.flat().map(({ path }) => path),
    missingPaths: missing.map(({ name }) =>
      joinPath(crates.length === 1 ? (crates[0]?.folder ?? '') : call.folder, `tests/${name}.rs`),
    ),
    nameFilters,
    keptOptions: [
      ...options.values('-F', '--features').map((list) => `--features=${list}`),
      ...options.keep('--all-features --no-default-features --locked --offline --release'),
    ],
    covers(path) {
      const crate = path.endsWith('.rs') ? crateOf(files, path) : undefined
      return crate !== undefined && crates.includes(crate) && (takesAll || placeOf(path) !== undefined)
    },
    selects: (path, test) => !options.has('--doc') && matches(fullName(placeOf(path)?.modules ?? [], test)),
  }
}

function selectedCrates(call: Call, options: Arguments): Crate[] {
  const { files } = call
  const manifest = workspacePath(call, options.last('--manifest-path') ?? 'Cargo.toml') ?? 'Cargo.toml'
  const folder = nearestFolderWith(files, manifest, 'Cargo.toml')
  const named = (...flags: string[]): Crate[] => {
    const matchers = options.values(...flags).map((spec) => wildcardMatcher(spec.split('@')[0] ?? ''))
    return matchers.length > 0 ? allCrates(files).filter(({ name }) => matchers.some((matches) => matches(name))) : []
  }
  if (options.has('-p', '--package')) return named('-p', '--package')
  // With no manifest here, the command was run in some other folder.
  if (folder === undefined) return allCrates(files)
  if (!options.has('--workspace', '--all')) return defaultCrates(files, folder)
  const excluded = named('--exclude')
  return membersOf(files, folder).filter((crate) => !excluded.includes(crate))
}

export const fullName = (modules: string[], test: Definition): string =>
  [...modules, ...test.parents, test.name].join('::')

interface Home extends ModulePlace {
  target: CargoTarget
}

/** The target that compiles a file, and the file's place in it. */
export const homeOf = perFile((files, path) => homeAmong(files, crateOf(files, path)?.targets ?? [], path))

function homeAmong(files: FileSource, targets: CargoTarget[], path: string): Home | undefined {
  const own = targets.find((target) => target.path === path)
  const above = targets.filter((target) => isUnder(path, folderOf(target.path)))
  for (const target of own ? [own] : above) {
    const place = findModule(files, target.path, path)
    if (place) return { ...place, target }
  }
  // A macro may declare the module. Its path then says where it most likely is.
  const library = above.find(({ kind }) => kind === 'lib')
  if (!library || crateOf(files, path)?.targets.some((other) => other.path === path || other.kind === 'bin'))
    return undefined
  const modules = relativePath(folderOf(library.path), path)
    .replace(/(?:\/mod)?\.rs$/, '')
    .split('/')
  return { target: library, modules, attributes: '' }
}

/** The packages of the workspace whose manifest is in `folder`; its own package alone if it is no workspace. */
export const membersOf = perFile((files, folder): Crate[] => {
  const { members, exclude } = tableOf(manifestIn(files, folder).workspace)
  const matchers = stringsOf(members).map((glob) => pathGlobMatcher(joinPath(glob)))
  const isMember = (path: string): boolean =>
    matchers.some((matches) => matches(path)) && !stringsOf(exclude).some((other) => isUnder(path, joinPath(other)))
  return files
    .named('Cargo.toml')
    .map(folderOf)
    .filter((member) => member === folder || (isUnder(member, folder) && isMember(relativePath(folder, member))))
    .flatMap((member) => crateIn(files, member) ?? [])
})

/** The packages that cargo takes in `folder` when none is named. */
export function defaultCrates(files: FileSource, folder: string): Crate[] {
  const globs = stringsOf(tableOf(manifestIn(files, folder).workspace)['default-members'])
  const matchers = globs.map((glob) => pathGlobMatcher(joinPath(folder, glob)))
  if (globs.length > 0)
    return membersOf(files, folder).filter((crate) => matchers.some((matches) => matches(crate.folder)))
  const own = crateIn(files, folder)
  return own ? [own] : membersOf(files, folder)
}
