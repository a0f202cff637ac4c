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
      'short query': ['context-preview', '--', query],
      'bug report': [
        'context-preview',
        '--',
        `${commit.message}\n\nIt goes wrong somewhere around here:\n\n\`\`\`\n${pasted}\n\`\`\`\n`,
      ],
      'changed path': ['context-preview', '--changed-path', path],
      ...(bead && { bead: ['context-preview', '--bead', bead.id] }),
      ...(defined && { symbol: ['symbol', defined.name] }),
      map: ['map'],
    },
  }
}
