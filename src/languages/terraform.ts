import { folderOf, joinPath } from '../base/paths.js'
import { filesIn } from './imports/files.js'
import type { Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import { anyOf, bracketedCode, HASH_COMMENT, interpolated, SLASH_COMMENT, starting } from './syntax/patterns.js'

export const terraform: Language = onDemand(patterns, {
  id: 'terraform',
  family: 'terraform',
  extensions: ['tf', 'tofu', 'hcl'],
  testFiles: /\.tftest\.hcl$/,
  folderIsPackage: true,
  locator:
    (files) =>
    (fromPath, { specifier }) =>
      filesIn(files, joinPath(folderOf(fromPath), specifier), '.tf').map((path) => ({ path, names: [] })),
})

function patterns(): Patterns {
  const name = /[ \t]+"?(?<name>[\w-]+)/
  return {
    syntax: {
      blocks: 'braces',
      openers: '/#"<',
      comment: anyOf(HASH_COMMENT, SLASH_COMMENT),
      literal: anyOf(
        /<<-?(\w{1,60})\n(?:[\s\S]*?\n)??(?:[ \t]*\1(?=\n|$)|[^\n]*$)/,
        interpolated('"', `\\$${bracketedCode('{', '}')}`),
      ),
      endsAtLineEnd: true,
      unfinished: /(?!)/y,
      continuation: /(?!)/y,
    },
    // Each owner is what an expression puts before the name: `aws_vpc.main`, `var.region`, `local.tags`.
    rules: [
      {
        kind: 'type',
        within: ['top'],
        pattern: starting`(?:resource|data|ephemeral)[ \t]+"?(?<owner>[\w-]+)"?${name}`,
      },
      { kind: 'value', within: ['top'], pattern: starting`(?<owner>var|output)(?:iable)?${name}` },
      { kind: 'test', within: ['top'], pattern: starting`run${name}` },
      { kind: 'type', within: ['top'], needsBody: true, pattern: starting`(?<owner>\w+)${name}` },
      { within: ['top'], opens: 'member', pattern: /^(?<owner>local)s\b/ },
      { kind: 'value', within: ['top'], pattern: /^(?<name>\w+)\s*\{/ },
      { kind: 'value', within: ['member'], pattern: /^(?<name>[\w-]+)\s*=/ },
    ],
    imports: [{ pattern: /\bsource[ \t]*=[ \t]*"(\.\.?(?:\/[^"\n]{0,500})?)"/g }],
  }
}
