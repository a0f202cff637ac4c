import { memoize, unique } from '../base/collections.js'
import { folderOf, isUnder, joinPath, relativePath } from '../base/paths.js'
import { literalsOfRegex, pathGlobMatcher, regexMatcher, wildcardMatcher, wildcardRegex } from '../base/patterns.js'
import type { Definition } from '../languages/definition.js'
import { perFile, stringsOf, tableOf } from '../languages/imports/files.js'
import { allCrates, type CargoTarget, type Crate, crateIn, crateOf, manifestIn } from '../languages/rust/cargo.js'
import { declarationsIn, findModule, type ModulePlace } from '../languages/rust/modules.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments, evaluateCondition, wantedTermsOf } from './command-line/arguments.js'
import { type TestRun, workspacePath } from './command-line/test-run.js'
import { commandIn, headOf, joinable, testsIn } from './project-files.js'
import type { Builder, Invocation, Project, Runner, Suggestions, Target } from './runner.js'

const CARGO_VALUED = `-p --package --exclude --test --bin --example --bench -F --features --manifest-path --target
  --target-dir --profile -j --jobs --color --message-format --config -Z`

/** `cargo test` and `cargo nextest run`, which differ only in their words. */
const CARGO = {
  programs: ['cargo'],
  sources: /\.rs$|(?:^|\/)Cargo\.toml$/,
  testFile: /\.rs$/,
  kept: '--all-features --no-default-features --locked --offline --release',
  select: selectCargo,
  suggest: suggestCargo,
  general: generalCargo,
  whole: wholeCargo,
}

export const cargo: Runner = {
  ...CARGO,
  id: 'cargo',
  starts: /^cargo (?:[-+]\S* )*t(?:est)? /,
  valued: CARGO_VALUED,
  log: () => ({
    // A macro's numbered case stands below the function's name.
    tests: [
      /^test (?:\w+::)*?(?<name>[\p{L}\w]+)(?:::case_\d\w*)? (?:- should panic )?\.\.\. FAILED/u,
      /^---- (?:\w+::)*?(?<name>[\p{L}\w]+)(?:::case_\d\w*)? stdout ----/u,
    ],
    errors: [/^--> (?<file>.+?):(?<line>\d+):\d+$/],
    isNoFault: (line, previous) => line.startsWith('--> ') && /^(?:warning|note|help)\b/.test(previous),
    traceStart: /^thread '/,
    messages: [/^assertion .+/],
    announcement: /^thread '.*panicked at .*\d:$/,
  }),
}

export const nextest: Runner = {
  ...CARGO,
  id: 'nextest',
  starts: /^cargo (?:[-+]\S* )*nextest r(?:un)? /,
  valued: `${CARGO_VALUED} -E --filterset --filter-expr -P --retries --run-ignored --partition --test-threads
    --cargo-profile --status-level --final-status-level --failure-output --success-output --max-fail --no-tests`,
  log: () => ({
    tests: [/^(?:FAIL|SIG[A-Z]+|TIMEOUT) \[[^\]]+\] (?:\([^)]+\) )?\S+ (?:\w+::)*?(?<name>\w+)(?:::case_\d\w*)?$/],
  }),
  suggest: (target) => (usesNextest(target) ? suggestCargo(target) : undefined),
  general: (project) => (usesNextest(project) ? generalCargo(project) : undefined),
  whole: (project) => (usesNextest(project) ? wholeCargo(project) : undefined),
}

const usesNextest = ({ files, failed, prescribed }: Project): boolean =>
  (failed ?? prescribed) !== undefined || files.has('.config/nextest.toml')

const subcommandOf = ({ runner }: Project): string[] => (runner === nextest ? ['nextest', 'run'] : ['test'])

function filterWords({ runner }: Project, names: string[], withIgnored: boolean): string[] {
  if (runner === nextest) return withIgnored ? ['--run-ignored', 'all', ...names] : names
  return withIgnored ? ['--', '--include-ignored', ...names] : names.length > 1 ? ['--', ...names] : names
}

type Home = ModulePlace & { target: CargoTarget }

/** The tests of a crate with no more source files than this take little longer to run than to build. */
const SMALL_CRATE_FILES = 60
const IGNORED = /#\[ignore\b/
const HOLDS_TESTS = /#\[[\w:]{0,40}test|#\[cfg\((?:all\()?test\b|test\w{0,20}! ?[({]/

