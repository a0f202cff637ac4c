import { unique } from '../../base/collections.js'
import { joinPath } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import { tableOf, textIn } from '../../languages/imports/files.js'
import { type Crate, crateOf, manifestIn } from '../../languages/rust/cargo.js'
import { declarationsIn } from '../../languages/rust/modules.js'
import type { FileSource } from '../../workspace/file-source.js'
import { commandIn, headOf, joinable, testsIn } from '../project-files.js'
import type { Builder, Invocation, Project, Runner, Suggestions, Target } from '../runner.js'
import { defaultCrates, fullName, homeOf, membersOf, selectCargo } from './selection.js'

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
}

const usesNextest = ({ files, failed, prescribed }: Project): boolean =>
  (failed ?? prescribed) !== undefined || files.has('.config/nextest.toml')

const subcommandOf = ({ runner }: Project): string[] => (runner === nextest ? ['nextest', 'run'] : ['test'])

function filterWords({ runner }: Project, names: string[], withIgnored: boolean): string[] {
  if (runner === nextest) return withIgnored ? ['--run-ignored', 'all', ...names] : names
  return withIgnored ? ['--', '--include-ignored', ...names] : names.length > 1 ? ['--', ...names] : names
}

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
  const features = unique([
    ...requiredFeatures,
    ...featuresRequiredBy(gates.join('\n')).filter((feature) => crate.optionalFeatures.includes(feature)),
  ])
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
  const named = inTargets([name], names, running.length === 0)
  return { tests: named, file: holdsTests || kind === 'test' ? file : undefined, suite: command() }
}

function generalCargo(project: Project): Invocation | undefined {
  const { files, path, kept } = project
  const crate = crateOf(files, path)
  if (crate && hasTests(files, crate)) return crateCommand(crate, project)()
  if (!membersOf(files, '').some((member) => hasTests(files, member))) return undefined
  // A crate without tests is checked by those of the others.
  return { folder: '', words: ['cargo', ...subcommandOf(project), ...(crate ? ['--workspace'] : []), ...kept] }
}

/** An example in a doc comment is a test too. */
const hasTests = (files: FileSource, { folder, targets }: Crate): boolean =>
  targets.some(({ kind }) => kind === 'test') ||
  files.under(joinPath(folder, 'src')).some((path) => {
    const text = path.endsWith('.rs') ? textIn(files, path) : ''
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
  return [...source.matchAll(/#!?\[cfg\(([^\]]{0,400})\)\]/g)].flatMap(([, condition = '']) => {
    const needed = condition
      .replace(/not\((?:[^()]|\([^()]*\))*\)/g, '')
      .replace(/any\(([^()]*)\)/g, (_, choices: string) =>
        /(?:^|[ ,])test\b/.test(choices) ? '' : (choices.split(',')[0] ?? ''),
      )
    return [...needed.matchAll(/feature ?= ?"([^"]+)"/g)].map(([, name = '']) => name)
  })
}
