import { LineIndex } from '../../base/lines.js'
import { javascriptGrammar } from '../grammars/javascript.js'
import type { Language, Part } from '../language.js'
import { onDemand, type Patterns } from '../on-demand.js'
import { javascript } from './index.js'
import { templateIn } from './templates.js'

const FRONT_MATTER = /^(\s*---[ \t]*\n)([\s\S]*?)(^---|(?![\s\S]))/my
const COMMENT_OR_SCRIPT =
  /<!--[\s\S]*?(?:-->|$)|(?<tag><script(?=[\s>])(?:"[^"]{0,500}"|'[^']{0,500}'|[^"'<>]){0,1000}>)(?:(?<=\/>)|(?<code>[\s\S]*?)(?<end><\/script\s*>|$))/g

/** Vue, Svelte and Astro: markup around scripts. */
export const component: Language = onDemand(patterns, {
  id: 'component',
  family: 'javascript',
  extensions: ['vue', 'svelte', 'astro'],
  testFiles: /\.(?:test|spec)\.\w+$/,
  folderIsPackage: false,
  constructorName: 'constructor',
  partsOf,
  templateOf,
  grammar: javascriptGrammar('typescript', 'tsx'),
  locator: javascript.locator,
})

function patterns(): Patterns {
  return {
    syntax: javascript.syntax,
    rules: [
      { within: ['property'], opens: 'property', pattern: /^(?:methods|computed|watch)\s*:\s*\{/ },
      { kind: 'value', within: ['top'], pattern: /^\$:\s*(?<name>[\w$]+)\s*=(?!=)/ },
      ...javascript.rules,
    ],
    imports: javascript.imports,
  }
}

function templateOf(text: string, path: string): ReturnType<typeof templateIn> {
  const blank = (found: string): string => ' '.repeat(found.length)
  FRONT_MATTER.lastIndex = 0
  const markup = text.replace(FRONT_MATTER, blank).replace(COMMENT_OR_SCRIPT, blank)
  return templateIn(markup, /\.vue$/i.test(path))
}

function partsOf(text: string): Part[] {
  const lines = new LineIndex(text)
  const parts: Part[] = []
  FRONT_MATTER.lastIndex = 0
  const [front = '', fence = '', code = '', close] = FRONT_MATTER.exec(text) ?? []
  if (front)
    parts.push({ code, firstLine: lines.at(fence.length), fault: close ? undefined : 'its `---` is never closed' })
  for (const { index, groups: { tag = '', code = '', end } = {} } of text
    .slice(front.length)
    .matchAll(COMMENT_OR_SCRIPT)) {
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
