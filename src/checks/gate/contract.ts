import type { z } from 'zod'
import { CtxError } from '../../base/errors.js'
import { isJsonObject } from '../../base/jsonl.js'
import { LIMITS } from '../../base/limits.js'
import { parseEvidence } from '../../evidence/document.js'
import { gateContractSchema } from '../../schemas/gate-contract.js'
import { readUserInput } from '../../workspace/user-input.js'
import { locateUserPath } from '../../workspace/user-paths.js'

export type Contract = z.infer<typeof gateContractSchema>

const KEYS = Object.keys(gateContractSchema.shape)

/** Reads the contract from `file`, which may be relative to the current folder or to the root. */
export async function loadContract(file: string, root: string): Promise<Contract> {
  const refuse = (fault: string): CtxError =>
    new CtxError('invalid_contract', `The contract "${file}" ${fault}. Correct it, or leave --contract out.`)
  const { path, exists } = locateUserPath(file, root, () => false)
  const place = file !== '-' && exists && path !== undefined ? `${root}/${path}` : file
  const document = parseEvidence((await readUserInput(place, 'contract', LIMITS.recordBytes)).replaceAll('\x1a', ''))
  if (typeof document === 'string') throw refuse(document)
  const { value } = document
  if (!isJsonObject(value)) throw refuse('is not a JSON object')
  // A contract may hold other keys, but to pass over a misspelt requirement would let the gate pass without it.
  for (const key of Object.keys(value)) {
    const meant = KEYS.find((known) => known !== key && plainKey(known) === plainKey(key))
    if (meant) throw refuse(`has the key "${key}", where "${meant}" seems to be meant`)
  }
  if (!KEYS.some((key) => key in value)) throw refuse(`has none of the keys ${KEYS.join(', ')}`)
  const { data, error } = gateContractSchema.safeParse(value)
  if (data) return data
  throw refuse(`has a bad value for "${error.issues[0]?.path.join('.')}" (${error.issues[0]?.message})`)
}

/** Without case, separators, plurals and a final `id`. */
const plainKey = (key: string): string =>
  key
    .toLowerCase()
    .replace(/[^a-z]|s/g, '')
    .replace(/id$/, '')
