import { CtxError } from '../base/errors.js'
import { type GuidanceFile, readForEdit } from '../workspace/guidance/files.js'
import { type LineEdit, linesOf, withEdits } from '../workspace/writing/editable-lines.js'
import { replaceFile } from '../workspace/writing/replace-file.js'

/** Works out the edits to a file, and makes them only if `apply` is true. They must be in the order of their lines. */
export async function changeFile<T extends { edits: LineEdit[] }>(
  file: GuidanceFile,
  apply: boolean,
  plan: (lines: readonly string[]) => T,
): Promise<T & { diff: string }> {
  const change = (old: Buffer): T & { diff: string; bytes: Buffer } => {
    const lines = linesOf(old)
    const planned = plan(lines)
    return { ...planned, diff: diffOf(file.path, lines, planned.edits), bytes: withEdits(old, planned.edits) }
  }
  const trial = change(readForEdit(file))
  if (file.isListed && trial.edits.length > 0) {
    const message = `The settings list ${file.path}, so nothing in it would be read. Take it off that list.`
    throw new CtxError('unreadable_input', message)
  }
  return apply && trial.edits.length > 0 ? replaceFile(file, change) : trial
}

function diffOf(path: string, lines: readonly string[], edits: readonly LineEdit[]): string {
  let added = 0
  const hunks = edits.flatMap((edit) => {
    const [line, shifted] = [edit.index + 1, edit.index + 1 + added]
    if ('replace' in edit) return [`@@ -${line} +${shifted} @@`, `-${lines[edit.index]}`, `+${edit.replace}`]
    added += edit.insert.length
    const inserted = edit.insert.map((text) => `+${text}`)
    if (line === 0) return [`@@ -0,0 +1,${inserted.length} @@`, ...inserted]
    return [`@@ -${line} +${shifted},${inserted.length + 1} @@`, ` ${lines[edit.index]}`, ...inserted]
  })
  return hunks.length === 0 ? '' : `${[`--- a/${path}`, `+++ b/${path}`, ...hunks].join('\n')}\n`
}
