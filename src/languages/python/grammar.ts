import { anyWord, classRow, functionRow, type Grammar, generic, type Row } from '../names/grammar.js'
import type { Node } from '../names/tree.js'

const GENERICS = {
  wrappers: anyWord('Optional Final ClassVar Annotated [tT]ype Awaitable'),
  lists: anyWord('[lL]ist [sS]et Sequence Iterable Iterator Collection'),
}

const spanOf = (node: Node): Node => (node.parent?.type === 'decorated_definition' ? node.parent : node)

function isOwnInstance(node: Node): boolean {
  const holder = /^(?:self|cls)$/.test((node.get('0') ?? node).text) ? node.get('../..') : undefined
  return holder !== undefined && spanOf(holder).get('../..')?.type === 'class_definition'
}

const isInType = (node: Node): boolean | undefined => node.parent?.is('type binary_operator')
const decoratorsOf = (node: Node): Node[] => spanOf(node).all('decorator')
const superclassesOf = (node: Node): Node[] => node.all('superclasses/*').filter((each) => !each.is('keyword_argument'))
const isFixture = ({ text }: Node): boolean => /^@[\w.]*fixture\b/.test(text)

/** `@fixture(name="x")` defines `x` as well. */
function functionDefinition(node: Node): Row[] {
  const fixture = decoratorsOf(node).find(isFixture)
  const option = fixture?.all('call/arguments/keyword_argument').find((each) => each.get('name')?.text === 'name')
  const quoted = option?.get('value/string_content')
  const own = functionRow('return_type', {
    span: spanOf(node),
    isFixture: fixture !== undefined && !quoted,
    form: decoratorsOf(node).some(({ text }) => /(?:property|\.setter|\.deleter)$/.test(text)) ? 'getter' : undefined,
  })
  if (!quoted) return [own]
  return [{ title: quoted.text, kind: 'value', form: 'alias', type: 'name', isFixture: true, span: spanOf(node) }, own]
}

