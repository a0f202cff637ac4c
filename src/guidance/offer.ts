import { addTo, sum, uniqueBy } from '../base/collections.js'
import { type Diagnostic, type LineFault, malformedLine } from '../base/diagnostics.js'
import { isGraduated } from '../base/lesson-states.js'
import { editDistance, stemsOf } from '../base/words.js'
import { patternLine } from '../output/guidance-text.js'
import { maskSecrets } from '../privacy/redact.js'
import type { Lesson } from '../schemas/guidance.js'
import type { Pattern, Rule } from '../schemas/preview.js'
import { lessonFiles, readGuidanceFile } from '../workspace/guidance/files.js'
import type { Settings } from '../workspace/settings/settings.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { linesOf } from '../workspace/writing/editable-lines.js'
import { isInDomain, type ParsedLesson, parseLessons, scopeValue } from './lessons.js'
import { loadPatterns } from './patterns.js'
import { ruleFilePointers } from './rule-files.js'

/** The rules and patterns of one bundle. */
export interface Guidance {
  rules: Rule[]
  patterns: Pattern[]
  bytes: number
  /** How many of the rules had a secret masked. */
  masked: number
}

/** Rules and patterns take at most this share of a bundle's bytes. */
export const GUIDANCE_SHARE = 0.25
const MAX_LESSONS = 5
const MAX_POINTERS = 12
/** More than are offered, so that one too long for the room can give way to the next. */
const CANDIDATE_LESSONS = 20

export async function offerGuidance(
  { root, settings, files }: Snapshot,
  request: { task: string; domain: string | undefined; session: string | undefined },
) {
  const loaded = loadLessons(root, settings, request.domain)
  const { patterns, diagnostics } = await loadPatterns(root, settings, request.session)
  const best = bestLessons(loaded.lessons, request.task, CANDIDATE_LESSONS)
  // A mask may be longer than its secret, so lessons are measured after redaction.
  const lessons = best.map((rule) => ({ ...rule, text: maskSecrets(rule.text) }))
  const masked = new Set(lessons.filter(({ text }, at) => text !== best[at]?.text))
  const pointersTo = ruleFilePointers(root, files)
  return {
    diagnostics: [...loaded.diagnostics, ...diagnostics],
    /** What is offered with a bundle of these paths, within `room` bytes. */
    forPaths(paths: readonly string[], room: number): Guidance {
      let bytes = 0
      const take = <T>(entries: readonly T[], most: number, textOf: (entry: T) => string): T[] => {
        const taken: T[] = []
        for (const entry of entries) {
          const size = Buffer.byteLength(textOf(entry))
          if (taken.length === most || bytes + size > room) continue
          taken.push(entry)
          bytes += size
        }
        return taken
      }
      const textOf = ({ text }: Rule): string => text
      const rules = [...take(lessons, MAX_LESSONS, textOf), ...take(pointersTo(paths), MAX_POINTERS, textOf)]
      const taken = take(patterns, patterns.length, patternLine)
      return { rules, patterns: taken, bytes, masked: sum(rules, (rule) => Number(masked.has(rule))) }
    },
  }
}

/** The graduated lessons that suit a task best. One that is written down twice is offered once. */
export function bestLessons(lessons: readonly Lesson[], task: string, most = MAX_LESSONS): Rule[] {
  const ranked = byRelevance(lessons.filter(isGraduated), task).filter(({ text }) => text !== '')
  return uniqueBy(ranked, ({ text }) => lessonKey(text))
    .slice(0, most)
    .map(({ text, category, state, confidence, source_path }) => ({ text, category, state, confidence, source_path }))
}

/** The lessons of a domain, graduated or not, in the order of their files. */
export function loadLessons(root: string, settings: Settings, domain: string | undefined) {
  const { files, diagnostics } = lessonFiles(root, settings)
  const scopes = new Set<string>()
  const lessons = files.flatMap((file) => {
    const { bytes, fault } = readGuidanceFile(file)
    const parsed = parseLessons(linesOf(bytes))
    if (fault) diagnostics.push(fault)
    for (const each of parsed.faults) diagnostics.push(malformedLesson(file.path, each))
    for (const lesson of parsed.lessons)
      for (const scope of [scopeValue(lesson, 'domain'), scopeValue(lesson, 'applies_to')]) if (scope) scopes.add(scope)
    return parsed.lessons.filter((lesson) => isInDomain(lesson, domain)).map((lesson) => describe(lesson, file.path))
  })
  if (domain !== undefined && lessons.length === 0 && scopes.size > 0) {
    const [nearest] = [...scopes].sort((a, b) => editDistance(a, domain) - editDistance(b, domain))
    const message = `No lesson has the scope ${domain}. The closest that has any is ${nearest}.`
    diagnostics.push({ reason: 'scope_without_rules', message, action: 'Check the scope, or leave it out.' })
  }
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

const HOW_TO_WRITE =
  'Write a lesson as "[2026-03-01] [RULE:0.92] TESTING: text", and its scope as JSON on the next line.'
export const malformedLesson = (path: string, fault: LineFault): Diagnostic => malformedLine(path, fault, HOW_TO_WRITE)

/** Best first: by the words that a lesson shares with the task, rare ones counting most, and then by confidence. */
function byRelevance(lessons: readonly Lesson[], task: string): Lesson[] {
  if (lessons.length < 2) return [...lessons]
  const wanted = stemsOf(task)
  const lessonCounts = new Map<string, number>()
  const matches = lessons.map((lesson) => {
    const terms = stemsOf([lesson.text, lesson.category, lesson.applies_to, lesson.root_cause].join(' '))
    const shared = [...terms].filter((term) => wanted.has(term))
    for (const term of shared) addTo(lessonCounts, term, 1)
    return { lesson, shared }
  })
  const rarity = (term: string): number => Math.log(1 + lessons.length / (lessonCounts.get(term) ?? 1))
  return matches
    .map(({ lesson, shared }) => ({ lesson, relevance: sum(shared, rarity) }))
    .sort((a, b) => b.relevance - a.relevance || b.lesson.confidence - a.lesson.confidence)
    .map(({ lesson }) => lesson)
}

/** What two wordings of one lesson have in common: letter case, spacing and a final full stop do not count. */
export const lessonKey = (text: string): string =>
  text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').replace(/[.!]$/, '')
