import { createReadStream, fstatSync, type Stats } from 'node:fs'
import { CtxError, systemCode, tooLarge } from '../base/errors.js'
import { decodeText } from './file-content.js'
import { listingOf } from './settings/settings.js'

const FAULTS: Record<string, string> = { ENOENT: 'does not exist', EISDIR: 'is a folder', EACCES: 'may not be read' }

/** The text of a file that the user named, or of stdin for `-`. It may be a pipe. `what` names it in errors. */
export async function readUserInput(file: string, what: string, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    if (file !== '-' && (await listingOf(file)).isSensitive)
      throw new CtxError('unreadable_input', `The ${what} file "${file}" is under "sensitivePaths". Name another.`)
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      size += chunk.length
      if (size > maxBytes) throw tooLarge(what, maxBytes)
      chunks.push(chunk)
    }
  } catch (error) {
    if (error instanceof CtxError) throw error
    const code = systemCode(error) ?? 'no reason given'
    const fault = FAULTS[code] ?? `cannot be read (${code})`
    throw new CtxError('unreadable_input', `The ${what} file "${file}" ${fault}. Name a readable file, or - for stdin.`)
  }
  return decodeText(Buffer.concat(chunks))
}

/** The file that stdout is redirected to, if it is one. */
export function redirectedStdout(): Stats | undefined {
  const stats = fstatSync(process.stdout.fd)
  return stats.isFile() ? stats : undefined
}
