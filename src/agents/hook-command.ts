// `ctx hook`: one event on stdin, and at most one reply on stdout.

import { CtxError, tooLarge } from '../base/errors.js'
import { isJsonObject, type JsonObject, parseJson } from '../base/jsonl.js'
import { LIMITS } from '../base/limits.js'
import { openForCommand } from '../library.js'
import { decodeText } from '../workspace/file-content.js'
import { type Opener, replyTo } from './hook.js'

export async function runHook({ root, now }: { root?: string; now?: string }): Promise<void> {
  const opener: Opener = async (rootOfEvent) => openForCommand(root ?? rootOfEvent(), undefined)
  const reply = await replyTo(await readHookEvent(), opener, now)
  if (reply) process.stdout.write(reply)
}

/** An agent writes its event at once. One that then leaves stdin open must not hold up the prompt. */
const SILENCE_MS = 2000
const LONGEST_WAIT_MS = 10_000

/** The JSON object on stdin. */
async function readHookEvent(): Promise<JsonObject> {
  const text = process.stdin.isTTY ? '' : decodeText(await readUntilSilent(process.stdin))
  const { value, problem } = text.trim() === '' ? { value: undefined, problem: 'is missing' } : parseJson(text)
  if (isJsonObject(value)) return value
  const fix = 'See "ctx hook --help" for how an agent runs this.'
  throw new CtxError('bad_hook_event', `The hook event on stdin ${problem ?? 'is not a JSON object'}. ${fix}`)
}

function readUntilSilent(input: NodeJS.ReadStream): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    const finish = (): void => {
      clearTimeout(silence)
      clearTimeout(deadline)
      input.destroy()
      if (size > LIMITS.hookEventBytes) reject(tooLarge('hook event', LIMITS.hookEventBytes))
      else resolve(Buffer.concat(chunks))
    }
    const silence = setTimeout(finish, SILENCE_MS)
    const deadline = setTimeout(finish, LONGEST_WAIT_MS)
    // An event that is too large is still read to its end, so that the agent's write does not fail.
    input.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size <= LIMITS.hookEventBytes) chunks.push(chunk)
      silence.refresh()
    })
    input.on('end', finish).on('error', finish)
  })
}
