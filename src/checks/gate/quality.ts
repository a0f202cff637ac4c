import { CtxError } from '../../base/errors.js'
import { fileNameOf } from '../../base/paths.js'
import { plural } from '../../base/phrases.js'
import { splitCommands } from '../../runners/command-line/arguments.js'
import type { QualityResult } from '../../schemas/closeout-gate.js'
import type { Outcome, Subject } from './checks.js'

const FLAG = '--quality-gate-result'

/** Results are taken as they are reported. No command is run. */
export function qualityGates({ contract, results }: Subject): Outcome {
  const required = contract.required_quality_gate_ids
  const wrappers = Object.entries(contract.required_command_wrappers ?? {})
  const unreported = (required ?? []).filter((id) => !results.some((result) => result.id === id))
  const faults = [
    ...(required === undefined && results.length === 0 ? ['No result was reported.'] : []),
    ...(unreported.length > 0 ? [`No result was reported for ${unreported.join(', ')}.`] : []),
    ...results.flatMap(({ id, status }) => (status === 'fail' ? `${id} was reported as failing.` : [])),
    ...results.flatMap(({ id, command }) =>
      wrappers.flatMap(([program, wrapper]) =>
        runsBare(command, program, wrapper) ? `${id} ran ${program} without "${wrapper}".` : [],
      ),
    ),
  ]
  const seen =
    results.length === 0
      ? 'The contract requires no result.'
      : `${plural(results.length, 'result')} reported, all passing.`
  return { faults, seen: [seen], action: `Run the checks, and report each with ${FLAG} "id=pass:command".` }
}

export function parseQualityResult(text: string): QualityResult {
  const [, id = '', word = '', command = ''] = /^([^=]*)=([^:]*):(.*)$/s.exec(text) ?? []
  const status = word.trim().toLowerCase()
  if (id.trim() !== '' && command.trim() !== '' && (status === 'pass' || status === 'fail'))
    return { id: id.trim(), status, command: command.trim() }
  const fix = 'Write it as "id=pass:command" or "id=fail:command".'
  throw new CtxError('bad_quality_result', `${FLAG} "${text}" cannot be read. ${fix}`)
}

/** Whether some part of a shell line runs `program` with no `wrapper` before it. */
function runsBare(line: string, program: string, wrapper: string): boolean {
  return splitCommands(line).some((command) => {
    // A quoted word may be a command for `sh -c`.
    const words = wordsOf(command.join(' '))
    const at = indexOfWords(words, wordsOf(program))
    return at >= 0 && indexOfWords(words.slice(0, at), wordsOf(wrapper)) < 0
  })
}

/** A program is the same by its path as by its name. An assignment, such as `HOME=/opt/cargo`, names none. */
const wordsOf = (text: string): string[] =>
  text
    .trim()
    .split(/\s+/)
    .map((word) => (word.includes('=') ? word : fileNameOf(word).replace(/\.exe$/, '')))

const indexOfWords = (words: string[], wanted: string[]): number =>
  words.findIndex((_, start) => wanted.every((word, offset) => words[start + offset] === word))
