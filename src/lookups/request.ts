import { CtxError } from '../base/errors.js'
import { badRequest, COMMON_CHECKS, checkKeys, textCheck } from '../task/request.js'

const MAX_NAMES = 20

/** A question about one name. */
export interface SymbolRequest {
  /** `name`, `Owner.name`, `Owner::name`, `path:line` or `path:name`; or a flag, a variable or a settings key. */
  name: string
  /** The most uses to list. */
  maxItems?: number
  maxBytes?: number
  /** Add the redacted lines of each definition. */
  excerpts?: boolean
  now?: string | Date
}

/** A question about several names, which share the budget. */
export interface SymbolsRequest extends Omit<SymbolRequest, 'name'> {
  names: readonly string[]
}

/** A request for a first look. */
export interface MapRequest {
  /** A folder, or a file to outline. The default is the root. */
  path?: string
  maxBytes?: number
  now?: string | Date
}

/** Throws a `CtxError` for a request that cannot be answered. */
export function checkSymbolRequest(request: SymbolRequest): void {
  checkKeys(request, { name: textCheck('name'), ...COMMON_CHECKS })
  if (!request.name?.trim())
    throw new CtxError('no_signal', 'There is no name to look up. Give one such as Cart.total.')
}

export function checkSymbolsRequest(request: SymbolsRequest): void {
  const { names, ...rest } = { ...request }
  if (!Array.isArray(names) || 'name' in rest)
    throw badRequest('The request must have "names", a list such as ["Cart.total"], and no "name".')
  if (names.length > MAX_NAMES)
    throw badRequest(`There are ${names.length} names. Give at most ${MAX_NAMES} in one call.`)
  for (const name of names.length > 0 ? names : ['']) checkSymbolRequest({ ...rest, name })
}

export const checkMapRequest = (request: MapRequest): void =>
  checkKeys(request, { path: textCheck('path'), maxBytes: COMMON_CHECKS.maxBytes, now: COMMON_CHECKS.now })
