import { LineIndex } from '../../base/lines.js'
import { detached } from '../../base/words.js'
import type { Definition } from '../definition.js'

interface Heading {
  name: string
  level: number
  offset: number
}

/** A document's sections. Each runs from a heading to the last text before the next heading of any level. */
export function sectionsOf(path: string, text: string): Definition[] {
  const isMarkdown = /\.(?:md|mdx|markdown)$/i.test(path)
  if (!isMarkdown && !/\.(?:rst|txt)$/i.test(path)) return []
  const headings = isMarkdown ? markdownHeadings(text) : restructuredHeadings(text)
  const lines = new LineIndex(text)
  let enclosing: Heading[] = []
  return headings.map((heading, index) => {
    enclosing = enclosing.filter(({ level }) => level < heading.level)
    const parents = enclosing.map(({ name }) => name)
    enclosing.push(heading)
    const length = text.slice(heading.offset, headings[index + 1]?.offset).trimEnd().length
    const [firstLine, lastLine] = [lines.at(heading.offset), lines.at(heading.offset + length - 1)]
    return { name: detached(heading.name), kind: 'section', parents, firstLine, lastLine }
  })
}

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?:[\s\S]*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|$)/
const MARKDOWN_MARK =
  /^(?:[ \t]*(?:[-*+] +|\d+\. +)?(?<fence>`{3,}(?!`)|~{3,})(?<info>.*)| {0,3}(?:(?<hashes>#{1,6})[ \t](?<title>.*)|(?<rule>=+|-+)[ \t]*$|(?<comment><!--)))/gm
/** Lines that an underline does not turn into a heading: list items, quotes, tables, HTML and indented code. */
const NOT_A_PARAGRAPH = /^(?: {4}|\t| {0,3}(?:[-*+]\s|\d+[.)]\s|[>|<]))/

function markdownHeadings(text: string): Heading[] {
  const headings: Heading[] = []
  let openFence: string | undefined
  let readTo = FRONT_MATTER.exec(text)?.[0].length ?? 0
  for (const { index, groups = {}, 0: line } of text.matchAll(MARKDOWN_MARK)) {
    if (index < readTo) continue
    const { fence, info = '', hashes, title = '', rule, comment } = groups
    if (openFence) {
      if (fence?.startsWith(openFence) && info.trim() === '') openFence = undefined
    } else if (fence) {
      if (!(fence.startsWith('`') && info.includes('`'))) openFence = fence
    } else if (comment) {
      readTo = text.indexOf('-->', index) + 1 || text.length
      continue
    } else if (hashes) {
      const name = title.replace(/(?:^|\s)#+\s*$/, '').trim()
      if (name) headings.push({ name, level: hashes.length, offset: index })
    } else if (rule) {
      const above = lineAbove(text, index)
      if (above.offset >= readTo && above.text.trim() && !NOT_A_PARAGRAPH.test(above.text)) {
        headings.push({ name: above.text.trim(), level: rule.startsWith('=') ? 1 : 2, offset: above.offset })
      }
    }
    readTo = index + line.length
  }
  return headings
}

const ADORNMENT = /^(?:={2,}|-{2,}|~{2,}|\^{2,}|"{2,}|'{2,}|`{2,}|#{2,}|\*{2,}|\+{2,}|_{2,}|:{3,}|\.{3,})[ \t]*$/gm
/** An underline of this length counts even when the title is longer. */
const SURE_UNDERLINE_LENGTH = 4

/** In reStructuredText, a style of underline gets its level from the order in which the styles first appear. */
function restructuredHeadings(text: string): Heading[] {
  const headings: Heading[] = []
  const styles: string[] = []
  let readTo = 0
  for (const { index, 0: line } of text.matchAll(ADORNMENT)) {
    const underline = line.trimEnd()
    const title = lineAbove(text, index)
    const name = title.text.trim()
    if (title.offset < readTo || !/[\p{L}\p{N}]/u.test(name)) continue
    if (underline.length < Math.min(name.length, SURE_UNDERLINE_LENGTH)) continue
    const above = lineAbove(text, title.offset)
    const hasOverline = above.offset >= readTo && above.text.trimEnd() === underline
    if (!hasOverline && (/^\s/.test(title.text) || (above.offset >= readTo && /^(?!\.\. )\S/.test(above.text))))
      continue
    const style = underline.slice(0, hasOverline ? 2 : 1)
    if (!styles.includes(style)) styles.push(style)
    headings.push({ name, level: styles.indexOf(style), offset: hasOverline ? above.offset : title.offset })
    readTo = index + line.length
  }
  return headings
}

function lineAbove(text: string, lineStart: number): { text: string; offset: number } {
  const offset = lineStart < 2 ? 0 : text.lastIndexOf('\n', lineStart - 2) + 1
  return { text: text.slice(offset, Math.max(0, lineStart - 1)), offset }
}
