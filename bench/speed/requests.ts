import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { subjectLine } from '../../src/base/lines.js'
import { isStopWord, wordsOf } from '../../src/base/words.js'
import { loadLedger } from '../../src/beads/ledger.js'
import { languageOf } from '../../src/languages/index.js'
import { outlineOf } from '../../src/languages/outline/outline.js'
import { roleOf } from '../../src/languages/roles.js'
import { takeSnapshot } from '../../src/workspace/snapshot.js'
import { quit } from '../script.js'

const QUERY_WORDS = 5
const PASTED_LINES = 40

/** Typical requests of each kind, as arguments of `ctx`. `query` is their task in words. */
export interface Requests {
  query: string
  /** A file that the change edits, and a function that it defines. */
  path: string
  name: string
  requests: Record<string, string[]>
}

/** One set of requests for each of the clone's latest changes to source. */
export async function requestsFor(clone: string, count: number): Promise<Requests[]> {
  const { files, history } = await takeSnapshot(clone)
  const beads = loadLedger(clone, Date.now()).beads.filter(({ text }) => text.length > 500)
  const changes: Requests[] = []
  for (const { id, message, paths } of await history()) {
    const words = wordsOf(subjectLine(message).replace(/^\S+:/, '')).filter((word) => !isStopWord(word))
    const path = paths.find((each) => roleOf(each) === 'source' && languageOf(each) && files.text(each))
    const text = files.textIn(path ?? '')
    const defined = outlineOf(path ?? '', text).find(({ kind }) => kind === 'function')
    if (!path || !defined || words.length < QUERY_WORDS) continue
    const query = words.slice(0, QUERY_WORDS).join(' ')
    const lines = text.split('\n')
    const pasted = lines.slice(lines.length >> 1, (lines.length >> 1) + PASTED_LINES).join('\n')
    const report = `${message}\n\nIt goes wrong somewhere around here:\n\n\`\`\`\n${pasted}\n\`\`\`\n`
    const bead = beads.at(-1 - (changes.length % beads.length))
    const requests = {
      words: ['context-preview', '--', query],
      report: ['context-preview', '--', report],
      path: ['context-preview', '--changed-path', path],
      ...(bead && { bead: ['context-preview', '--bead', bead.id] }),
      review: ['context-preview', '--changed-since', `${id}~1`],
      failure: ['context-preview', '--failure-output', logFor(path, defined.firstLine)],
      grep: ['context-preview', '--grep', defined.name, '--', query],
      symbol: ['symbol', defined.name],
      map: ['map'],
      doctor: ['doctor'],
    }
    if (changes.push({ query, path, name: defined.name, requests }) === count) return changes
  }
  return quit(`${clone} has fewer than ${count} commits that edit source and describe it in ${QUERY_WORDS} words.`)
}

const logs = mkdtempSync(join(tmpdir(), 'ctx-speed-'))
process.once('exit', () => rmSync(logs, { recursive: true }))

/** A file with a compiler's error at one line. */
function logFor(path: string, line: number): string {
  const log = join(mkdtempSync(join(logs, 'run-')), 'failure.log')
  writeFileSync(log, `${path}:${line}:1: error: this does not compile\n`)
  return log
}
