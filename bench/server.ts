// Times warm calls to `ctx mcp` in turns with its rivals. Then it follows the server's memory over calls and edits.
import { execFileSync } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { getDefaultEnvironment, StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { columns } from '../src/output/graph-text.js'
import { inProject, median, positiveInteger, quit, readArguments } from './script.js'
import { CODEGRAPH_OFFLINE, inCopyOf } from './speed/codegraph.js'
import { type Requests, requestsFor } from './speed/requests.js'

/** A person takes at least this long to type a first prompt. */
const PAUSE_MS = 5000
/** The slower kinds of call are timed for this many changes. */
const FEW = 7

const { values: flags, positionals: clones } = readArguments(
  'npm run bench:server -- CLONE... [--calls N] [--only NAME,NAME] [--mixed N] [--against OTHER/bin/run.js] [--codegraph EXECUTABLE]',
  {
    calls: { type: 'string', default: '40' },
    only: { type: 'string' },
    mixed: { type: 'string' },
    against: { type: 'string' },
    codegraph: { type: 'string' },
  },
)
const calls = positiveInteger('--calls', flags.calls)
const codegraph = flags.codegraph && resolve(flags.codegraph)

type Call = [tool: string, input: Record<string, unknown>]
type Server = Awaited<ReturnType<typeof start>>

const CALLS: Record<string, (change: Requests) => Call> = {
  context: ({ query }) => ['context', { query }],
  hook: ({ query }) => ['hook', { hook_event_name: 'UserPromptSubmit', prompt: query }],
  symbol: ({ name }) => ['symbol', { name }],
  map: () => ['map', {}],
  review: () => ['context', { changed_since: 'HEAD' }],
}

for (const clone of clones.map((path) => resolve(path))) {
  const changes = await requestsFor(clone, calls)
  await inCopyOf(clone, async (folder) => {
    const runCodegraph = (...args: string[]): unknown =>
      codegraph &&
      execFileSync(codegraph, args, { cwd: folder, env: { ...getDefaultEnvironment(), ...CODEGRAPH_OFFLINE } })
    runCodegraph('init')
    const own = await start([process.execPath, inProject('bin/run.js'), 'mcp'], folder)
    const other = flags.against ? await start([process.execPath, resolve(flags.against), 'mcp'], folder) : undefined
    const rival = codegraph ? await start([codegraph, 'serve', '--mcp'], folder) : undefined
    const edit = ({ path }: Requests): void => appendFileSync(join(folder, path), '\n')
    /** Codegraph's server stands against `context`, and its command against the hook. */
    const rivalOf = (kind: string, { query }: Requests): unknown =>
      kind === 'hook' ? runCodegraph('explore', query) : rival?.ask(['codegraph_explore', { query }])
    await sleep(PAUSE_MS)
    const rows: string[][] = []
    for (const [kind, callFor] of Object.entries(CALLS)) {
      if (flags.only && !flags.only.split(',').includes(kind)) continue
      const isMain = kind === 'context' || kind === 'hook'
      const times: [number[], number[], number[]] = [[], [], []]
      for (const change of changes.slice(0, isMain ? calls : FEW)) {
        if (kind === 'review') edit(change)
        times[0].push(await time(() => own.ask(callFor(change))))
        if (other && kind !== 'hook') times[1].push(await time(() => other.ask(callFor(change))))
        if (rival && isMain) times[2].push(await time(() => rivalOf(kind, change)))
      }
      const [ours, ...theirs] = times.map(median) as [number, number, number]
      const compared = theirs.flatMap((each) => (each ? [each.toFixed(0), (ours / each).toFixed(2)] : ['', '']))
      rows.push([kind, ours.toFixed(0), ...compared])
    }
    for (const server of [other, rival]) await server?.close()
    console.log(`\n${clone}: medians of ${calls} changes, and of ${FEW} for symbol, map and review`)
    console.log(columns([['', 'ctx ms', 'other ctx', 'ratio', 'codegraph', 'ratio'], ...rows]).join('\n'))
    if (flags.mixed) await followMemory(own, positiveInteger('--mixed', flags.mixed), changes, edit)
    await own.close()
  })
}

async function followMemory(server: Server, count: number, changes: Requests[], edit: (change: Requests) => void) {
  const kinds = Object.values(CALLS)
  let mostMb = 0
  for (let done = 0; done < count; done++) {
    const change = changes[Math.floor(done / 2) % changes.length] as Requests
    edit(change)
    await server.ask(kinds[done % kinds.length]?.(change) as Call)
    mostMb = Math.max(mostMb, server.residentMb())
  }
  console.log(`After ${count} mixed calls with edits: ${server.residentMb()} MB, and at most ${mostMb} MB after any.`)
}

async function time(work: () => unknown): Promise<number> {
  const started = performance.now()
  await work()
  return performance.now() - started
}

async function start([command = '', ...args]: string[], cwd: string) {
  const transport = new StdioClientTransport({ command, args, cwd, env: CODEGRAPH_OFFLINE, stderr: 'ignore' })
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(transport)
  return {
    async ask([name, input]: Call): Promise<void> {
      const result = await client.callTool({ name, arguments: input })
      if (result.isError) quit(`${name} failed for ${JSON.stringify(input)}: ${JSON.stringify(result.content)}`)
    },
    residentMb: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(transport.pid)])) >> 10,
    close: () => client.close(),
  }
}
