import { defineLanguage, type Patterns, readUseTree } from '../language.js'
import { anyWord, classRow, functionRow, type Grammar, generic, type Row } from '../names/grammar.js'
import type { Node } from '../names/tree.js'
import { NAME, regex } from '../syntax/patterns.js'
import { locateUse, RUST_SYNTAX, VISIBILITY } from './modules.js'

export const rust = defineLanguage(patterns, {
  id: 'rust',
  extensions: ['rs'],
  testFiles: /(?:^|[/_])tests?\.rs$/,
  folderStems: ['mod', 'lib', 'main'],
  isTest: ({ preamble }) =>
    /^[ \t]*(?:#\[[^\]\n]*\][ \t]*)*#\[(?:\w+::)*(?:\w*test|test_case|test_matrix|quickcheck|bench)\b/m.test(preamble),
  locate: locateUse,
  hasMacros: true,
  hasReexports: true,
})

function patterns(): Patterns {
  const qualifiers = regex`${VISIBILITY}(?:(?:default|const|async|unsafe|safe|auto|extern(?:\s+"[^"]*")?)\s+)*`
  // An arrow's `>` closes nothing.
  const generics = /<(?:->|-(?!>)|[^<>-]|<(?:->|-(?!>)|[^<>-]|<[^<>]*>)*>)*>/
  const type = regex`(?:[&*(\[]\s*|'\w+\s+|(?:mut|const|dyn)\s+)*(?:\$?\w*::)*${NAME}`
  const constant = regex`${VISIBILITY}(?:const|static)\s+(?:(?:mut|ref)\s+)?(?!_\b)${NAME}`
  return {
    syntax: RUST_SYNTAX,
    rules: [
      { kind: 'function', pattern: regex`${qualifiers}fn\s+(?:r#)?${NAME}` },
      { kind: 'type', pattern: regex`${VISIBILITY}(?:struct|enum|union)\s+${NAME}` },
      { kind: 'type', within: ['top'], pattern: regex`${VISIBILITY}type\s+${NAME}` },
      { kind: 'container', pattern: regex`${qualifiers}trait\s+${NAME}` },
      { kind: 'container', opens: 'top', needsBody: true, pattern: regex`${VISIBILITY}mod\s+(?:r#)?${NAME}` },
      { kind: 'container', pattern: regex`${qualifiers}impl\b\s*(?:${generics}\s*)?(?:[^{]*?\sfor\s+)?${type}` },
      { kind: 'value', within: ['top'], pattern: constant },
      { kind: 'function', pattern: regex`macro_rules!\s*${NAME}` },
      // Macros such as `proptest!` and `cfg_if!` wrap ordinary items.
      { opens: 'same', pattern: /^(?:[\w:]+!\s*\{|(?:unsafe\s+)?extern\b|if\s+#)/ },
    ],
    grammar: GRAMMAR,
    imports: [
      {
        pattern: /\b(pub(?:\([\w :]{1,80}\))?\s+)?use\s+([\w:{](?:[\w\s:{},*#\u00aa-\uffff]|\/\/.*)*)/,
        read: ([, visibility, tree = '']) =>
          readUseTree(tree, '::').map((clause) => ({ ...clause, reexport: visibility !== undefined })),
      },
      {
        // `mod x;` is given as `self::x`, and with a `#[path]` attribute as that file.
        pattern: regex`(?:#\[path\s*=\s*"([^"\n]{1,500})"\]\s*(?:#\[[^\]\n]{1,200}\]\s*){0,4}${VISIBILITY})?\bmod\s+(?:r#)?(\w+)\s*;`,
        read: ([, file, name]) => [{ specifier: file ?? `self::${name}` }],
      },
      { pattern: /\bextern\s+crate\s+(\w+)/ },
    ],
  }
}

const GENERIC_TYPES = {
  wrappers: anyWord('Box Arc Rc Cow Pin Result Option'),
  lists: anyWord('Vec VecDeque HashSet BTreeSet'),
}
/** `Option` and `Result` count as what they hold, so these methods give what they are called on. */
const PASSING = anyWord('unwrap expect unwrap_or_default clone as_ref as_mut to_owned iter iter_mut into_iter')

const typeArgumentsOf = (node: Node): Node[] => node.all('type_arguments/*').filter((each) => !each.is('lifetime'))

/** In a pattern, a name with a capital is a constant or a variant, and declares nothing. */
const variables = (nodes: Node[]): Node[] =>
  nodes.filter((node) => node.field !== 'type' && !(node.type === 'identifier' && /^[A-Z]/.test(node.text)))
const pattern = (node: Node, row: Row): Row => ({ declares: variables(node.all('pattern')), ...row })

/** The first segment of a path may name a crate, or in a `use` list carry on the path before the list. */
function pathStart(node: Node): Row | undefined {
  let path = node
  while (path.parent && path.field === 'path' && path.parent.type !== 'use_as_clause') path = path.parent
  if (/^use_(?:as_clause|wildcard)$/.test(path.parent?.type ?? '') && path.field !== 'alias') path = path.parent as Node
  const prefix = path.parent?.type === 'use_list' ? path.parent.get('../path') : undefined
  if (prefix) return node.type === 'self' ? undefined : { member: node, of: prefix }
  const isPath = path !== node || node.parent?.type === 'use_declaration' || node.source.startsWith('::', node.end)
  return isPath && /^[a-z]/.test(node.text) ? { imports: { from: node.text, word: node } } : undefined
}

/** A macro's arguments are only tokens, so what stands before and after a name says what it is. */
function inMacro(node: Node): Row[] {
  const rows = node.children.flatMap((token): Row | [] => {
    if (token.type !== 'identifier') return []
    const before = token.previous
    const isMember = before !== undefined && /^\s*\??(?:\.|::)\s*$/.test(node.source.slice(before.end, token.start))
    const after = node.source.slice(token.end, token.end + 2)
    if (/^:(?!:)/.test(after)) return { label: token }
    return { member: isMember ? token : undefined, of: before, calls: /^!?\(/.test(after) ? token : undefined }
  })
  // As a value, arguments in parentheses stand for the result of the call.
  return [{ calls: node.previous?.end === node.start ? node.previous : undefined }, ...rows]
}

/** What `use` declares at the end of one path. */
function used(node: Node): Row {
  if (node.type === 'use_wildcard') return { same: node.get('0') ?? node.get('../../path'), wildcard: 'offered' }
  const path = node.type === 'use_as_clause' ? node.get('path') : node
  const type = path?.type === 'self' ? node.get('../../path') : path
  if (node.type === 'self') return { title: (type?.get('name') ?? type)?.text, type, form: 'import' }
  return node.type.endsWith('list') ? {} : { declares: node.get('alias|name') ?? node, type, form: 'import' }
}

function call(node: Node): Row {
  const callee = node.get('function')
  const method = callee?.type === 'field_expression' ? callee.get('field')?.text : undefined
  if (PASSING.test(method ?? '')) return { calls: callee, same: callee?.get('value') }
  if (/^(?:Some|Ok|(?:Box|Arc|Rc)::new)$/.test(callee?.text.slice(0, 9) ?? ''))
    return { calls: callee, same: 'arguments/0' }
  return { calls: callee, same: callee?.get('name')?.text === 'default' ? callee.get('path') : undefined }
}

const GRAMMAR: Grammar = {
  parsers: ['rust'],
  names: /^(?:(?:type_|field_|shorthand_field_)?identifier|self|super|crate)$/,
  builtins: anyWord('Clone Copy Default Drop (?:Partial)?(?:Eq|Ord) (?:Try)?From AsRef Send Sync'),
  hasStaticModules: true,
  hasCrates: true,
  rows: {
    'function_item function_signature_item': (node) =>
      functionRow('return_type', { isLoose: node.get('../..')?.type === 'trait_item' }),
    'struct_item enum_item union_item': { declares: 'name', kind: 'type', opens: 'class' },
    'type_item associated_type': (node) => ({
      declares: 'name',
      kind: node.get('../..')?.is('impl_item trait_item') ? 'field' : 'type',
      type: 'type',
    }),
    trait_item: classRow('bounds/*'),
    impl_item: (node) => {
      let type = node.get('type')
      while (type && type.children.length > 0) type = type.get('type|name|trait|element|0')
      return { title: type?.text, kind: 'container', form: 'extension', type, bases: 'trait', opens: 'class' }
    },
    mod_item: (node) =>
      node.get('body')
        ? { declares: 'name', kind: 'container', opens: 'module' }
        : { declares: 'name', imports: { from: `self::${node.get('name')?.text.replace('r#', '')}` } },
    'const_item static_item': { declares: 'name', kind: 'value', type: 'type' },
    macro_definition: { declares: 'name', kind: 'function' },
    field_declaration: { declares: 'name', kind: 'field', type: 'type' },
    enum_variant: { declares: 'name', kind: 'enum_member', opens: 'class' },
    attribute_item: { isPreamble: true },

    let_declaration: (node) => pattern(node, { type: 'type|value', seen: 'later' }),
    let_condition: (node) => pattern(node, { type: 'value', seen: 'later' }),
    parameter: (node) => pattern(node, { type: 'type' }),
    closure_parameters: (node) => ({ declares: variables(node.children) }),
    for_expression: (node) => ({ opens: 'block', inside: pattern(node, { each: 'value' }) }),
    match_arm: (node) => ({
      opens: 'block',
      inside: { declares: variables(node.all('pattern/0')), type: '../../value' },
    }),
    'type_parameter constrained_type_parameter': { declares: 'name|left', type: 'bounds/*', form: 'generic' },
    'mut_pattern ref_pattern reference_pattern': (node) => ({ binds: variables(node.children) }),
    'tuple_pattern slice_pattern or_pattern captured_pattern struct_pattern tuple_struct_pattern': (node) =>
      /^(?:Some|Ok)$/.test(node.textAt('type'))
        ? { binds: variables(node.children) }
        : { unpacks: variables(node.children) },
    field_pattern: (node) => ({
      member: 'name',
      of: '../type',
      unpacks: node.get('pattern') ? variables(node.all('pattern')) : 'name',
    }),
    'block if_expression while_expression': { opens: 'block' },
    closure_expression: { opens: 'function', keepsThis: true },

    field_expression: { member: 'field', of: 'value' },
    'scoped_identifier scoped_type_identifier': (node) =>
      node.get('name')?.type === 'super' ? { imports: { from: node.text } } : { member: 'name', of: 'path' },
    field_initializer: { member: 'field', of: '../../name' },
    call_expression: call,
    macro_invocation: { calls: 'macro', is: 'unknown' },
    token_tree: inMacro,
    struct_expression: { same: 'name' },
    'reference_type pointer_type type_cast_expression': { same: 'type' },
    'reference_expression try_expression await_expression parenthesized_expression unary_expression': { same: '-1' },
    'dynamic_type abstract_type generic_function': { same: '0' },
    generic_type: (node) => generic(node.get('type'), typeArgumentsOf(node), GENERIC_TYPES),
    array_type: { list: 'element' },
    index_expression: { item: '0' },
    'string_literal integer_literal primitive_type': { is: 'literal' },
    'identifier type_identifier self super crate': (node) => {
      if (node.text === 'Self' || (node.type === 'self' && !node.source.startsWith('::', node.end)))
        return { is: 'self' }
      return node.field === 'name' || node.source[node.start - 1] === ':' ? undefined : pathStart(node)
    },
    'lifetime label': { label: '0' },
    use_declaration: (node) => [used(node.get('argument') ?? node), { isImport: true }],
    use_list: (node) => node.children.map(used),
    scoped_use_list: { same: 'path' },
  },
}
