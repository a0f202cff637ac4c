import { isUnder } from '../../base/paths.js'
import { literalsOfRegex } from '../../base/patterns.js'
import { nearestFolderWith } from '../../languages/imports/files.js'
import { Arguments } from '../command-line/arguments.js'
import { enter, Scope } from '../command-line/scope.js'
import { hasFileUnder } from '../project-files.js'
import type { Runner } from '../runner.js'
import { packageScripts } from '../scripts/package-scripts.js'
import { importedRunner, JAVASCRIPT, setupsFor, suggestJavaScript } from './project.js'
import { titleFilter } from './titles.js'

const VALUED = `-t --test-name-pattern --timeout --rerun-each --retry --seed -r --preload --reporter --reporter-outfile --cwd
  --coverage-reporter --coverage-dir --max-concurrency --env-file --conditions -d --define --tsconfig-override`
const TEST_FILE = /[._](?:test|spec)\.[cm]?[jt]sx?$/

export const bun: Runner = {
  id: 'bun',
  programs: ['bun'],
  ...JAVASCRIPT,
  log: {
    passed: /^\((?:pass|skip|todo)\) /,
    // A test is named after its trace.
    traceStart: /^(?:\(fail\)|✗) /,
    follow(tests, paths) {
      let file: string | undefined
      return {
        read(line) {
          // The closing list repeats the failures of every file.
          if (/^\d+ tests? failed:$/.test(line)) file = undefined
          file = /^(.+\.[cm]?[jt]sx?):$/.exec(line)?.[1] ?? file
          const name = /^(?:\(fail\)|✗) (?:.* > )?(.+?)(?: \[[\d.]+m?s\])?$/.exec(line)?.[1]
          if (name && file) tests.add(name, paths.file(file))
        },
      }
    },
    tests: [/^\(fail\) (?:.* > )?(?<name>.+?)(?: \[[\d.]+m?s\])?$/],
  },

  read(call) {
    const options = new Arguments(call.args, VALUED)
    const [verb, ...filters] = options.operands
    if (call.program !== 'bun' || verb !== 'test') return undefined
    const place = enter(call, options.last('--cwd'))
    const scope = new Scope(place, JAVASCRIPT.sources)
    const isFound = (path: string): boolean => isUnder(path, place.folder) && TEST_FILE.test(path)
    if (filters.length === 0) scope.addMatching(isFound)
    for (const filter of filters) {
      // Only what starts like a path is one. Anything else is a part of a path.
      if (/^[./]/.test(filter)) scope.addPath(filter)
      else if (!scope.add(filter)) scope.addMatching((path) => isFound(path) && path.includes(filter))
    }
    const pattern = options.last('-t', '--test-name-pattern') ?? ''
    const isNamed = titleFilter(pattern)
    return {
      ...scope.selection(literalsOfRegex(pattern), (_, test) => isNamed(test)),
      keptOptions: options.keep('-r --preload --timeout --env-file --conditions --tsconfig-override'),
    }
  },

  suggest(target, project) {
    const [setup] = setupsFor(bun, target.path, project)
    if (!setup) return undefined
    return suggestJavaScript(target, project, setup, {
      start: ['bun', 'test'],
      words: (paths, titles) => [
        ...paths.map((path) => (path.startsWith('./') ? path : `./${path}`)),
        ...(titles ? ['-t', titles] : []),
      ],
    })
  },

  general(path, { files }) {
    const folder = nearestFolderWith(files, path, 'bun.lock', 'bun.lockb', 'bunfig.toml')
    const home = nearestFolderWith(files, path, 'package.json') ?? ''
    if (folder === undefined || [home, folder].some((each) => packageScripts.commandFor(files, each))) return undefined
    const first = files.paths.find((other) => isUnder(other, folder) && TEST_FILE.test(other))
    if (first === undefined || (importedRunner(files, first) ?? 'bun') !== 'bun') return undefined
    return { folder: hasFileUnder(files, home, TEST_FILE) ? home : folder, words: ['bun', 'test'] }
  },
}
