// What the hook should send, if anything. Irrelevant context that nobody asked for does more harm than none.

import { identifiersOf, stemsOf } from '../base/words.js'
import { roleOf } from '../languages/roles.js'
import type { Preview, PreviewItem } from '../schemas/preview.js'
import { namesWrittenIn } from '../task/names.js'
import { subjectOf } from './prompt-text.js'

/**
 * The points for each of the prompt's words in a place, and how many words count there. A word that the code lacks never
 * counts against it, so the language around the words does not matter. docs/agents.md says how these were fitted.
 */
const WORDS = {
  inPrompt: { points: 0.55, most: 8 },
  inBestFile: { points: 1.15, most: 4 },
  inItsNames: { points: 0.5, most: 3 },
  inOtherFiles: { points: 1.2, most: 3 },
}
const POINTS = { chance: 1.25, isOpen: 1.4, needed: 6.3 }

/** Whether the code that a preview quotes is likely to be what a task is about. `doubt` is what its wording costs. */
export function isLikelyRight(task: string, { bundle }: Preview, doubt: number, editorNote: string): boolean {
  const code = bundle.selected_items.filter(
    ({ excerpt, line_start, source_path }) => excerpt && line_start && ['source', 'test'].includes(roleOf(source_path)),
  )
  if (showsWhatIsNamed(task, code)) return true
  const [best] = code
  const subject = subjectOf(task)
  const countIn = (items: PreviewItem[], key: 'excerpt' | 'title'): number => {
    const held = stemsOf(items.flatMap((item) => [item.source_path, item[key]]).join('\n'))
    return subject.filter((stem) => held.has(stem)).length
  }
  const own = code.filter(({ source_path }) => source_path === best?.source_path)
  const inBestFile = countIn(own, 'excerpt')
  if (!best || inBestFile === 0) return false
  const pointsFor = (count: number, { points, most }: typeof WORDS.inPrompt): number => points * Math.min(most, count)
  const evidence =
    pointsFor(subject.length, WORDS.inPrompt) +
    pointsFor(inBestFile, WORDS.inBestFile) +
    pointsFor(countIn(own, 'title'), WORDS.inItsNames) +
    pointsFor(countIn(code, 'excerpt') - inBestFile, WORDS.inOtherFiles) +
    POINTS.chance * best.chance +
    POINTS.isOpen * Number(editorNote.includes(`/${best.source_path}`))
  return evidence - doubt >= POINTS.needed
}

/** The prompt writes a name as code, and the bundle has its definition; or a path or a flag, and it has its lines. */
function showsWhatIsNamed(prompt: string, code: readonly PreviewItem[]): boolean {
  return namesWrittenIn(prompt).some(({ form, text, place }) =>
    code.some(({ source_path, title, excerpt = '' }) => {
      if (form === 'path') return `/${source_path}`.endsWith(`/${text}`) || text.endsWith(`/${source_path}`)
      if (place === 'snippet') return false
      return form === 'name'
        ? roleOf(source_path) === 'source' && identifiersOf(title).includes(text)
        : form === 'flag' && excerpt.includes(text)
    }),
  )
}
