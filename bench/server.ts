// Times warm calls to `ctx mcp` beside the command line, and follows the server's memory over many calls.
import { execFileSync } from 'node:child_process'
import { resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { columns } from '../src/output/terminal.js'
import { git } from './replay/clone.js'
import { inProject, median, positiveInteger, quit, readArguments } from './script.js'
import { previewCommand, timeJobs } from './speed/measure.js'

const ROUNDS = 5
/** The command line is timed on one call in this many. */
const COMPARED_EVERY = 10

const { values: flags, positionals: clones } = readArguments('npm run bench:server -- CLONE... [--calls N]', {
  calls: { type: 'string', default: '500' },
})
const callsPerRound = Math.ceil(positiveInteger('--calls', flags.calls) / ROUNDS)

for (const clone of clones.map((path) => resolve(path))) {
  const subjects = git(clone, 'log', '--no-merges', '--format=%s', '-n', String(ROUNDS * callsPerRound))
  const queries = subjects?.split('\n').filter((subject) => subject.trim() !== '') ?? []
  if (queries.length === 0) quit(`${clone} is not a git repository with commits.`)
  console.log(`\n${clone}: medians, with commit subjects as queries`)
  console.log(
    columns([['calls', 'call ms', 'command ms', 'ratio', 'server MB'], ...(await follow(clone, queries))]).join('\n'),
  )
}

/** One row for each round of calls. */
async function follow(folder: string, queries: readonly string[]): Promise<string[][]> {
  const server = new StdioClientTransport({
    command: process.execPath,
    args: [inProject('bin/run.js'), 'mcp'],
    cwd: folder,
  })
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(server)
  const rows: string[][] = []
  for (let done = 0; done < ROUNDS * callsPerRound; done += callsPerRound) {
    const asked = Array.from({ length: callsPerRound }, (_, at) => queries[(done + at) % queries.length] as string)
    const calls: number[] = []
    const commands: number[] = []
    for (const [at, query] of asked.entries()) {
      const wallMs = await timeCall(client, query)
      if (at % COMPARED_EVERY !== 0) continue
      calls.push(wallMs)
      const job = { name: 'ctx', folder, commands: [previewCommand(['--', query])] }
      commands.push(...timeJobs([job], 1).map((timing) => timing.wallMs))
    }
    const [call, command] = [median(calls), median(commands)]
    const figures = [
      call.toFixed(0),
      command.toFixed(0),
      (call / command).toFixed(2),
      residentMb(server.pid).toFixed(0),
    ]
    rows.push([String(done + callsPerRound), ...figures])
  }
  await client.close()
  return rows
}

async function timeCall(client: Client, query: string): Promise<number> {
  const started = performance.now()
  const result = await client.callTool({ name: 'context_preview', arguments: { query } })
  if (result.isError) quit(`The call for "${query}" failed: ${JSON.stringify(result.content)}`)
  return performance.now() - started
}

function residentMb(pid: number | null): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })) / 1024
}
