import type { FileSource } from '../../workspace/file-source.js'
import type { Call, Invocation, Place } from '../runner.js'
import { denoTasks } from '../scripts/deno-tasks.js'
import { justRecipes } from '../scripts/just.js'
import { makeRecipes } from '../scripts/make.js'
import { packageScripts } from '../scripts/package-scripts.js'
import { leadingOptionCount } from './arguments.js'
import { enter } from './scope.js'
import { splitCommands } from './shell.js'
import { peelWrappers } from './wrappers.js'

/** A tool that keeps shell commands under names. */
export interface ScriptTool {
  id: string
  /** The shell lines that a call of this tool runs. Undefined for any other call. */
  expand(call: Call): Script[] | undefined
  /** The command for the first of these scripts that `folder` has, by default those for tests. */
  commandFor(files: FileSource, folder: string, names?: string[]): Invocation | undefined
}

export interface Script {
  name: string
  folder: string
  line: string
}

export const SCRIPT_TOOLS: ScriptTool[] = [packageScripts, denoTasks, justRecipes, makeRecipes]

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
      else if (call.program === 'cd' || call.program === 'pushd') outer = enter(outer, call.args.at(-1))
      else if (words[0] === 'export' && call.program === '') outer = call
      else if (call.program !== '') {
        const inner = shellArgument(call)
        if (inner === undefined) calls.push(call)
        else walk(inner, call, depth + 1)
        for (const script of scriptsOf(call)) walk(script.line, { ...call, folder: script.folder }, depth + 1)
      }
    }
  }
  const { files, root, folder } = place
  walk(
    line,
    { files, root, folder, program: '', programPath: '', args: [], wrapper: [], environment: [], launched: false },
    0,
  )
  return calls
}

const scriptsOf = (call: Call): Script[] => SCRIPT_TOOLS.flatMap((tool) => tool.expand(call) ?? [])

/** The command of `bash -c`. */
function shellArgument({ program, args }: Call): string | undefined {
  if (!/^(?:ba|z|da|k)?sh$/.test(program)) return undefined
  const count = leadingOptionCount(args, '-o -eo -euo')
  return args.slice(0, count).some((option) => /^-\w{0,6}c/.test(option)) ? args[count] : undefined
}
