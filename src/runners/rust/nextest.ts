import { memoize } from '../../base/collections.js'
import {
  literalsOfRegex,
  literalsOfWildcard,
  type Matcher,
  regexMatcher,
  wildcardMatcher,
} from '../../base/patterns.js'
import { Arguments } from '../command-line/arguments.js'
import { evaluateCondition, wantedTermsOf } from '../command-line/conditions.js'
import type { Project, Runner } from '../runner.js'
import { type CargoDialect, cargo, generalCargo, harnessFilters, suggestCargo } from './cargo.js'
import { CARGO_VALUED, cargoSelection, cargoSubcommand } from './selection.js'

const DIALECT: CargoDialect = {
  start: ['cargo', 'nextest', 'run'],
  filterWords: (names, withIgnored) => [...(withIgnored ? ['--run-ignored', 'all'] : []), ...names],
}

const VALUED = `${CARGO_VALUED} -E --filterset --filter-expr -P --retries --run-ignored --partition --test-threads
  --cargo-profile --status-level --final-status-level --failure-output --success-output --max-fail --no-tests`

export const nextest: Runner = {
  id: 'nextest',
  programs: ['cargo'],
  sources: cargo.sources,
  log: {
    tests: [/^(?:FAIL|SIG[A-Z]+|TIMEOUT) \[[^\]]+\] (?:\([^)]+\) )?\S+ (?:\w+::)*?(?<name>\w+)(?:::case_\d\w*)?$/],
  },

  read(call) {
    const [verb, ...args] = cargoSubcommand(call, 'nextest') ?? []
    if (verb !== 'run' && verb !== 'r') return undefined
    const options = new Arguments(args, VALUED)
    const { filters, matches } = harnessFilters(options)
    const sets = options.values('-E', '--filterset', '--filter-expr').map(tokensOfFilterset)
    const matcherOf = memoize(testPredicate)
    const inSets = (name: string): boolean =>
      sets.length === 0 || sets.some((tokens) => evaluateCondition(tokens, (term) => matcherOf(term)(name)))
    const literals = sets.flatMap(wantedTermsOf).flatMap(literalsOfPredicate)
    return cargoSelection(call, options, [...filters, ...literals], (name) => matches(name) && inSets(name))
  },

  suggest: (target, project) => (isUsed(project) ? suggestCargo(target, project, DIALECT) : undefined),
  general: (path, project) => (isUsed(project) ? generalCargo(path, project, DIALECT) : undefined),
}

const isUsed = ({ files, failed, prescribed }: Project): boolean =>
  (failed ?? prescribed) !== undefined || files.has('.config/nextest.toml')

function tokensOfFilterset(filterset: string): string[] {
  const tokens = filterset.slice(0, 2000).match(/\w+\((?:\/[^/]*\/|[^()]*)\)|\w+|[()&|!+-]/g) ?? []
  return tokens.flatMap((token) => (token === '+' ? ['|'] : token === '-' ? ['&', '!'] : [token]))
}

/** Only `test(…)` is evaluated. Any other predicate is taken to hold. */
function testPredicate(term: string): Matcher {
  if (!term.startsWith('test(')) return () => true
  const pattern = term.slice('test('.length, -1)
  if (pattern.startsWith('/')) return regexMatcher(pattern.slice(1, -1))
  return wildcardMatcher(/^[=#]/.test(pattern) ? pattern.slice(1) : `*${pattern.replace(/^~/, '')}*`)
}

function literalsOfPredicate(term: string): string[] {
  const [, regex, text = ''] = /^test\((?:\/(.*)\/|[=#~]?(.*))\)$/.exec(term) ?? []
  return regex === undefined ? literalsOfWildcard(text) : literalsOfRegex(regex)
}
