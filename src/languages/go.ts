import { sum } from '../base/collections.js'
import { folderOf, isUnder, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { isSample, nearest, perFile, perSource, targetAt } from './imports/files.js'
import { defineLanguage, type Patterns } from './language.js'
import { anyWord, functionRow, type Grammar, type Row, unquoted } from './names/grammar.js'
import type { Node } from './names/tree.js'
import { anyOf, COMMENT, NAME, QUOTED, regex, WORD } from './syntax/patterns.js'

export const go = defineLanguage(patterns, {
  id: 'go',
  extensions: ['go'],
  testFiles: /_test\.go$/,
  folderIsPackage: true,
  isTest: ({ isTestFile, name }) => isTestFile && /^(?!TestMain$)(?:Test|Benchmark|Fuzz|Example)(?![a-z])/.test(name),
  locate(files, fromPath, { specifier }) {
    const folder = goPackageFolder(files, folderOf(fromPath), specifier)
    const paths = folder === undefined ? [] : files.inFolder(folder, '.go')
    return paths.flatMap((path) => (path.endsWith('_test.go') ? [] : targetAt(path)))
  },
})

function patterns(): Patterns {
  const functionOrMethod = regex`func\b\s*(?:\(\s*(?:${WORD}\b\s*(?=[*\w]))?\*?(?<owner>${WORD})(?:\[[^\]]*\])?\s*\)\s*)?${NAME}`
  return {
    syntax: {
      openers: '/"\'`',
      comment: COMMENT.slash,
      literal: anyOf(QUOTED.double, /`[^`]*`?/, QUOTED.character),
      endsAtLineEnd: true,
      continuation: /\{/y,
    },
    rules: [
      { kind: 'function', pattern: functionOrMethod },
      { opens: 'type group', pattern: /^type\s*\(/ },
      { opens: 'value group', pattern: /^(?:const|var)\s*\(/ },
      { kind: 'container', opens: 'block', pattern: regex`type\s+${NAME}(?:\[[^\]]*\])?\s+interface\b` },
      { kind: 'type', pattern: regex`type\s+${NAME}` },
      { kind: 'value', pattern: regex`(?:const|var)\s+(?!_\b)${NAME}` },
      { kind: 'container', opens: 'block', within: ['type group'], pattern: regex`${NAME}\s+interface\b` },
      { kind: 'type', within: ['type group'], pattern: regex`${NAME}` },
      { kind: 'value', within: ['value group'], pattern: regex`(?!_\b)${NAME}` },
    ],
    grammar: GRAMMAR,
    imports: {
      pattern: /^import\b\s*(\((?:[^()/]|\/\/.*|\/)*|.*)/,
      read: ([, list = '']) =>
        [...list.matchAll(/\/\/.*|["`]([^"`\n]+)["`]/g)].flatMap(([, specifier]) => (specifier ? { specifier } : [])),
    },
  }
}

interface Module {
  name: string
  folder: string
}

/** The folder that an import path means in `from`. It need not exist. */
export function goPackageFolder(files: FileSource, from: string, importPath: string): string | undefined {
  const placesBy = (modules: Module[]): string[] =>
    modules
      .filter(({ name }) => name !== '' && isUnder(importPath, name))
      // A nested module's name is longer than that of the module around it.
      .sort((a, b) => b.name.length - a.name.length)
      .map(({ name, folder }) => joinPath(folder, importPath.slice(name.length)))
  const exists = (folder: string): boolean => folder === '' || files.isFolder(folder)
  const used = placesBy(modulesUsedIn(files, from))
  const others = (): string[] => placesBy(allModules(files)).filter(exists)
  return used.find(exists) ?? nearest(others(), joinPath(from, 'go.mod')) ?? used[0]
}

const allModules = perSource((files) =>
  files.named('go.mod').flatMap((path) => (isSample(path) ? [] : moduleIn(files, folderOf(path)))),
)

/** The modules that a folder's code is built with, in the order in which Go prefers those of one name. */
const modulesUsedIn = perFile((files, folder): Module[] => {
  const own = files.above(folder, 'go.mod').slice(0, 1).map(folderOf)
  const [work = ''] = files.above(folder, 'go.work')
  const members = directives(files, work, 'use').map(([path = '']) => joinPath(folderOf(work), path))
  const isInWorkspace = own.every((module) => members.includes(module))
  const main = isInWorkspace ? [...own, ...members] : own
  const manifests = [...(isInWorkspace ? [work] : []), ...main.map((module) => joinPath(module, 'go.mod'))]
  return [...main.map((module) => moduleIn(files, module)), ...manifests.flatMap((path) => replacedIn(files, path))]
})

const moduleIn = perFile(
  (files, folder): Module => ({ name: directives(files, joinPath(folder, 'go.mod'), 'module')[0]?.[0] ?? '', folder }),
)

/** The modules that a file replaces with folders. */
const replacedIn = perFile((files, path): Module[] =>
  directives(files, path, 'replace').flatMap(([name = '', ...rest]) => {
    const target = rest.at(-1) ?? ''
    return /^\.\.?(?:\/|$)/.test(target) ? [{ name, folder: joinPath(folderOf(path), target) }] : []
  }),
)

/** The words of each directive with this verb in a go.mod or go.work, whether it stands alone or in a block. */
function directives(files: FileSource, path: string, verb: string): string[][] {
  const text = files.textIn(path).replace(/\/\/.*/g, '')
  return [...text.matchAll(new RegExp(String.raw`^[ \t]*${verb}\b[ \t]*(?:\(([^)]*)|(.*))`, 'gm'))]
    .flatMap(([, block, line = '']) => (block ?? line).split('\n'))
    .map((line) => Array.from(line.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word))
    .filter((words) => words.length > 0)
}

/** One of a parenthesized group has its own lines; else it has those of its keyword too. */
const spanOf = (node: Node): Node | undefined => (node.parent?.end === node.end ? node.parent : node)
const isTop = (node: Node): boolean => ['../..', '../../..'].some((path) => node.get(path)?.is('source_file'))

/** Each name takes the value in its place. Of a call's several results, only the first has a known type. */
function paired(names: Node[], values: Node[], row: Row): Row[] {
  return names.map((declares, at) => ({
    type: values[at],
    kind: values[at]?.type === 'func_literal' ? 'function' : undefined,
    ...row,
    declares,
  }))
}

function signature(node: Node): Row {
  const result = node.get('result')
  const arity = sum(node.all('parameters/*'), (item) => Math.max(1, item.all('name').length))
  return functionRow(result?.type === 'parameter_list' ? result.get('0/type') : result, { arity })
}

function typeSpec(node: Node): Row {
  const type = node.get('type')
  const embedded = node.all('type/field_declaration_list/*').filter((field) => !field.get('name'))
  const kind = type?.is('interface_type') ? 'container' : 'type'
  const others = kind === 'container' ? node.all('type/type_elem/0') : type
  const bases = type?.is('struct_type') ? embedded.flatMap((field) => field.all('type')) : others
  return { declares: 'name', kind, bases, opens: 'block', span: spanOf(node) }
}

const COLLECTION = 'slice_type array_type implicit_length_array_type map_type'

/** A key is a field of the literal's type, unless that is a map or an array. An inner literal may leave its type out. */
function keyedElement(node: Node): Row | undefined {
  const [key, literal] = [node.get('0/identifier'), node.parent]
  if (!key || !literal || typeOfLiteral(literal)?.is(COLLECTION)) return undefined
  return { member: key, of: literal, label: key }
}

function typeOfLiteral(body: Node, depth = 0): Node | undefined {
  if (body.parent?.type === 'composite_literal') return body.parent.get('type')
  const outer = body.get('../..')
  const around = outer?.type === 'keyed_element' ? outer.parent : outer
  return around && depth < 8 ? typeOfLiteral(around, depth + 1)?.get('element|value') : undefined
}

/** A generic function from outside may give a type of the workspace. These standard packages have none that does. */
const PLAIN_CALL =
  /^(?:bufio|bytes|context|exec|filepath|flag|fmt|http|httptest|io|json|log|net|os|regexp|sql|strings|time|url)\.\w+$/

function call(node: Node): Row {
  const callee = node.get('function')
  const name = callee?.text.slice(0, 40) ?? ''
  if (/^(?:new|make|append)$/.test(name)) return { same: 'arguments/0' }
  return PLAIN_CALL.test(name) ? { makes: callee } : { calls: callee }
}

function importSpec(node: Node): Row {
  const [alias, from] = [node.get('name'), unquoted(node.get('path'))]
  if (alias?.type === 'dot') return { imports: { from }, wildcard: 'taken' }
  const title = /([^/]*?)(?:[./]v\d+)?$/.exec(from)?.[1]?.replace(/^go-|-go$/, '')
  return { imports: { from }, isImport: true, ...(alias ? { declares: alias } : { title }) }
}

const GRAMMAR: Grammar = {
  parsers: ['go'],
  names: /^(?:(?:type_|field_|package_)?identifier)$/,
  builtins:
    anyWord(`_ any append bool byte cap clear close comparable complex\\d* copy delete error float\\d+ imag u?int\\d* len make
    max min new panic print println real recover rune string uintptr C`),
  hidesLocalsFromSignature: true,
  hasStaticModules: true,
  hasImplicitInterfaces: true,
  packageClause: /^package[ \t]+(\w+)/m,
  rows: {
    'function_declaration method_elem': signature,
    method_declaration: (node) => ({ ...signature(node), owner: 'receiver/0/type' }),
    'func_literal function_type': (node) => ({ opens: 'function', same: signature(node).type }),
    type_spec: typeSpec,
    type_alias: (node) => ({ declares: 'name', kind: 'type', type: 'type', span: spanOf(node) }),
    'struct_type interface_type': (node) =>
      node.parent?.type === 'type_spec' ? { opens: 'own members' } : { opens: 'members', lists: 'never' },
    field_declaration: (node) => node.get('name') && { declares: 'name', kind: 'field', type: 'type' },
    'var_spec const_spec': (node) =>
      paired(node.all('name'), node.all('value/*'), {
        kind: 'value',
        span: spanOf(node),
        ...(node.get('type') && { type: 'type' }),
        seen: isTop(node) ? undefined : 'later',
      }),
    short_var_declaration: (node) => paired(node.all('left/*'), node.all('right/*'), { seen: 'later' }),
    receive_statement: (node) => node.operator.includes(':=') && { declares: 'left/*', seen: 'later' },
    range_clause: (node) =>
      node.operator.includes(':=') && [
        { declares: 'left/0', seen: 'later' },
        { declares: 'left/1', each: 'right', seen: 'later' },
      ],
    type_case: (node) => ({ opens: 'block', inside: { declares: node.all('../alias/0'), type: 'type' } }),
    type_switch_statement: { opens: 'block', inside: { declares: 'alias/0' } },
    parameter_declaration: { declares: 'name', type: 'type' },
    variadic_parameter_declaration: (node) => ({ declares: 'name', list: 'type', type: node }),
    type_parameter_declaration: { declares: 'name', form: 'generic', seen: 'signature' },
    'block if_statement for_statement expression_switch_statement expression_case default_case communication_case': {
      opens: 'block',
    },
    keyed_element: keyedElement,
    package_clause: { label: '0' },

    selector_expression: { member: 'field', of: 'operand' },
    qualified_type: { member: 'name', of: 'package' },
    call_expression: call,
    'composite_literal type_assertion_expression type_conversion_expression': { same: 'type' },
    // One from another package, such as `atomic.Pointer[T]`, may give values of its argument.
    generic_type: (node) => ({ same: node.get('type/package') ? '*' : 'type' }),
    literal_value: (node) => ({ same: typeOfLiteral(node) }),
    'pointer_type parenthesized_expression parenthesized_type slice_expression': { same: '0' },
    unary_expression: (node) => /[&*]/.test(node.source.charAt(node.start)) && { same: 'operand' },
    [COLLECTION]: { list: 'element|value' },
    index_expression: { item: 'operand' },
    'interpreted_string_literal raw_string_literal int_literal': { is: 'literal' },
    import_spec: importSpec,
  },
}
