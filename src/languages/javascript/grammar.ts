import { anyWord, classRow, functionRow, type Grammar, generic, type Row, unquoted } from '../names/grammar.js'
import { WHOLE_MODULE } from '../names/reading.js'
import type { Node } from '../names/tree.js'
import { matchAtStart, regex, unquote } from '../syntax/patterns.js'

const OPTIONS =
  /(?:\s*\.(?:only|skip|todo|each|for|concurrent|sequential|serial|parallel|failing|fails|fixme|skipIf|runIf|shuffle|prop)\b)*\s*[(`<]/
export const TEST_CALL = regex`(?:[xf]?it|x?test|specify|Deno\.test)${OPTIONS}`
export const SUITE_CALL = regex`(?:(?:test\.|[xf])?describe|context|suite)${OPTIONS}`
const GUARD = /^(?:[\w$]+\.)*(?:is|has|assert)\w*\(/
const FUNCTION = 'arrow_function function_expression generator_function'
const GENERICS = {
  wrappers: anyWord('Promise PromiseLike Readonly Partial Required Awaited NonNullable Pick Omit Mocked InstanceType'),
  lists: anyWord('Array ReadonlyArray Set ReadonlySet Iterable'),
}
const AROUND_VALUE =
  'parenthesized_expression as_expression satisfies_expression type_annotation union_type intersection_type'

/** Syntax that the parser does not know, and that can be blanked with no name lost. */
const UNPARSED =
  /(?<=[<,]\s{0,20}|\*\/\s{1,20})(?:in out|in|out)(?= [A-Z]\w*(?: extends| =|[,>]))|(?<=\bexport )type(?= \*)|(?<=\w)<typeof import\([^()]{1,200}\)>(?=\()/g

/** The indent of a generic call signature. With no semicolon there, the parser takes it for part of the line above. */
const BEFORE_SIGNATURE = /[ \t](?=<(?:const )?[A-Z]\w*(?: extends | = |,|>\())(?<=(?:[\w)\]}]|[^=]>)\r?\n[ \t]{1,40})/g

const head = (node: Node | undefined): string =>
  node?.source.slice(node.start, Math.min(node.end, node.start + 200)) ?? ''

/** The statement around a declaration, with its `export`. */
function statementOf(node: Node): Node {
  const { parent } = node
  if (!parent?.is('export_statement expression_statement ambient_declaration lexical_declaration variable_declaration'))
    return node
  return parent.children.length < 50 && parent.all('variable_declarator').length < 2 ? statementOf(parent) : node
}

const declaring = (row: Row) => (node: Node) => ({ declares: 'name', span: statementOf(node), ...row })

/** What is declared by giving a name the value at `path`: a function, a class, or else a `kind`. */
function given(node: Node, path: string, kind: Row['kind']): Row {
  const value = node.get(path)
  const span = statementOf(node)
  const keepsThis = value?.type === 'arrow_function' && !kind?.startsWith('f')
  if (value?.is(FUNCTION)) return { kind: 'function', type: value.get('return_type'), span, keepsThis }
  if (value?.type === 'class') return { kind: 'container', bases: value.all(HERITAGE), span }
  const mayVary = kind === 'field' && !node.get('type')
  return { kind, type: `type|${path}`, mayVary, bases: value?.type === 'object' ? 'type' : undefined, span }
}

const HERITAGE = 'class_heritage/*/*'
const basesOf = (node: Node): Node[] => node.all(HERITAGE).filter(({ type }) => type !== 'type_arguments')

/** An object or an object type gives its members to the name that it is given to. */
function members(node: Node): Row {
  let outer = node.parent
  for (let steps = 0; steps < 20 && outer?.is(AROUND_VALUE); steps++) outer = outer.parent
  if (outer?.type === 'arguments' && head(outer.parent).startsWith('Object.freeze(')) outer = outer.get('../..')
  const isOwn = outer?.is('variable_declarator type_alias_declaration public_field_definition property_signature')
  return { opens: isOwn ? 'own members' : 'members', lists: isOwn || node.type === 'object' ? undefined : 'never' }
}

function call(node: Node): Row {
  const [callee, first] = [node.get('function'), node.get('arguments/0')]
  const text = head(node)
  if (/^(?:require|import|(?:vi|jest)\.(?:importActual|requireActual))$/.test(head(callee)) && first?.type === 'string')
    return { imports: { from: unquoted(first) } }
  if (/^(?:vi|jest)\./.test(text)) return { calls: callee, lists: 'never' }
  const statement = node.parent?.type === 'await_expression' ? node.parent.parent : node.parent
  const isStatement = statement?.type === 'expression_statement'
  const kind = matchAtStart(TEST_CALL, text) ? 'test' : matchAtStart(SUITE_CALL, text) ? 'suite' : undefined
  const isTitled = first?.is('identifier member_expression') ? node.get('arguments/1') : first?.type.endsWith('string')
  // A type guard gives its argument another type.
  if (!isStatement || !kind || !first || !isTitled)
    return { calls: callee, varies: GUARD.test(text) ? first : undefined }
  return { calls: callee, kind, title: unquote(first.text), span: statement, lists: 'inner' }
}

function anonymousFunction(node: Node): Row {
  if (node.parent?.type === 'export_statement')
    return { opens: 'function', kind: 'function', title: 'default', span: node.parent, type: 'return_type' }
  const outer = node.parent?.type === 'arguments' ? node.parent.parent : node.get('../..')
  const caller = outer?.type === 'call_expression' ? head(outer) : ''
  // The body of a suite, of a loop that makes tests, or of a function that is called at once to make a module.
  const isOpen = matchAtStart(SUITE_CALL, caller) || /^\(\s*(?:async\s*)?(?:function\b|\()/.test(caller)
  const returns = node.get('body')?.type === 'statement_block' ? undefined : 'body'
  const declares = head(node.parent).startsWith('module.exports') ? undefined : 'parameter|name'
  const lists = isOpen || returns ? 'same' : undefined
  return { opens: 'function', keepsThis: node.type === 'arrow_function', lists, inside: { declares, returns } }
}

/** One item of `module.exports = {…}`. */
function exportedItem(item: Node): Row {
  const [key, value] = [item.get('key|name') ?? item, item.get('value')]
  return { exports: { name: key.text, value: value?.get('name') ?? (value?.is('identifier') ? value : key) } }
}

function assignment(node: Node): Row | Row[] | undefined {
  const [left, right] = [head(node.get('left')), node.get('right')]
  if (/^this\.#?[\w$]+$/.test(left))
    return { declares: 'left/property', owner: 'self', kind: 'field', type: right, same: right, mayVary: true }
  const isStatement = node.parent?.type === 'expression_statement'
  if (isStatement && head(node.parent?.parent).startsWith('$:'))
    return { declares: 'left', ...given(node, 'right', 'value') }
  if (!isStatement || node.get('left')?.type === 'identifier') return { same: right, varies: 'left' }
  if (left === 'module.exports') {
    const own = right?.get('name')
    if (head(right).startsWith('require(')) return { same: right, wildcard: 'offered', exports: { name: WHOLE_MODULE } }
    if (right?.type === 'object') return right.children.map(exportedItem)
    const whole = { exports: { name: WHOLE_MODULE, value: own ?? right } }
    return [whole, own ? { declares: own, ...given(node, 'right', 'value') } : {}]
  }
  const exported = /^(?:module\.)?exports\.([\w$]+)$/.exec(left)?.[1]
  if (exported && right?.is('identifier member_expression unary_expression'))
    return { exports: { name: exported, value: right } }
  const row = { declares: 'left/property', ...given(node, 'right', exported ? 'value' : undefined) }
  return row.kind && { ...row, owner: /\.prototype\.[\w$]+$/.test(left) ? 'left/object/object' : undefined }
}

function exportStatement(node: Node): Row | undefined {
  const from = node.get('source')
  if (from && !node.get('export_clause')) {
    const [alias, imports] = [node.get('namespace_export/0'), { from: unquoted(from) }]
    return alias ? { imports, exports: { name: alias.text }, label: alias } : { imports, wildcard: 'offered' }
  }
  const [isMain, isDefault] = /^export(?:(\s+default\b)|\s*=)/.exec(head(node)) ?? []
  const value = node.get('declaration/name|value|0')
  if (!isMain || !value || value.is(`${FUNCTION} class`)) return { isImport: from !== undefined }
  return { exports: { name: isDefault ? 'default' : WHOLE_MODULE, value } }
}

const isHtmlTag = (node: Node): boolean => /^[a-z][\w-]*$/.test(head(node.get('name')))
const sourceOf = (node: Node, path: string): string => unquoted(node.get(`${path}/source`))

export const javascriptGrammar = (...parsers: string[]): Grammar => ({
  parsers,
  rewrite: (code) => code.replace(UNPARSED, (found) => found.replace(/./g, ' ')).replace(BEFORE_SIGNATURE, ';'),
  builtinValues: anyWord('JSON Math Object Array String Number Promise Reflect Date Symbol Map Set RegExp console'),
  affectsOutside: /(?<!\b(?:const|let|var) |[\w$])[\w$]+ *(?:\|\||\?\?)?=(?![=>])|\b(?:it|test|describe|suite)[.(]/,
  isDuckTyped: true,
  names: /^(?:\w*identifier\w*|this|super|this_type)$/,
  givenMembers: anyWord('constructor prototype name length toString valueOf hasOwnProperty call apply bind then'),
  hasExports: true,
  rows: ROWS,
})

const ROWS: Grammar['rows'] = {
  'function_declaration generator_function_declaration function_signature': declaring(functionRow('return_type')),
  [FUNCTION]: anonymousFunction,
  'method_definition method_signature abstract_method_signature': (node) =>
    functionRow('return_type', {
      title: /identifier$/.test(node.get('name')?.type ?? '') ? undefined : unquote(head(node.get('name'))),
      form: /\b[gs]et\s+$/.test(node.source.slice(node.start, node.get('name')?.start)) ? 'getter' : undefined,
    }),
  'class_declaration abstract_class_declaration': (node) => classRow(basesOf(node), { span: statementOf(node) }),
  class(node) {
    const [bases, span] = [basesOf(node), node.parent]
    if (span?.is('export_statement')) return { title: 'default', kind: 'container', opens: 'class', bases, span }
    return { opens: span?.is('variable_declarator assignment_expression') ? 'own members' : 'class', bases }
  },
  interface_declaration: declaring(classRow('extends_type_clause/*', { form: 'type' })),
  type_alias_declaration: declaring({ kind: 'type', type: 'value', opens: 'block', form: 'type' }),
  enum_declaration: declaring({ kind: 'type', opens: 'class' }),
  enum_body: (node) =>
    node.children.map((item) => ({ declares: item.get('name') ?? item, kind: 'enum_member', span: item })),
  'internal_module module': (node) => ({
    ...declaring({ kind: 'container', opens: 'module' })(node),
    title: node.get('name')?.type === 'identifier' ? undefined : unquote(head(node.get('name'))),
  }),
  variable_declarator: (node) => ({
    declares: 'name',
    ...given(node, 'value', 'value'),
    seen: node.parent?.type === 'variable_declaration' ? 'function' : undefined,
  }),
  'public_field_definition property_signature': (node) => ({ declares: 'name', ...given(node, 'value', 'field') }),
  pair: (node) => {
    const [row, key] = [given(node, 'value', undefined), node.get('key')]
    return row.kind ? { ...row, declares: key, title: key?.is('string') ? unquoted(key) : undefined } : { label: key }
  },
  'object object_type': members,
  assignment_expression: assignment,
  augmented_assignment_expression: { varies: 'left' },
  binary_expression: (node) => node.operator.includes('instanceof') && { varies: 'left' },
  'required_parameter optional_parameter': (node) => {
    const row: Row = { declares: 'pattern|name', type: 'type|value', mayVary: !node.get('type') }
    const isField = /^(?:@.*\s)?(?:public|private|protected|readonly)\s/.test(head(node))
    return isField ? [{ ...row, owner: 'self', kind: 'field' }, row] : row
  },
  'type_parameter mapped_type_clause': { declares: 'name', type: 'constraint', form: 'generic' },
  infer_type: { declares: '0', form: 'generic' },
  catch_clause: { opens: 'block', inside: { declares: 'parameter' } },
  object_pattern: { binds: '*' },
  shorthand_property_identifier_pattern: (node) => ({ key: node }),
  pair_pattern: { key: 'key', binds: 'value' },
  'assignment_pattern object_assignment_pattern': { binds: 'left' },
  'array_pattern rest_pattern': { unpacks: '*' },
  for_in_statement: (node) => {
    const keyword = /^for[\s\w]*\(\s*(const|let|var)\b/.exec(head(node))?.[1]
    const inside: Row = { declares: 'left', each: 'right', seen: keyword === 'var' ? 'function' : undefined }
    return { opens: 'block', inside: keyword ? inside : undefined }
  },
  statement_block: (node) =>
    node.field === 'body' && /module|function/.test(node.parent?.type ?? '') ? undefined : { opens: 'block' },
  'for_statement switch_body function_type constructor_type call_signature construct_signature conditional_type index_signature':
    (node) => ({ opens: 'block', same: 'return_type', inside: { declares: node.get('name') } }),
  decorator: { isPreamble: true, calls: 'identifier|member_expression' },
  return_statement: { returns: '0' },

  member_expression: { member: 'property', of: 'object' },
  'nested_identifier nested_type_identifier': { member: '-1', of: '0' },
  call_expression: call,
  new_expression: { makes: 'constructor' },
  'jsx_opening_element jsx_self_closing_element': (node) => (isHtmlTag(node) ? { label: 'name' } : { calls: 'name' }),
  jsx_closing_element: (node) => isHtmlTag(node) && { label: 'name' },
  jsx_attribute: { label: '0' },
  'labeled_statement break_statement continue_statement': { label: 'label' },
  'parenthesized_expression await_expression non_null_expression satisfies_expression type_annotation parenthesized_type type_query readonly_type constraint instantiation_expression':
    { same: '0' },
  as_expression: { same: '-1' },
  ternary_expression: (node) => ({ same: node.children.slice(1) }),
  'union_type intersection_type': { same: '*' },
  generic_type: (node) => generic(node.get('name'), node.all('type_arguments/*'), GENERICS),
  array_type: { list: '0' },
  subscript_expression: { item: 'object' },
  'string template_string number regex array true false': { is: 'literal' },
  predefined_type: (node) => /^(?:string|number|boolean)$/.test(node.text) && { is: 'literal' },
  literal_type: (node) => ({ is: /^(?:null|undefined)$/.test(node.text) ? 'nothing' : 'literal' }),
  'null undefined': { is: 'nothing' },
  'this this_type': { is: 'self' },
  super: { is: 'super' },

  import_statement: { isImport: true },
  import_clause: (node) => ({ declares: 'identifier', imports: { from: sourceOf(node, '..'), name: 'default' } }),
  namespace_import: (node) => ({ declares: '0', imports: { from: sourceOf(node, '../..') } }),
  import_require_clause: (node) => ({ declares: '0', imports: { from: unquoted(node.get('source')) } }),
  import_specifier: (node) => ({
    declares: 'alias|name',
    imports: { from: sourceOf(node, '../../..'), name: node.get('name')?.text, word: 'name' },
  }),
  export_statement: exportStatement,
  export_specifier: (node) => {
    const [from, name] = [sourceOf(node, '../..'), node.get('name')?.text]
    const row: Row = { label: 'alias', isImport: true, exports: { name: node.textAt('alias|name'), value: 'name' } }
    return from ? { ...row, imports: { from, name, word: 'name' } } : row
  },
}
