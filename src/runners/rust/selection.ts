import { memoize } from '../../base/collections.js'
import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { literalsOfRegex, pathGlobMatcher, regexMatcher, wildcardMatcher } from '../../base/patterns.js'
import { escapeRegExp } from '../../base/words.js'
import type { Definition } from '../../languages/definition.js'
import { nearestFolderWith, perFile, stringsOf, tableOf } from '../../languages/imports/files.js'
import { allCrates, type CargoTarget, type Crate, crateIn, crateOf, manifestIn } from '../../languages/rust/cargo.js'
import { findModule, type ModulePlace } from '../../languages/rust/modules.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { evaluateCondition, wantedTermsOf } from '../command-line/conditions.js'
import { type TestRun, workspacePath } from '../command-line/test-run.js'
import { relativePath } from '../project-files.js'
import type { Place } from '../runner.js'

/** Adds what cargo's package and target options select, and the filters of the test harness and of nextest. */
export function selectCargo(run: TestRun, options: Arguments): void {
  const { files } = run
  const crates = selectedCrates(run, options)
  const targets = crates.flatMap((crate) => crate.targets)
  // `--tests` takes every target that has tests, not only those under tests/.
  const flags: Record<string, string> = { lib: '--lib', bin: '--bins', example: '--examples', bench: '--benches' }
  const chosen: CargoTarget[] = []
  for (const { name: option, value = '' } of options.named('--bin --test --example --bench')) {
    const matches = wildcardMatcher(value)
    const found = targets.filter(({ kind, name }) => option === `--${kind}` && matches(name))
    chosen.push(...found)
    if (option === '--test' && found.length === 0 && /^[\w-]+$/.test(value))
      run.missingPaths.push(joinPath(crates.length === 1 ? (crates[0]?.folder ?? '') : run.folder, `tests/${value}.rs`))
  }
  run.paths.push(...chosen.map(({ path }) => path))
  chosen.push(...targets.filter(({ kind }) => options.has(flags[kind] ?? '')))
  const takesAll =
    options.has('--tests --all-targets') ||
    !options.has(`--bin --test --example --bench ${Object.values(flags).join(' ')}`)
  const placeOf = memoize((path: string) => (takesAll ? homeOf(files, path) : homeAmong(files, chosen, path)))
  run.addMatching((path) => crates.some((crate) => crate === crateOf(files, path)) && (takesAll || !!placeOf(path)))
  run.kept.unshift(...options.values('-F --features').map((list) => `--features=${list}`))
  if (options.has('--doc')) run.require([() => false])
  addNameFilters(run, options, (test, path) => fullName(placeOf(path)?.modules ?? [], test))
}

function addNameFilters(run: TestRun, options: Arguments, nameOf: (test: Definition, path: string) => string): void {
  // The harness's filters come before and after `--`.
  const harness = new Arguments(options.passedOn, '--skip --test-threads --color --format --logfile -Z')
  const fits = (filter: string, test: Definition, path: string): boolean =>
    harness.has('--exact') ? nameOf(test, path) === filter : nameOf(test, path).includes(filter)
  run.requireAny([...options.operands, ...harness.operands], fits)
  for (const skipped of harness.values('--skip')) run.require([(test, path) => !fits(skipped, test, path)])
  const sets = options.values('-E --filterset --filter-expr').map(tokensOfFilterset)
  const regexOf = (term: string): string => {
    // Only `test(…)` is evaluated. Any other predicate is taken to hold.
    const [, regex, sign, text = ''] = /^test\((?:\/(.*)\/|([=#])?~?(.*))\)$/s.exec(term) ?? []
    const wildcard = escapeRegExp(text).replaceAll('\\*', '.*').replaceAll('\\?', '.')
    return regex ?? (sign ? `^${wildcard}$` : wildcard)
  }
  const matcherOf = memoize((term: string) => regexMatcher(regexOf(term)))
  run.require(
    sets.map((tokens) => (test, path) => evaluateCondition(tokens, (term) => matcherOf(term)(nameOf(test, path)))),
    sets.flatMap(wantedTermsOf).map(regexOf).flatMap(literalsOfRegex),
  )
}

function tokensOfFilterset(filterset: string): string[] {
  const tokens = filterset.slice(0, 2000).match(/\w+\((?:\/[^/]*\/|[^()]*)\)|\w+|[()&|!+-]/g) ?? []
  return tokens.flatMap((token) => (token === '+' ? ['|'] : token === '-' ? ['&', '!'] : [token]))
}

function selectedCrates(place: Place, options: Arguments): Crate[] {
  const { files } = place
  const manifest = workspacePath(place, options.last('--manifest-path') ?? 'Cargo.toml') ?? 'Cargo.toml'
  const folder = nearestFolderWith(files, manifest, 'Cargo.toml')
  const named = (flags: string): Crate[] => {
    const matchers = options.values(flags).map((spec) => wildcardMatcher(spec.split('@')[0] ?? ''))
    return matchers.length > 0 ? allCrates(files).filter(({ name }) => matchers.some((matches) => matches(name))) : []
  }
  if (options.has('-p --package')) return named('-p --package')
  // With no manifest here, the command was run in some other folder.
  if (folder === undefined) return allCrates(files)
  if (!options.has('--workspace --all')) return defaultCrates(files, folder)
  const excluded = named('--exclude')
  return membersOf(files, folder).filter((crate) => !excluded.includes(crate))
}

export const fullName = (modules: string[], test: Definition): string =>
  [...modules, ...test.parents, test.name].join('::')

type Home = ModulePlace & { target: CargoTarget }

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
  const module = relativePath(folderOf(library.path), path).replace(/(?:\/mod)?\.rs$/, '')
  return { target: library, modules: module.split('/'), attributes: '' }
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
