// Times warm calls to `ctx mcp` in turns with codegraph's server, and follows its memory over many calls.
import { execFileSync } from 'node:child_process'
import { resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { columns } from '../src/output/graph-text.js'
import { git } from './replay/clone.js'
import { inProject, median, positiveInteger, quit, readArguments } from './script.js'
import { CODEGRAPH_OFFLINE, inCopyOf } from './speed/codegraph.js'

/** Calls in the first round, which is what one session of an agent would see. */
const FIRST_ROUND = 40
const LATER_ROUNDS = 4

const { values: flags, positionals: clones } = readArguments(
  'npm run bench:server -- CLONE... [--calls N] [--tool NAME] [--codegraph EXECUTABLE]',
  {
    calls: { type: 'string', default: '1000' },
    tool: { type: 'string', default: 'context' },
    codegraph: { type: 'string' },
  },
)
const calls = positiveInteger('--calls', flags.calls)

interface Server {
  /** The wall time of one call. */
  time(query: string): Promise<number>
  residentMb(): number
  close(): Promise<void>
}

for (const clone of clones.map((path) => resolve(path))) {
  const subjects = git(clone, 'log', '--no-merges', '--format=%s', '-n', String(calls))
  const queries = subjects?.split('\n').filter((subject) => subject.trim() !== '') ?? []
  if (queries.length === 0) quit(`${clone} is not a git repository with commits.`)
  const executable = flags.codegraph && resolve(flags.codegraph)
  const rows = executable
    ? await inCopyOf(clone, async (folder) => {
        execFileSync(executable, ['init'], {
          cwd: folder,
          env: { ...process.env, ...CODEGRAPH_OFFLINE },
          stdio: 'ignore',
        })
        return follow(clone, queries, await start([executable, 'serve', '--mcp'], folder, 'codegraph_explore'))
      })
    : await follow(clone, queries, undefined)
  console.log(`\n${clone}: medians, with commit subjects as queries`)
  console.log(columns([['up to call', 'ctx ms', 'codegraph ms', 'ratio', 'ctx MB'], ...rows]).join('\n'))
}

/** One row for each round of calls. The rival is asked the first queries of each round. */
async function follow(folder: string, queries: readonly string[], rival: Server | undefined): Promise<string[][]> {
  const own = await start([process.execPath, inProject('bin/run.js'), 'mcp', '--tools', 'all'], folder, flags.tool)
  const rows: string[][] = []
  for (let done = 0; done < calls; ) {
    const end = Math.min(calls, done + (done === 0 ? FIRST_ROUND : Math.ceil((calls - FIRST_ROUND) / LATER_ROUNDS)))
    const [ownTimes, rivalTimes]: [number[], number[]] = [[], []]
    for (; done < end; done++) {
      const query = queries[done % queries.length] as string
      const wallMs = await own.time(query)
      if (ownTimes.length === FIRST_ROUND) continue
      ownTimes.push(wallMs)
      if (rival) rivalTimes.push(await rival.time(query))
    }
    const [ours, theirs] = [median(ownTimes), median(rivalTimes)]
    const compared = rival ? [theirs.toFixed(0), (ours / theirs).toFixed(2)] : ['', '']
    rows.push([String(end), ours.toFixed(0), ...compared, own.residentMb().toFixed(0)])
  }
  await Promise.all([own.close(), rival?.close()])
  return rows
}

async function start([command = '', ...args]: string[], cwd: string, tool: string): Promise<Server> {
  const transport = new StdioClientTransport({ command, args, cwd, env: CODEGRAPH_OFFLINE, stderr: 'ignore' })
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(transport)
  return {
    async time(query) {
      const started = performance.now()
      const result = await client.callTool({ name: tool, arguments: { query } })
      if (result.isError) quit(`The call for "${query}" failed: ${JSON.stringify(result.content)}`)
      return performance.now() - started
    },
    residentMb: () =>
      Number(execFileSync('ps', ['-o', 'rss=', '-p', String(transport.pid)], { encoding: 'utf8' })) / 1024,
    close: () => client.close(),
  }
}
