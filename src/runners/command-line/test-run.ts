import { holdsLine } from '../../base/lines.js'
import { isUnder, joinPath } from '../../base/paths.js'
import { literalsOfRegex, type Matcher, pathGlobMatcher, regexMatcher } from '../../base/patterns.js'
import { belowRoot, isAbsoluteAnywhere } from '../../base/platform-paths.js'
import type { Definition } from '../../languages/definition.js'
import type { FileSource } from '../../workspace/file-source.js'
import { locateFile, locateFolder } from '../logs/log-paths.js'
import type { Call, NameFilter, Place, Runner } from '../runner.js'
import { titleFilter } from '../titles.js'
import { Arguments, lengthOfStart } from './arguments.js'

export type TestFilter = (test: Definition, path: string) => boolean

/** A call as a test run of one runner. Undefined if it is none. */
export function readRun(call: Call, runner: Runner): TestRun | undefined {
  const args = argumentsOf(call, runner)
  const valued = [runner.valued, runner.folderOptions, runner.filter?.only, runner.filter?.except]
  const options = args && new Arguments(args, valued.join(' ').trim())
  if (!options || runner.runsTests?.(options, call) === false) return undefined
  const run = new TestRun(runner.id, call, runner.testFile ?? runner.sources)
  run.folder = folderAfter(call, options.last(runner.folderOptions))
  run.kept = options.keep(runner.kept)
  if (runner.filter) addNameFilter(run, options, runner.filter)
  if (runner.select) runner.select(run, options)
  else run.addPaths(options.operands)
  return run
}

function argumentsOf(call: Call, { id, starts }: Runner): string[] | undefined {
  if (typeof starts === 'function') return starts(call)
  if (starts === undefined) return call.program === id ? call.args : undefined
  const length = lengthOfStart(starts, [call.program, ...call.args])
  return length === undefined ? undefined : call.args.slice(length - 1)
}

function addNameFilter(run: TestRun, options: Arguments, filter: NameFilter): void {
  const { only, except, repeated, asRegex = (value) => value, namesOf, split = (literal) => [literal] } = filter
  const patternsOf = (names?: string): string[] =>
    options.named(names).flatMap(({ name, value }) => (value ? asRegex(value, name) : []))
  const filterOf = (pattern: string): TestFilter => {
    if (!namesOf) return titleFilter(pattern, filter.eachTitle)
    const matches = regexMatcher(pattern)
    return (test, path) => namesOf(test, path, run.files).some(matches)
  }
  const [wanted = [], unwanted = []] = [only, except].map((names) => patternsOf(names).slice(repeated ? 0 : -1))
  run.nameFilters.push(...wanted.flatMap(literalsOfRegex).flatMap(split))
  if (repeated === 'every') for (const pattern of wanted) run.require([filterOf(pattern)])
  else run.require(wanted.map(filterOf))
  for (const isLeftOut of unwanted.map(filterOf)) run.require([(test, path) => !isLeftOut(test, path)])
}

/** Collects the files and tests that a command asks for. With no file or folder added, it covers its own folder. */
export class TestRun implements Place {
  /** The files that it names or that hold its target, and those that it plainly names and that do not exist. */
  readonly paths: string[] = []
  readonly missingPaths: string[] = []
  /** The plain text of its filters by name. */
  readonly nameFilters: string[] = []
  /** Its options that a suggested command keeps. */
  kept: string[] = []
  /** The files that it passes over although they are in its folders. */
  excludes: Matcher = () => false
  readonly files: FileSource
  readonly root: string
  folder: string
  private readonly parts: { covers: Matcher; selects: TestFilter | undefined }[] = []
  private readonly requirements: TestFilter[][] = []

  constructor(
    readonly runner: string,
    readonly call: Call,
    private readonly testFile: RegExp,
  ) {
    this.files = call.files
    this.root = call.root
    this.folder = call.folder
  }

  /** Whether it could run tests of a file, judged by the path alone. */
  covers(path: string): boolean {
    if (!this.testFile.test(path) || this.excludes(path)) return false
    return this.parts.length > 0 ? this.parts.some(({ covers }) => covers(path)) : isUnder(path, this.folder)
  }

  /** Whether a test in a covered file passes the filters. */
  selects(path: string, test: Definition): boolean {
    const isNamed = this.parts.some(({ covers, selects }) => covers(path) && (selects?.(test, path) ?? true))
    const passes = (filters: TestFilter[]): boolean => filters.some((filter) => filter(test, path))
    return (isNamed || this.parts.length === 0) && this.requirements.every(passes)
  }

  /** A test must pass one of the filters, if there are any. `literals` is the plain text in them. */
  require(filters: TestFilter[], literals: string[] = []): void {
    if (filters.length > 0) this.requirements.push(filters)
    this.nameFilters.push(...literals)
  }

  /** The same for filters that are texts, which `fits` tries on a test. */
  requireAny(texts: string[], fits: (text: string, test: Definition, path: string) => boolean): void {
    if (texts.length > 0) this.require([(test, path) => texts.some((text) => fits(text, test, path))], texts)
  }

  /** Adds a file, folder or glob as the user wrote it. False if it is none of them. */
  add(argument: string, selects?: TestFilter): boolean {
    const path = workspacePath(this, argument)
    if (path !== undefined && this.files.has(path)) this.addFile(path, selects)
    else if (path !== undefined && this.files.isFolder(path)) this.addMatching((file) => isUnder(file, path))
    else if (path !== undefined && /[*{]/.test(path)) this.addMatching(pathGlobMatcher(path))
    else {
      // The command may have been run in another folder, or on another machine.
      const located = locateFile(argument, this.files, this.root)
      if (located === undefined) return false
      this.addFile(located, selects)
    }
    return true
  }

  /** As `add`, for a runner that takes nothing but paths. An unknown word may be the value of a plugin's option. */
  addPaths(all: readonly string[], selects?: TestFilter): void {
    for (const argument of all) {
      if (!this.add(argument, selects) && this.testFile.test(argument) && !argument.includes('$'))
        this.addMissing(argument)
    }
  }

  addFile(path: string, selects?: TestFilter): void {
    this.paths.push(path)
    this.addMatching((file) => file === path, selects)
  }

  addMatching(covers: Matcher, selects?: TestFilter): void {
    this.parts.push({ covers, selects })
  }

  addMissing(argument: string): void {
    const path = workspacePath(this, argument)
    if (path !== undefined) this.missingPaths.push(path)
    this.addMatching(() => false)
  }
}

/** The filter of `file:12:30`, which selects the tests around those lines. Without a line it selects all. */
export function atLines(lines: string[]): TestFilter {
  return (test) => lines.length === 0 || lines.some((line) => holdsLine(test, Number(line)))
}

/** Where an argument points in the workspace, whether or not anything is there. Undefined outside the root. */
export function workspacePath({ root, folder }: Place, argument: string): string | undefined {
  const slashed = argument.replaceAll('\\', '/')
  if (isAbsoluteAnywhere(slashed)) return belowRoot(slashed, root)
  const path = joinPath(folder, slashed)
  return isUnder(path, '..') ? undefined : path
}

/** The folder after `cd`. One that the workspace does not have is most likely the checkout itself, elsewhere. */
export function folderAfter(place: Place, argument: string | undefined): string {
  if (argument === undefined) return place.folder
  const folder = workspacePath(place, argument)
  return folder !== undefined && place.files.isFolder(folder) ? folder : locateFolder(argument, place.files)
}
