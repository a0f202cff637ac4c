import { append, unique } from '../base/collections.js'
import { type Declarations, declaring } from './imports/declarations.js'
import { capturedIn, perSource, targetAt } from './imports/files.js'
import { defineLanguage, type ImportClause, type Language, moduleClause, type Patterns } from './language.js'
import { Lexer } from './syntax/lexer.js'
import { anyOf, COMMENT, interpolated, QUOTED, regex, WORD } from './syntax/patterns.js'

const DIRECTIVE =
  /^[ \t]*(?:alias|import|require|use|@behaviour)[ (]([A-Z]\w*(?:\.[A-Z]\w*)*)(?:\.\{([^{}]{0,2000})\}|,\s*as:\s*(\w+))?/gm

export const elixir: Language = defineLanguage(patterns, {
  id: 'elixir',
  extensions: ['ex', 'exs'],
  testFiles: /_test\.exs$/,
  // A namesake with its own documentation takes another number of arguments.
  isClause: (preamble) => !/^\s*@(?:doc|spec)\b/m.test(preamble),
  locate(files, fromPath, { specifier }) {
    const modules = modulesOf(files)
    const wanted = specifier === '' ? modulesNamedIn(files.textIn(fromPath)) : [specifier]
    // A module that is defined inside another is in that one's file.
    const known = wanted.map((name) => (modules.has(name) ? name : name.replace(/^(\w+\..*)\.\w+$/, '$1')))
    return declaring(modules, new Set(known), fromPath).flatMap(({ path }) => targetAt(path))
  },
  hasImplicitImports: true,
})

function patterns(): Patterns {
  const string = interpolated('"', ['#{'], '')
  const sigils = ['//', '||', '""', "''", '()', '[]', '{}', '<>'].map(
    ([open, close]) => `\\${open}[^\\${close}\\\\]*(?:\\\\[\\s\\S][^\\${close}\\\\]*)*\\${close}?`,
  )
  const define = /def(?:p|macrop?|guardp?|delegate|np?)?[ (]\s*/
  const name = regex`(?<name>${WORD}[?!]?)`
  const anywhere = ['top', 'member', 'suite'] as const
  const annotation = /^(?:@(?:doc|typedoc|spec|impl|tag|deprecated|decorate)\b|(?:attr|slot)[ (]:)/
  const constant = regex`@(?!(?:moduledoc|moduletag|behaviour|derive|compile|dialyzer|\w+_compile|enforce_keys)\b)${name}[ (]`
  return {
    syntax: {
      blocks: 'indentation',
      openers: '#"\'~?',
      comment: COMMENT.hash,
      literal: anyOf(
        /(?:~[a-zA-Z]{1,20})?("""|''')[\s\S]*?(?:\n[ \t]*\1|$)/,
        regex`~[a-z]${string}|~[a-zA-Z]{1,20}(?:${sigils.join('|')})`,
        string,
        QUOTED.single,
        /(?<!\w)\?\\?\S/,
      ),
      continuation: /[)\]}|]|(?:end|else|rescue|catch|after|do|when)\b/y,
      outsideBrackets: /(?:def\w*|test|describe|@doc|@spec) /y,
    },
    rules: [
      { isPreamble: true, within: anywhere, pattern: annotation },
      { kind: 'function', within: anywhere, pattern: regex`${define}\w+ (?<name>[-+*/<>=!&|^~.]+|in|and|or) ` },
      { kind: 'function', within: anywhere, pattern: regex`(?:${define}|@(?:macro)?callback\s+)${name}` },
      { kind: 'container', within: anywhere, pattern: regex`def(?:module|protocol|impl)[ (]\s*(?:\w+\.)*:?${name}` },
      { kind: 'test', pattern: regex`(?:test|property)[ (]\s*(?<name>${string})` },
      { kind: 'suite', pattern: regex`describe[ (]\s*(?<name>${string})` },
      { kind: 'type', pattern: regex`@(?:typep?|opaque)\s+${name}` },
      { kind: 'value', pattern: constant },
      { within: anywhere, opens: 'same', pattern: /^(?:if|unless|for|describe)\b/ },
    ],
    imports: { pattern: DIRECTIVE, read: readDirective },
  }
}

function readDirective([, module = '', several, alias]: RegExpExecArray): ImportClause[] {
  if (several !== undefined)
    return (several.match(/[A-Z][\w.]*/g) ?? []).map((inner) => ({ specifier: `${module}.${inner}` }))
  return [moduleClause(module, undefined, alias)]
}

const modulesOf = perSource((files) => {
  const modules: Declarations = new Map()
  for (const path of files.paths.filter((each) => /(?<!_test)\.exs?$/.test(each)))
    for (const name of capturedIn(files, path, /^def(?:module|protocol)[ (]([\w.]+)/gm)) append(modules, name, path)
  return modules
})

const MODULE_NAME = /(?<![\w.:])([A-Z]\w*)((?:\.[A-Z]\w*){0,12})(?!\w|\.[{A-Z])/g

/** Any module can be used by its name alone, whose first part may be an alias. */
function modulesNamedIn(text: string): string[] {
  const aliased = new Map<string, string>()
  const directives = [...text.matchAll(DIRECTIVE)].filter(([line]) => line.includes('alias'))
  for (const { specifier, aliases } of directives.flatMap(readDirective))
    aliased.set([...(aliases?.keys() ?? [])][0] ?? specifier.slice(specifier.lastIndexOf('.') + 1), specifier)
  const names = new Lexer(text, elixir.syntax).inCode(text.matchAll(MODULE_NAME))
  return unique(names.map(([, first = '', rest]) => (aliased.get(first) ?? first) + rest))
}
