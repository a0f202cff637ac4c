import { joinPath } from '../base/paths.js'
import { literalsOfRegex } from '../base/patterns.js'
import { escapeRegExp } from '../base/words.js'
import { nearestFolderWith } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { enter, Scope } from './command-line/scope.js'
import { titleFilter } from './javascript/titles.js'
import { hasFileUnder, joinable, pathArgument } from './project-files.js'
import type { Invocation, Runner } from './runner.js'

const VALUED = `--filter --filter-out --name -p --pattern -o --output -C --directory -f --config-file -t --tags --exclude-tags
  -m --lpath --cpath -r --run --repeat --seed --lang --loaders --helper --lua -e -Xoutput -Xhelper`
const TEST_FILE = /_spec\.lua$/
const HEADING = /^(?:Failure|Error) (?:->|→) (.+\.lua) @ \d+$/

export const busted: Runner = {
  id: 'busted',
  programs: ['busted'],
  sources: /\.lua$|\.rockspec$/,
  skipped: { test: /^[ \t]*pending\b/m },
  log: {
    tests: [/^\[ {2}FAILED {2}\] (?<file>.+\.lua) @ \d+: (?<name>.+?)(?: \([\d.]+ ms\))?$/],
    hasTitles: true,
    traceStart: /^(?:Failure|Error) (?:->|→) /,
    messages: [/^(?:# Failure message: )?[^\s:]+\.lua:\d+: (?!in )(.+)/],
    follow: (tests, paths, lines) => ({
      read(line, index) {
        const file = HEADING.exec(line)?.[1]
        if (file) tests.add(lines[index + 1] ?? '', paths.file(file))
      },
    }),
  },

  read(call) {
    if (call.program !== 'busted') return undefined
    const options = new Arguments(call.args, VALUED)
    const scope = new Scope(enter(call, options.last('-C', '--directory')), /\.lua$/).addPaths(options.operands)
    const wanted = options.values('--filter').map(asRegex).join('|')
    const [isNamed, isLeftOut] = [
      titleFilter(wanted),
      titleFilter(options.values('--filter-out').map(asRegex).join('|') || '^$'),
    ]
    return {
      ...scope.selection(literalsOfRegex(wanted), (_, test) => isNamed(test) && !isLeftOut(test)),
      keptOptions: options.keep('-m --lpath --cpath --helper --lua -f --config-file'),
    }
  },

  suggest(target, { files, failed, kept }) {
    const folder = failed?.call.folder ?? homeOf(files, target.path)
    if (folder === undefined || !TEST_FILE.test(target.path)) return undefined
    const command = (...words: string[]): Invocation => ({ folder, words: ['busted', ...kept, ...words] })
    const file = pathArgument(folder, target.path)
    const filters = target.tests.map(({ name }) => `--filter=${name.replace(/[$%()*+.?[\]^-]/g, '%$&')}$`)
    return {
      tests: command(file, ...filters),
      file: joinable([file], command),
    }
  },

  general(path, { files }) {
    const folder = homeOf(files, path)
    if (folder === undefined) return undefined
    const searched = files.has(joinPath(folder, '.busted')) ? folder : joinPath(folder, 'spec')
    return hasFileUnder(files, searched, TEST_FILE) ? { folder, words: ['busted'] } : undefined
  },
}

const CLASSES: Record<string, string> = { a: '[A-Za-z]', d: '\\d', s: '\\s', w: '\\w' }

/** A Lua pattern as a regular expression. */
const asRegex = (pattern: string): string =>
  pattern.replace(/%(.)|\[[^[\]]*\]|[-\\|{}]/gs, (part, escaped?: string) => {
    if (escaped) return CLASSES[escaped] ?? (/\w/.test(escaped) ? '.' : escapeRegExp(escaped))
    return part === '-' ? '*' : part.length > 1 ? '.' : escapeRegExp(part)
  })

/** Without settings, busted looks in `spec/`. Specs elsewhere are mostly those of an editor's plugin, and need the editor. */
function homeOf(files: FileSource, path: string): string | undefined {
  const beside = /^(.*?)(?:^|\/)spec\//.exec(path)?.[1] ?? (TEST_FILE.test(path) ? undefined : '')
  return nearestFolderWith(files, path, '.busted') ?? beside
}
