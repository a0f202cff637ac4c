import { sum } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { patternLine } from '../output/guidance-text.js'
import { maskSecrets } from '../privacy/redact.js'
import type { Lesson } from '../schemas/guidance.js'
import type { Pattern, Rule } from '../schemas/preview.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { isGraduated } from './lessons.js'
import { loadPatterns } from './patterns.js'
import { ruleFilePointers } from './rule-files.js'
import { byRelevance, lessonKey, loadLessons } from './rules.js'

/** The rules and patterns of one bundle. */
export interface Guidance {
  rules: Rule[]
  patterns: Pattern[]
  bytes: number
  /** How many of the rules had a secret masked. */
  masked: number
}

export interface GuidanceOffer {
  diagnostics: Diagnostic[]
  /** What is offered with a bundle of these paths, within `room` bytes. */
  forPaths(paths: readonly string[], room: number): Guidance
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
): Promise<GuidanceOffer> {
  const loaded = loadLessons(root, settings, request.domain)
  const { patterns, diagnostics } = await loadPatterns(root, settings, request.session)
  const best = bestLessons(loaded.lessons, request.task, CANDIDATE_LESSONS)
  // A mask may be longer than its secret, so lessons are measured after redaction.
  const lessons = best.map((rule) => ({ ...rule, text: maskSecrets(rule.text) }))
  const masked = new Set(lessons.filter(({ text }, at) => text !== best[at]?.text))
  const pointersTo = ruleFilePointers(root, files)
  return {
    diagnostics: [...loaded.diagnostics, ...diagnostics],
    forPaths(paths, room) {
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
  const best = new Map<string, Rule>()
  for (const { text, category, state, confidence, source_path } of byRelevance(lessons.filter(isGraduated), task)) {
    if (best.size === most) break
    if (text !== '' && !best.has(lessonKey(text)))
      best.set(lessonKey(text), { text, category, state, confidence, source_path })
  }
  return [...best.values()]
}
