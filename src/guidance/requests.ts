import { isGraduated } from '../base/lesson-states.js'
import { renderGuidancePrompt } from '../output/prompt.js'
import { redactDeep } from '../privacy/redact.js'
import type { Correction, Migration, PatternList, Recording, RuleList } from '../schemas/guidance.js'
import { loadSettings } from '../workspace/settings/settings.js'
import { type CorrectionRequest, correct, type RecordRequest, record } from './changes.js'
import { resolveDomain } from './lessons.js'
import { bestLessons, GUIDANCE_SHARE, loadLessons } from './offer.js'
import { loadPatterns } from './patterns.js'

const MAX_DIAGNOSTICS = 100

/** What can be asked about rules and patterns without a bundle. Every answer is redacted. */
export class GuidanceRequests {
  constructor(private readonly root: string) {}

  async listRules({ scope, all }: { scope?: string; all?: boolean }): Promise<RuleList> {
    const domain = resolveDomain(scope)
    const { lessons, diagnostics } = loadLessons(this.root, await loadSettings(this.root), domain)
    const rules = all ? lessons : lessons.filter(isGraduated)
    return redacted({
      schema: 'ctx.rules_list.v1',
      scope: domain ?? null,
      rules,
      not_in_force_count: lessons.filter((lesson) => !isGraduated(lesson)).length,
      ...capped(diagnostics),
    })
  }

  async listPatterns(session: string | undefined): Promise<PatternList> {
    const { patterns, diagnostics } = await loadPatterns(this.root, await loadSettings(this.root), session)
    return redacted({ schema: 'ctx.patterns_list.v1', patterns, ...capped(diagnostics) })
  }

  /** The best rules for a task as Markdown for a model; '' when there is nothing to say. */
  async inject(request: InjectRequest): Promise<string> {
    const settings = await loadSettings(this.root)
    const { lessons } = loadLessons(this.root, settings, resolveDomain(request.scope))
    const patterns = request.patternsFor ? (await this.listPatterns(request.patternsFor.session)).patterns : []
    const rules = redacted(bestLessons(lessons, request.task ?? ''))
    return renderGuidancePrompt({ rules, patterns }, request.maxBytes ?? GUIDANCE_SHARE * settings.maxBytes)
  }

  async correct(request: CorrectionRequest): Promise<Correction> {
    return redacted(await correct(this.root, await loadSettings(this.root), request))
  }

  async migrate(request: { domainsText: string | undefined; apply: boolean }): Promise<Migration> {
    // Only a migration needs the YAML parser.
    const { migrate } = await import('./migrate.js')
    return redacted(await migrate(this.root, await loadSettings(this.root), request))
  }

  async record(request: RecordRequest): Promise<Recording> {
    return redacted(await record(this.root, await loadSettings(this.root), request))
  }
}

interface InjectRequest {
  scope?: string
  task?: string
  /** Add the patterns of the sessions other than this one. */
  patternsFor?: { session: string | undefined }
  maxBytes?: number
}

const redacted = <T>(result: T): T => redactDeep(result).value

const capped = <T>(all: T[]) => ({ diagnostics: all.slice(0, MAX_DIAGNOSTICS), diagnostic_count: all.length })
