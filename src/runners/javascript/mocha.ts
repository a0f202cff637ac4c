import { literalsOfRegex, regexLiteral } from '../../base/patterns.js'
import { escapeRegExp } from '../../base/words.js'
import { Arguments } from '../command-line/arguments.js'
import { Scope } from '../command-line/scope.js'
import { relativePath } from '../project-files.js'
import type { Runner } from '../runner.js'
import { packageProgram } from './package-json.js'
import { argumentsOf, JAVASCRIPT, settingsFileOf, setupsFor, suggestJavaScript } from './project.js'
import { matchesGlobs, settingsIn } from './settings.js'
import { titleFilter } from './titles.js'

const VALUED = `-g --grep -f --fgrep -r --require -R --reporter -O --reporter-option -t --timeout -s --slow -u --ui --config
  --extension --file --ignore --exclude --spec --loader --import -n --node-option -j --jobs --retries`

export const mocha: Runner = {
  id: 'mocha',
  programs: ['mocha'],
  ...JAVASCRIPT,
  log: {
    // A failure's suites stand on lines of their own, down to a title that ends in a colon.
    follow(tests) {
      let within: 'failures' | 'heading' | undefined
      return {
        read(line) {
          if (/^\d+ failing$/.test(line)) within = 'failures'
          else if (within && /^\d+\) /.test(line)) within = 'heading'
          if (within !== 'heading' || !line.endsWith(':')) return
          tests.add(line.slice(0, -1).replace(/^\d+\) /, ''))
          within = 'failures'
        },
      }
    },
  },

  read(call) {
    const args = argumentsOf(call, 'mocha') ?? argumentsOf(call, '_mocha')
    if (!args) return undefined
    const options = new Arguments(args, VALUED)
    const scope = new Scope(call, JAVASCRIPT.sources).addPaths([...options.operands, ...options.values('--spec')])
    const { pattern, ignoreCase } = regexLiteral(
      options.last('-g', '--grep') ?? escapeRegExp(options.last('-f', '--fgrep') ?? ''),
    )
    const isNamed = titleFilter(pattern, ignoreCase)
    const inverted = options.has('-i', '--invert')
    return {
      ...scope.selection(inverted ? [] : literalsOfRegex(pattern), (_, test) => isNamed(test) !== inverted),
      keptOptions: options.keep(
        '-r --require -u --ui --config --file --loader --import -n --node-option -t --timeout --exit',
      ),
    }
  },

  suggest(target, project) {
    const [setup] = setupsFor(mocha, target.path, project)
    if (!setup) return undefined
    const settings = settingsIn(project.files, settingsFileOf(project.files, setup.folder, 'mocha') ?? '')
    const ignored = ['ignore', 'exclude'].flatMap((key) => settings.get(key)?.strings ?? [])
    if (matchesGlobs(ignored, relativePath(setup.folder, target.path))) return undefined
    return suggestJavaScript(target, project, setup, {
      start: packageProgram(project.files, setup.folder, 'mocha'),
      words: (paths, titles) => (titles ? [...paths, '--grep', titles] : paths),
    })
  },
}
