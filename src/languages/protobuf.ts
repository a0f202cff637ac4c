import { nearestEndingIn, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import { anyOf, DOUBLE_QUOTED, NAME, SINGLE_QUOTED, SLASH_COMMENT, starting } from './syntax/patterns.js'

export const protobuf: Language = onDemand(patterns, {
  id: 'protobuf',
  family: 'protobuf',
  extensions: ['proto'],
  testFiles: /_test\.proto$/,
  folderIsPackage: false,
  locator:
    (files) =>
    (fromPath, { specifier }) =>
      targetAt(nearestEndingIn(files, specifier, fromPath), []),
})

function patterns(): Patterns {
  return {
    syntax: {
      blocks: 'braces',
      openers: '/"\'',
      comment: SLASH_COMMENT,
      literal: anyOf(DOUBLE_QUOTED, SINGLE_QUOTED),
      continuation: /\{/y,
    },
    rules: [
      { kind: 'container', opens: 'member', needsBody: true, pattern: starting`(?:message|service)\s+${NAME}` },
      { kind: 'type', needsBody: true, pattern: starting`enum\s+${NAME}` },
      { kind: 'function', within: ['member'], pattern: starting`rpc\s+${NAME}` },
    ],
    imports: [{ pattern: /^[ \t]*import[ \t]+(?:(?:public|weak)[ \t]+)?["']([^"'\n]{1,500})["']/gm }],
  }
}
