import { readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { expect, test } from 'vitest'
import { PROJECT } from './support/ctx.js'

/** From the top down. A file may import from its own layer and those below. '' is the other loose files of src/. */
const LAYERS = [
  ['cli', 'commands', 'agents'],
  ['index.ts', 'api.ts', 'library.ts'],
  ['posture', 'preview', 'guidance', 'output'],
  ['bundle'],
  ['graph'],
  ['workspace'],
  ['', 'privacy'],
]

const OUTSIDE_WORLD = /^(node:)?(fs|child_process)(\/|$)|^(simple-git|fast-glob)$/
const NETWORK = /^(node:)?(net|https?|http2|dgram|dns|tls)(\/|$)/

function layerOf(path: string): number {
  const top = path.split('/')[0]
  const place = LAYERS.findIndex((layer) => layer.includes(top))
  return place < 0 && top === path ? LAYERS.length - 1 : place
}

const SOURCES = readdirSync(`${PROJECT}src`, { recursive: true, encoding: 'utf8' }).filter((path) =>
  path.endsWith('.ts'),
)
const IMPORT = /^(?:import|export)( type)? [^'=(]*?from '([^']+)'|\bimport\('([^']+)'\)/gm
const IMPORTS = SOURCES.flatMap((from) =>
  [...readFileSync(`${PROJECT}src/${from}`, 'utf8').matchAll(IMPORT)].map(([, type, named, loaded]) => {
    const specifier = named ?? loaded
    const local = specifier.startsWith('.')
      ? posix.join(posix.dirname(from), specifier).replace(/\.js$/, '.ts')
      : undefined
    return { from, specifier, local, isTypeOnly: type !== undefined }
  }),
)

const where = (isFault: (entry: (typeof IMPORTS)[number]) => unknown) =>
  IMPORTS.filter(isFault).map(({ from, specifier }) => `${from} imports ${specifier}`)

test('every file is in a layer, and the imports are found', () => {
  expect(SOURCES.filter((path) => layerOf(path) < 0)).toEqual([])
  expect(where(({ specifier }) => specifier === 'simple-git')).toEqual(['workspace/git.ts imports simple-git'])
  expect(where(({ local }) => local === 'workspace/walk.ts')).toEqual(['workspace/snapshot.ts imports ./walk.js'])
})

test('imports point one way', () => {
  expect(where(({ from, local }) => local && SOURCES.includes(local) && layerOf(local) < layerOf(from))).toEqual([])
})

test('only src/workspace touches the disk or git, and nothing touches the network', () => {
  const touching = where(({ specifier, isTypeOnly }) => OUTSIDE_WORLD.test(specifier) && !isTypeOnly)
  expect(touching.filter((line) => !line.startsWith('workspace/'))).toEqual([])
  expect(where(({ specifier }) => NETWORK.test(specifier))).toEqual([])
})

test('the planner takes nothing but types from src/workspace', () => {
  expect(
    where(
      ({ from, local, isTypeOnly }) => from.startsWith('bundle/') && local?.startsWith('workspace/') && !isTypeOnly,
    ),
  ).toEqual([])
})
