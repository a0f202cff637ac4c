import { basename } from 'node:path'
import type { Diagnostic } from '../base/diagnostics.js'
import { CtxError } from '../base/errors.js'
import type { Snapshot } from './snapshot.js'

/** A server that was started in the wrong folder would otherwise answer that nothing exists. */
export function emptyWorkspace({ root, files }: Snapshot): Diagnostic[] {
  if (files.paths.length > 0) return []
  return [
    {
      reason: 'workspace_empty',
      message: `The workspace is the folder "${basename(root) || root}", and it has no files, or only ignored ones.`,
      action: "Start ctx in the project's folder, or name that with --root.",
    },
  ]
}

/** Where there are no files, that is the likelier cause of a path or commit that is refused, so it is said first. */
export const blamingEmptiness =
  (snapshot: Snapshot) =>
  (error: unknown): never => {
    const [empty] = emptyWorkspace(snapshot)
    throw empty && error instanceof CtxError ? new CtxError(error.code, `${empty.message} ${error.message}`) : error
  }
