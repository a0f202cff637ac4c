import { Arguments } from './arguments.js'
import { suggestJavaScript } from './javascript-commands.js'
import { argumentsOf, JAVASCRIPT_SOURCES, setupsFor } from './javascript-project.js'
import { titleFilter } from './javascript-titles.js'
import { packageProgram } from './package-json.js'
import { escapeRegex, literalsOfRegex, regexLiteral } from './patterns.js'
import type { Runner } from './runner.js'
import { Scope } from './scope.js'

const VALUED = `-g --grep -f --fgrep -r --require -R --reporter -O --reporter-option -t --timeout -s --slow -u --ui --config
  --extension --file --ignore --exclude --spec --loader --import -n --node-option -j --jobs --retries`

export const mocha: Runner = {
  id: 'mocha',
  programs: ['mocha'],
  sources: JAVASCRIPT_SOURCES,

  read(call) {
    const args = argumentsOf(call, 'mocha') ?? argumentsOf(call, '_mocha')
    if (!args) return undefined
    const options = new Arguments(args, VALUED)
    const scope = new Scope(call, JAVASCRIPT_SOURCES)
    for (const operand of [...options.operands, ...options.values('--spec')]) scope.addPath(operand)
    const { pattern, ignoreCase } = regexLiteral(
      options.last('-g', '--grep') ?? escapeRegex(options.last('-f', '--fgrep') ?? ''),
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
    return suggestJavaScript(target, project, setup, {
      start: packageProgram(project.files, setup.folder, 'mocha'),
      titleOption: '--grep',
    })
  },
}
