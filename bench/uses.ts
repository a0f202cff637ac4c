// Compares the uses that ctx finds with a language server's references. docs/lookups.md has the method.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { openWorkspace } from '../src/index.js'
import type { SymbolReport } from '../src/schemas/lookups.js'
import { positiveInteger, quit, readArguments } from './script.js'
import { type Answer, askServer } from './uses/answers.js'

const { values, positionals } = readArguments(
  'npm run bench:uses -- REPOSITORY --language typescript|python|go|java --server COMMAND --answers FILE [--names N] [--seed N] [--verbose]',
  {
    language: { type: 'string', default: '' },
    server: { type: 'string' },
    answers: { type: 'string' },
    names: { type: 'string', default: '50' },
    seed: { type: 'string', default: '1' },
    verbose: { type: 'boolean' },
  },
)
const root = resolve(positionals[0] as string)
const saved = values.answers ?? quit("Give --answers, the file that keeps the server's answers between runs.")
if (!existsSync(saved)) {
  const server = values.server ?? quit(`${saved} does not exist yet, so give --server.`)
  const draw = { count: positiveInteger('--names', values.names), seed: positiveInteger('--seed', values.seed) }
  writeFileSync(saved, JSON.stringify(await askServer(root, values.language, server, draw)))
}
const { files, answers } = JSON.parse(readFileSync(saved, 'utf8')) as { files: string[]; answers: Answer[] }

/** The places of a definition's overloads: its lines that start as its signature does. */
function signaturesOf({ name, source_path, signature, line_end }: SymbolReport['implementations'][number]): string[] {
  const lines = readFileSync(resolve(root, source_path), 'utf8')
    .split('\n')
    .slice(signature.line - 1, line_end)
  const start = `${lines[0]?.split(name)[0]}${name}`
  return lines.flatMap((text, at) =>
    at === 0 || text.startsWith(start) ? `${source_path}:${signature.line + at}` : [],
  )
}

const known = new Set(files)
const workspace = openWorkspace(root)
const totals = { true: 0, found: 0, code: 0, codeRight: 0, certain: 0, certainRight: 0, grep: 0, grepRight: 0 }
for (const { name, path, line, references, declarations } of answers) {
  const truth = new Set(references)
  // The server can judge only the files that it was given.
  const isJudged = (place: string): boolean =>
    known.has(place.replace(/:\d+$/, '')) && (truth.has(place) || !declarations.includes(place))
  const ask = (what: string | number): Promise<SymbolReport> =>
    workspace.symbol({ name: `${path}:${what}`, maxItems: 100_000 })
  // A line may define several names.
  const atLine = await ask(line)
  const report = atLine.definitions.some((each) => name.includes(each.name)) ? atLine : await ask(name)
  // Some servers count an overload or an override among the references, where ctx lists it apart.
  const listedApart = [...report.definitions, ...report.implementations].flatMap(signaturesOf)
  const uses = report.uses
    .map((use) => ({ ...use, place: `${use.source_path}:${use.line}` }))
    .filter(({ place }) => isJudged(place))
  const grepped = execFileSync('rg', ['-wnF', '--no-heading', '--hidden', '--', name, '.'], {
    cwd: root,
    maxBuffer: 2 ** 30,
  })
    .toString()
    .split('\n')
    .flatMap((row) => /^\.\/([^:]+:\d+):/.exec(row)?.[1] ?? [])
    .filter(isJudged)
  const right = (some: typeof uses): number => some.filter(({ place }) => truth.has(place)).length
  const [code, certain] = [uses.filter(({ kind }) => kind !== 'text'), uses.filter((use) => use.certain)]
  totals.true += truth.size
  const missed = references.filter((place) => !listedApart.includes(place) && !uses.some((use) => use.place === place))
  totals.found += truth.size - missed.length
  totals.code += code.length
  totals.codeRight += right(code)
  totals.certain += certain.length
  totals.certainRight += right(certain)
  totals.grep += grepped.length
  totals.grepRight += grepped.filter((place) => truth.has(place)).length
  if (!values.verbose) continue
  const faults = {
    missed,
    wrong: certain.flatMap(({ place }) => (truth.has(place) ? [] : place)),
    unsure: code.flatMap(({ place, certain: isCertain }) => (!isCertain && truth.has(place) ? place : [])),
    noise: code.flatMap(({ place, certain: isCertain }) => (isCertain || truth.has(place) ? [] : place)),
  }
  for (const [fault, places] of Object.entries(faults))
    if (places.length > 0)
      console.log(`${name} ${path}:${line} ${fault} ${places.length}: ${places.slice(0, 3).join(' ')}`)
}

const share = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`
console.table({
  [basename(root)]: {
    members: `${answers.filter(({ isMember }) => isMember).length} of ${answers.length}`,
    references: totals.true,
    found: share(totals.found, totals.true),
    'listed right': share(totals.codeRight, totals.code),
    'found certain': share(totals.certainRight, totals.found),
    'listed certain': share(totals.certain, totals.code),
    'certain right': share(totals.certainRight, totals.certain),
    'rg found': share(totals.grepRight, totals.true),
    'rg right': share(totals.grepRight, totals.grep),
  },
})
