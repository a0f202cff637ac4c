// Replays past changes of local clones, and scores ctx and plain BM25 on what each change then touched.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { groupBy, sum } from '../src/base/collections.js'
import { columns } from '../src/output/graph-text.js'
import { takeSnapshot } from '../src/workspace/snapshot.js'
import { sampleOf } from './fit/samples.js'
import { git, Stage } from './replay/clone.js'
import { CONTENDERS } from './replay/contenders.js'
import { AMOUNTS, type Figures, figuresOf, SHARES } from './replay/figures.js'
import { mineTasks } from './replay/mine.js'
import { TASK_KINDS, type Task } from './replay/task.js'
import { percent, positiveInteger, quit, readArguments, readRecords } from './script.js'

const { values: flags, positionals: clones } = readArguments(
  'npm run bench:replay -- CLONE... [--count N] [--kind K,K] [--tasks FILE] [--out FILE] [--samples FILE]',
  {
    count: { type: 'string', default: '40' },
    kind: { type: 'string', default: TASK_KINDS.join(',') },
    tasks: { type: 'string' },
    out: { type: 'string' },
    samples: { type: 'string' },
  },
)
const count = positiveInteger('--count', flags.count)
const kinds = flags.kind
  .split(',')
  .map(
    (word) => TASK_KINDS.find((kind) => kind === word) ?? quit(`--kind takes ${TASK_KINDS.join(', ')}, not "${word}".`),
  )
const listed = flags.tasks === undefined ? undefined : readRecords<Task>(flags.tasks)
for (const file of [flags.out, flags.samples]) if (file) writeFileSync(file, '')

const results: Array<{ label: string; figures: Figures }> = []
for (const clone of clones) {
  if (!existsSync(clone) || git(clone, 'rev-parse', 'HEAD') === undefined)
    quit(`${clone} is not a git repository with commits.`)
  const tasks = listed
    ? listed.filter(({ kind, base }) => kinds.includes(kind) && git(clone, 'cat-file', '-e', base) !== undefined)
    : kinds.flatMap((kind) => mineTasks(clone, basename(resolve(clone)), kind, count))
  console.error(`${clone}: ${tasks.length} tasks`)
  const stage = new Stage(clone)
  try {
    for (const task of tasks) await replay(task, stage)
  } finally {
    stage.remove()
  }
}
if (results.length === 0) quit('No task was found. The replay needs commits that each edit a few source files.')

const rows = [...groupBy(results, ({ label }) => label)].map(([label, group]) => [
  ...label.split(' '),
  String(group.length),
  ...SHARES.map((name) => percent(group.flatMap(({ figures }) => figures[name] ?? []))),
  ...AMOUNTS.map((name) => (sum(group, ({ figures }) => figures[name] ?? 0) / group.length).toFixed(1)),
])
console.log(columns([['kind', 'tool', 'tasks', ...SHARES, ...AMOUNTS], ...rows]).join('\n'))

async function replay(task: Task, stage: Stage): Promise<void> {
  stage.set(task)
  for (const [tool, ask] of Object.entries(CONTENDERS)) {
    const answer = await ask(task, stage.root)
    const figures = figuresOf(task, answer, stage.root)
    results.push({ label: `${task.kind} ${tool}`, figures })
    const files = [...new Set(answer.files)].slice(0, 10)
    if (flags.out) appendFileSync(flags.out, `${JSON.stringify({ tool, ...task, figures, files })}\n`)
  }
  if (flags.samples)
    appendFileSync(flags.samples, `${JSON.stringify(await sampleOf(task, await takeSnapshot(stage.root)))}\n`)
}
