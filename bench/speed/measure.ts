import { spawnSync } from 'node:child_process'
import { inProject, median, quit } from '../script.js'

/** Commands that run one after another and are timed as one. */
export interface Job {
  name: string
  folder: string
  commands: string[][]
  environment?: Record<string, string>
}

export interface Timing {
  name: string
  wallMs: number
  /** With that of the child processes. */
  cpuMs: number
  /** Of the largest process, in the worst run. */
  peakMb: number
}

export const ctxCommand = (args: string[], executable = inProject('bin/run.js')): string[] => [
  process.execPath,
  executable,
  ...args,
]

/** Each round has the same jobs, which take turns, so that a slow minute of the machine falls on all of them alike. */
export function timeJobs(jobsByRound: ReadonlyArray<readonly Job[]>): Timing[] {
  const rounds = jobsByRound.map((jobs) => jobs.map(runOnce))
  return (jobsByRound[0] ?? []).map(({ name }, at) => {
    const own = rounds.map((round) => round[at] as Timing)
    return {
      name,
      wallMs: median(own.map(({ wallMs }) => wallMs)),
      cpuMs: median(own.map(({ cpuMs }) => cpuMs)),
      peakMb: Math.max(...own.map(({ peakMb }) => peakMb)),
    }
  })
}

function runOnce({ name, folder, commands, environment }: Job): Timing {
  const timing = { name, wallMs: 0, cpuMs: 0, peakMb: 0 }
  for (const command of commands) {
    const started = performance.now()
    // Node cannot see a child's resource use, so GNU time reports it. Output is read, as a real caller would read it.
    const run = spawnSync('time', ['-f', '%U %S %M', ...command], {
      cwd: folder,
      // Node would read these certificates at each start, though no tool here opens a connection.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...environment },
      stdio: ['ignore', 'pipe', 'pipe'],
      maxBuffer: 2 ** 30,
    })
    timing.wallMs += performance.now() - started
    if (run.error) quit('The benchmark needs GNU time on the PATH. On Debian: apt-get install time ripgrep')
    if (run.status !== 0) quit(`${name} failed: ${run.stderr}`)
    const [user = 0, system = 0, peakKb = 0] = (run.stderr.toString().trim().split('\n').at(-1) ?? '')
      .split(' ')
      .map(Number)
    timing.cpuMs += 1000 * (user + system)
    timing.peakMb = Math.max(timing.peakMb, peakKb / 1024)
  }
  return timing
}
