import { fileNameOf, joinPath } from '../base/paths.js'

/** The files that may say what a folder is for, the likeliest first. */
export const summaryFilesOf = (folder: string): string[] =>
  `package.json pyproject.toml Cargo.toml README.md README.rst README README.txt readme.md Readme.md doc.go package-info.java __init__.py mod.rs lib.rs
  src/lib.rs index.ts index.js ${fileNameOf(folder)}.go`
    .split(/\s+/)
    .map((name) => joinPath(folder, name))

const MODULE_COMMENT = /^(?:\/\/ Package .*(?:\n\/\/.*)*|\/\/!.*(?:\n\/\/!.*)*|r?"""[\s\S]*?"""|\/\*[\s\S]*?\*\/)/gm
const NOT_TEXT = /^---\n[\s\S]*?\n---|```[\s\S]*?(?:```|$)|<!--[\s\S]*?(?:-->|$)|^#.*|^> ?/gm
const NOT_PROSE = /^\s*(?:[#<|:=`~*-]|\[!|!\[|\.\.|\[[^\]]*\]:|\d\.)|^ {4}|\n[=~^-]{3,}|copyright|\blicen[sc]e|SPDX/i
const LEAST_WORDS = 3

/** The first sentence of a README's prose, a manifest's description or a module's comment. */
export function summaryIn(path: string, head: string): string | undefined {
  if (path.endsWith('.json')) return /(?:^\s{0,4}|^\{[^{]*?)"description":\s*"([^"\n]+)"/m.exec(head)?.[1]
  if (path.endsWith('.toml')) return /^description *= *"([^"\n]+)"/m.exec(head)?.[1]
  const paragraphs = /readme/i.test(fileNameOf(path)) ? head.replace(NOT_TEXT, '\n').split(/\n\s*\n/) : commentsIn(head)
  return paragraphs
    .map((paragraph) => paragraph.replace(/\*\*|__/g, ''))
    .filter((paragraph) => !NOT_PROSE.test(paragraph))
    .map(withoutMarkup)
    .find((text) => (text.match(/\p{L}{2,}(?: |\.|$)/gu) ?? []).length >= LEAST_WORDS && !/ [|•·] /.test(text))
    ?.replace(/(?<=[a-z)]{2}[.!?]) [^a-z].*/, '')
}

/** The first paragraph of each comment on a module. One that follows code, or stands on a definition, is not. */
const commentsIn = (head: string): string[] =>
  [...head.matchAll(MODULE_COMMENT)].flatMap(({ 0: comment, index }) => {
    const [before, after] = [head.slice(0, index), head.slice(index + comment.length)]
    if (/^[^\s/*#]/m.test(before) || /^\n(?:export|class|func)/.test(after)) return []
    const text = comment.replace(/^[ \t]*(?:\/\/!?|\/?\*+\/?|r?""")|"""|\*\//gm, '')
    // The tags that mark a comment as the file's are no part of its sentence.
    return text
      .replace(/^\s*@module\b.*|@(?:file(?:overview)?|packageDocumentation)\b/gm, '')
      .trim()
      .split(/\n\s*\n/, 1)
  })

const withoutMarkup = (paragraph: string): string =>
  paragraph
    .replace(/!?\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])/g, '$1')
    .replace(/\{@\w+\s+(?:[\w.]+\.)?([^}]*)\}/g, '$1')
    .replace(/<[^>]*>|`_?/g, '')
    .replace(/\s+/g, ' ')
    .trim()
