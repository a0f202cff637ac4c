import { joinPath } from '../base/paths.js'
import { jsonIn, stringsOf, tableOf } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments, inFolder, quoteWords } from './command-line/arguments.js'
import { callsOf } from './command-line/calls.js'
import { launcherIn } from './python.js'
import type { Call } from './runner.js'
import { packageIn, packageScripts, scriptCommand } from './scripts.js'
import { suggestCommands } from './suggest.js'

export type Purpose = 'build' | 'test' | 'lint' | 'typecheck'

/** What projects call the script or recipe for each purpose, the likeliest first. */
const NAMES: Record<Purpose, string[]> = {
  build: ['build', 'compile', 'all'],
  test: ['test', 'tests', 'test:unit'],
  lint: ['lint', 'lint:check', 'check:lint', 'vet', 'clippy'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'types', 'tsc', 'lint-ts', 'mypy'],
}

/** A toolchain's own commands: the file that shows it is used, and what that file must hold. */
const TOOLS: Array<[purpose: Purpose, command: string, file: string, sign?: RegExp]> = [
  ['build', 'cargo build', 'Cargo.toml'],
  ['build', 'go build ./...', 'go.mod'],
  ['build', './gradlew assemble', 'gradlew'],
  ['build', './mvnw compile', 'mvnw'],
  ['build', 'mvn compile', 'pom.xml'],
  ['build', 'gradle assemble', 'build.gradle'],
  ['build', 'gradle assemble', 'build.gradle.kts'],
  ['build', 'cmake -B build && cmake --build build', 'CMakeLists.txt'],
  ['build', 'mix compile', 'mix.exs'],
  ['build', 'swift build', 'Package.swift'],
  ['build', 'zig build', 'build.zig'],
  ['build', 'sbt compile', 'build.sbt'],
  ['lint', 'cargo clippy', 'Cargo.toml'],
  ['lint', 'golangci-lint run', '.golangci.yml'],
  ['lint', 'golangci-lint run', '.golangci.yaml'],
  ['lint', 'go vet ./...', 'go.mod'],
  ['lint', 'ruff check', 'ruff.toml'],
  ['lint', 'ruff check', 'pyproject.toml', /^\[tool\.ruff\b/m],
  ['lint', 'flake8', '.flake8'],
  ['lint', 'flake8', 'setup.cfg', /^\[flake8\]/m],
  ['lint', 'bundle exec rubocop', '.rubocop.yml'],
  ['lint', 'dart analyze', 'pubspec.yaml'],
  ['typecheck', 'mypy', 'pyproject.toml', /^\[tool\.mypy\][^[]*^files\b/m],
  ['typecheck', 'mypy .', 'pyproject.toml', /^\[tool\.mypy\]/m],
  ['typecheck', 'mypy .', 'mypy.ini'],
  ['typecheck', 'pyright', 'pyproject.toml', /^\[tool\.pyright\]/m],
]

/** The command for a purpose that the manifests in one folder give, for sh at the root. Their own scripts come first. */
export function projectCommand(purpose: Purpose, folder: string, files: FileSource): string | undefined {
  const script = scriptCommand(files, folder, NAMES[purpose])
  const tools = TOOLS.filter(([own, , file]) => own === purpose && files.has(joinPath(folder, file)))
  const tool = tools.find(([, , file, sign]) => sign?.test(files.textIn(folder, file)) ?? true)
  const launcher = /^(?:mypy|pyright)/.test(tool?.[1] ?? '') ? launcherIn(files, folder) : []
  const named = script?.words.join(' ') ?? (tool && [...launcher, tool[1]].join(' '))
  const command = purpose === 'typecheck' ? typeCheckCommand(files, folder, named) : named
  if (command !== undefined) return inFolder(folder, command)
  const module = joinPath(folder, 'go.mod')
  if (purpose !== 'test' || !files.has(module)) return undefined
  return suggestCommands([], { files, wrappers: {}, sourcePaths: [module] })[0]?.command
}

/** The programs that take the options of tsc. */
const COMPILERS = /^(?:tsc|tsgo|vue-tsc|glint)$/
const OTHER_CHECKERS = /^(?:svelte-check |astro check |nux[it] typecheck |flow check )/
/** What may stand beside the checker in a script that is only a check. */
const COMPANIONS = /^(?:(?:npm|pnpm|yarn|bun|npm-run-all|run-[sp]|echo) |\S+ (?:sync|prepare|typegen) )/
const LINTERS = /^(?:eslint|oxlint|biome|prettier|stylelint) (?!.*--(?:fix|write))/

/**
 * The command that checks the types of a JavaScript package. `named` is the script whose name promises that. Any other
 * script counts if it does nothing but check, and the one that does least besides goes first.
 */
function typeCheckCommand(files: FileSource, folder: string, named: string | undefined): string | undefined {
  const callsIn = (line: string): Call[] => callsOf(line, { files, root: '/', folder })
  const namedCompilers = callsIn(named ?? '').filter(({ program }) => COMPILERS.test(program))
  if (named !== undefined && (namedCompilers.length === 0 || namedCompilers.some(readsSources))) return named

  const scripts = [...packageIn(files, folder).scripts].map(([name, line]) => ({ name, calls: callsIn(line) }))
  const checking = scripts.filter(({ name, calls }) => !/^(?:pre|post)/.test(name) && calls.some(isCheck))
  const isOneOf = (forms: RegExp[], call: Call): boolean => forms.some((form) => form.test(lineOf(call)))
  const fitting = (...allowed: RegExp[]): string | undefined =>
    checking.find(({ calls }) => calls.every((call) => isCheck(call) || isOneOf(allowed, call)))?.name
  const script = fitting(COMPANIONS) ?? fitting(COMPANIONS, LINTERS)
  if (script !== undefined) return quoteWords(packageScripts.commandFor(files, folder, [script])?.words ?? [])

  const config = joinPath(folder, 'tsconfig.json')
  if (!files.has(config)) return undefined
  // Plain tsc does not read the components that these check.
  const { dependencies } = packageIn(files, folder)
  if (dependencies.has('svelte-check')) return 'npx svelte-check'
  const compiler = dependencies.has('vue-tsc') ? 'vue-tsc' : 'tsc'
  return `npx ${compiler} ${hasReferences(files, config) ? '-b' : '--noEmit'}`
}

const lineOf = ({ program, args }: Call): string => `${[program, ...args].join(' ')} `

const optionsOf = ({ args }: Call): Arguments => new Arguments(args, '-p --project')

function configOf(call: Call): string {
  const place = joinPath(call.folder, optionsOf(call).last('-p --project') ?? '')
  return call.files.has(place) ? place : joinPath(place, 'tsconfig.json')
}

const hasReferences = (files: FileSource, config: string): boolean =>
  Object.keys(tableOf(jsonIn(files, config).references)).length > 0

/** Without `-b`, tsc follows no references, so it passes in silence on a configuration that has only those. */
function readsSources(call: Call): boolean {
  const { files: listed, include } = jsonIn(call.files, configOf(call))
  const isEmpty = (listed ?? include) !== undefined && [listed, include].flatMap(stringsOf).length === 0
  return !isEmpty || optionsOf(call).has('-b --build')
}

/** Whether the call checks the package's types and then ends. One that writes JavaScript is a build. */
function isCheck(call: Call): boolean {
  const options = optionsOf(call)
  if (options.has('-w --watch --clean --noCheck --dry')) return false
  if (!COMPILERS.test(call.program)) return OTHER_CHECKERS.test(lineOf(call))
  const { noEmit } = tableOf(jsonIn(call.files, configOf(call)).compilerOptions)
  return readsSources(call) && (noEmit === true || options.has('--noEmit -b --build'))
}
