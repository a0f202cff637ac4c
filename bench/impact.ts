// Replays real commits that rename or remove a definition. docs/lookups.md has the method.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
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
  /^\s{0,4}(?:(?:async )?def|class|func(?: \([^)]*\))?|export (?:async )?(?:function|const|class|interface|type)|type) (\w{5,})/
const SEARCHED_COMMITS = 1500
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

/** The first definition that the commit does away with, and the other lines that it changed for it. */
function removalIn(clone: string, commit: string, hunks: Hunk[]) {
  for (const hunk of hunks.filter(({ path }) => /\.(py|go|ts)$/.test(path) && !/test/.test(path))) {
    for (const name of hunk.removed.flatMap((line) => DEFINITION.exec(line)?.[1] ?? [])) {
      const word = new RegExp(`\\b${name}\\b`)
      const others = hunks.filter((other) => other !== hunk)
      const lines = others.flatMap(({ path, firstLine, removed }) =>
        removed.flatMap((text, at) => (word.test(text) ? { path, line: firstLine + at, text } : [])),
      )
      const isOnlyOne = !lines.some(({ text }) => DEFINITION.exec(text)?.[1] === name)
      if (lines.length < 2 || !isOnlyOne || hunks.some(({ added }) => added.some((text) => word.test(text)))) continue
      if (git(clone, 'grep', '-qwF', name, commit, '--', '*.py', '*.go', '*.ts') === undefined)
        return { name, hunk, lines }
    }
  }
  return undefined
}

const totals = { commits: 0, lines: 0, named: 0, noted: 0 }
for (const clone of positionals) {
  const log = git(
    clone,
    'log',
    '--no-merges',
    '--no-renames',
    '-p',
    '-U0',
    '--format=%x00%H',
    `-${SEARCHED_COMMITS}`,
    '--',
    '*.py',
    '*.go',
    '*.ts',
  )
  const stage = new Stage(clone)
  let left = positiveInteger('--commits', values.commits)
  for (const entry of (log ?? '').split('\0').slice(1)) {
    const commit = entry.slice(0, 40)
    const inCode = hunksOf(entry)
    if (left === 0 || inCode.length > MAX_HUNKS || !removalIn(clone, commit, inCode)) continue
    const removal = removalIn(
      clone,
      commit,
      hunksOf(git(clone, 'show', '--no-renames', '-U0', '--format=', commit) ?? ''),
    )
    if (!removal) continue
    left--
    const { name, hunk, lines } = removal
    stage.set({ base: git(clone, 'rev-parse', `${commit}^`)?.trim() } as Task)
    const file = join(stage.root, hunk.path)
    const text = readFileSync(file, 'utf8').split('\n')
    writeFileSync(file, text.toSpliced(hunk.firstLine - 1, hunk.removed.length, ...hunk.added).join('\n'))
    const { bundle, diagnostics } = await openWorkspace(stage.root).preview({ changedSince: 'HEAD' })
    const uses = (bundle.impact ?? []).flatMap((affected) => (affected.name === name ? affected.uses : []))
    const missed = lines.filter(({ path, line }) => {
      const shift = path === hunk.path && line > hunk.firstLine ? hunk.added.length - hunk.removed.length : 0
      return !uses.some((use) => use.source_path === path && use.line === line + shift)
    })
    totals.commits++
    totals.lines += lines.length
    totals.named += lines.length - missed.length
    totals.noted += Number(diagnostics.some(({ reason }) => reason === 'removed_name_still_used'))
    console.log(
      commit.slice(0, 8),
      name,
      `${lines.length - missed.length}/${lines.length}`,
      ...missed.slice(0, 3).map(({ path, line }) => `${path}:${line}`),
    )
  }
  stage.remove()
}
console.table([totals])