function suggestCargo(target: Target): Suggestions | undefined {
  const { files, path, text, kept } = target
  const crate = crateOf(files, path)
  if (!crate) return undefined
  const command = crateCommand(crate, target)
  const home = homeOf(files, path)
  if (!home) return { suite: command() }

  const { kind, name, requiredFeatures, harness } = home.target
  const isIgnored = (test: Definition): boolean => IGNORED.test(headOf(files, path, test))
  const running = target.tests.filter((test) => !isIgnored(test))
  const tests = running.length > 0 ? running : target.tests
  const inline = declarationsIn(files, path).filter((module) =>
    tests.length > 0 ? tests.some(({ parents }) => parents.includes(module.name)) : /^tests?$/.test(module.name),
  )
  const gates = [
    home.attributes,
    ...(text.match(/^#!\[cfg\([^\]]{0,400}\]/gm) ?? []),
    ...inline.map((module) => module.attributes),
    ...tests.map((test) => headOf(files, path, test).split(/\bfn /)[0]),
  ]
  const gated = featuresRequiredBy(gates.join('\n')).filter((feature) => crate.optionalFeatures.includes(feature))
  const features = unique([...requiredFeatures, ...gated])
  const enabling = features.length > 0 && !kept.includes('--all-features') ? ['--features', features.join(',')] : []
  const optionOf = (each: string): string[] => (each.startsWith('-') ? [`--${kind}=${each}`] : [`--${kind}`, each])
  const inTargets = (names: string[], filters: string[], withIgnored: boolean): Invocation => {
    const targets = kind === 'lib' ? ['--lib'] : names.flatMap(optionOf)
    return command(...targets, ...enabling, ...(harness ? filterWords(target, filters, withIgnored) : []))
  }

  const holdsTests = tests.length > 0 || HOLDS_TESTS.test(text)
  // Names are not matched exactly, since macros such as rstest put their cases below the function's name.
  const names = unique(tests.map((test) => fullName(home.modules, test)))
  // Cargo reports success for a file whose tests it all passed over.
  const all = IGNORED.test(text) ? testsIn(files, path) : []
  const areIgnored = all.length > 0 && all.every(isIgnored)
  const file =
    holdsTests && home.modules.length > 0
      ? joinable((...filters) => inTargets([name], filters, areIgnored), [`${home.modules.join('::')}::`])
      : joinable((...targets) => inTargets(targets, [], areIgnored), [name])
  const isSmall = files.under(crate.folder).filter((each) => each.endsWith('.rs')).length <= SMALL_CRATE_FILES
  const batch = isSmall && !areIgnored ? command('--tests', ...enabling) : undefined
  return {
    tests: inTargets([name], names, running.length === 0),
    ...((holdsTests || kind === 'test') && { file, batch }),
    isOptIn: enabling.length > 0,
    suite: command(),
  }
}

function generalCargo(project: Project): Invocation | undefined {
  const { files, path, kept } = project
  const crate = crateOf(files, path)
  if (crate && hasTests(files, crate)) return crateCommand(crate, project)()
  if (!membersOf(files, '').some((member) => hasTests(files, member))) return undefined
  // A crate without tests is checked by those of the others.
  return { folder: '', words: ['cargo', ...subcommandOf(project), ...(crate ? ['--workspace'] : []), ...kept] }
}

function wholeCargo(project: Project): Invocation | undefined {
  const [members, crate] = [membersOf(project.files, ''), crateOf(project.files, project.path)]
  if (members.length < 2 || (crate && !members.includes(crate))) return generalCargo(project)
  return { folder: '', words: ['cargo', ...subcommandOf(project), '--workspace', ...project.kept] }
}

/** An example in a doc comment is a test too. */
const hasTests = (files: FileSource, { folder, targets }: Crate): boolean =>
  targets.some(({ kind }) => kind === 'test') ||
  files.under(joinPath(folder, 'src')).some((path) => {
    const text = path.endsWith('.rs') ? files.textIn(path) : ''
    return HOLDS_TESTS.test(text) || /^[ \t]*\/\/[/!] ```/m.test(text)
  })

function crateCommand(crate: Crate, project: Project): Builder {
  const { files, failed, kept } = project
  const toolchain = failed?.call.args.slice(0, 1).filter((word) => word.startsWith('+')) ?? []
  // Cargo refuses a feature that the crate does not have.
  const known = [...Object.keys(tableOf(manifestIn(files, crate.folder).features)), ...crate.optionalFeatures]
  const options = kept.flatMap((word) => {
    if (!word.startsWith('--features=')) return word
    const features = word.split(/[=, ]/).filter((feature) => known.includes(feature.replace(`${crate.name}/`, '')))
    return features.length > 0 ? `--features=${features.join(',')}` : []
  })
  // Outside the root's workspace, only the crate's own folder brings its toolchain file and cargo settings.
  const folder = membersOf(files, '').includes(crate) ? '' : crate.folder
  const defaults = defaultCrates(files, folder)
  const isImplied = crate.folder === folder && defaults.length === 1 && defaults[0] === crate
  const selector = isImplied ? [] : ['-p', crate.name]
  return commandIn(folder, 'cargo', ...toolchain, ...subcommandOf(project), ...selector, ...options)
}

/** The features that `#[cfg(…)]` attributes in `source` ask for. Of several that would do, the first is taken. */
function featuresRequiredBy(source: string): string[] {
  const firstChoice = (_: string, all: string): string => (/(?:^|[ ,])test\b/.test(all) ? '' : all.replace(/,.*/s, ''))
  return [...source.matchAll(/#!?\[cfg\(([^\]]{0,400})\)\]/g)].flatMap(([, condition = '']) => {
    const needed = condition.replace(/not\((?:[^()]|\([^()]*\))*\)/g, '').replace(/any\(([^()]*)\)/g, firstChoice)
    return [...needed.matchAll(/feature ?= ?"([^"]+)"/g)].map(([, name = '']) => name)
  })
}

/** Adds what cargo's package and target options select, and the filters of the test harness and of nextest. */
function selectCargo(run: TestRun, options: Arguments): void {
  const { files } = run
  const crates = selectedCrates(run, options)
  const targets = crates.flatMap((crate) => crate.targets)
  // `--tests` takes every target that has tests, not only those under tests/.
  const flags: Record<string, string> = { lib: '--lib', bin: '--bins', example: '--examples', bench: '--benches' }
  const byName = '--bin --test --example --bench'
  const chosen: CargoTarget[] = []
  for (const { name: option, value = '' } of options.named(byName)) {
    const matches = wildcardMatcher(value)
    const found = targets.filter(({ kind, name }) => option === `--${kind}` && matches(name))
    chosen.push(...found)
    if (option === '--test' && found.length === 0 && /^[\w-]+$/.test(value))
      run.missingPaths.push(joinPath(crates.length === 1 ? (crates[0]?.folder ?? '') : run.folder, `tests/${value}.rs`))
  }
  for (const { path } of chosen) run.paths.push(path)
  chosen.push(...targets.filter(({ kind }) => options.has(flags[kind] ?? '')))
  const takesAll = options.has('--tests --all-targets') || !options.has([byName, ...Object.values(flags)].join(' '))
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
  const matcherOf = memoize((term: string) => regexMatcher(predicateRegex(term)))
  run.nameFilters.push(...sets.flatMap(wantedTermsOf).map(predicateRegex).flatMap(literalsOfRegex))
  run.require(sets.map((set) => (test, path) => evaluateCondition(set, (term) => matcherOf(term)(nameOf(test, path)))))
}

/** Only `test(…)` is evaluated. Any other predicate of a filterset is taken to hold. */
function predicateRegex(term: string): string {
  const [, regex, sign, text = ''] = /^test\((?:\/(.*)\/|([=#])?~?(.*))\)$/s.exec(term) ?? []
  return regex ?? wildcardRegex(sign ? text : `*${text}*`)
}

function tokensOfFilterset(filterset: string): string[] {
  const tokens = filterset.slice(0, 2000).match(/\w+\((?:\/[^/]*\/|[^()]*)\)|\w+|[()&|!+-]/g) ?? []
  return tokens.flatMap((token) => (token === '+' ? ['|'] : token === '-' ? ['&', '!'] : [token]))
}

function selectedCrates(run: TestRun, options: Arguments): Crate[] {
  const { files } = run
  const manifest = workspacePath(run, options.last('--manifest-path') ?? 'Cargo.toml') ?? 'Cargo.toml'
  const folder = files.nearestFolderWith(manifest, 'Cargo.toml')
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

const fullName = (modules: string[], test: Definition): string => [...modules, ...test.parents, test.name].join('::')

/** The target that compiles a file, and the file's place in it. */
const homeOf = perFile((files, path) => homeAmong(files, crateOf(files, path)?.targets ?? [], path))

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
const membersOf = perFile((files, folder): Crate[] => {
  const { members, exclude } = tableOf(manifestIn(files, folder).workspace)
  const matchers = stringsOf(members).map((glob) => pathGlobMatcher(joinPath(glob)))
  const isExcluded = (path: string): boolean => stringsOf(exclude).some((other) => isUnder(path, joinPath(other)))
  const isMember = (path: string): boolean => path === '' || (matchers.some((fits) => fits(path)) && !isExcluded(path))
  return allCrates(files).filter(({ folder: home }) => isUnder(home, folder) && isMember(relativePath(folder, home)))
})

/** The packages that cargo takes in `folder` when none is named. */
function defaultCrates(files: FileSource, folder: string): Crate[] {
  const globs = stringsOf(tableOf(manifestIn(files, folder).workspace)['default-members'])
  const matchers = globs.map((glob) => pathGlobMatcher(joinPath(folder, glob)))
  if (globs.length > 0)
    return membersOf(files, folder).filter((crate) => matchers.some((matches) => matches(crate.folder)))
  const own = crateIn(files, folder)
  return own ? [own] : membersOf(files, folder)
}
