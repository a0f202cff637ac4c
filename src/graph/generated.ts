import { fileNameOf } from '../paths.js'

const GENERATED_NAME =
  /[.-]lock\.(json|yaml|hcl)$|\.(lock|lockb|map|svg)$|^(go\.sum|Package\.resolved|npm-shrinkwrap\.json)$|\.min\.(js|css)$|\.(g|freezed)\.dart$|\.[dD]esigner\.(cs|vb)$/
const HINT = /generat|made by GNU Bison/i

/** A comment, or a line that may stand above a file's opening comments. */
const OPENING =
  /\s*(?:(?:\/\*|<!--|\{-|\(\*|--\[\[|"""|''')[\s\S]*?(?:\*\/|-->|-\}|\*\)|\]\]|"""|'''|$)|(?:\/\/|#|--|;|%|'|!|\.\. |dnl ).*|(?:<\?|<!DOCTYPE|(?:package|import|using|syntax|namespace|part of|declare)\b|"use ).*)/gy
const OPENING_OF_PROSE = /\s*(?:<!--[\s\S]*?(?:-->|$)|---\n[\s\S]*?\n---|\.\. .*)/gy

/** Each starts a line or a sentence of a comment. */
const START = String.raw`(?:^[^\w\n]*|[.!:] +|[-*] +)`
const BY_MACHINE = '(?:auto(?:matically)?|machine|mechanically|programmatically)[- ]?'
/** Words that say, with no doubt, that this very file is generated. */
const STATEMENT = new RegExp(
  [
    String.raw`^[^\w\n]*(?:@generated\b|<auto-?generated)`,
    String.raw`${START}(?:this|the following) (?:\w+ )?(?:file|code|class|module|source|header) (?:is|was|has been) (?:${BY_MACHINE})?generated\b`,
    String.raw`${START}this is an? (?:${BY_MACHINE})?generated\b`,
    String.raw`^[^\w\n]*(?:code (?:${BY_MACHINE})?generated\b|(?:file )?${BY_MACHINE}generated(?: (?:by|from|with|using|file|code|header)\b|\s*[-.,:!*]|$)|generated (?:code|file)\s*(?:[-.,:!*]|$))`,
    String.raw`(?:generated|made) (?:from \S+ )?by:? ?(?:the )?(?:GNU Bison|ANTLR|Cython|flex|JFlex|JavaCC|re2c|CoffeeScript|PEG\.js|Peggy|SWIG|protoc|protocol buffer compiler|gRPC)\b`,
  ].join('|'),
  'im',
)
/** A scaffold, which is there to be edited, says this too. So it counts only with a warning. */
const ORIGIN = /^[^\w\n]*(?:Generated|GENERATED|DO NOT (?:EDIT|MODIFY))\b|\bDO NOT EDIT\b/m
const WARNING = /\b(?:do not|don't|never) (?:\w+ )?(?:edit|modify|change)|will be (?:lost|overwritten)|no need to edit/i

/** Whether a file's name, or the comments that open its `header`, mark it as a program's output. */
export function isGenerated(path: string, header: string): boolean {
  if (GENERATED_NAME.test(fileNameOf(path))) return true
  if (!HINT.test(header)) return false
  // Further down, the same words are those that a generator prints.
  const comments = header.match(/\.(?:mdx?|rst|txt)$/i.test(path) ? OPENING_OF_PROSE : OPENING)?.join('') ?? ''
  return STATEMENT.test(comments) || (/generated/i.test(comments) && ORIGIN.test(comments) && WARNING.test(comments))
}
