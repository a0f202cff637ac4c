import { LineIndex } from '../../base/lines.js'
import { defineLanguage, type Part, type Patterns, type Rule } from '../language.js'
import { matchAtStart } from '../syntax/patterns.js'
import { javascriptPatterns } from './index.js'
import { locateModule } from './locator.js'

const FRONT_MATTER = /^(\s*---[ \t]*\n)([\s\S]*?)(^---|(?![\s\S]))/my
const COMMENT_OR_SCRIPT =
  /<!--[\s\S]*?(?:-->|$)|(?<tag><script(?=[\s>])(?:"[^"]{0,500}"|'[^']{0,500}'|[^"'<>]){0,1000}>)(?:(?<=\/>)|(?<code>[\s\S]*?)(?<end><\/script\s*>|$))/g

/** Vue, Svelte and Astro: markup around scripts. */
export const component = defineLanguage(patterns, {
  id: 'component',
  extensions: ['vue', 'svelte', 'astro'],
  testFiles: /\.(?:test|spec)\.\w+$/,
  constructorName: 'constructor',
  partsOf,
  templateOf,
  locate: locateModule,
})

function patterns(): Patterns {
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
