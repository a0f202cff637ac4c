import { expect } from 'vitest'
import { parseFailingCommand } from '../../src/runners/failing-command.js'
import { suggestCommands } from '../../src/runners/suggest.js'
import { memoryFiles } from '../support/file-source.js'
import { CONTENTS, files, named } from './monorepo.js'

export const COMMAND_STARTS = [
  '',
  'cargo test',
  'cargo nextest run -E',
  'go test -run',
  'pytest -k',
  'python -m unittest',
  'manage.py test',
  'vitest',
  'jest',
  'mocha',
  'node --test',
  'mvn test -D',
  'gradle test --tests',
  'dotnet test --filter',
  'rspec',
  'rails test',
  'phpunit --filter',
  'ctest -R',
  'bun test',
  'deno test --filter',
  'playwright test',
  'cypress run --spec',
  'ant test -D',
  'sbt',
  'swift test --filter',
  'dart test',
  'mix test',
  'busted --filter',
  'zig test',
  'cabal test --test-options',
  'bats -f',
  'make',
  'just',
  'pnpm',
  'cd',
]

export function exercise(command: string, source = files) {
  const failing = parseFailingCommand(command, source, '/home/me/shop')
  for (const path of source.paths) {
    failing.selects(path, named('A', 'b'))
    const commands = suggestCommands([{ path, tests: [named('A', 'b')] }], {
      files: source,
      failing,
      wrappers: {},
      sourcePaths: [path],
    })
    expect(commands.length).toBeLessThanOrEqual(5)
  }
  expect(failing.paths.filter((path) => !source.has(path))).toEqual([])
}

export const HOSTILE_UNITS = [' ', 'a', '(', '[', '../', 'a.', '*', 'env ']

/** A run of `unit` names no file in any command, and may end any file of a project. */
export function expectToSurvive(unit: string, length: number) {
  const line = unit.repeat(length / unit.length)
  for (const start of COMMAND_STARTS)
    expect(parseFailingCommand(`${start} '${line}'`, files, '/home/me/shop').paths).toEqual([])
  const isManifest = (path: string) => /\.(?:toml|json)$/.test(path)
  const padded = Object.entries(CONTENTS).map(([path, text]) => [path, isManifest(path) ? text : `${text}\n${line}`])
  exercise('make test; just only graph', memoryFiles(Object.fromEntries(padded)))
}
