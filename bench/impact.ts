// Replays real commits that rename a definition. docs/lookups.md has the method.
import { readFileSync, writeFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { openWorkspace } from '../src/index.js'
import { git, Stage } from './replay/clone.js'
import type { Task } from './replay/task.js'
import { positiveInteger, readArguments } from './script.js'

interface Hunk {
  path: string
  /** In the file before the commit. */
  firstLine: number
  removed: string[]
  added: string[]
}

const DEFINITION =
  /^\s{0,4}(?:(?:async )?def|class|func(?: \([^)]*\))?|export (?:async )?(?:function|const|class|interface|type)|type|(?:pub\S* )?(?:fn|struct|enum|trait)|(?:public|private|protected) [^=(]*(?= \w+\()) (\w{5,})\b(?!,| as )/
const CODE = ['*.py', '*.go', '*.ts', '*.rs', '*.java']
const SEARCHED_COMMITS = 1000
const MAX_HUNKS = 80

const { values, positionals } = readArguments('npm run bench:impact -- CLONE... [--commits N]', {
  commits: { type: 'string', default: '4' },
})

function hunksOf(patch: string): Hunk[] {
  return patch.split(/^diff --git .*\n/m).flatMap((file) => {
    const path = /^--- a\/(.*)/m.exec(file)?.[1]
    return (path ? file.split(/^@@ -/m).slice(1) : []).map((hunk) => {
      const side = (sign: string): string[] =>
        hunk.split('\n').flatMap((line) => (line[0] === sign ? line.slice(1) : []))
      return { path: path as string, firstLine: Number.parseInt(hunk, 10), removed: side('-'), added: side('+') }
    })
  })
}

/** The first definition whose line the commit changes only in its name, and the other lines that it changes for that. */
function renameIn(hunks: Hunk[]) {
  for (const hunk of hunks.filter(({ path }) => !/test/i.test(path) && CODE.includes(`*${extname(path)}`))) {
    for (const [at, text] of hunk.removed.entries()) {
      const name = DEFINITION.exec(text)?.[1]
      const word = new RegExp(`\\b${name}\\b`)
      const successor = hunk.added
        .map((added) => DEFINITION.exec(added)?.[1])
        .find((other) => other && other !== name && hunk.added.includes(text.replace(word, other)))
      if (!name || !successor) continue
      const own = { path: hunk.path, line: hunk.firstLine + at }
      const lines = hunks
        .filter(({ added }) => added.some((line) => new RegExp(`\\b${successor}\\b`).test(line)))
        .flatMap(({ path, firstLine, removed, added }) =>
          removed.flatMap((line, offset) =>
            word.test(line) && !added.includes(line) ? { path, line: firstLine + offset } : [],
          ),
        )
        .filter(({ path, line }) => path !== own.path || line !== own.line)
      if (lines.length >= 2) return { name, own, renamed: text.replace(word, successor), lines }
    }
  }
  return undefined
}

const totals = { commits: 0, lines: 0, byName: 0, byPlace: 0, inImpact: 0, warned: 0 }
for (const clone of positionals) {
  const patch = ['--no-renames', '-p', '-U0']
  const log = git(clone, 'log', '--no-merges', ...patch, '--format=%x00%H', `-${SEARCHED_COMMITS}`, '--', ...CODE)
  const stage = new Stage(clone)
  let left = positiveInteger('--commits', values.commits)
  for (const entry of (log ?? '').split('\0').slice(1)) {
    const commit = entry.slice(0, 40)
    const inCode = hunksOf(entry)
    if (left === 0 || inCode.length > MAX_HUNKS || !renameIn(inCode)) continue
    const rename = renameIn(hunksOf(git(clone, 'show', ...patch, '--format=', commit) ?? ''))
    if (!rename) continue
    left--
    const { name, own, renamed, lines } = rename
    stage.set({ base: git(clone, 'rev-parse', `${commit}^`)?.trim() } as Task)
    const workspace = openWorkspace(stage.root)
    const missedBy = (listed: Array<{ source_path: string; line: number }>): string[] =>
      lines.flatMap(({ path, line }) =>
        listed.some((each) => each.source_path === path && each.line === line) ? [] : `${path}:${line}`,
      )
    const missedFor = async (asked: string): Promise<string[]> => {
      const { uses, definitions, implementations } = await workspace.symbol({ name: asked, maxItems: 100_000 })
      const heads = [...definitions, ...implementations].map((each) => ({ ...each, line: each.signature.line }))
      return missedBy([...uses, ...heads])
    }
    const [byName, byPlace] = [await missedFor(name), await missedFor(`${own.path}:${own.line}`)]

    const file = join(stage.root, own.path)
    const text = readFileSync(file, 'utf8').split('\n')
    writeFileSync(file, text.with(own.line - 1, renamed).join('\n'))
    const { bundle, diagnostics } = await workspace.preview({ changedSince: 'HEAD' })
    const inImpact = missedBy((bundle.impact ?? []).flatMap((each) => (each.name === name ? each.uses : [])))
    const isWarned = diagnostics.some(({ reason }) => reason === 'removed_name_still_used')
    totals.commits++
    totals.lines += lines.length
    totals.byName += lines.length - byName.length
    totals.byPlace += lines.length - byPlace.length
    totals.inImpact += lines.length - inImpact.length
    totals.warned += Number(isWarned)
    console.log(
      `${commit.slice(0, 8)} ${name} ${own.path}:${own.line}, ${lines.length} lines${isWarned ? '' : ', no warning'}`,
    )
    for (const [way, missed] of Object.entries({ byName, byPlace, inImpact }))
      if (missed.length > 0) console.log(`  ${way} missed ${missed.length}: ${missed.slice(0, 4).join(' ')}`)
  }
  stage.remove()
}
console.table([totals])
