// Times whole processes on local clones: ctx for several kinds of request, beside its baselines in the same run.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { columns } from '../src/output/graph-text.js'
import { git } from './replay/clone.js'
import { positiveInteger, quit, readArguments } from './script.js'
import { CODEGRAPH_OFFLINE, inCopyOf } from './speed/codegraph.js'
import { ctxCommand, type Job, type Timing, timeJobs } from './speed/measure.js'
import { type Requests, requestsFor } from './speed/requests.js'

const { values: flags, positionals: clones } = readArguments(
  'npm run bench:speed -- CLONE... [--runs N] [--only NAME,NAME] [--against OTHER/bin/run.js] [--codegraph EXECUTABLE]',
  {
    runs: { type: 'string', default: '9' },
    only: { type: 'string' },
    against: { type: 'string' },
    codegraph: { type: 'string' },
  },
)
const runs = positiveInteger('--runs', flags.runs)

for (const clone of clones.map((path) => resolve(path))) {
  if (!existsSync(join(clone, '.git'))) quit(`${clone} is not a clone with a work tree.`)
  const rounds = await requestsFor(clone, runs)
  const timings = flags.codegraph
    ? await besideCodegraph(resolve(flags.codegraph), clone, rounds)
    : timeJobs(rounds.map((round) => jobsOf(round, clone)))
  console.log(`\n${clone}: ${git(clone, 'ls-files')?.trim().split('\n').length} files, median of ${runs} changes`)
  console.log(table(timings))
}

function jobsOf({ query, requests }: Requests, folder: string): Job[] {
  const ripgrep = ['rg', '-ic', '--no-ignore', ...query.split(' ').flatMap((word) => ['-e', word]), '.']
  return [
    ...Object.entries(requests)
      .filter(([name]) => flags.only?.split(',').includes(name) ?? true)
      .flatMap(([name, args]) => [
        { name: `ctx, ${name}`, folder, commands: [ctxCommand(args)] },
        ...(flags.against
          ? [{ name: `other ctx, ${name}`, folder, commands: [ctxCommand(args, resolve(flags.against))] }]
          : []),
      ]),
    { name: 'rg', folder, commands: [ripgrep] },
    { name: 'floor: node and rg', folder, commands: [[process.execPath, '-e', '0'], ripgrep] },
    { name: 'git log', folder, commands: [['git', 'log', '-n', '2000', '--name-only', '--no-renames']] },
  ]
}

function besideCodegraph(executable: string, clone: string, rounds: Requests[]): Promise<Timing[]> {
  return inCopyOf(clone, (folder) => {
    const job = (name: string, ...commands: string[][]): Job => ({
      name: `codegraph, ${name}`,
      folder,
      environment: CODEGRAPH_OFFLINE,
      commands: commands.map((args) => [executable, ...args]),
    })
    const first = timeJobs([[job('first answer (1 run)', ['init'], ['explore', rounds[0]?.query ?? ''])]])
    const jobs = rounds.map((round) => [...jobsOf(round, clone), job('ready index', ['explore', round.query])])
    return [...timeJobs(jobs), ...first]
  })
}

function table(timings: Timing[]): string {
  const baselines = timings.filter(({ name }) => !/ctx|first answer/.test(name))
  const rows = timings.map(({ name, wallMs, cpuMs, peakMb }) => {
    const other = timings.find((each) => each.name === `other ${name}`)
    const ratios = [other, ...baselines].map((each) =>
      each && name.startsWith('ctx') ? (wallMs / each.wallMs).toFixed(2) : '',
    )
    return [name, ...[wallMs, cpuMs, peakMb].map((value) => value.toFixed(0)), ...ratios]
  })
  const headings = ['other', ...baselines.map(({ name }) => name.split(/[:,]/)[0])].map((name) => `/ ${name}`)
  return columns([['', 'wall ms', 'CPU ms', 'peak MB', ...headings], ...rows]).join('\n')
}
