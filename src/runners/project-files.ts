import { isUnder, joinPath } from '../base/paths.js'
import type { Definition } from '../languages/definition.js'
import { linesOf, perFile, textIn } from '../languages/imports/files.js'
import { outlineOf } from '../languages/outline/outline.js'
import type { FileSource } from '../workspace/file-source.js'
import type { Invocation } from './runner.js'

export function relativePath(folder: string, path: string): string {
  if (isUnder(path, folder)) return joinPath(path.slice(folder.length))
  return `../${relativePath(joinPath(folder, '..'), path)}`
}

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

export const outlineIn = perFile((files, path) => outlineOf(path, textIn(files, path)))

export const testsIn = perFile((files, path) => outlineIn(files, path).filter(({ kind }) => kind === 'test'))

/** Whether `file:line` selects a test. Without a line it selects all. */
export const spansLine = ({ firstLine, lastLine }: Definition, line: string | undefined): boolean =>
  line === undefined || (firstLine <= +line && +line <= lastLine)

/** The line by which a runner knows a test. That of a comment or tag above it would select the test before. */
export function statementLine(files: FileSource, path: string, { firstLine, lastLine }: Definition): number {
  const source = linesOf(files, path).slice(firstLine - 1, lastLine)
  return (
    firstLine +
    Math.max(
      0,
      source.findIndex((line) => !/^\s*(?:[#@]|$)/.test(line)),
    )
  )
}

/** A file's command that can be joined with those of other files. */
export function joinable(
  picks: string[],
  build: (...picks: string[]) => Invocation | undefined,
): Invocation | undefined {
  const invocation = build(...picks)
  return invocation && { ...invocation, join: { picks, build } }
}

export const hasFileUnder = (files: FileSource, folder: string, pattern: RegExp): boolean =>
  files.paths.some((path) => isUnder(path, folder) && pattern.test(path))
