import { folderOf, joinPath } from '../base/paths.js'
import { literalsOfRegex } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import { firstFile, nearestFolderWith, textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { Scope } from './command-line/scope.js'
import { SKIPPED, titledTests, titleFilter, titlePattern } from './javascript/titles.js'
import { hasFileUnder, joinable, pathArgument } from './project-files.js'
import type { Invocation, Runner } from './runner.js'

const VALUED = `-n --name -N --plain-name -t --tags -x --exclude-tags -p --platform -P --preset -j --concurrency -r --reporter
  --file-reporter --timeout --total-shards --shard-index --test-randomize-ordering-seed -d --device-id --dart-define --flavor`
const TEST_FILE = /_test\.dart$/

export const dart: Runner = {
  id: 'dart',
  programs: ['dart', 'flutter'],
  sources: /\.dart$|(?:^|\/)pubspec\.yaml$/,
  skipped: { ...SKIPPED, file: /^@Skip\(/m },
  log: {
    // The usual reporter, and the one for GitHub. The file is left out when only one is run.
    tests: [
      /^(?:\d+:\d\d \+\d+(?: ~\d+)?(?: -\d+)?:|❌) (?!loading )(?:\[[^\]]+\] )?(?:(?<file>.+?\.dart): )?(?<name>.+) (?:\[E\]|\(failed\))$/,
    ],
    hasTitles: true,
    passed: /^\d+:\d\d \+\d+(?: ~\d+)?(?: -\d+)?: (?!.*\[E\]$)/,
    frames: [/^#\d+ .*\((?<file>[^()]+\.dart):(?<line>\d+)/, /^(?<file>\S+\.dart) (?<line>\d+)(?::\d+)? /],
    errors: [/^(?<file>\S+\.dart):(?<line>\d+):\d+: Error: /],
    traceStart: /^(?:\d+:\d\d \+\d|❌ |══╡ )/,
    announcement: /^\d+:\d\d \+\d.*\[E\]$|^The following \w+ was thrown/,
    follow: (_, paths) => ({ locate: (uri) => paths.remember(uri, () => libraryFile(paths.files, uri)) }),
  },

  read(call) {
    const words = call.program === 'fvm' ? call.args : [call.program, ...call.args]
    const at = words.indexOf('test')
    if (!/^(?:dart|flutter|pub)(?: pub)?(?: run)?$/.test(words.slice(0, Math.max(0, at)).join(' '))) return undefined
    const options = new Arguments(words.slice(at + 1), VALUED)
    const scope = new Scope(call, TEST_FILE)
    for (const operand of options.operands) scope.addPath(operand.split('?')[0] ?? '')
    const patterns = [...options.values('-n', '--name'), ...options.values('-N', '--plain-name').map(escapeRegExp)]
    const filters = patterns.map((pattern) => titleFilter(pattern))
    return {
      ...scope.selection(patterns.flatMap(literalsOfRegex), (_, test) => filters.every((isNamed) => isNamed(test))),
      keptOptions: options.keep('-p --platform -P --preset -d --device-id --dart-define --flavor'),
    }
  },

  suggest(target, { files, kept }) {
    const folder = nearestFolderWith(files, target.path, 'pubspec.yaml')
    // A file without `main` holds tests for others to call.
    const isProgram = TEST_FILE.test(target.path) && /\bmain ?\(/.test(textIn(files, target.path))
    if (folder === undefined || !isProgram) return undefined
    const platform = /^@TestOn\(['"](?:browser|chrome|js)['"]/m.test(textIn(files, target.path)) ? ['-p', 'chrome'] : []
    const command = (...words: string[]): Invocation =>
      dartCommand(files, folder, [...(kept.length > 0 ? kept : platform), ...words])
    const file = pathArgument(folder, target.path)
    const titles = titledTests(files, target).map(({ name }) => name)
    return {
      tests: titles.length > 0 ? command(file, '--name', titlePattern(titles)) : undefined,
      file: joinable([file], command),
    }
  },

  general(path, { files }) {
    const folder = nearestFolderWith(files, path, 'pubspec.yaml')
    const hasTests = folder !== undefined && hasFileUnder(files, joinPath(folder, 'test'), TEST_FILE)
    return hasTests ? dartCommand(files, folder, []) : undefined
  },
}

/** The file of `package:shop/tax.dart`, if the package is one of the workspace's. */
function libraryFile(files: FileSource, uri: string): string | undefined {
  const [, name, inside = ''] = /^package:(\w+)\/(.+)/.exec(uri) ?? []
  const declares = (path: string): boolean => /^name:[ \t]*['"]?(\w+)/m.exec(textIn(files, path))?.[1] === name
  const manifests = name ? files.named('pubspec.yaml').filter(declares) : []
  return firstFile(
    files,
    manifests.map((path) => joinPath(folderOf(path), 'lib', inside)),
  )
}

function dartCommand(files: FileSource, folder: string, words: string[]): Invocation {
  const usesFlutter = /\bsdk: *['"]?flutter\b/.test(textIn(files, folder, 'pubspec.yaml'))
  return { folder, words: [usesFlutter ? 'flutter' : 'dart', 'test', ...words] }
}
