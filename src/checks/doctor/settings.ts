import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { CtxError } from '../../base/errors.js'
import { exists } from '../../workspace/read-file.js'
import { globMatcher } from '../../workspace/settings/globs.js'
import { DEFAULT_SETTINGS, SETTINGS_PATH } from '../../workspace/settings/settings.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import { detailOf, type Observation } from '../finding.js'

const GLOB_KEYS = ['sensitivePaths', 'evidenceGlobs', 'providerGlobs'] as const

/** Whether the settings can be read, and do what they were written for. */
export function configFindings(snapshot: Snapshot | CtxError): Observation[] {
  const id = 'settings'
  if (snapshot instanceof CtxError) {
    const title = snapshot.code === 'invalid_settings' ? 'are broken' : 'do not fit this workspace'
    const remediation = `Edit ${SETTINGS_PATH}. No preview can run until then.`
    return [{ id, severity: 'fail', title: `The settings ${title}`, detail: snapshot.message, remediation }]
  }
  const { settings, files } = snapshot
  const changed = (Object.keys({ ...DEFAULT_SETTINGS, brainDir: '' }) as (keyof typeof DEFAULT_SETTINGS)[]).filter(
    (key) => !isDeepStrictEqual(settings[key], DEFAULT_SETTINGS[key]),
  )
  const others = settings.sources.filter((path) => path !== SETTINGS_PATH)
  const also = others.length > 0 ? `, with the lists of ${others.join(', ')}` : ''
  if (changed.length === 0) return [{ id, severity: 'pass', title: `The default settings apply${also}` }]
  const valid: Observation = {
    id,
    severity: 'pass',
    title: `${SETTINGS_PATH} is valid`,
    detail: `It sets ${changed.join(', ')}${also}`,
  }
  const unmatched = (key: (typeof GLOB_KEYS)[number]): string[] =>
    settings[key].filter((glob) => !files.paths.some(globMatcher([glob])))
  const idle = GLOB_KEYS.flatMap((key) => unmatched(key).map((glob) => `${key}: ${glob}`))
  if (idle.length === 0) return [valid]
  // An entry for files that git ignores is spelled right, and protects them if they are ever added.
  const isMistyped = unmatched('sensitivePaths').some((glob) => !exists(join(snapshot.root, glob)))
  return [
    valid,
    {
      id: 'idle_globs',
      severity: isMistyped ? 'warn' : 'info',
      title: isMistyped
        ? 'An entry of sensitivePaths matches no file, so it protects nothing'
        : 'Some globs match no file',
      detail: detailOf(idle),
      remediation: 'Check the spelling, unless those files are ignored or yet to come.',
    },
  ]
}
