import { folderOf, joinPath } from '../base/paths.js'
import { targetAt } from './imports/files.js'
import { defineLanguage, type Patterns } from './language.js'
import { anyOf, COMMENT, interpolated, regex } from './syntax/patterns.js'

export const terraform = defineLanguage(patterns, {
  id: 'terraform',
  extensions: ['tf', 'tofu', 'hcl'],
  testFiles: /\.tftest\.hcl$/,
  folderIsPackage: true,
  locate: (files, fromPath, { specifier }) =>
    files.inFolder(joinPath(folderOf(fromPath), specifier), '.tf').flatMap((path) => targetAt(path)),
})

function patterns(): Patterns {
  const name = /[ \t]+"?(?<name>[\w-]+)/
  return {
    syntax: {
      openers: '/#"<',
      comment: anyOf(COMMENT.hash, COMMENT.slash),
      literal: anyOf(/<<-?(\w{1,60})\n(?:[\s\S]*?\n)??(?:[ \t]*\1(?=\n|$)|[^\n]*$)/, interpolated('"')),
      endsAtLineEnd: true,
      unfinished: /(?!)/y,
    },
    // Each owner is what an expression puts before the name: `aws_vpc.main`, `var.region`, `local.tags`.
    rules: [
      { kind: 'type', within: ['top'], pattern: regex`(?:resource|data|ephemeral)[ \t]+"?(?<owner>[\w-]+)"?${name}` },
      { kind: 'value', within: ['top'], pattern: regex`(?<owner>var|output)(?:iable)?${name}` },
      { kind: 'test', within: ['top'], pattern: regex`run${name}` },
      { kind: 'type', within: ['top'], needsBody: true, pattern: regex`(?<owner>\w+)${name}` },
      { within: ['top'], opens: 'member', pattern: /^(?<owner>local)s\b/ },
      { kind: 'value', within: ['top'], pattern: /^(?<name>\w+)\s*\{/ },
      { kind: 'value', within: ['member'], pattern: /^(?<name>[\w-]+)\s*=/ },
    ],
    imports: { pattern: /\bsource[ \t]*=[ \t]*"(\.\.?(?:\/[^"\n]{0,500})?)"/ },
  }
}
