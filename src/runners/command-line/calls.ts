import { fileNameOf } from '../../base/paths.js'
import type { Call, Place } from '../runner.js'
import { scriptsOf } from '../scripts.js'
import { Arguments, isAssignment, leadingOptionCount, lengthOfStart, splitCommands } from './arguments.js'
import { folderAfter } from './test-run.js'

// Scripts can call each other without end, and one line can be of any length.
const MOST_CALLS = 400
const MOST_DEPTH = 8
const LONGEST_LINE = 65_536

/** The calls that a shell line makes, in order. The call of a script is followed by the calls inside it. */
export function callsOf(line: string, place: Place): Call[] {
  const calls: Call[] = []
  let commandsLeft = MOST_CALLS
  const walk = (text: string, start: Call, depth: number): void => {
    if (depth > MOST_DEPTH || commandsLeft <= 0) return
    let outer = start
    const subshells: Call[] = []
    for (const words of splitCommands(text.slice(0, LONGEST_LINE))) {
      if (commandsLeft-- <= 0) return
      const call = peelWrappers(words[0] === 'export' ? words.slice(1) : words, outer)
      if (call.program === '(') subshells.push(outer)
      else if (call.program === ')') outer = subshells.pop() ?? outer
      else if (call.program === 'cd' || call.program === 'pushd')
        outer = { ...outer, folder: folderAfter(outer, call.args.at(-1)) }
      else if (words[0] === 'export' && call.program === '') outer = call
      else if (call.program !== '') {
        const inner = shellArgument(call)
        if (inner === undefined) calls.push(call)
        else walk(inner, call, depth + 1)
        for (const script of scriptsOf(call)) walk(script.line, { ...call, folder: script.folder }, depth + 1)
      }
    }
  }
  walk(line, { ...place, program: '', programPath: '', args: [], wrapper: [], environment: [], launched: false }, 0)
  return calls
}

/** The command of `bash -c`. */
function shellArgument({ program, args }: Call): string | undefined {
  if (!/^(?:ba|z|da|k)?sh$/.test(program)) return undefined
  const count = leadingOptionCount(args, '-o -eo -euo')
  return args.slice(0, count).some((option) => /^-\w{0,6}c/.test(option)) ? args[count] : undefined
}

interface Wrapper {
  /** The first words of the command. */
  starts: RegExp
  /** Its options that take a value. */
  valued?: string
  /** How many words of its own follow its options. */
  operands?: number
  /** A `launcher` chooses the environment. What is `dropped` says nothing that a suggested command needs. */
  role?: 'launcher' | 'dropped'
  /** Its options that change the folder. */
  folderOptions?: string
}

const WRAPPERS: Wrapper[] = [
  { starts: /^rch exec / },
  { starts: /^env /, valued: '-u --unset -C --chdir', folderOptions: '-C --chdir' },
  { starts: /^g?timeout /, valued: '-s -k --signal --kill-after', operands: 1 },
  { starts: /^(?:nice|ionice|nohup|stdbuf|sudo|xvfb-run|caffeinate) /, valued: '-n -c -u -s' },
  { starts: /^(?:taskset|flock) /, operands: 1 },
  { starts: /^rustup run /, operands: 1 },
  {
    starts: /^(?:docker compose|docker-compose|docker|podman) (?:exec|run) /,
    valued: '-e -w -u -v -p --env --workdir --user --volume --name',
    operands: 1,
    role: 'launcher',
  },
  {
    starts: /^(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|conda|mamba|micromamba) run /,
    valued:
      '--with --extra --group --python -p --package --project --directory --env-file -n --name --prefix -e --environment',
    role: 'launcher',
    folderOptions: '--directory',
  },
  { starts: /^bundle exec /, role: 'launcher' },
  { starts: /^(?:time|command|exec|cross-env|then|do|if|[${!]) /, role: 'dropped' },
  { starts: /^(?:npx|pnpx|bunx|uvx) /, valued: '-p --package --with --from', role: 'dropped' },
  { starts: /^(?:c8|nyc) /, valued: '-r --reporter -x --exclude -n --include -o --lines', role: 'dropped' },
]

const MOST_WRAPPERS = 32

/** The call that `words` come to, once everything that only starts another program is taken off. */
function peelWrappers(words: string[], outer: Call): Call {
  const call = { ...outer, wrapper: [...outer.wrapper], environment: [...outer.environment] }
  let rest: string[] | undefined = words
  for (let peeled = 0; rest && peeled < MOST_WRAPPERS; peeled++) {
    const [programPath = '', ...args]: string[] = rest
    const program = fileNameOf(programPath.replaceAll('\\', '/')).replace(/\.(?:exe|cmd|bat)$/i, '')
    Object.assign(call, { program, programPath, args })
    rest = isAssignment(programPath) ? afterAssignment(call) : afterWrapper(call)
  }
  return call
}

function afterAssignment({ programPath: assignment, args, wrapper, environment }: Call): string[] {
  // Nothing is expanded here, so a value that needs the shell cannot be written out again.
  if (/[$`]/.test(assignment)) return args
  const last = wrapper.at(-1) ?? 'env'
  wrapper.push(...(last === 'env' || isAssignment(last) ? [] : ['env']), assignment)
  environment.push(assignment)
  return args
}

/** The module or script that Python is given, and its arguments. */
function afterInterpreter(args: string[]): string[] {
  const rest = args.slice(leadingOptionCount(args, '-W -X --source --rcfile --include --omit'))
  const joined = args.slice(0, args.length - rest.length).find((option) => /^-m./.test(option))
  return joined ? [joined.slice(2), ...args.slice(args.indexOf(joined) + 1)] : rest
}

function afterWrapper(call: Call): string[] | undefined {
  if (call.program === 'coverage' && call.args[0] === 'run') return afterInterpreter(call.args.slice(1))
  if (/^(?:python|pypy|py)[\d.]*$/.test(call.program)) {
    call.interpreter = call.programPath
    return afterInterpreter(call.args)
  }
  const words = [call.program, ...call.args]
  for (const { starts, valued = '', operands = 0, role, folderOptions } of WRAPPERS) {
    const named = lengthOfStart(starts, words)
    if (named === undefined) continue
    const end = named + leadingOptionCount(words.slice(named), valued) + operands
    const folder = new Arguments(words.slice(named, end), valued).last(folderOptions)
    call.folder = folderAfter(call, folder)
    if (role === 'launcher') call.launched = true
    // A suggested command changes folder by itself.
    if (role !== 'dropped') call.wrapper.push(...words.slice(0, folder === undefined ? end : named))
    return words.slice(end)
  }
  return undefined
}

export const NODE_VALUED = `-r --require --import --loader --experimental-loader --env-file -C --conditions --test-name-pattern
  --test-skip-pattern --test-reporter --test-reporter-destination --test-concurrency --test-timeout --test-shard`

/** The arguments of a package's program, whether it is started by name or through node. */
export function packageArguments(call: Call, program: string): string[] | undefined {
  if (call.program.replace(/^_|@.*/g, '') === program) return call.args
  if (call.program !== 'node') return undefined
  const [script = '', ...args] = call.args.slice(leadingOptionCount(call.args, NODE_VALUED))
  const isProgram = script.includes('node_modules') && fileNameOf(script).replace(/^_|\.[cm]?js$/g, '') === program
  return isProgram ? args : undefined
}