/** Whether pytest fills a parameter: one without a default, of a test, a fixture or a step, that is not parametrized. */
function isRequest(parameter: Node, name: Node): boolean {
  const holder = parameter.get('../..')
  if (holder?.type !== 'function_definition' || parameter.get('value')) return false
  const decorators = decoratorsOf(holder)
  const isGiven = (decorator: Node): boolean =>
    /^@[\w.]*parametrize\b(?![\s\S]*\bindirect\b)/.test(decorator.text) &&
    decorator.get('call/arguments/0')?.text.split(/\W+/).includes(name.text) === true
  const isFilled =
    holder.get('name')?.text.startsWith('test') ||
    decorators.some((each) => isFixture(each) || /^@(?:given|when|then|step)\(\s*(?:["']|parsers)/.test(each.text))
  return isFilled && !decorators.some(isGiven)
}

function parameter(item: Node): Row {
  const name = item.get('name|0') ?? item
  // `*args` is a tuple and `**kwargs` a dictionary, whatever their items are.
  const type = item.text.startsWith('*') ? (item.type.includes('splat') ? item : name) : item.get('type')
  return { declares: name.get('0') ?? name, requests: isRequest(item, name) ? name : undefined, type }
}

/** An attribute of `self` that is assigned as part of a pattern, or by `with` or `for`, is a field too. */
function attribute(node: Node): Row[] {
  const isTarget = node.parent?.is('pattern_list tuple_pattern list_pattern as_pattern_target')
  const isAssigned = isTarget || (node.field === 'left' && node.parent?.type === 'for_statement')
  const isField = isAssigned && node.textAt('object') === 'self'
  return [{ member: '-1', of: 'object' }, isField ? { declares: '-1', owner: 'self', kind: 'field' } : {}]
}

function call(node: Node): Row {
  const callee = node.get('function')
  const name = (callee?.type === 'attribute' ? callee.get('-1') : callee)?.text.slice(0, 40) ?? ''
  if (name === 'cast') return { same: 'arguments/0' }
  if (/^(?:usefixtures|getfixturevalue|lazy_fixture)$/.test(name)) {
    const quoted = node.all('arguments/string/string_content')
    return { calls: callee, quoted, requests: quoted }
  }
  // `isinstance` and other type guards give their argument another type.
  if (/^_?is/.test(name)) return { calls: callee, varies: 'arguments/0' }
  return /^(?:[A-Z]|(?:dict|list|set|str|tuple|open)$)/.test(name) ? { makes: callee } : { calls: callee }
}

function assignment(node: Node): Row {
  const left = node.get('left')
  const isField = left?.type === 'attribute' || node.get('../../..')?.type === 'class_definition'
  const row: Row = { type: 'type|right', same: 'right', mayVary: isField && !node.get('type') }
  const field: Row = { ...row, declares: 'left/attribute', owner: 'self', kind: 'field' }
  if (left?.type === 'attribute') return left.textAt('object') === 'self' ? field : {}
  const isEnum = /Enum|Flag/.test(node.textAt('../../../superclasses'))
  return { ...row, declares: left, kind: isEnum ? 'enum_member' : 'value' }
}

function importFrom(node: Node): Row[] {
  const from = node.get('module_name')?.text.replace(/\s/g, '') ?? ''
  const taken = node.all('name').map((item): Row => {
    const name = item.get('name/0|0')
    return { declares: item.get('alias') ?? name, imports: { from, name: name?.text, word: name } }
  })
  const label = node.all('module_name/identifier|module_name/dotted_name/*')
  const all: Row | undefined = node.get('wildcard_import') && { imports: { from }, wildcard: 'offered' }
  return [...taken, { label, isImport: true, ...all }]
}

/** `import a.b` declares `a`, and `import a.b as c` declares the inner module. */
const importModules = (node: Node): Row[] => [
  ...node.children.map((item): Row => {
    const [alias, words] = [item.get('alias'), item.all('name/*|*')]
    const from = alias ? words.map(({ text }) => text).join('.') : (words[0]?.text ?? '')
    return { declares: alias ?? words[0], imports: { from }, label: alias ? words : words.slice(1) }
  }),
  { isImport: true },
]

/** In a `case`, a lone name captures the value, and a dotted one is compared with it. */
function dottedName(node: Node): Row[] | undefined {
  if (!node.parent?.type.endsWith('pattern')) return undefined
  if (node.children.length === 1 && node.parent.type !== 'class_pattern') return [{ declares: '0' }]
  return node.children.slice(1).map((member, at) => ({ member, of: node.children[at] }))
}

export const pythonGrammar: Grammar = {
  parsers: ['python'],
  names: /^identifier$/,
  builtins:
    anyWord(`__\\w+__ \\w*(?:Error|Warning|Exception|Exit|Interrupt|Iteration|Group) NotImplemented Ellipsis _ abs aiter
    all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex delattr dict dir
    divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash help hex id input int
    isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print property quit
    range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip`),
  builtinValues: anyWord('dict list set frozenset tuple str bytes int float bool'),
  affectsOutside: /\bself\.\w+[^=\n(]{0,200}=(?!=)|\b(?:as|for) self\.|\bglobal /,
  isDuckTyped: true,
  givenMembers: /^__\w+__$|^mro$/,
  hidesLocalsFromSignature: true,
  hasClassScope: true,
  packageFile: /(?:^|\/)__init__\.pyi?$/,
  rows: {
    function_definition: functionDefinition,
    class_definition: (node) => classRow(superclassesOf(node), { span: spanOf(node) }),
    type_alias_statement: { declares: 'left/0/identifier|left/0', kind: 'type', type: 'right' },
    assignment,
    'parameters lambda_parameters': (node) => node.children.filter((item) => !isOwnInstance(item)).map(parameter),
    identifier: (node) =>
      /^(?:self|cls|Self)$/.test(node.text) ? { is: 'self' } : node.text === 'super' ? { is: 'super' } : undefined,
    'for_statement for_in_clause': { declares: 'left', each: 'right' },
    named_expression: { declares: 'name', type: 'value', same: 'value', seen: 'function' },
    as_pattern: (node) => ({ declares: 'alias/0|-1', type: node.parent?.type === 'except_clause' ? '0' : undefined }),
    splat_pattern: { declares: '0' },
    dotted_name: dottedName,
    'pattern_list tuple_pattern list_pattern': { unpacks: '*' },
    'tuple list list_splat_pattern dictionary_splat_pattern': { unpacks: '*', is: 'literal' },
    'global_statement nonlocal_statement': { outer: '*', varies: '*' },
    match_statement: { varies: 'subject' },
    lambda: { opens: 'function', keepsThis: true },
    'list_comprehension set_comprehension dictionary_comprehension generator_expression': {
      opens: 'block',
      is: 'literal',
    },
    'keyword_argument keyword_pattern': { label: '0' },
    return_statement: { returns: '0' },
    decorator: { calls: 'identifier|attribute' },

    attribute,
    member_type: { member: '-1', of: '0' },
    call,
    'type parenthesized_expression await': { same: '0' },
    'union_type boolean_operator': { same: '*' },
    binary_operator: (node) => isInType(node) && { same: '*' },
    conditional_expression: (node) => ({ same: node.children.filter((_, at) => at !== 1) }),
    'generic_type subscript': (node) => {
      const isType = node.is('generic_type') || isInType(node) || node.parent?.field === 'superclasses'
      const given = node.type === 'subscript' ? node.children.slice(1) : node.all('type_parameter/*')
      if (/\bUnion$/.test(node.get('0')?.text.slice(0, 40) ?? '')) return { same: given }
      return isType ? generic(node.get('0'), given, GENERICS) : { item: 'value' }
    },
    string: (node) => node.parent?.type !== 'type' && { is: 'literal' },
    'dictionary set integer float true false': { is: 'literal' },
    none: { is: 'nothing' },

    import_statement: importModules,
    import_from_statement: importFrom,
    future_import_statement: { label: 'name/*' },
  },
}
