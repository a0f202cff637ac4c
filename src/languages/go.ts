import { lazy } from '../base/collections.js'
import { folderOf, isUnder, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { filesAbove, filesIn, perFile, textIn } from './imports/files.js'
import { isSample, type Locator } from './imports/locator.js'
import type { Language } from './language.js'
import { goNaming } from './names/go.js'
import { anyOf, CHARACTER, DOUBLE_QUOTED, NAME, SLASH_COMMENT, starting, WORD } from './syntax/patterns.js'

const TEST_FILES = /_test\.go$/

export const go: Language = {
  id: 'go',
  family: 'go',
  extensions: ['go'],
  testFiles: TEST_FILES,
  folderIsPackage: true,
  syntax: {
    blocks: 'braces',
    openers: '/"\'`',
    comment: SLASH_COMMENT,
    literal: anyOf(DOUBLE_QUOTED, /`[^`]*`?/, CHARACTER),
    endsAtLineEnd: true,
    continuation: /\{/y,
  },
  rules: [
    {
      kind: 'function',
      pattern: starting`func\b\s*(?:\(\s*(?:${WORD}\b\s*(?=[*\w]))?\*?(?<owner>${WORD})(?:\[[^\]]*\])?\s*\)\s*)?${NAME}`,
    },
    { opens: 'type group', pattern: /^type\s*\(/ },
    { opens: 'value group', pattern: /^(?:const|var)\s*\(/ },
    { kind: 'container', pattern: starting`type\s+${NAME}(?:\[[^\]]*\])?\s+interface\b` },
    { kind: 'type', pattern: starting`type\s+${NAME}` },
    { kind: 'value', pattern: starting`(?:const|var)\s+(?!_\b)${NAME}` },
    { kind: 'container', within: ['type group'], pattern: starting`${NAME}\s+interface\b` },
    { kind: 'type', within: ['type group'], pattern: starting`${NAME}` },
    { kind: 'value', within: ['value group'], pattern: starting`(?!_\b)${NAME}` },
  ],
  isTest: ({ path, name }) =>
    TEST_FILES.test(path) && /^(?!TestMain$)(?:Test|Benchmark|Fuzz|Example)(?![a-z])/.test(name),
  locator: goLocator,
  naming: goNaming,
  imports: [
    {
      pattern: /^import\b\s*(\((?:[^()/]|\/\/.*|\/)*|.*)/gm,
      read: ([, list = '']) =>
        [...list.matchAll(/\/\/.*|["`]([^"`\n]+)["`]/g)].flatMap(([, specifier]) => (specifier ? [{ specifier }] : [])),
    },
  ],
}

/** The folders that an import path may mean, by the modules that these go.mod files declare, likeliest first. */
export function goPackageFolders(files: FileSource, manifests: readonly string[], importPath: string): string[] {
  return (
    manifests
      .map((manifest) => ({ name: moduleNameIn(files, manifest), folder: folderOf(manifest) }))
      .filter(({ name }) => name !== '' && isUnder(importPath, name))
      // A nested module's name is longer than that of the module around it.
      .sort((a, b) => b.name.length - a.name.length)
      .map(({ name, folder }) => joinPath(folder, importPath.slice(name.length)))
  )
}

const moduleNameIn = perFile((files, path) => /^[ \t]*module[ \t]+"?([^\s"]+)/m.exec(textIn(files, path))?.[1] ?? '')

function goLocator(files: FileSource): Locator {
  const allManifests = lazy(() => files.named('go.mod').filter((path) => !isSample(path)))
  const packageFiles = (manifests: string[], specifier: string): string[] | undefined =>
    goPackageFolders(files, manifests, specifier)
      .map((folder) => filesIn(files, folder, '.go').filter((path) => !TEST_FILES.test(path)))
      .find((paths) => paths.length > 0)

  return (fromPath, { specifier }) => {
    const own = packageFiles(filesAbove(files, fromPath, 'go.mod'), specifier)
    return (own ?? packageFiles(allManifests(), specifier) ?? []).map((path) => ({ path, names: [] }))
  }
}
