import { nearestEndingIn, targetAt } from './imports/files.js'
import { defineLanguage, type Patterns } from './language.js'
import { anyOf, COMMENT, NAME, QUOTED, regex } from './syntax/patterns.js'

export const protobuf = defineLanguage(patterns, {
  id: 'protobuf',
  extensions: ['proto'],
  testFiles: /_test\.proto$/,
  locate: (files, fromPath, { specifier }) => targetAt(nearestEndingIn(files, fromPath, specifier)),
})

function patterns(): Patterns {
  return {
    syntax: {
      openers: '/"\'',
      comment: COMMENT.slash,
      literal: anyOf(QUOTED.double, QUOTED.single),
      continuation: /\{/y,
    },
    rules: [
      { kind: 'container', needsBody: true, pattern: regex`(?:message|service)\s+${NAME}` },
      { kind: 'type', needsBody: true, pattern: regex`enum\s+${NAME}` },
      { kind: 'function', within: ['member'], pattern: regex`rpc\s+${NAME}` },
    ],
    imports: { pattern: /^[ \t]*import[ \t]+(?:(?:public|weak)[ \t]+)?["']([^"'\n]{1,500})["']/ },
  }
}
