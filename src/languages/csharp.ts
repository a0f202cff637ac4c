import { groupBy } from '../base/collections.js'
import { classesUsed, foldersOf, perFile, perSource, targetAt } from './imports/files.js'
import { defineLanguage, type Patterns } from './language.js'
import { anyWord, classRow, forEach, functionRow, type Grammar, generic, type Row, typed } from './names/grammar.js'
import type { Node } from './names/tree.js'
import { anyOf, COMMENT, GENERICS, NAME, QUOTED, regex } from './syntax/patterns.js'

export const csharp = defineLanguage(patterns, {
  id: 'csharp',
  extensions: ['cs'],
  testFiles: /(?:Tests?|Specs?|Facts|Fixture)\.cs$/,
  folderIsPackage: true,
  isTest: ({ preamble }) =>
    /[[,]\s*(?:\w+\.)*(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)(?:Attribute)?\s*[\](,]/.test(
      preamble,
    ),
  locate(files, fromPath, { specifier }) {
    if (/^System(?:\.|$)/.test(specifier)) return []
    const folders = foldersByNamespace(files).get(specifier)
    const inNamespace = folders?.flatMap((folder) => files.inFolder(folder, '.cs'))
    if (inNamespace) return classesUsed(files, inNamespace, fromPath)
    // `using static` and aliases name a class.
    const dot = specifier.lastIndexOf('.')
    const name = specifier.slice(dot + 1)
    const file = files.named(`${name}.cs`).find((path) => namespaceIn(files, path) === specifier.slice(0, dot))
    return targetAt(file, [name])
  },
  sharedImportFiles: ['GlobalUsings.cs', 'Usings.cs'],
})

function patterns(): Patterns {
  const modifiers =
    /(?:(?:public|protected|private|internal|file|static|sealed|abstract|partial|readonly|unsafe|new|ref|virtual|override|async|extern|required)\s+)*/
  // Parentheses ahead of the name belong to a tuple type.
  const returnType = regex`${modifiers}(?:\([^()]*\))?(?:[^=({<]|${GENERICS})*?`
  const verbatimString = /"(?<=@\$?")[^"]*(?:""[^"]*)*"?/
  const rawString = /("{3,16})[\s\S]*?(?:\1|$)/
  const classLike = regex`${modifiers}(?:record\s+(?:class|struct)|class|struct|interface|record)\s+${NAME}`
  return {
    syntax: {
      openers: '/"\'#',
      comment: COMMENT.slash,
      literal: anyOf(verbatimString, rawString, QUOTED.double, QUOTED.character),
      directive: /#[^\n]*/y,
      attribute: /\[/y,
      continuation: /[.,=]/y,
    },
    rules: [
      { opens: 'top', pattern: /^namespace\b/ },
      { kind: 'container', pattern: classLike },
      { kind: 'type', pattern: regex`${modifiers}enum\s+${NAME}` },
      { kind: 'type', pattern: regex`${modifiers}delegate\s[^(]*?${NAME}(?:${GENERICS})?\s*\(` },
      { kind: 'value', within: ['member'], pattern: regex`${modifiers}const\s[^=]*?${NAME}\s*=` },
      { kind: 'function', within: ['member'], pattern: regex`[^=({]*?\b(?<name>operator\b[^(]*)\(` },
      // Methods, and properties, which are methods to all but the caller.
      { kind: 'function', within: ['member'], pattern: regex`(?!#)${returnType}${NAME}(?:${GENERICS})?\s*(?:[({]|=>)` },
    ],
    grammar: GRAMMAR,
    imports: { pattern: /^[ \t]*(?:global\s+)?using\s+(?:static\s+)?(?:\w+\s*=\s*)?(?:global::)?([\w.]+)\s*[;<]/ },
  }
}

export const namespaceIn = perFile((files, path) => /^[ \t]*namespace\s+([\w.]+)/m.exec(files.textIn(path))?.[1])

/** Any file may declare any namespace, but those of a folder nearly always share one. So one file a folder is read. */
const foldersByNamespace = perSource((files) =>
  groupBy(foldersOf(files), (folder) => {
    // The first may be a file such as AssemblyInfo.cs, which has no namespace.
    const first = files.inFolder(folder, '.cs').find((path, at) => at < 3 && namespaceIn(files, path))
    return first && namespaceIn(files, first)
  }),
)

const GENERIC_TYPES = {
  wrappers: anyWord('Task ValueTask Nullable'),
  lists: anyWord('I?List IEnumerable I?(?:ReadOnly)?Collection IReadOnlyList HashSet'),
}

/** The parser does not know `extension(T value) {…}`, so it is given a class with a primary constructor. */
const EXTENSION = 'class   _'
const isExtension = (node: Node | undefined): boolean => node?.source.startsWith(EXTENSION, node.start) === true
const isInExtension = (node: Node): boolean => isExtension(node.get('../..'))

/** The word of a name that may have type arguments. */
const wordAt = (node: Node, path: string): Node | undefined => node.get(`${path}/identifier|${path}`)

function variable(node: Node): Row {
  const outer = node.get('../..')
  const row: Row = { declares: 'name|tuple_pattern', type: typed(node.get('../type'), node.get('1')) }
  if (!outer?.type.endsWith('field_declaration')) return row
  return { ...row, kind: outer.all('modifier').some(({ text }) => text === 'const') ? 'value' : 'field', span: outer }
}

function usingDirective(node: Node): Row {
  const path = node.get('-1')
  const from = path?.text.replace(/^global::|<.*/g, '') ?? ''
  const alias = node.get('name')
  const word = alias || /\busing\s+static\b/.test(node.text) ? (path?.get('name') ?? path) : undefined
  return { imports: { from, word }, isImport: true, ...(alias ? { declares: alias } : { wildcard: 'taken' }) }
}

const GRAMMAR: Grammar = {
  parsers: ['c-sharp'],
  names: /^(?:identifier|this|base|implicit_parameter)$/,
  rewrite: (code) => code.replace(/extension(?<=^[ \t]{0,80}extension)(?=\s*[<(][^;{}=]{0,500}\{)/gm, EXTENSION),
  hasImplicitThis: true,
  attributeSuffix: 'Attribute',
  packageClause: /^[ \t]*namespace[ \t]+([\w.]+)/m,
  rows: {
    'class_declaration struct_declaration interface_declaration record_declaration': (node) =>
      !isExtension(node) && classRow('base_list/*'),
    enum_declaration: { declares: 'name', kind: 'type', opens: 'class' },
    enum_member_declaration: { declares: 'name', kind: 'enum_member' },
    delegate_declaration: { declares: 'name', kind: 'type', opens: 'function' },
    'method_declaration constructor_declaration destructor_declaration local_function_statement': (node) =>
      functionRow('returns|type', {
        isLoose: /^\([^,]*\bthis\s/.test(node.textAt('parameters')) || isInExtension(node),
      }),
    'operator_declaration conversion_operator_declaration indexer_declaration': (node) => ({
      title: /\boperator\b[^(]*|\bthis(?=\s*\[)/.exec(node.text)?.[0].trim(),
      kind: 'function',
      opens: 'function',
    }),
    // A property is a method to all but its caller.
    'property_declaration event_declaration': (node) =>
      functionRow('type', { form: 'getter', isLoose: isInExtension(node) }),
    variable_declarator: variable,
    parameter: (node) => ({
      declares: 'name',
      type: 'type',
      kind: node.get('../..')?.type === 'record_declaration' ? 'field' : undefined,
    }),
    'catch_declaration declaration_pattern declaration_expression recursive_pattern var_pattern from_clause': {
      declares: 'name',
      type: 'type',
    },
    'let_clause join_clause': { declares: 'identifier' },
    'tuple_pattern parenthesized_variable_designation': { unpacks: '*' },
    implicit_parameter: (node) => ({ declares: node }),
    foreach_statement: (node) => forEach(node, 'left', 'right'),
    type_parameter: { declares: 'name', form: 'generic' },
    'lambda_expression anonymous_method_expression': { opens: 'function', keepsThis: true },
    'block for_statement catch_clause using_statement switch_section switch_expression_arm query_expression': {
      opens: 'block',
    },
    'argument attribute_argument tuple_element': { label: 'name' },
    'namespace_declaration file_scoped_namespace_declaration': { label: 'name' },
    assignment_expression: (node) =>
      node.parent?.is('initializer_expression') &&
      node.get('left')?.is('identifier') && { member: 'left', of: '../..' },

    'member_access_expression qualified_name': (node) => ({ member: wordAt(node, 'name'), of: '0' }),
    conditional_access_expression: (node) => ({ member: wordAt(node, 'member_binding_expression/name'), of: '0' }),
    invocation_expression: { calls: 'function' },
    object_creation_expression: { makes: 'type' },
    implicit_object_creation_expression: { same: '../../type' },
    constructor_initializer: { calls: 'base|this' },
    attribute: { makes: 'name' },
    'cast_expression nullable_type primary_constructor_base_type': { same: 'type|0' },
    as_expression: { same: 'right' },
    'parenthesized_expression await_expression postfix_unary_expression': { same: '0' },
    generic_name: (node) => generic(node.get('0'), node.all('type_argument_list/*'), GENERIC_TYPES),
    array_type: { list: 'type' },
    element_access_expression: { item: 'expression' },
    'string_literal interpolated_string_expression predefined_type': { is: 'literal' },
    this: { is: 'self' },
    base: { is: 'super' },
    using_directive: usingDirective,
  },
}
