import { BaseCommand, COMMON_FLAGS } from '../cli/base-command.js'

export default class Runpack extends BaseCommand {
  static override summary = "Give doctor's swarm findings as a runpack."
  static override examples = [{ description: 'Save a runpack', command: 'ctx runpack --format json > runpack.json' }]
  static override flags = COMMON_FLAGS

  async run(): Promise<void> {
    const { flags } = await this.parse(Runpack)
    const { renderRunpackText } = await import('../output/checks-text.js')
    const runpack = await this.open(flags.root).runpack({ now: flags.now })
    this.print(flags.format, runpack, renderRunpackText)
    this.failIf(runpack.doctor_swarm.overall === 'fail')
  }
}
