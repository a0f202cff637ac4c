// Times ctx on generated workspaces of two sizes, to show that its cost grows no faster than its input.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { columns } from '../src/output/terminal.js'
import { git } from './replay/clone.js'
import { ctxCommand, timeJobs } from './speed/measure.js'

const RUNS = 3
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

const CASES = [
  { unit: 'files', sizes: [10_000, 100_000], fill: writeModules, args: ['refund', 'of', 'a', 'late', 'parcel'] },
  { unit: 'beads', sizes: [5000, 50_000], fill: writeBeads, args: ['--bead', 'gen-4001', 'late', 'parcel'] },
]

const rows = CASES.flatMap(({ unit, sizes, fill, args }) => {
  const parent = mkdtempSync(join(tmpdir(), 'ctx-scale-'))
  try {
    const jobs = sizes.map((size) => {
      const folder = join(parent, String(size))
      fill(folder, size)
      git(folder, 'init', '--quiet')
      return { name: `${size} ${unit}`, folder, commands: [ctxCommand(['context-preview', ...args])] }
    })
    const timings = timeJobs(jobs, RUNS)
    return timings.map(({ name, wallMs, peakMb }) => [
      name,
      wallMs.toFixed(0),
      peakMb.toFixed(0),
      (wallMs / (timings[0]?.wallMs ?? 1)).toFixed(1),
    ])
  } finally {
    rmSync(parent, { recursive: true, force: true })
  }
})
console.log(columns([['', 'wall ms', 'peak MB', '/ smaller'], ...rows]).join('\n'))
