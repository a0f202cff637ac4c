import { Arguments } from '../command-line/arguments.js'
import type { Matcher } from '../patterns.js'
import type { Runner } from '../runner.js'
import { type CargoDialect, generalCargo, suggestCargo } from './commands.js'
import { CARGO_VALUED, cargoSelection, cargoSubcommand } from './selection.js'

const DIALECT: CargoDialect = {
  start: ['cargo', 'test'],
  filterWords(names, withIgnored) {
    if (withIgnored) return ['--', '--include-ignored', ...names]
    return names.length > 1 ? ['--', ...names] : names
  },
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
