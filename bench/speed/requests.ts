import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { isStopWord, wordsOf } from '../../src/base/words.js'
import { loadLedger } from '../../src/beads/ledger.js'
import { languageOf } from '../../src/languages/index.js'
import { outlineOf } from '../../src/languages/outline/outline.js'
import { roleOf } from '../../src/languages/roles.js'
import type { Commit } from '../../src/workspace/git/history.js'
import { takeSnapshot } from '../../src/workspace/snapshot.js'
import { quit } from '../script.js'

const QUERY_WORDS = 5
const PASTED_LINES = 40

/** Typical requests for a clone, drawn from its latest change to source, as arguments of `ctx`. */
export async function requestsFor(clone: string): Promise<{ query: string; requests: Record<string, string[]> }> {
  const { files, history } = await takeSnapshot(clone)
  const sourceOf = ({ paths }: Commit): string | undefined =>
    paths.find((path) => roleOf(path) === 'source' && languageOf(path) && files.text(path))
  const subjectWords = ({ message }: Commit): string[] =>
    wordsOf(message.split('\n')[0]?.replace(/^\S+:/, '') ?? '').filter((word) => !isStopWord(word))
  const commit = (await history()).find((each) => sourceOf(each) && subjectWords(each).length >= QUERY_WORDS)
  const path = commit && sourceOf(commit)
  if (!commit || !path) quit(`${clone} has no commit that edits source and describes it in ${QUERY_WORDS} words.`)
  const query = subjectWords(commit).slice(0, QUERY_WORDS).join(' ')
  const lines = files.text(path)?.split('\n') ?? []
  const pasted = lines.slice(lines.length >> 1, (lines.length >> 1) + PASTED_LINES).join('\n')
  const defined = outlineOf(path, lines.join('\n')).find(({ kind }) => kind === 'function')
  const bead = loadLedger(clone, Date.now()).beads.findLast(({ text }) => text.length > 500)
  return {
    query,
    requests: {
      words: ['context-preview', '--', query],
      report: [
        'context-preview',
        '--',
        `${commit.message}\n\nIt goes wrong somewhere around here:\n\n\`\`\`\n${pasted}\n\`\`\`\n`,
      ],
      path: ['context-preview', '--changed-path', path],
      ...(bead && { bead: ['context-preview', '--bead', bead.id] }),
      review: ['context-preview', '--changed-since', `${commit.id}~1`],
      failure: ['context-preview', '--failure-output', logFor(path, defined?.firstLine ?? 1)],
      ...(defined && {
        grep: ['context-preview', '--grep', defined.name, '--', query],
        symbol: ['symbol', defined.name],
      }),
      map: ['map'],
      doctor: ['doctor'],
    },
  }
}

/** A file with a compiler's error at one line. */
function logFor(path: string, line: number): string {
  const log = join(mkdtempSync(join(tmpdir(), 'ctx-speed-')), 'failure.log')
  writeFileSync(log, `${path}:${line}:1: error: this does not compile\n`)
  process.once('exit', () => rmSync(dirname(log), { recursive: true }))
  return log
}
