import { readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { describe, expect, test } from 'vitest'
import { PROJECT } from './support/ctx.js'

/**
 * Each folder of src/ is a layer, from the top down. `uses` is all that it may import, and `types` what it may take
 * only types from. Every layer may use base/, which imports no layer.
 */
const LAYERS: Record<string, { why: string; uses: string; types?: string }> = {
  'start.ts': { why: 'It starts git before the rest is loaded.', uses: 'cli workspace' },
  'main.ts': { why: 'It starts oclif with the commands.', uses: 'commands cli' },
  commands: { why: 'Flags in, one library call, print.', uses: 'cli agents connect output task workspace' },
  cli: { why: 'What all commands share.', uses: 'library.ts output task workspace' },
  agents: {
    why: 'A protocol in, one library call, a reply.',
    uses: 'library.ts task output languages privacy workspace',
    types: 'schemas',
  },
  'index.ts': {
    why: 'What other programs may import.',
    uses: 'library.ts task guidance output',
    types: 'lookups schemas',
  },
  'library.ts': {
    why: 'The one way in, so that nothing goes around redaction.',
    uses: 'checks connect preview lookups task guidance languages beads workspace',
    types: 'schemas',
  },
  checks: {
    why: 'The steps of doctor, runpack, verify, the gate and the graph report. They neither score nor search.',
    uses: 'connect preview task output schemas graph runners languages beads evidence privacy workspace',
  },
  connect: { why: "An agent's settings, and edits to them.", uses: 'output workspace', types: 'schemas' },
  preview: {
    why: 'The steps of a preview, in order. Only they wait for anything.',
    uses: 'lookups offers bundle rank search task guidance output graph runners languages beads privacy workspace',
    types: 'schemas evidence',
  },
  lookups: {
    why: '`ctx symbol` and `ctx map`. They rank nothing.',
    uses: 'task guidance output graph runners languages privacy workspace',
    types: 'schemas',
  },
  offers: {
    why: 'Which lines a task may need follows from plain data.',
    uses: 'bundle rank task languages',
    types: 'search graph',
  },
  bundle: {
    why: 'The same ranking and budget give the same bundle.',
    uses: 'rank graph languages',
    types: 'beads evidence privacy',
  },
  rank: {
    why: 'Weights can be tested and refitted on plain data.',
    uses: 'search task languages',
    types: 'graph beads privacy workspace',
  },
  search: {
    why: 'It finds and opens files, and knows no weight.',
    uses: 'task graph languages privacy workspace',
    types: 'beads',
  },
  task: {
    why: 'It reads a request, before anything is searched.',
    uses: 'guidance graph runners languages privacy workspace',
    types: 'schemas beads',
  },
  guidance: { why: 'Lessons, rule files and patterns.', uses: 'output privacy workspace', types: 'schemas' },
  output: { why: 'Renderers import no step.', uses: 'languages privacy', types: 'schemas' },
  schemas: { why: 'The public shapes.', uses: 'graph beads evidence privacy workspace' },
  graph: { why: 'One set of edges, with no runner in it.', uses: 'languages beads evidence privacy workspace' },
  runners: { why: 'Commands and logs, whatever the request.', uses: 'languages', types: 'workspace' },
  beads: { why: 'One outside format, from bytes to meaning.', uses: 'privacy workspace' },
  evidence: { why: 'One outside format, from bytes to meaning.', uses: 'privacy workspace' },
  privacy: { why: 'It depends on no setting, so it cannot be switched off.', uses: 'languages' },
  languages: { why: 'Syntax and imports follow from text alone.', uses: '', types: 'workspace' },
  workspace: { why: 'Files and git, with no knowledge of what a file means.', uses: '' },
}

interface Import {
  from: string
  specifier: string
  isTypeOnly: boolean
}

const NAMES = Object.keys(LAYERS)
const listOf = (names = '') => names.split(' ').filter(Boolean)
const layerOf = (path: string) => path.split('/')[0].replace(/^base$/, '')
const targetOf = ({ from, specifier }: Import) =>
  specifier.startsWith('.') ? posix.join(posix.dirname(from), specifier).replace(/\.js$/, '.ts') : undefined

function isAllowed(entry: Import) {
  const [from, to] = [layerOf(entry.from), layerOf(targetOf(entry) ?? '')]
  const { uses, types } = LAYERS[from] ?? {}
  return to === '' || to === from || listOf(uses).includes(to) || (entry.isTypeOnly && listOf(types).includes(to))
}

const IMPORT = /^(?:import|export)( type)? [^'=(]*?from '([^']+)'|(?:^import |\bimport\()'([^']+)'/gm
const importsIn = (from: string, text: string): Import[] =>
  [...text.matchAll(IMPORT)].map(([, type, named, loaded]) => ({
    from,
    specifier: named ?? loaded,
    isTypeOnly: !!type,
  }))

const SOURCES = readdirSync(`${PROJECT}src`, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({ path: path.replaceAll('\\', '/'), text: readFileSync(`${PROJECT}src/${path}`, 'utf8') }))
const IMPORTS = SOURCES.flatMap(({ path, text }) => importsIn(path, text))

const where = (isFault: (entry: Import) => unknown) =>
  IMPORTS.filter(isFault).map(({ from, specifier }) => `${from} imports ${specifier}`)

test('every folder is a layer, and uses only layers below it', () => {
  expect(new Set(SOURCES.map(({ path }) => layerOf(path)))).toEqual(new Set(['', ...NAMES]))
  for (const [name, { uses, types }] of Object.entries(LAYERS)) {
    const above = [...listOf(uses), ...listOf(types)].filter((used) => NAMES.indexOf(used) <= NAMES.indexOf(name))
    expect(above, name).toEqual([])
  }
})

test('each import is one that its layer may make', () => {
  expect(where((entry) => !isAllowed(entry))).toEqual([])
})

test('an import planted between any two layers is refused, unless the source already makes one', () => {
  const made = new Set(
    IMPORTS.filter(({ isTypeOnly }) => !isTypeOnly).map(
      (each) => `${layerOf(each.from)}>${layerOf(targetOf(each) ?? '')}`,
    ),
  )
  const fileIn = (layer: string) => (layer.endsWith('.ts') ? layer : posix.join(layer || 'base', 'planted.ts'))
  const unnoticed = ['', ...NAMES].flatMap((from) =>
    NAMES.filter((to) => to !== from && !made.has(`${from}>${to}`)).flatMap((to) => {
      const specifier = `./${posix.relative(posix.dirname(fileIn(from)), fileIn(to))}`.replace(/\.ts$/, '.js')
      const planted = importsIn(fileIn(from), `import { x } from '${specifier}'`)
      return planted.every(isAllowed) ? `${from} may import ${to}` : []
    }),
  )
  expect(unnoticed).toEqual([])
})

test('only src/workspace touches the disk or git, and nothing touches the network', () => {
  const outsideWorld = /^(node:)?(fs|child_process)(\/|$)|^(simple-git|fast-glob)$/
  const touching = where(({ specifier, isTypeOnly }) => outsideWorld.test(specifier) && !isTypeOnly)
  expect(touching).toContain('workspace/git/git.ts imports simple-git')
  // The parser reads its own grammars, and nothing of the user's.
  expect(touching.filter((line) => !line.startsWith('workspace/'))).toEqual([
    'languages/names/parser.ts imports node:fs',
  ])
  expect(where(({ specifier }) => /^(node:)?(net|https?|http2|dgram|dns|tls)(\/|$)/.test(specifier))).toEqual([])
})

describe('after the files are opened, each step takes and gives plain data', () => {
  const PURE = /^(rank|offers|bundle)\//
  /** Through these, a step could read a file, start git, parse or mask. */
  const READERS =
    /^(graph\/(workspace-graph|file-facts|find-words)|workspace\/(snapshot|file-content|file-source|disk-files|git\/git)|languages\/names\/(parser|read|file-names)\.|privacy\/redact|search\/name-search)/

  /** What the pure steps may not import, even as a type, and what they may not reach through code that runs. */
  function breaches(imports: Import[]) {
    const direct = imports.filter((entry) => PURE.test(entry.from) && READERS.test(targetOf(entry) ?? ''))
    const reached = new Set(SOURCES.map(({ path }) => path).filter((path) => PURE.test(path)))
    const indirect: Import[] = []
    for (const from of reached) {
      for (const entry of imports.filter((each) => each.from === from && !each.isTypeOnly)) {
        const target = targetOf(entry) ?? entry.specifier
        if (READERS.test(target) || /^node:(fs|child_process)/.test(target)) indirect.push(entry)
        else reached.add(target)
      }
    }
    return [...new Set([...direct, ...indirect])].map(({ from, specifier }) => `${from} imports ${specifier}`)
  }

  test('none can reach a file, git, the parser or the masks, and none waits', () => {
    expect(breaches(IMPORTS)).toEqual([])
    const waiting = SOURCES.filter(({ path, text }) => PURE.test(path) && /\b(await|async)\b|Promise</.test(text))
    expect(waiting.map(({ path }) => path)).toEqual([])
  })

  test.each([
    ['rank/files.ts', "import type { FileFacts } from '../graph/file-facts.js'"],
    ['offers/table.ts', "import { startParser } from '../languages/names/parser.js'"],
    ['search/term-counts.ts', "import { maskSecrets } from '../privacy/redact.js'"],
  ])('a breach in %s is seen', (path, line) => {
    expect(breaches([...IMPORTS, ...importsIn(path, line)])).toHaveLength(1)
  })
})

test('nothing sets a V8 flag, since one that is set in mid-run can crash the process', () => {
  expect(where(({ specifier }) => /^(node:)?v8$/.test(specifier))).toEqual([])
})
