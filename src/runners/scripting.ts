import { fileNameOf, folderOf, joinPath, stemOf } from '../base/paths.js'
import { regexLiteral } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import { dartFileAt } from '../languages/dart.js'
import type { FileSource } from '../workspace/file-source.js'
import { atLines } from './command-line/test-run.js'
import { commandIn, hasTestFile, pathArgument, picking, withTestLines } from './project-files.js'
import type { Builder, Project, Runner } from './runner.js'
import { fromRegexLiteral, PLACEHOLDER, SKIPPED_TITLE, titlePattern, titlesOf, withWildcards } from './titles.js'

// The runners of shell, Lua, Elixir, PHP and Dart, which all take a test file's path.

export const bats: Runner = {
  id: 'bats',
  sources: /\.(?:bats|sh|bash)$/,
  testFile: /\.bats$/,
  valued: '--filter-tags --filter-status -F --formatter --report-formatter -j --jobs -o --output',
  filter: { only: '-f --filter', namesOf: ({ name }) => [name] },
  skipped: { test: /^[ \t]*skip\b/m, inBody: true },
  log: () => ({
    // Its TAP has no dash before a name. In a terminal it prints what Bun does.
    tests: [/^not ok \d+ (?!- )(?<name>.+?)(?: in \d+ms)?(?: # .*)?$/],
    hasTitles: true,
    frames: [/^(?:# +)?\(?(?:from function .+ in|in test) file (?<file>.+), line (?<line>\d+)/],
    errors: [/^(?:# +)?(?<file>[^\s:]+): line (?<line>\d+): /],
    messages: [/^(?:# +)?`(.+)' failed/, /^(?:# +)?[^\s:]+: line \d+: (.+)/],
  }),
  suggest({ files, path, file, tests }) {
    const command = batsCommand(files)
    // The filter sees a title as it stands in the source, escapes and all.
    const patterns = tests.map(({ name }) => `^${withWildcards(name, PLACEHOLDER).replace(/\\[$\\]|["`]/g, '.+')}$`)
    const suite = command(pathArgument('', folderOf(path)))
    return { ...picking(command, [file, '-f', patterns.join('|')], [file]), suite }
  },
  general({ files }) {
    const test = files.firstUnder('', /^(?:tests?\/)?[^/]+\.bats$/)
    return test === undefined ? undefined : batsCommand(files)(pathArgument('', folderOf(test)))
  },
}

/** Many projects keep a copy of bats of their own. */
function batsCommand(files: FileSource): Builder {
  const copies = ['test', 'tests', 'test/libs', 'tests/libs'].map((home) => `${home}/bats/bin/bats`)
  return commandIn('', files.first(copies) ?? 'bats')
}

const LUA_SPEC = /_spec\.lua$/
const LUA_CLASSES: Record<string, string> = { a: '[A-Za-z]', d: '\\d', s: '\\s', w: '\\w' }

export const busted: Runner = {
  id: 'busted',
  sources: /\.lua$|\.rockspec$/,
  testFile: /\.lua$/,
  valued: `--name -p --pattern -o --output -f --config-file -t --tags --exclude-tags -m --lpath --cpath -r --run
    --repeat --seed --lang --loaders --helper --lua -e -Xoutput -Xhelper`,
  kept: '-m --lpath --cpath --helper --lua -f --config-file',
  folderOptions: '-C --directory',
  filter: { only: '--filter', except: '--filter-out', repeated: 'some', asRegex: fromLuaPattern },
  skipped: { test: /^[ \t]*pending\b/m },
  log: () => ({
    tests: [/^\[ {2}FAILED {2}\] (?<file>.+\.lua) @ \d+: (?<name>.+?)(?: \([\d.]+ ms\))?$/],
    hasTitles: true,
    traceStart: /^(?:Failure|Error) (?:->|→) /,
    messages: [/^(?:# Failure message: )?[^\s:]+\.lua:\d+: (?!in )(.+)/],
    twoLineTests: [/^(?:Failure|Error) (?:->|→) (?<file>.+\.lua) @ \d+\n(?<name>.+)/],
  }),
  suggest({ files, path, tests, failed, kept }) {
    const folder = failed?.call.folder ?? bustedHome(files, path)
    if (folder === undefined || !LUA_SPEC.test(path)) return undefined
    const file = pathArgument(folder, path)
    const filters = tests.map(({ name }) => `--filter=${name.replace(/[$%()*+.?[\]^-]/g, '%$&')}$`)
    return picking(commandIn(folder, 'busted', ...kept), [file, ...filters], [file])
  },
  general({ files, path }) {
    const folder = bustedHome(files, path)
    if (folder === undefined) return undefined
    const searched = files.firstIn(folder, '.busted') ? folder : joinPath(folder, 'spec')
    return files.firstUnder(searched, LUA_SPEC) ? { folder, words: ['busted'] } : undefined
  },
}

function fromLuaPattern(pattern: string): string {
  return pattern.replace(/%(.)|\[[^[\]]*\]|[-\\|{}]/gs, (part, escaped?: string) => {
    if (escaped) return LUA_CLASSES[escaped] ?? (/\w/.test(escaped) ? '.' : escapeRegExp(escaped))
    return part === '-' ? '*' : part.length > 1 ? '.' : escapeRegExp(part)
  })
}

/** Without settings, busted looks in `spec/`. Specs elsewhere mostly test an editor's plugin, and need the editor. */
function bustedHome(files: FileSource, path: string): string | undefined {
  const beside = /^(.*?)(?:^|\/)spec\//.exec(path)?.[1] ?? (LUA_SPEC.test(path) ? undefined : '')
  return files.nearestFolderWith(path, '.busted') ?? beside
}

export const mix: Runner = {
  id: 'mix',
  programs: ['mix', 'elixir'],
  sources: /\.exs?$/,
  testFile: /_test\.exs$/,
  starts: /^mix (?:test|coveralls(?:\.\w+)?) /,
  valued: '--only --include --exclude --seed --max-failures --max-cases --timeout --slowest --formatter --partitions',
  kept: '--include --no-start',
  select(run, { operands }) {
    for (const [file = '', ...lines] of operands.map((word) => word.split(/:(?=\d)/)))
      run.addPaths([file], atLines(lines))
  },
  skipped: { test: /@tag :?skip\b/, file: /^ {2}@moduletag :?skip\b/m },
  log: () => ({
    twoLineTests: [/^\d+\) (?:test|property|doctest) (?<name>.+) \([\w.]+\)\n(?<file>.*?)(?::\d+)?$/],
    hasTitles: true,
    frames: [/^(?:\([^()]+\) )?(?<file>[^:()]+\.exs?):(?<line>\d+): /],
    errors: [/^\*\* \(\w+\) (?<file>\S+\.exs?):(?<line>\d+)/],
    // Where a test starts, a warning's place, and Elixir's own files, whose paths look like a project's.
    isNoFault: (line, previous) =>
      /^\d+\) (?:test|property|doctest) .+\)$/.test(previous) ||
      (/\.exs?:/.test(line) && previous.startsWith('warning: ')) ||
      /^\((?:elixir|ex_unit|mix) /.test(line),
    messages: [/^\*\* (\(.+)/],
    follow: (_, paths) => ({
      read(line) {
        // An umbrella project says which of its applications is next.
        const application = /^==> (\w+)$/.exec(line)?.[1]
        const folders = application ? paths.files.named('mix.exs').map(folderOf) : []
        paths.folder = folders.find((folder) => fileNameOf(folder) === application) ?? paths.folder
      },
    }),
  }),
  home: ['mix.exs'],
  suggest: (target) =>
    picking(commandIn(target.folder, 'mix', 'test', ...target.kept), [withTestLines(target)], [target.file]),
  general: (project) => (hasTestFile(project) ? { folder: project.folder, words: ['mix', 'test'] } : undefined),
}

const PHPUNIT_SETTINGS = ['phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml']

export const phpunit: Runner = {
  id: 'phpunit',
  programs: ['phpunit', 'php'],
  sources: /\.php$/,
  starts: /^(?:php )?artisan test |^(?:php (?:\S+ )*?)?(?:\S*[/-])?(?:phpunit(?:\.phar)?|paratest) /,
  valued: '-c --configuration --testsuite --group --exclude-group --bootstrap -d --log-junit --coverage-clover',
  kept: '-c --configuration --bootstrap',
  filter: {
    only: '--filter',
    // A plain filter ignores case, and may start with a namespace and end in the name or number of a data set.
    asRegex: (text) =>
      regexLiteral(text).pattern === text
        ? `(?i)${text.split(/[#@]| with data set/)[0]?.replace(/^(?:\w+\\+)+(?=[A-Z])/, '')}`
        : fromRegexLiteral(text),
    namesOf: ({ parents, name }, path) => [`${parents.at(-1) ?? stemOf(path)}::${name}`],
    split: (literal) => literal.split('::'),
  },
  skipped: { test: /^[ \t]*(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)/m, inBody: true },
  log: () => ({
    tests: [/^\d+\) (?:\w+\\)*(?<dotted>\w+)::(?<name>\w+)(?: with data set .*)?$/],
    frames: [/^#\d+ (?<file>[^(]+)\((?<line>\d+)\): /],
    errors: [/^(?:PHP )?(?:Fatal error|Parse error|Warning):.* in (?<file>\S+) on line (?<line>\d+)/],
    messages: [/^Failed asserting .+/],
    announcement: /^\d+\) [\w\\]+::\w+/,
  }),
  home: (files, path) => files.nearestFolderWith(path, ...PHPUNIT_SETTINGS, 'composer.json') ?? '',
  suggest({ files, path, folder, file, text, tests, failed, kept }) {
    if (!/extends [\w\\]{0,200}Test/.test(text) || /^abstract class/m.test(text)) return undefined
    const command = commandIn(folder, phpunitIn(files, folder), ...(failed?.call.folder === folder ? kept : []))
    const filter = `/${tests.map(({ name }) => `::${escapeRegExp(name)}\\b`).join('|')}/`
    const suite = command(pathArgument(folder, folderOf(path)))
    // Files are not joined, since before version 10 it takes one path and ignores the rest.
    return { tests: command('--filter', filter, file), file: command(file), suite }
  },
  general({ files, path }) {
    const folder = files.nearestFolderWith(path, ...PHPUNIT_SETTINGS)
    return folder === undefined ? undefined : { folder, words: [phpunitIn(files, folder)] }
  },
}

function phpunitIn(files: FileSource, folder: string): string {
  const [manifest = ''] = files.above(folder, 'composer.json')
  const isInstalled = /phpunit\/phpunit|testbench/.test(files.textIn(manifest))
  return isInstalled ? pathArgument(folder, joinPath(folderOf(manifest), 'vendor/bin/phpunit')) : 'phpunit'
}

export const dart: Runner = {
  id: 'dart',
  programs: ['dart', 'flutter'],
  sources: /\.dart$|(?:^|\/)pubspec\.yaml$/,
  testFile: /_test\.dart$/,
  starts: /^(?:fvm )?(?:dart|flutter|pub)(?: pub)?(?: run)? test /,
  valued: `-t --tags -x --exclude-tags -p --platform -P --preset -j --concurrency -r --reporter --file-reporter
    --timeout --total-shards --shard-index --test-randomize-ordering-seed -d --device-id --dart-define --flavor`,
  kept: '-p --platform -P --preset -d --device-id --dart-define --flavor',
  filter: {
    only: '-n --name -N --plain-name',
    repeated: 'every',
    asRegex: (text, option) => (/^-N|plain/.test(option) ? escapeRegExp(text) : text),
  },
  select: (run, { operands }) => run.addPaths(operands.map((operand) => operand.split('?')[0] ?? '')),
  skipped: { ...SKIPPED_TITLE, file: /^@Skip\(/m },
  log: () => ({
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
    follow: (_, paths) => ({ locate: (uri) => paths.remember(uri, () => dartFileAt(paths.files, '', uri)) }),
  }),
  home: ['pubspec.yaml'],
  suggest(target) {
    const { file, text, kept } = target
    // A file without `main` holds tests for others to call.
    if (!/\bmain ?\(/.test(text)) return undefined
    const platform = /^@TestOn\(['"](?:browser|chrome|js)['"]/m.test(text) ? ['-p', 'chrome'] : []
    const command = dartCommand(target, kept.length > 0 ? kept : platform)
    const pattern = titlePattern(titlesOf(target))
    return picking(command, pattern ? [file, '--name', pattern] : [], [file])
  },
  general: (project) => (hasTestFile(project, 'test') ? dartCommand(project)() : undefined),
}

function dartCommand({ files, folder }: Project, options: string[] = []): Builder {
  const usesFlutter = /\bsdk: *['"]?flutter\b/.test(files.textIn(folder, 'pubspec.yaml'))
  return commandIn(folder, usesFlutter ? 'flutter' : 'dart', 'test', ...options)
}
