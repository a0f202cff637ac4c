import { unique } from '../../base/collections.js'
import { isUnder, joinPath } from '../../base/paths.js'
import type { Matcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { tableOf, textIn } from '../../languages/imports/files.js'
import { type Crate, crateOf, manifestIn } from '../../languages/rust/cargo.js'
import { declarationsIn } from '../../languages/rust/modules.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { headOf, joinable, testsIn } from '../project-files.js'
import type { Invocation, Project, Runner, Suggestions, TestTarget } from '../runner.js'
import {
  CARGO_VALUED,
  cargoSelection,
  cargoSubcommand,
  defaultCrates,
  fullName,
  homeOf,
  membersOf,
} from './selection.js'

const DIALECT: CargoDialect = {
  start: ['cargo', 'test'],
  filterWords: (names, withIgnored) =>
    withIgnored ? ['--', '--include-ignored', ...names] : names.length > 1 ? ['--', ...names] : names,
}

export const cargo: Runner = {
  id: 'cargo',
  programs: ['cargo'],
  sources: /\.rs$|(?:^|\/)Cargo\.toml$/,
  log: {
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
  },

  read(call) {
    const args = cargoSubcommand(call, 'test', 't')
    if (!args) return undefined
    const options = new Arguments(args, CARGO_VALUED)
    const { filters, matches } = harnessFilters(options)
    return cargoSelection(call, options, filters, matches)
  },

  suggest: (target, project) => suggestCargo(target, project, DIALECT),
  general: (path, project) => generalCargo(path, project, DIALECT),
}

/** The name filters of Rust's test harness, which come before and after `--`. */
export function harnessFilters(options: Arguments): { filters: string[]; matches: Matcher } {
  const harness = new Arguments(options.passedOn, '--skip --test-threads --color --format --logfile -Z')
  const filters = [...options.operands, ...harness.operands]
  const skipped = harness.values('--skip')
  const fits = (name: string, among: string[]): boolean =>
    among.some((filter) => (harness.has('--exact') ? name === filter : name.includes(filter)))
  return { filters, matches: (name) => (filters.length === 0 || fits(name, filters)) && !fits(name, skipped) }
}

/** How `cargo test` and `cargo nextest run` differ. */
export interface CargoDialect {
  start: string[]
  filterWords(names: string[], withIgnored: boolean): string[]
}

const IGNORED = /#\[ignore\b/
const HOLDS_TESTS = /#\[[\w:]{0,40}test|#\[cfg\((?:all\()?test\b|test\w{0,20}! ?[({]/

export function suggestCargo(target: TestTarget, project: Project, dialect: CargoDialect): Suggestions | undefined {
  const { files } = project
  const crate = crateOf(files, target.path)
  if (!crate) return undefined
  const command = (words: string[]): Invocation => crateCommand(crate, project, dialect, words)
  const home = homeOf(files, target.path)
  if (!home) return { suite: command([]) }

  const { kind, name, requiredFeatures, harness } = home.target
  const isIgnored = (test: Definition): boolean => IGNORED.test(headOf(files, target.path, test))
  const running = target.tests.filter((test) => !isIgnored(test))
  const tests = running.length > 0 ? running : target.tests
  const text = textIn(files, target.path)
  const inline = declarationsIn(files, target.path).filter((module) =>
    tests.length > 0 ? tests.some(({ parents }) => parents.includes(module.name)) : /^tests?$/.test(module.name),
  )
  const gates = [
    home.attributes,
    ...(text.match(/^#!\[cfg\([^\]]{0,400}\]/gm) ?? []),
    ...inline.map((module) => module.attributes),
    ...tests.map((test) => headOf(files, target.path, test).split(/\bfn /)[0]),
  ]
  const features = unique([
    ...requiredFeatures,
    ...featuresRequiredBy(gates.join('\n')).filter((feature) => crate.optionalFeatures.includes(feature)),
  ])
  const inTargets = (names: string[], filters: string[], withIgnored: boolean): Invocation =>
    command([
      ...(kind === 'lib'
        ? ['--lib']
        : names.flatMap((each) => (each.startsWith('-') ? `--${kind}=${each}` : [`--${kind}`, each]))),
      ...(features.length > 0 && !project.kept.includes('--all-features') ? ['--features', features.join(',')] : []),
      ...(harness ? dialect.filterWords(filters, withIgnored) : []),
    ])

  const holdsTests = tests.length > 0 || HOLDS_TESTS.test(text)
  const moduleFilter = holdsTests && home.modules.length > 0 ? [`${home.modules.join('::')}::`] : []
  // Names are not matched exactly, since macros such as rstest put their cases below the function's name.
  const names = unique(tests.map((test) => fullName(home.modules, test)))
  // Cargo reports success for a file whose tests it all passed over.
  const all = IGNORED.test(text) ? testsIn(files, target.path) : []
  const areIgnored = all.length > 0 && all.every(isIgnored)
  const file =
    moduleFilter.length > 0
      ? joinable(moduleFilter, (...filters) => inTargets([name], filters, areIgnored))
      : joinable([name], (...targets) => inTargets(targets, [], areIgnored))
  return {
    tests: inTargets([name], names, running.length === 0),
    file: holdsTests || kind === 'test' ? file : undefined,
    suite: command([]),
  }
}

export function generalCargo(path: string, project: Project, dialect: CargoDialect): Invocation | undefined {
  const crate = crateOf(project.files, path)
  if (crate && hasTests(project.files, crate)) return crateCommand(crate, project, dialect, [])
  if (!membersOf(project.files, '').some((member) => hasTests(project.files, member))) return undefined
  // A crate without tests is checked by those of the others.
  return { folder: '', words: [...dialect.start, ...(crate ? ['--workspace'] : []), ...project.kept] }
}

/** An example in a doc comment is a test too. */
const hasTests = (files: FileSource, { folder, targets }: Crate): boolean =>
  targets.some(({ kind }) => kind === 'test') ||
  files.paths.some((path) => {
    const text = path.endsWith('.rs') && isUnder(path, joinPath(folder, 'src')) ? textIn(files, path) : ''
    return HOLDS_TESTS.test(text) || /^[ \t]*\/\/[/!] ```/m.test(text)
  })

function crateCommand(
  crate: Crate,
  { files, failed, kept }: Project,
  dialect: CargoDialect,
  words: string[],
): Invocation {
  const [cargo = '', ...subcommand] = dialect.start
  const toolchain = failed?.call.args.slice(0, 1).filter((word) => word.startsWith('+')) ?? []
  // Cargo refuses a feature that the crate does not have.
  const known = [...Object.keys(tableOf(manifestIn(files, crate.folder).features)), ...crate.optionalFeatures]
  const options = kept.flatMap((word) => {
    if (!word.startsWith('--features=')) return word
    const features = word.split(/[=, ]/).filter((feature) => known.includes(feature.replace(`${crate.name}/`, '')))
    return features.length > 0 ? `--features=${features.join(',')}` : []
  })
  const { folder, selector } = wayTo(files, crate)
  return { folder, words: [cargo, ...toolchain, ...subcommand, ...selector, ...options, ...words] }
}

function wayTo(files: FileSource, crate: Crate): { folder: string; selector: string[] } {
  // Outside the root's workspace, only the crate's own folder brings its toolchain file and cargo settings.
  const folder = membersOf(files, '').includes(crate) ? '' : crate.folder
  const defaults = defaultCrates(files, folder)
  const isImplied = crate.folder === folder && defaults.length === 1 && defaults[0] === crate
  return { folder, selector: isImplied ? [] : ['-p', crate.name] }
}

/** The features that `#[cfg(…)]` attributes in `source` ask for. Of several that would do, the first is taken. */
function featuresRequiredBy(source: string): string[] {
  return [...source.matchAll(/#!?\[cfg\(([^\]]{0,400})\)\]/g)].flatMap(([, condition = '']) => {
    const needed = condition
      .replace(/not\((?:[^()]|\([^()]*\))*\)/g, '')
      .replace(/any\(([^()]*)\)/g, (_, choices: string) =>
        /(?:^|[ ,])test\b/.test(choices) ? '' : (choices.split(',')[0] ?? ''),
      )
    return [...needed.matchAll(/feature ?= ?"([^"]+)"/g)].map(([, name = '']) => name)
  })
}
