// The licences of bundled packages ask that their notices travel with each copy of their code.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Writes the notice of each package that one of the `bundled` files belongs to. */
export function buildNotices(bundled) {
  const folders = new Set(bundled.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []))
  const notices = [...new Set([...folders].map(noticeOf))].sort()
  const opening = 'The files in this folder hold code from these packages.'
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${[opening, ...notices].join(`\n\n${'='.repeat(80)}\n\n`)}\n`)
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim())
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled.`)
  const credit = [license, author?.name ?? author].filter(Boolean).join(', ')
  return [`${name} ${version} (${credit})`, ...texts].join('\n\n')
}
