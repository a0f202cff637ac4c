import { isTestCode } from '../languages/definition.js'
import { overlaps } from '../lines.js'
import type { RankedFile } from '../rank/files.js'
import { bestSpan, type RankedLines } from '../rank/spans.js'
import type { FacetMatch } from '../search/facet-match.js'
import type { Search } from '../search/search.js'
import { pathItem } from './file-items.js'
import type { Item } from './item.js'
import { bestTestSpan, type Claim } from './selection.js'

/** What a bundle is mixed from. Each list is best first. */
export interface Ingredients {
  files: readonly RankedFile[]
  /** The files whose tests check the work. */
  testFiles: readonly RankedFile[]
  linesOf(file: RankedFile): RankedLines | undefined
  requestedBead: Item | undefined
  otherBeads: readonly Item[]
  evidence: readonly Item[]
}

/** Files of the leading roles that each get at least their best span, so that one file cannot crowd out the rest. */
const SURE_FILES = 5
const GIVEN_SHARE = 1 / 3
const LEAST_DOC_RELEVANCE = 0.3
const LEAST_OTHER_RELEVANCE = 0.9

/** What room is held for, most needed first, so that a small budget still gets a mix. */
export function claimsOf(ingredients: Ingredients, { found: searched, matches }: Search, maxItems: number): Claim[] {
  const { files, testFiles, linesOf, requestedBead, otherBeads, evidence } = ingredients
  const claimed = new Set<RankedFile>()
  const fileClaim = (file: RankedFile | undefined): Claim[] => {
    if (!file || claimed.has(file)) return []
    claimed.add(file)
    const source = linesOf(file)
    if (!source) return [{ item: pathItem(file, searched) }]
    const { definition } = source.best
    const isAskedFor =
      definition !== undefined &&
      claimed.size <= 2 &&
      matches.some((match) => match.naming(definition).inTitle && match.facet.kind === 'query')
    return [{ source, span: source.best, whole: isAskedFor }]
  }
  const testClaim = (file: RankedFile | undefined): Claim[] => {
    const source = file && linesOf(file)
    if (file?.role === 'test') claimed.add(file)
    return source ? [{ source, span: bestTestSpan(source) }] : []
  }
  const itemClaims = (items: readonly (Item | undefined)[]): Claim[] => items.flatMap((item) => (item ? { item } : []))

  const failing = files.flatMap((file) => failingClaims(file, linesOf, matches)).slice(0, Math.ceil(maxItems / 8))
  const given = files.filter((file) => file.given).slice(0, Math.ceil(GIVEN_SHARE * maxItems))
  const found = files.filter((file) => !file.given)
  const code = found.filter(({ role }) => role === 'source')
  const isEditWide = matches.some(({ facet }) => facet.kind === 'bead' || facet.kind === 'changed')
  const docs = found.filter(({ role }) => role === 'doc')
  const bestDoc = docs.find(({ relevance }) => relevance >= LEAST_DOC_RELEVANCE) ?? docs[0]
  const isWorthReading = (doc: RankedFile): boolean => {
    const heading = linesOf(doc)?.best.definition
    return (
      doc.relevance >= LEAST_DOC_RELEVANCE ||
      (heading !== undefined && matches.some((match) => match.naming(heading).inTitle))
    )
  }
  const leading = isEditWide ? found.filter(({ role }) => role !== 'other') : code
  return [
    ...itemClaims([requestedBead]),
    ...failing.slice(0, 1),
    ...fileClaim(given[0] ?? found[0]),
    ...fileClaim(code[0]),
    ...testClaim(testFiles[0]),
    ...given.flatMap(fileClaim),
    ...given.slice(0, 2).flatMap((file) => exercisedClaim(linesOf(file))),
    ...fileClaim(found[0]),
    ...itemClaims(evidence.slice(0, 1)),
    ...fileClaim(leading[1]),
    ...fileClaim(bestDoc && isWorthReading(bestDoc) ? bestDoc : undefined),
    ...itemClaims(otherBeads.slice(0, 1)),
    ...failing.slice(1),
    ...leading.slice(0, SURE_FILES + (isEditWide ? 1 : 0)).flatMap(fileClaim),
    ...code.slice(0, 3).flatMap(fileClaim),
    ...fileClaim(found.find(({ role, relevance }) => role === 'other' && relevance >= LEAST_OTHER_RELEVANCE)),
    ...found
      .filter(({ path }) => matches.some((match) => match.namedPaths().has(path)))
      .slice(0, 3)
      .flatMap(fileClaim),
    ...itemClaims([evidence[1], evidence[2], otherBeads[1]]),
  ]
}

/** Where a failing test is inline, the best lines of its file that are not tests. */
function exercisedClaim(source: RankedLines | undefined): Claim[] {
  if (source?.file.given !== 'failing' || source.file.role !== 'source') return []
  const span = bestSpan(source.spans.filter(({ definition }) => definition && !isTestCode(definition)))
  return span ? [{ source, span, whole: true }] : []
}

/** The failing tests in a file, each whole. */
function failingClaims(file: RankedFile, linesOf: Ingredients['linesOf'], matches: readonly FacetMatch[]): Claim[] {
  const tests = matches.flatMap(({ facet }) => facet.failingTests.get(file.path) ?? [])
  const source = tests.length > 0 ? linesOf(file) : undefined
  return tests.flatMap((test) => {
    const span = source?.spans.find((each) => each.definition?.name === test.name && overlaps(each, test))
    return source && span ? { source, span, whole: true } : []
  })
}
