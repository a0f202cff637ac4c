import { addTo, sum } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { stemsOf } from '../base/words.js'
import type { Lesson } from '../schemas/guidance.js'
import { lessonFiles, readGuidanceFile } from '../workspace/guidance/files.js'
import type { Settings } from '../workspace/settings/settings.js'
import { linesOf } from '../workspace/writing/editable-lines.js'
import { type LessonFault, type ParsedLesson, parseLessons } from './lessons.js'
import { isInDomain, scopeValue } from './scope.js'

/** The lessons of a domain, graduated or not, in the order of their files. */
export function loadLessons(
  root: string,
  settings: Settings,
  domain: string | undefined,
): { lessons: Lesson[]; diagnostics: Diagnostic[] } {
  const { files, diagnostics } = lessonFiles(root, settings)
  const lessons = files.flatMap((file) => {
    const { bytes, fault } = readGuidanceFile(file)
    const parsed = parseLessons(linesOf(bytes))
    if (fault) diagnostics.push(fault)
    for (const each of parsed.faults) diagnostics.push(malformedLesson(file.path, each))
    return parsed.lessons.filter((lesson) => isInDomain(lesson, domain)).map((lesson) => describe(lesson, file.path))
  })
  return { lessons, diagnostics }
}

export const describe = (lesson: ParsedLesson, path: string): Lesson => ({
  text: lesson.text,
  category: lesson.category,
  state: lesson.state,
  confidence: lesson.confidence,
  source_path: path,
  line: lesson.index + 1,
  date: lesson.date,
  root_cause: lesson.rootCause || null,
  domain: scopeValue(lesson, 'domain'),
  applies_to: scopeValue(lesson, 'applies_to'),
})

export const malformedLesson = (path: string, { line, problem }: LessonFault): Diagnostic => ({
  reason: 'semantic_graph_malformed_inputs',
  source_path: path,
  line,
  message: `Line ${line} of ${path} ${problem}.`,
  action: 'Write a lesson as "[2026-03-01] [RULE:0.92] TESTING: text", and its scope as JSON on the next line.',
})

/** Best first: by the words that a lesson shares with the task, rare ones counting most, and then by confidence. */
export function byRelevance(lessons: readonly Lesson[], task: string): Lesson[] {
  if (lessons.length < 2) return [...lessons]
  const wanted = stemsOf(task)
  const holders = new Map<string, number>()
  const matches = lessons.map((lesson) => {
    const terms = stemsOf([lesson.text, lesson.category, lesson.applies_to, lesson.root_cause].join(' '))
    const shared = [...terms].filter((term) => wanted.has(term))
    for (const term of shared) addTo(holders, term, 1)
    return { lesson, shared }
  })
  const rarity = (term: string): number => Math.log(1 + lessons.length / (holders.get(term) ?? 1))
  return matches
    .map(({ lesson, shared }) => ({ lesson, relevance: sum(shared, rarity) }))
    .sort((a, b) => b.relevance - a.relevance || b.lesson.confidence - a.lesson.confidence)
    .map(({ lesson }) => lesson)
}

/** What two wordings of one lesson have in common: letter case, spacing and a final full stop do not count. */
export const lessonKey = (text: string): string =>
  text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').replace(/[.!]$/, '')
