import { classesUsed, foldersOf, nearestEndingIn, perFile, targetAt } from './imports/files.js'
import { defineLanguage, type Patterns } from './language.js'
import { anyWord, classRow, forEach, functionRow, type Grammar, generic, type Row, typed } from './names/grammar.js'
import type { Node } from './names/tree.js'
import { AT_ATTRIBUTE, anyOf, COMMENT, NAME, QUOTED, regex } from './syntax/patterns.js'

export const java = defineLanguage(patterns, {
  id: 'java',
  extensions: ['java'],
  testFiles: /(?:(?:Tests?|TestCase|[a-z\d]IT)|(?:^|\/)Test[A-Z][^/]*)\.java$/,
  folderIsPackage: true,
  isTest: ({ isTestFile, name, preamble }) =>
    /(?<![{\w])@(?:\w+\.)*(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory)\b/.test(preamble) ||
    (/^test[A-Z_]/.test(name) && isTestFile),
  locate(files, fromPath, { specifier, names }) {
    const segments = specifier.split('.')
    // A nested class is in the file of the outermost one, whose name is the first with a capital.
    const outermost = segments.findIndex((segment) => /^[A-Z]/.test(segment))
    const stems = [segments.length, outermost + 1].map((length) => segments.slice(0, length).join('/'))
    const endings = stems.flatMap((stem) => [`${stem}.java`, `${stem}.kt`, `${stem}.scala`])
    const file = nearestEndingIn(files, fromPath, ...endings)
    if (file) return targetAt(file, names)
    return names.length === 0 ? classesUsed(files, packageFiles(files, segments.join('/')), fromPath) : []
  },
})

function patterns(): Patterns {
  const modifiers =
    /(?:(?:public|protected|private|static|final|abstract|sealed|non-sealed|strictfp|@[\w.]+(?:\([^()]*\))?)\s+)*/
  const constant = regex`(?:\w+\s+)?(?:static\s+final|final\s+static)\s[^=({]*?${NAME}\s*[=;]`
  return {
    syntax: {
      openers: '/"\'',
      comment: COMMENT.slash,
      literal: anyOf(QUOTED.triple, QUOTED.double, QUOTED.character),
      attribute: AT_ATTRIBUTE,
      continuation: /[.,]/y,
    },
    rules: [
      { kind: 'container', pattern: regex`${modifiers}(?:class|@?interface|record|enum)\s+${NAME}` },
      // A call with nothing before it and no lower-case letter is an enum's constant.
      { within: ['member'], pattern: /^[A-Z\d_]+\s*[({,]|^static\s*\{/ },
      { kind: 'function', within: ['member'], pattern: regex`${modifiers}[^=({]*?(?<![@.])${NAME}\s*\(` },
      { kind: 'function', within: ['member'], pattern: regex`${modifiers}${NAME}\s+\{` },
      { kind: 'value', within: ['member'], pattern: constant },
    ],
    grammar: GRAMMAR,
    imports: {
      pattern: /^[ \t]*import\s+(static\s+)?([\w$.]+)(\*)?/,
      read: ([, isStatic, path = '', wildcard]) => {
        const dot = path.lastIndexOf('.')
        const specifier = isStatic || wildcard ? path.slice(0, dot) : path
        return [{ specifier, names: wildcard ? [] : [path.slice(dot + 1)] }]
      },
    },
  }
}

/** A package is often spread over several source roots, such as `main` and `test`. */
const packageFiles = perFile((files, path) =>
  foldersOf(files).flatMap((folder) => (`/${folder}`.endsWith(`/${path}`) ? files.inFolder(folder, '.java') : [])),
)

const GENERIC_TYPES = { wrappers: /(?!)/, lists: anyWord('List ArrayList Set Collection Iterable') }

function variable(node: Node): Row {
  const outer = node.parent as Node
  const row: Row = { declares: 'name', type: typed(outer.get('type'), node.get('value')) }
  if (!/^(?:field|constant)_declaration$/.test(outer.type)) return { ...row, seen: 'later' }
  const isConstant = /static\s+final|final\s+static/.test(outer.get('modifiers')?.text ?? '')
  return { ...row, kind: isConstant ? 'value' : 'field', span: outer }
}

function importDeclaration(node: Node): Row {
  const path = node.get('0')
  const [whole, name] = [path?.text ?? '', path?.get('name')]
  const isStatic = /^import\s+static\b/.test(node.text)
  if (node.get('asterisk'))
    return { imports: { from: whole, name: isStatic ? name?.text : undefined }, wildcard: 'taken', isImport: true }
  // The locator finds a class, and what is imported from it is its member.
  return { declares: name, type: name, form: 'import', isImport: true }
}

/** In an import, the first name with a capital is a class, those before it are its package, and those after it members. */
function scopedIdentifier(node: Node): Row {
  const [scope, name] = [node.get('scope'), node.get('name')]
  if (/(?:^|\.)[A-Z]/.test(scope?.text ?? '')) return { member: name, of: scope }
  const label = node.all('identifier').filter(({ text }) => !/^[A-Z]/.test(text))
  const word = /^[A-Z]/.test(node.textAt('name')) ? name : undefined
  return { label, imports: { from: node.text, name: name?.text, word } }
}

const GRAMMAR: Grammar = {
  parsers: ['java'],
  names: /^(?:(?:type_)?identifier|this|super)$/,
  builtins:
    anyWord(`\\w*(?:Exception|Error) Object String\\w* Char\\w+ Boolean Byte Short Integer Long Float Double Number Void Math
    StrictMath System Runtime Process\\w* Thread\\w* Runnable Class\\w* Enum Record Module Package Iterable Comparable Cloneable
    Appendable Readable AutoCloseable Throwable Stack\\w+ Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface [a-z]+`),
  givenMembers: anyWord(
    'toString equals hashCode getClass clone wait notify notifyAll values valueOf name ordinal compareTo class this super new',
  ),
  hasImplicitThis: true,
  callsOnlyMethods: true,
  packageClause: /^[ \t]*package[ \t]+([\w.]+)/m,
  rows: {
    'class_declaration interface_declaration record_declaration enum_declaration annotation_type_declaration': (node) =>
      classRow([...node.all('superclass/0'), ...node.all('interfaces/0/*|extends_interfaces/0/*')]),
    'method_declaration constructor_declaration compact_constructor_declaration annotation_type_element_declaration':
      functionRow('type'),
    class_body: (node) =>
      node.parent?.is('object_creation_expression enum_constant')
        ? { opens: 'class', bases: '../type|../../../name', lists: 'never' }
        : undefined,
    enum_constant: { declares: 'name', kind: 'enum_member', type: '../../name' },
    variable_declarator: variable,
    'formal_parameter resource instanceof_expression': (node) => ({
      declares: 'name',
      type: typed(node.get('type|right'), node.get('value')),
      kind: node.get('../..')?.type === 'record_declaration' ? 'field' : undefined,
    }),
    'catch_formal_parameter type_pattern record_pattern_component': { declares: '-1', type: 'catch_type/*|0' },
    enhanced_for_statement: (node) => forEach(node, 'name', 'value'),
    lambda_expression: { opens: 'function', keepsThis: true, inside: { declares: 'parameters' } },
    inferred_parameters: { unpacks: '*' },
    type_parameter: { declares: 'type_identifier', type: 'type_bound/*', form: 'generic' },
    'block for_statement catch_clause try_with_resources_statement switch_block': { opens: 'block', lists: 'never' },
    element_value_pair: { member: 'key', of: '../../name' },
    switch_label: (node) => ({ member: node.all('identifier'), of: '../../../condition' }),

    field_access: { member: 'field', of: 'object' },
    method_invocation: (node) => ({ calls: 'name', member: node.get('object') && 'name', of: 'object' }),
    method_reference: (node) => (node.children.length > 1 ? { member: '-1', of: '0', calls: '-1' } : { makes: '0' }),
    scoped_type_identifier: { member: '-1', of: '0' },
    scoped_identifier: scopedIdentifier,
    object_creation_expression: { makes: 'type' },
    explicit_constructor_invocation: { calls: 'constructor' },
    'annotation marker_annotation': { calls: 'name' },
    cast_expression: { same: 'type' },
    'parenthesized_expression annotated_type': { same: '-1' },
    generic_type: (node) => generic(node.get('0'), node.all('type_arguments/*'), GENERIC_TYPES),
    array_type: { list: 'element' },
    array_access: { item: 'array' },
    'string_literal class_literal': { is: 'literal' },
    this: { is: 'self' },
    super: { is: 'super' },
    import_declaration: importDeclaration,
  },
}
