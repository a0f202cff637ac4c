// Times whole processes on local clones: ctx for several kinds of request, beside its baselines in the same run.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { columns } from '../src/output/graph-text.js'
import { git } from './replay/clone.js'
import { positiveInteger, quit, readArguments } from './script.js'
import { CODEGRAPH_OFFLINE, inCopyOf } from './speed/codegraph.js'
import { ctxCommand, type Job, type Timing, timeJobs } from './speed/measure.js'
import { requestsFor } from './speed/requests.js'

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
  const { query, requests } = await requestsFor(clone)
  const words = query.split(' ').flatMap((word) => ['-e', word])
  const ripgrep = ['rg', '-ic', '--no-ignore', ...words, '.']
  const jobs: Job[] = [
    ...Object.entries(requests)
      .filter(([name]) => flags.only?.split(',').includes(name) ?? true)
      .flatMap(([name, args]) => [
        { name: `ctx, ${name}`, folder: clone, commands: [ctxCommand(args)] },
        ...(flags.against
          ? [{ name: `other ctx, ${name}`, folder: clone, commands: [ctxCommand(args, resolve(flags.against))] }]
          : []),
      ]),
    { name: 'rg', folder: clone, commands: [ripgrep] },
    { name: 'floor: node and rg', folder: clone, commands: [[process.execPath, '-e', '0'], ripgrep] },
    { name: 'git log', folder: clone, commands: [['git', 'log', '-n', '2000', '--name-only', '--no-renames']] },
  ]
  const timings = flags.codegraph
    ? await besideCodegraph(resolve(flags.codegraph), clone, query, jobs)
    : timeJobs(jobs, runs)
  console.log(
    `\n${clone}: ${git(clone, 'ls-files')?.trim().split('\n').length} files, median of ${runs} runs, query "${query}"`,
  )
  console.log(table(timings))
}

function besideCodegraph(executable: string, clone: string, query: string, jobs: Job[]): Promise<Timing[]> {
  return inCopyOf(clone, (folder) => {
    const explore = [executable, 'explore', query]
    const base = { folder, environment: CODEGRAPH_OFFLINE }
    const first = timeJobs(
      [{ ...base, name: 'codegraph, first answer (1 run)', commands: [[executable, 'init'], explore] }],
      1,
    )
    return [...timeJobs([...jobs, { ...base, name: 'codegraph, ready index', commands: [explore] }], runs), ...first]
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
