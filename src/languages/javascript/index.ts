import { LineIndex } from '../../base/lines.js'
import { defineLanguage, type Part, type Patterns, type Rule, readNames } from '../language.js'
import { AT_ATTRIBUTE, anyOf, COMMENT, GENERICS, matchAtStart, NAME, QUOTED, regex, WORD } from '../syntax/patterns.js'
import { javascriptGrammar, SUITE_CALL, TEST_CALL } from './grammar.js'
import { locateModule } from './locator.js'

export const javascript = defineLanguage(() => javascriptPatterns('tsx'), {
  id: 'javascript',
  extensions: ['js', 'jsx', 'mjs', 'cjs'],
  testFiles: /(?:[._-](?:test|spec)(?:-d)?|\.(?:cy|e2e)|(?:^|\/)tests?|(?:^|\/)test[-_][^/]*)\.[cm]?[jt]sx?$/,
  folderStems: ['index'],
  constructorName: 'constructor',
  hasFactories: true,
  hasOverloadSignatures: true,
  locate: locateModule,
  hasReexports: true,
})

export const tsx = defineLanguage(() => javascriptPatterns('tsx'), { ...javascript, id: 'tsx', extensions: ['tsx'] })
export const typescript = defineLanguage(() => javascriptPatterns('typescript'), {
  ...javascript,
  id: 'typescript',
  extensions: ['ts', 'mts', 'cts'],
})

