// The offers for one more of a kind: the sibling to copy, and where it is declared, registered, dispatched and documented.
import { groupBy } from '../base/collections.js'
import { oneLine } from '../base/lines.js'
import { depthOf } from '../base/paths.js'
import { roleOf } from '../languages/roles.js'
import type { Hits } from '../search/grep.js'
import type { Sibling } from '../search/peers.js'
import { NEEDS } from './needs.js'
import { inContext, type OfferSource, offerOf, type Place, SHORT_FILE_BYTES, wholeAround } from './source.js'

/** The places in this many files of each role are quoted, and this many in each. `matches` lists the others. */
const MAX_FILES = { source: 8, other: 3, doc: 2, test: 0, evidence: 0 }
const MAX_IN_FILE = { code: 6, doc: 2 }
const MAX_PLACES = 16

/** A doc near the top is the project's own, where deeper ones are often its translations. */
export const quotedFilesOf = ({ lines }: Hits): string[] =>
  [...groupBy(lines.keys(), roleOf)].flatMap(([role, paths]) =>
    paths.sort((a, b) => (role === 'source' ? 0 : depthOf(a) - depthOf(b))).slice(0, MAX_FILES[role]),
  )

const needOf = ({ isGuess }: Sibling): number => (isGuess ? NEEDS.guessedSibling : NEEDS.sibling)

/** Comments in code are left out. */
export const siblingPlaces: OfferSource = (input) => {
  const places = input.siblings.flatMap((hits) =>
    quotedFilesOf(hits).flatMap((path) => {
      const { lines } = input.found.file(path)
      const why = `has ${hits.pattern}, a sibling of ${hits.siblingOf}`
      const isDoc = roleOf(path) === 'doc'
      return (hits.lines.get(path) ?? [])
        .filter((line) => isDoc || !/^\s*(?:\/[/*]|[*#])/.test(lines.text(oneLine(line))))
        .slice(0, MAX_IN_FILE[isDoc ? 'doc' : 'code'])
        .map((line) => ({ path, ...oneLine(line), strength: needOf(hits), why }))
    }),
  )
  // Each file has its first place before any has a second.
  const byFile = groupBy(places, ({ path }) => path)
  const turnOf = (place: (typeof places)[number]): number => byFile.get(place.path)?.indexOf(place) ?? 0
  const first = places.toSorted((a, b) => turnOf(a) - turnOf(b)).slice(0, MAX_PLACES)
  return inContext(input, first, ({ strength }) => strength, 'member')
}

/** A short file whole, or else its longest definition. */
export const siblingItself: OfferSource = (input) =>
  input.siblings.flatMap((sibling) => {
    const { path = '', siblingOf } = sibling
    const lines = input.files.at(path)?.lines
    if (!lines?.count) return []
    const why = `is a sibling of ${siblingOf}`
    const whole: Place = { path, need: needOf(sibling), why, origin: 'member', firstLine: 1, lastLine: lines.count }
    const [longest] = input.found.file(path).outline.toSorted((a, b) => lines.size(b) - lines.size(a))
    const isShort = lines.bytes.length <= SHORT_FILE_BYTES
    return isShort ? offerOf(input, whole, []) : wholeAround(input, { ...whole, ...longest })
  })
