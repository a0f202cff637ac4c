import { folderOf } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { enter, Scope } from '../command-line/scope.js'
import { joinable, pathArgument, relativePath } from '../project-files.js'
import type { Invocation, Runner } from '../runner.js'
import { packageProgram } from './package-json.js'
import { argumentsOf, homeOf, importedRunner, JAVASCRIPT, settingsFilesAbove } from './project.js'
import { matchesGlobs, settingsIn } from './settings.js'

const VALUED = `-s --spec -b --browser -c --config -C --config-file -e --env -P --project -r --reporter -o --reporter-options
  -k --key --group -t --tag -p --port --ci-build-id`
/** End-to-end tests come first, as their files are no component tests. */
const DEFAULT_SPECS = { e2e: 'cypress/e2e/**/*.cy.*', component: '**/*.cy.*' }

/** It reports as mocha does, and cannot select a test by name. */
export const cypress: Runner = {
  id: 'cypress',
  programs: ['cypress'],
  ...JAVASCRIPT,
  log: { frames: [/^at [^:]*\bwebpack:\/\/(?:[^:]*?\/\.)?\/(?<file>[^:]+):(?<line>\d+)/] },

  read(call) {
    const options = new Arguments(argumentsOf(call, 'cypress') ?? [], VALUED)
    if (options.operands[0] !== 'run') return undefined
    const scope = new Scope(call, JAVASCRIPT.sources)
    const specs = options.values('-s', '--spec').flatMap((list) => list.split(/,(?![^{]{0,200}\})/))
    for (const spec of specs) scope.addPath(spec)
    const { folder } = enter(call, options.last('-P', '--project'))
    if (specs.length === 0) scope.addMatching((path) => /\.cy\.|(?:^|\/)cypress\//.test(relativePath(folder, path)))
    return { ...scope.selection(), keptOptions: options.keep('-b --browser -e --env -c --config') }
  },

  suggest({ path }, { files, kept }) {
    if (importedRunner(files, path) !== 'cypress') return undefined
    const settings = settingsFilesAbove(files, path, 'cypress')
    const found = settings.find((each) => kindOf(files, each, path))
    const { folder, options } = homeOf(files, path, found, '--config-file')
    // With no settings in sight, the usual place is all there is to go by.
    if (found === undefined && (settings.length > 0 || !relativePath(folder, path).startsWith('cypress/e2e/')))
      return undefined
    const kind = found && kindOf(files, found, path) === 'component' ? ['--component'] : []
    const start = [...packageProgram(files, folder, 'cypress'), 'run', ...kind, ...options, ...kept]
    const command = (...words: string[]): Invocation => ({ folder, words: [...start, ...words] })
    return {
      file: joinable([pathArgument(folder, path)], (...all) => command('--spec', all.join(','))),
      suite: command(),
    }
  },
}

/** The kind of test that a settings file takes a file for. `--spec` only chooses among those. */
function kindOf(files: FileSource, file: string, path: string): string | undefined {
  const [settings, local] = [settingsIn(files, file), relativePath(folderOf(file), path)]
  return Object.entries(DEFAULT_SPECS).find(([kind, usual]) => {
    const own = settings.get(kind)
    const excluded = own?.get('excludeSpecPattern')?.strings.flatMap((glob) => [glob, `**/${glob}`]) ?? []
    if ((!own && kind === 'component') || matchesGlobs(excluded, local)) return false
    const isComputed = own?.get('specPattern') ? !own.literal('specPattern') : kind === 'e2e' && own?.isOpen
    return isComputed || matchesGlobs(own?.literal('specPattern') ?? [usual], local)
  })?.[0]
}