function javascriptPatterns(...parsers: string[]): Patterns {
  const exporting = /(?:(?:export|default|declare|abstract|async)\s+)*/
  const modifiers =
    /(?:(?:public|private|protected|static|readonly|abstract|override|declare|async|get|set|accessor)\s+)*/
  const variable = regex`${exporting}(?:const|let|var)\s+${NAME}`
  const assignment = /\s*(?:[?!]?:(?:[^=;]|=>)*)?=(?!>)\s*/
  const parameters = /\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*/
  const functionValue = regex`(?:async\b\s*)?(?:function\b|${WORD}\s*=>|(?:${GENERICS}\s*)?${parameters}(?:$|\)\s*(?::[^=]*)?=>))`
  const memberName = regex`(?<name>#?${WORD}|\[[\w.]+\]|'[^'\n]*'|"[^"\n]*")`
  const exported = /module\.exports\s*=\s*|export\s+default\s+/
  // After these a slash starts a regular expression; after anything else it divides.
  const regularExpression =
    /\/(?<=(?:[(,=:[!&|?{;\n]|=>|\breturn)[ \t]{0,40}\/)(?![>*])(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)+\/?/
  const tests = ['top', 'suite', 'factory', 'block'] as const
  const declarations = ['top', 'suite', 'factory'] as const
  const members = ['member', 'property'] as const
  const quotedPath = /['"`](?<specifier>[^'"`\n]{1,500})['"`]/
  const braces = /\{(?<list>[^{}]*)\}/
  const importOrCall = /^(?:import\s|export\s*[{*]|(?!for\b|if\b)[\w$.]+\((?<!\.forEach\()(?![\s\S]*\.forEach\())/
  const classLike = regex`${exporting}(?:class|interface)\s+(?!extends\b)${NAME}`
  const namespace = regex`${exporting}(?:namespace|module)\s+(?<name>[\w$.]+|'[^']*'|"[^"]*")`
  const assignedFunction = regex`(?:(?<owner>${WORD})\.prototype\.|(?:${WORD}\.)+)${NAME}\s*=\s*${functionValue}`
  const exportedValue = regex`(?:module\.)?exports\.${NAME}\s*=(?!\s*(?:void 0|exports\.|${WORD};?$))`
  return {
    syntax: {
      openers: '/"\'`',
      comment: COMMENT.slash,
      // An apostrophe inside a word is JSX text.
      literal: anyOf(QUOTED.double, regex`(?<!\w)${QUOTED.single}`, regularExpression),
      hasTemplates: true,
      attribute: AT_ATTRIBUTE,
      endsAtLineEnd: true,
      continuation: /[.?:|&+=>{,]|(?:extends|implements)\s/y,
    },
    rules: [
      { kind: 'test', within: tests, pattern: regex`(?:await\s+)?${TEST_CALL}` },
      { kind: 'suite', within: tests, pattern: regex`(?:await\s+)?${SUITE_CALL}` },
      // Most other statements at the top are imports and plain calls, which spares compiling the large patterns below.
      { within: ['top'], pattern: importOrCall },
      { kind: 'function', within: declarations, pattern: regex`${exporting}function\b[\s*]*${NAME}` },
      { kind: 'container', within: declarations, pattern: classLike },
      { kind: 'type', within: declarations, pattern: regex`${exporting}(?:type|(?:const\s+)?enum)\s+${NAME}` },
      { kind: 'container', within: ['top'], opens: 'top', needsBody: true, pattern: namespace },
      { kind: 'function', within: declarations, pattern: regex`${variable}${assignment}${functionValue}` },
      { kind: 'container', within: declarations, pattern: regex`${variable}${assignment}class\b` },
      { within: ['top'], pattern: regex`${variable}\s*=\s*require\(` },
      { kind: 'value', within: ['top'], opens: 'property', pattern: regex`${variable}${assignment}\{` },
      { kind: 'value', within: ['top'], pattern: regex`${variable}` },
      { kind: 'function', within: ['top'], pattern: regex`module\.exports\s*=\s*(?:async\s+)?function\b[\s*]*${NAME}` },
      { kind: 'container', within: ['top'], pattern: regex`module\.exports\s*=\s*class\s+(?!extends\b)${NAME}` },
      { kind: 'container', within: ['top'], pattern: regex`export\s+(?<name>default)\s+class\b` },
      { kind: 'function', within: ['top'], pattern: regex`export\s+(?<name>default)\s+${functionValue}` },
      { kind: 'function', within: ['top', 'factory'], pattern: assignedFunction },
      { kind: 'value', within: ['top'], pattern: exportedValue },
      { within: ['top'], opens: 'property', pattern: regex`(?:${exported})(?:[\w.]+\()?\{` },
      { kind: 'function', within: members, pattern: regex`${modifiers}(?:\*\s*)?${memberName}\??\s*[(<]` },
      { kind: 'function', within: ['member'], pattern: regex`${modifiers}${memberName}${assignment}${functionValue}` },
      { kind: 'function', within: ['property'], pattern: regex`${memberName}\s*:\s*${functionValue}` },
      { within: ['top'], opens: 'top', pattern: regex`(?:[!+~(]\s*|void\s+)+${functionValue}|declare\s+global\b` },
      { within: ['top', 'factory'], opens: 'property', pattern: /^return\s*\{/ },
      // Tests are often made in a loop or under a condition.
      { within: tests, opens: 'block', pattern: /^(?:for|if)\b|\.forEach\(/ },
    ],
    grammar: javascriptGrammar(...parsers),
    imports: [
      {
        pattern: regex`\b(?<keyword>import|export)\b\s*(?:type\s+)?(?:(?<first>${WORD})\s*(?:,\s*)?)?(?:${braces}\s*|\*\s*(?:as\s+(?<alias>${WORD})\s*)?)?\bfrom\s*${quotedPath}`,
        read: ({ groups: { keyword, first, alias, list, specifier = '' } = {} }) => {
          const { names, aliases } = readList(list)
          if (first) aliases.set(first, 'default')
          if (alias) aliases.set(alias, '*')
          return [{ specifier, names: first ? ['default', ...names] : names, aliases, reexport: keyword === 'export' }]
        },
      },
      {
        pattern: regex`(?:\b(?:const|let|var)\s*${braces}\s*=\s*(?:await\s+)?|(?<exported>\bmodule\.exports\s*=\s*))?(?<![\w$.])(?:import\s*(?=['"])|(?:import|require(?:\.resolve)?|(?:vi|jest)\.(?:mock|doMock|unmock|importActual|requireActual|unstable_mockModule))(?:<[^<>\n]{1,200}>)?\(\s*(?:\/\*[^*]{0,200}\*\/\s*)?)${quotedPath}(?!\s*\+)`,
        read: ({ groups: { exported, list, specifier = '' } = {} }) =>
          specifier.includes('${') ? [] : [{ specifier, ...readList(list), reexport: exported !== undefined }],
      },
    ],
  }
}

const readList = (list = ''): ReturnType<typeof readNames> =>
  readNames(list.replace(/\/\/.*|\/\*[^*]*\*\/|\btype\s+(?!as\b)(?=\w)/g, ''))

const FRONT_MATTER = /^(\s*---[ \t]*\n)([\s\S]*?)(^---|(?![\s\S]))/my
const COMMENT_OR_SCRIPT =
  /<!--[\s\S]*?(?:-->|$)|(?<tag><script(?=[\s>])(?:"[^"]{0,500}"|'[^']{0,500}'|[^"'<>]){0,1000}>)(?:(?<=\/>)|(?<code>[\s\S]*?)(?<end><\/script\s*>|$))/g

/** Vue, Svelte and Astro: markup around scripts. */
export const component = defineLanguage(componentPatterns, {
  id: 'component',
  extensions: ['vue', 'svelte', 'astro'],
  testFiles: /\.(?:test|spec)\.\w+$/,
  constructorName: 'constructor',
  partsOf,
  templateOf,
  locate: locateModule,
})

function componentPatterns(): Patterns {
  const script = javascriptPatterns('typescript', 'tsx')
  const rules: Rule[] = [
    { within: ['property'], opens: 'property', pattern: /^(?:methods|computed|watch)\s*:\s*\{/ },
    { kind: 'value', within: ['top'], pattern: /^\$:\s*(?<name>[\w$]+)\s*=(?!=)/ },
  ]
  return { ...script, rules: [...rules, ...script.rules] }
}

function partsOf(text: string): Part[] {
  const lines = new LineIndex(text)
  const parts: Part[] = []
  const [front = '', fence = '', code = '', close] = matchAtStart(FRONT_MATTER, text) ?? []
  if (front)
    parts.push({ code, firstLine: lines.at(fence.length), fault: close ? undefined : 'its `---` is never closed' })
  const markup = text.slice(front.length)
  for (const { index, groups: { tag = '', code = '', end } = {} } of markup.matchAll(COMMENT_OR_SCRIPT)) {
    if (tag === '' || /\btype=["'][^"']*json/.test(tag)) continue
    const source = /\ssrc=("\.[^"\n]*"|'\.[^'\n]*')/.exec(tag)?.[1]
    parts.push({
      code: source ? `import ${source}` : code,
      firstLine: lines.at(front.length + index + tag.length),
      fault: end || tag.endsWith('/>') ? undefined : 'its `<script>` is never closed',
    })
  }
  return parts
}

type Range = [start: number, end: number]

/** Each group is code: a component's tag, or a Svelte directive that names a function or a variable. */
const NAMED =
  /<([A-Z][\w$.]*)|\s(?:use|transition|in|out|animate):([\w$.]+)|\s(?:bind|class|style):([\w$]+)(?=[\s/>])/dg
/** Each group is code: an interpolation, the value, dynamic argument or shorthand of a directive, or a style's binding. */
const VUE_CODE =
  /\{\{([\s\S]*?)(?:\}\}|$)|\s(?:v-|[:@#])[\w:.-]*(?:\[([^\]\s]{0,200})\][\w.]*)?\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>]+))|\s(?:v-bind)?:([\w$]+)(?=[\s/>])|\bv-bind\(['"]?([^()]*)/dg
const STYLE = /<style(?=[\s>])[\s\S]*?(?:<\/style\s*>|$)/g
/** An apostrophe in nested markup starts no string, and a string with a brace may hold code. */
const INERT = /(?<![\w$])(?:"[^"\n{]*"|'[^'\n{]*'|`[^`{]*`)|\/\*[^*]*\*\//
const BRACE_OR_INERT = new RegExp(`[{}]|${INERT.source}`, 'g')
/** What declares variables: the parameters of a function, a loop, an `await` block, a snippet, a constant or a slot. */
const DECLARING =
  /(?:\([^()]{0,200}\)|(?<![\w$])[\w$]+)\s*=>|(?:\bas|\bthen|\bcatch|#snippet|\bfunction)\b[^\n>]{0,200}?\}(?![\s,]*[\w)\]}])|\b(?:const|let|var)\s[^=]{0,200}|\slet:[\w$]+(?:=\{[^}]{0,200})?|\sv-for=.{0,200}?\s(?:in|of)\s|\s(?:v-slot|#|slot-scope)[\w:.-]*=(?:"[^"]*|'[^']*)/g

/** The markup with all but its code blanked, and the names that the markup may declare. */
function templateOf(text: string, path: string): { code: string; variables: Set<string> } {
  const isVue = /\.vue$/i.test(path)
  const [front = ''] = matchAtStart(FRONT_MATTER, text) ?? []
  const markup = blank(front) + text.slice(front.length).replace(COMMENT_OR_SCRIPT, blank)
  const plain = isVue ? markup : markup.replace(STYLE, blank)
  const ranges = [...groupsOf(NAMED, plain), ...(isVue ? groupsOf(VUE_CODE, plain) : inBraces(plain))]
  let code = ''
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    if (start < code.length) continue
    // A stray quote or slash would hide the expressions after it from the lexer.
    const expression = plain
      .slice(start, end)
      .replace(new RegExp(INERT, 'g'), blank)
      .replace(/["'`/]/g, ';')
    code += ';'.repeat(start - code.length) + expression
  }
  const declaring = plain.match(DECLARING)?.join(' ')
  return { code, variables: new Set(declaring?.match(/[\w$]+/g)) }
}

const blank = (found: string): string => ' '.repeat(found.length)

const groupsOf = (pattern: RegExp, markup: string): Range[] =>
  [...markup.matchAll(pattern)].flatMap(({ indices = [] }) => indices.slice(1).filter((range) => range !== undefined))

/** The outermost pairs of braces. One that is never closed runs to the end. */
function inBraces(markup: string): Range[] {
  const ranges: Range[] = []
  for (let start = markup.indexOf('{'); start >= 0; ) {
    let end = start
    BRACE_OR_INERT.lastIndex = start + 1
    for (let depth = 1; depth > 0 && end < markup.length; ) {
      const token = BRACE_OR_INERT.exec(markup)
      depth += token?.[0] === '{' ? 1 : token?.[0] === '}' ? -1 : 0
      end = token?.index ?? markup.length
    }
    ranges.push([start + 1, end])
    start = markup.indexOf('{', end)
  }
  return ranges
}
