import { createRequire } from 'node:module'

/** The module is slow to load, and only JSON has hashes. */
export function sha256(content: string | Buffer): string {
  const { createHash } = createRequire(import.meta.url)('node:crypto') as typeof import('node:crypto')
  return createHash('sha256').update(content).digest('hex')
}
