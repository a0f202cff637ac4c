// Times each command on generated workspaces of two sizes. It fails if ten times the input costs over twelve times the time.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { parseArgs } from 'node:util'
import { columns } from '../src/output/graph-text.js'
import { git } from './replay/clone.js'
import { positiveInteger } from './script.js'
import { ctxCommand, type Timing, timeJobs } from './speed/measure.js'

const MOST_GROWTH = 12
const WORDS =
  'account basket coupon depot export freight gateway harbour invoice journal ledger market order parcel quota refund stock'.split(
    ' ',
  )

const wordAt = (number: number): string => WORDS[number % WORDS.length] ?? ''

function write(folder: string, path: string, text: string): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true })
  writeFileSync(join(folder, path), text)
}

function writeModules(folder: string, count: number): void {
  for (let file = 0; file < count; file++) {
    const functions = [1, 2, 3, 5, 7, 11].map((step) => {
      const [verb, noun] = [wordAt(file * step), wordAt((file >> 4) + step)]
      return `def ${verb}_${noun}_${file}(${noun}):\n    """Works out the ${verb} of one ${noun}."""\n    return ${noun}.${verb} * ${step}\n`
    })
    write(folder, `${wordAt(file)}/group_${file >> 8}/${wordAt(file >> 2)}_${file}.py`, functions.join('\n\n'))
  }
}

/** Each bead waits for the one before it, which is the worst case for readiness. */
function writeBeads(folder: string, count: number): void {
  writeModules(folder, 200)
  const records = Array.from({ length: count }, (_, at) => ({
    id: `gen-${at}`,
    title: `Correct the ${wordAt(at)} of a ${wordAt(at >> 3)}`,
    description: `The ${wordAt(at >> 1)} is off when a ${wordAt(at >> 5)} comes late. `.repeat(10),
    status: at % 3 === 0 ? 'closed' : 'open',
    updated_at: '2026-03-01T12:00:00Z',
    dependencies: at === 0 ? [] : [{ issue_id: `gen-${at}`, depends_on_id: `gen-${at - 1}`, type: 'blocks' }],
  }))
  write(folder, '.beads/issues.jsonl', records.map((record) => `${JSON.stringify(record)}\n`).join(''))
}

function commit(folder: string): void {
  git(folder, 'add', '--all')
  git(folder, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '--quiet', '-m', 'Start')
}

const taxModule = (parameters: string): string => `def tax_of(${parameters}):\n    return 1\n`
const callerOf = (at: number): string => `def ${wordAt(at)}_${at}(parcel):\n    return tax_of(parcel) + ${at}\n\n\n`

/** Commits what `fill` writes, and then changes the signature of a function that it may use. */
const withChange =
  (fill: (folder: string, count: number) => void) =>
  (folder: string, count: number): void => {
    write(folder, 'tax.py', taxModule('parcel'))
    fill(folder, count)
    commit(folder)
    write(folder, 'tax.py', taxModule('parcel, rate'))
  }

function writeLines(folder: string, count: number): void {
  const callers = Array.from({ length: count / 4 }, (_, at) => callerOf(at))
  write(folder, 'long.py', `from tax import tax_of\n\n${callers.join('')}`)
}

function writeUses(folder: string, count: number): void {
  for (let at = 0; at < count; at++)
    write(folder, `group_${at >> 7}/user_${at}.py`, `from tax import tax_of\n\n${callerOf(at)}`)
}

function writeChanges(folder: string, count: number): void {
  const writeAll = (parameters: string): void => {
    for (let at = 0; at < count; at++) {
      const uses = `from step_${at >> 1} import step_${at >> 1}`
      write(folder, `step_${at}.py`, `${uses}\n\ndef step_${at}(${parameters}):\n    return step_${at >> 1}(1)\n`)
    }
  }
  writeAll('parcel')
  commit(folder)
  writeAll('parcel, rate')
}

const COMMANDS = {
  query: ['context-preview', 'refund', 'of', 'a', 'late', 'parcel'],
  grep: ['context-preview', '--grep', 'tax_of', 'parcel'],
  'changed path': ['context-preview', '--changed-path', 'tax.py'],
  'changed since': ['context-preview', '--changed-since', 'HEAD'],
  bead: ['context-preview', '--bead', 'gen-4001', 'late', 'parcel'],
  symbol: ['symbol', 'tax_of'],
  map: ['map'],
  doctor: ['doctor'],
  runpack: ['runpack'],
  verify: ['verify', '.git/preview.json'],
  graph: ['graph'],
}
type Command = keyof typeof COMMANDS

const asJson = (name: Command): string[] => ctxCommand([...COMMANDS[name], '--format=json'])

const ON_CODE = (Object.keys(COMMANDS) as Command[]).filter((name) => name !== 'bead')

const CASES: Array<{ unit: string; size: number; fill(folder: string, count: number): void; commands: Command[] }> = [
  { unit: 'files', size: 2000, fill: withChange(writeModules), commands: ON_CODE },
  { unit: 'lines', size: 4000, fill: withChange(writeLines), commands: ON_CODE },
  { unit: 'uses', size: 500, fill: withChange(writeUses), commands: ON_CODE },
  { unit: 'changes', size: 200, fill: writeChanges, commands: ['changed since', 'doctor', 'verify'] },
  { unit: 'beads', size: 5000, fill: writeBeads, commands: ['query', 'bead', 'doctor', 'runpack', 'graph'] },
]

const { values: flags, positionals: units } = parseArgs({
  options: { runs: { type: 'string', default: '3' } },
  allowPositionals: true,
})
const runs = positiveInteger('--runs', flags.runs)

for (const { unit, size, fill, commands } of CASES.filter(({ unit }) => units.length === 0 || units.includes(unit))) {
  const parent = mkdtempSync(join(tmpdir(), 'ctx-scale-'))
  try {
    const folders = [size, 10 * size].map((count) => {
      const folder = join(parent, String(count))
      git(parent, 'init', '--quiet', folder)
      fill(folder, count)
      const [node = '', ...args] = asJson('query')
      write(folder, '.git/preview.json', execFileSync(node, args, { cwd: folder, encoding: 'utf8' }))
      return folder
    })
    const rows = commands.map((name) => {
      const jobs = folders.map((folder) => ({ name, folder, commands: [asJson(name)] }))
      const [small, large] = timeJobs(Array(runs).fill(jobs)) as [Timing, Timing]
      if (large.wallMs > MOST_GROWTH * small.wallMs) process.exitCode = 1
      const ratios = [large.wallMs / small.wallMs, large.cpuMs / small.cpuMs].map((ratio) => ratio.toFixed(1))
      return [name, ...[small.wallMs, large.wallMs, small.peakMb, large.peakMb].map((n) => n.toFixed(0)), ...ratios]
    })
    const heading = [`${size} ${unit}`, 'ms', 'ms at 10x', 'MB', 'MB at 10x', 'wall ratio', 'CPU ratio']
    console.log(`${columns([heading, ...rows]).join('\n')}\n`)
  } finally {
    rmSync(parent, { recursive: true, force: true })
  }
}
