import { Flags } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { argument, BaseCommand, COMMON_FLAGS, examplesOf, listFlag, valueFlag } from '../cli/base-command.js'
import { readUserInput } from '../workspace/user-input.js'

export class Doctor extends BaseCommand {
  static override summary = 'Check the workspace, and say what is connected.'
  static override description = 'It exits 1 only when no preview could run.'

  static override examples = examplesOf({
    'Check everything': 'ctx doctor',
    'Check a trial bundle and the Beads': 'ctx doctor --only swarm --format json',
  })

  static override flags = {
    ...COMMON_FLAGS,
    only: Flags.string({
      helpValue: 'LIST',
      multiple: true,
      description: 'Some of config, workspace and swarm.',
    }),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(Doctor)
    const { renderDoctorText } = await import('../output/checks-text.js')
    const report = await this.open(flags.root).doctor({ only: flags.only, now: flags.now })
    this.print(flags.format, report, renderDoctorText)
    this.failIf(report.overall === 'fail')
  }
}

export class Runpack extends BaseCommand {
  static override summary = "Give doctor's swarm findings as a runpack."
  static override examples = examplesOf({
    'Save a runpack': 'ctx runpack --format json > runpack.json',
  })
  static override flags = COMMON_FLAGS

  async run(): Promise<void> {
    const { flags } = await this.parse(Runpack)
    const { renderRunpackText } = await import('../output/checks-text.js')
    const runpack = await this.open(flags.root).runpack({ now: flags.now })
    this.print(flags.format, runpack, renderRunpackText)
    this.failIf(runpack.doctor_swarm.overall === 'fail')
  }
}

export class Verify extends BaseCommand {
  static override summary = 'Check whether a saved preview still holds.'
  static override description = 'It exits 1 if not.'

  static override usage = 'verify FILE [--session ID] [--format text|json] [--root DIR] [--now RFC3339]'

  static override examples = examplesOf({
    'Capture a preview': 'ctx context-preview --format json --bead bd-7k2 > preview.json',
    'Check it later': 'ctx verify preview.json',
  })

  static override args = { file: argument('A preview in JSON, or - for stdin.') }

  static override flags = {
    ...COMMON_FLAGS,
    session: valueFlag('ID', 'Turn down a preview that was not made for this session.'),
  }

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Verify)
    if (args.file === undefined)
      throw new CtxError(
        'bad_usage',
        'There is no preview to check. Name a file that holds one in JSON, or - for stdin.',
      )
    const { renderVerifyText } = await import('../output/checks-text.js')
    const text = await readUserInput(args.file, 'preview', LIMITS.recordBytes)
    const name = args.file === '-' ? 'The input' : `"${args.file}"`
    const result = await this.open(flags.root).verify(text, { name, session: flags.session, now: flags.now })
    this.print(flags.format, result, renderVerifyText)
    this.failIf(!result.valid)
  }
}

export class CloseoutGate extends BaseCommand {
  static override summary = 'Check whether an epic may close.'
  static override description = 'It exits 1 if not, and lists follow-up beads.'

  static override examples = examplesOf({
    'Apply the built-in checks': 'ctx closeout-gate --epic bd-7k2 --quality-gate-result ci=pass:make',
    'Apply a contract': 'ctx closeout-gate --epic bd-7k2 --contract docs/gate.json',
  })

  static override flags = {
    ...COMMON_FLAGS,
    epic: Flags.string({ required: true, helpValue: 'ID', description: 'The epic, by its whole or short id.' }),
    'gate-bead': valueFlag('ID', 'The bead for this closeout itself, which may still be open.'),
    contract: valueFlag('FILE', 'What is required, in JSON, or - for stdin.'),
    'quality-gate-result': listFlag(
      'RESULT',
      'A check that you ran, as "id=pass:command" or "id=fail:command". Repeatable.',
    ),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(CloseoutGate)
    const { renderGateText } = await import('../output/checks-text.js')
    const gate = await this.open(flags.root).closeoutGate({
      epic: flags.epic,
      gateBead: flags['gate-bead'],
      contractFile: flags.contract,
      qualityResults: flags['quality-gate-result'],
      now: flags.now,
    })
    this.print(flags.format, gate, renderGateText)
    this.failIf(gate.status === 'fail')
  }
}
