import { preview } from './ctx.js'
import type { TestWorkspace } from './workspace.js'

/** The first validation command that the real executable prints for a change to `source`. */
export function firstSuggestion(workspace: TestWorkspace, source: string): string {
  const [first] = preview(workspace, '--changed-path', source).bundle.suggested_validation_commands
  if (!first) throw new Error(`No command was suggested for ${source}`)
  return first
}
