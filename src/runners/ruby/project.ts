import { holdsLine } from '../../base/lines.js'
import { joinPath } from '../../base/paths.js'
import { linesOf, nearestFolderWith } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Scope } from '../command-line/scope.js'
import type { Invocation } from '../runner.js'

export const RUBY_SOURCES = /\.rb$/

/** The folder that holds a file's `spec` or `test` folder. */
export const rubyFolderOf = (files: FileSource, path: string): string =>
  joinPath(
    /^(.*?)(?:^|\/)(?:spec|test)\//.exec(path)?.[1] ??
      nearestFolderWith(files, path, 'Gemfile', 'Rakefile', '.rspec') ??
      '',
  )

export function rubyCommand(files: FileSource, folder: string, words: string[]): Invocation {
  const isBundled = nearestFolderWith(files, joinPath(folder, 'Gemfile'), 'Gemfile') !== undefined
  return { folder, launcher: isBundled ? ['bundle', 'exec'] : [], words }
}

/** Adds `path`, `path:12:30` or `path[1:2]`. A line selects the test around it, or all in the group that it opens. */
export function addLocation(scope: Scope, files: FileSource, location: string): void {
  const [, file = location, numbers = ''] = /^(.*\.rb)(?:((?::\d+)+)|\[[\d:,]+\])$/.exec(location) ?? []
  const lines = numbers.split(':').slice(1).map(Number)
  scope.addPath(file, (path, test) => {
    const opensGroup = (line: number): boolean => {
      const text = linesOf(files, path)[line - 1] ?? ''
      return (
        /\b(?:describe|context|class)\b/.test(text) &&
        line < test.firstLine &&
        test.parents.some((parent) => text.includes(parent))
      )
    }
    return lines.length === 0 || lines.some((line) => holdsLine(test, line) || opensGroup(line))
  })
}
