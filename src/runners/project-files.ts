import { joinPath, relativePath } from '../base/paths.js'
import type { Definition } from '../languages/definition.js'
import { linesOf, perFile } from '../languages/imports/files.js'
import { outlineIn } from '../languages/outline/outline.js'
import type { FileSource } from '../workspace/file-source.js'
import type { Builder, Invocation, Project, Suggestions, Target } from './runner.js'

/** A path as an argument for a program that runs in `folder`, where it cannot be taken for an option. */
export function pathArgument(folder: string, path: string): string {
  const relative = relativePath(folder, path)
  return /^[-+@]/.test(relative) ? `./${relative}` : relative || '.'
}

/** A test's source, up to a length that takes in its attributes and its first statements. */
export function headOf(files: FileSource, path: string, test: Definition): string {
  const lines = linesOf(files, path).slice(test.firstLine - 1, Math.min(test.lastLine, test.firstLine + 30))
  return lines.join('\n').slice(0, 4000)
}

export const testsIn = perFile((files, path) => outlineIn(files, path).filter(({ kind }) => kind === 'test'))

/** The file with a line for each test. It is that of the statement, as a comment's or tag's selects the test before. */
export function withTestLines({ files, path, file, tests }: Target): string {
  const lines = tests.map(({ firstLine, lastLine }) => {
    const source = linesOf(files, path).slice(firstLine - 1, lastLine)
    const offset = source.findIndex((line) => !/^\s*(?:[#@]|$)/.test(line))
    return firstLine + Math.max(0, offset)
  })
  return [file, ...lines].join(':')
}

/** The builder of commands that run in `folder` and begin with `start`. */
export function commandIn(folder: string, ...start: string[]): Builder {
  return (...picks) => ({ folder, words: [...start, ...picks] })
}

/** A file's command that can be joined with those of other files. */
export const joinable = (build: Builder, picks: string[]): Invocation | undefined =>
  picks.length > 0 ? { ...build(...picks), join: { picks, build } } : undefined

/** The commands that pick some tests and their whole file. Without picks there is no command. */
export const picking = (build: Builder, tests: string[], file: string[]): Suggestions => ({
  tests: tests.length > 0 ? build(...tests) : undefined,
  file: joinable(build, file),
})

/** Whether the runner has a test file in the project's folder, or in `subfolder` of that. */
export const hasTestFile = ({ runner, files, folder }: Project, subfolder = ''): boolean =>
  files.firstUnder(joinPath(folder, subfolder), runner.testFile ?? runner.sources) !== undefined
