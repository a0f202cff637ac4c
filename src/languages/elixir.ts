import { append, lazy } from '../base/collections.js'
import type { FileSource } from '../workspace/file-source.js'
import { capturedIn, type Declarations, declaring } from './imports/declarations.js'
import { textIn } from './imports/files.js'
import type { Locator } from './imports/locator.js'
import type { ImportClause, Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import { Lexer } from './syntax/lexer.js'
import {
  anyOf,
  bracketedCode,
  HASH_COMMENT,
  interpolated,
  pattern,
  SINGLE_QUOTED,
  starting,
  WORD,
} from './syntax/patterns.js'

const DIRECTIVE =
  /^[ \t]*(?:alias|import|require|use|@behaviour)[ (]([A-Z]\w*(?:\.[A-Z]\w*)*)(?:\.\{([^{}]{0,2000})\}|,\s*as:\s*(\w+))?/gm

export const elixir: Language = onDemand(patterns, {
  id: 'elixir',
  family: 'elixir',
  extensions: ['ex', 'exs'],
  testFiles: /_test\.exs$/,
  folderIsPackage: false,
  // A namesake with its own documentation takes another number of arguments.
  isClause: (preamble) => !/^\s*@(?:doc|spec)\b/m.test(preamble),
  locator: elixirLocator,
  hasImplicitImports: true,
})

function patterns(): Patterns {
  const string = interpolated('"', `#${bracketedCode('{', '}')}`, '')
  const sigils = ['//', '||', '""', "''", '()', '[]', '{}', '<>'].map(
    ([open, close]) => `\\${open}[^\\${close}\\\\]*(?:\\\\[\\s\\S][^\\${close}\\\\]*)*\\${close}?`,
  )
  const define = /def(?:p|macrop?|guardp?|delegate|np?)?[ (]\s*/
  const name = pattern('')`(?<name>${WORD}[?!]?)`
  const anywhere = ['top', 'member', 'suite'] as const
  return {
    syntax: {
      blocks: 'indentation',
      openers: '#"\'~?',
      comment: HASH_COMMENT,
      literal: anyOf(
        /(?:~[a-zA-Z]{1,20})?("""|''')[\s\S]*?(?:\n[ \t]*\1|$)/,
        pattern('')`~[a-z]${string}|~[a-zA-Z]{1,20}(?:${sigils.join('|')})`,
        string,
        SINGLE_QUOTED,
        /(?<!\w)\?\\?\S/,
      ),
      continuation: /[)\]}|]|(?:end|else|rescue|catch|after|do|when)\b/y,
      outsideBrackets: /(?:def\w*|test|describe|@doc|@spec) /y,
    },
    rules: [
      {
        isPreamble: true,
        within: anywhere,
        pattern: /^(?:@(?:doc|typedoc|spec|impl|tag|deprecated|decorate)\b|(?:attr|slot)[ (]:)/,
      },
      { kind: 'function', within: anywhere, pattern: starting`${define}\w+ (?<name>[-+*/<>=!&|^~.]+|in|and|or) ` },
      { kind: 'function', within: anywhere, pattern: starting`(?:${define}|@(?:macro)?callback\s+)${name}` },
      {
        kind: 'container',
        within: anywhere,
        opens: 'member',
        pattern: starting`def(?:module|protocol|impl)[ (]\s*(?:\w+\.)*:?${name}`,
      },
      { kind: 'test', within: anywhere, pattern: starting`(?:test|property)[ (]\s*(?<name>${string})` },
      { kind: 'suite', within: anywhere, opens: 'suite', pattern: starting`describe[ (]\s*(?<name>${string})` },
      { kind: 'type', pattern: starting`@(?:typep?|opaque)\s+${name}` },
      {
        kind: 'value',
        pattern: starting`@(?!(?:moduledoc|moduletag|behaviour|derive|compile|dialyzer|\w+_compile|enforce_keys)\b)${name}[ (]`,
      },
      { within: anywhere, opens: 'same', pattern: /^(?:if|unless|for|describe)\b/ },
    ],
    imports: [{ pattern: DIRECTIVE, read: readDirective }],
  }
}

function readDirective([, module = '', several, alias]: RegExpExecArray): ImportClause[] {
  if (several !== undefined)
    return (several.match(/[A-Z][\w.]*/g) ?? []).map((inner) => ({ specifier: `${module}.${inner}` }))
  return [{ specifier: module, aliases: new Map(alias ? [[alias, '*']] : []) }]
}

const MODULE = /^def(?:module|protocol)[ (]([\w.]+)/gm

function elixirLocator(files: FileSource): Locator {
  const modules = lazy(() => {
    const declarations: Declarations = new Map()
    for (const path of files.paths.filter((each) => /(?<!_test)\.exs?$/.test(each)))
      for (const name of capturedIn(files, path, MODULE)) append(declarations, name, path)
    return declarations
  })

  return (fromPath, { specifier }) => {
    const wanted = specifier === '' ? modulesNamedIn(textIn(files, fromPath)) : [specifier]
    // A module that is defined inside another is in that one's file.
    const known = wanted.map((name) => (modules().has(name) ? name : name.replace(/^(\w+\..*)\.\w+$/, '$1')))
    return declaring(modules(), new Set(known), fromPath).map(({ path }) => ({ path, names: [] }))
  }
}

/** Any module can be used by its name alone, whose first part may be an alias. */
function modulesNamedIn(text: string): string[] {
  const aliased = new Map<string, string>()
  for (const { specifier, aliases } of [...text.matchAll(DIRECTIVE)]
    .filter(([line]) => line.includes('alias'))
    .flatMap(readDirective))
    aliased.set([...(aliases?.keys() ?? [])][0] ?? specifier.slice(specifier.lastIndexOf('.') + 1), specifier)
  const lexer = new Lexer(text, elixir.syntax)
  const names = new Set<string>()
  let reached = 0
  for (const { index, 1: first = '', 2: rest } of text.matchAll(
    /(?<![\w.:])([A-Z]\w*)((?:\.[A-Z]\w*){0,12})(?!\w|\.[{A-Z])/g,
  )) {
    reached = lexer.advance(reached, index)
    if (reached === index) names.add((aliased.get(first) ?? first) + rest)
  }
  return [...names]
}
