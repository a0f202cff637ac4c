import { Flags } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { argument, command, listFlag, valueFlag } from '../cli/command.js'
import { renderDoctorText, renderGateText, renderRunpackText, renderVerifyText } from '../output/checks-text.js'
import { readUserInput } from '../workspace/user-input.js'

export const doctor = command({
  summary: 'Check the workspace, and say what is connected.',
  description: 'It exits 1 only when no preview could run.',
  examples: {
    'Check everything': 'ctx doctor',
    'Check a trial bundle and the Beads': 'ctx doctor --only swarm --format json',
  },
  flags: {
    only: Flags.string({ helpValue: 'LIST', multiple: true, description: 'Some of config, workspace and swarm.' }),
  },
  async run({ flags, open, print }) {
    const report = await open().doctor(flags)
    print(report, renderDoctorText, report.overall === 'fail')
  },
})

export const runpack = command({
  summary: 'Record the health of a swarm as JSON, for scripts.',
  description:
    'It has the findings of "ctx doctor --only swarm", in the shape that runpack scripts read. People should use ctx doctor.',
  examples: {
    'Save a runpack': 'ctx runpack --format json > runpack.json',
  },
  async run({ flags, open, print }) {
    const report = await open().runpack(flags)
    print(report, renderRunpackText, report.doctor_swarm.overall === 'fail')
  },
})

export const verify = command({
  summary: 'Check whether a saved preview still holds.',
  description: 'It exits 1 if not.',
  usage: 'verify FILE [--session ID] [--format text|json] [--root DIR] [--now RFC3339]',
  examples: {
    'Capture a preview': 'ctx preview --format json --bead bd-7k2 > preview.json',
    'Check it later': 'ctx verify preview.json',
  },
  args: { file: argument('A preview in JSON, or - for stdin.') },
  flags: {
    session: valueFlag('ID', 'Turn down a preview that was not made for this session.'),
  },
  async run({ args: { file }, flags, open, print }) {
    const missing = 'There is no preview to check. Name a file that holds one in JSON, or - for stdin.'
    if (file === undefined) throw new CtxError('bad_usage', missing)
    const text = await readUserInput(file, 'preview', LIMITS.recordBytes)
    const name = file === '-' ? 'The input' : `"${file}"`
    const result = await open().verify(text, { ...flags, name })
    print(result, renderVerifyText, !result.valid)
  },
})

export const closeoutGate = command({
  summary: 'Check whether an epic may close.',
  description: 'It exits 1 if not, and lists follow-up beads.',
  examples: {
    'Apply the built-in checks': 'ctx closeout-gate --epic bd-7k2 --quality-gate-result ci=pass:make',
    'Apply a contract': 'ctx closeout-gate --epic bd-7k2 --contract docs/gate.json',
  },
  flags: {
    epic: Flags.string({ required: true, helpValue: 'ID', description: 'The epic, by its whole or short id.' }),
    'gate-bead': valueFlag('ID', 'The bead for this closeout itself, which may still be open.'),
    contract: valueFlag('FILE', 'What is required, in JSON, or - for stdin.'),
    'quality-gate-result': listFlag(
      'RESULT',
      'A check that you ran, as "id=pass:command" or "id=fail:command". Repeatable.',
    ),
  },
  async run({ flags, open, print }) {
    const request = { ...flags, gateBead: flags['gate-bead'], qualityResults: flags['quality-gate-result'] }
    const gate = await open().closeoutGate(request)
    print(gate, renderGateText, gate.status === 'fail')
  },
})
