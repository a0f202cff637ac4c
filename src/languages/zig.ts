import { folderOf, joinPath } from '../base/paths.js'
import { targetAt } from './imports/files.js'
import { defineLanguage, moduleClause, type Patterns } from './language.js'
import { anyOf, QUOTED, regex } from './syntax/patterns.js'

export const zig = defineLanguage(patterns, {
  id: 'zig',
  extensions: ['zig'],
  testFiles: /(?:_tests?|(?:^|\/)tests?)\.zig$/,
  locate(files, fromPath, { specifier, names }) {
    if (/^(?:std|builtin|root)$/.test(specifier)) return []
    const candidates = /\.z(?:ig|on)$/.test(specifier)
      ? [joinPath(folderOf(fromPath), specifier)]
      : files.above(fromPath, 'build.zig').flatMap((script) => moduleFiles(script, files.textIn(script), specifier))
    return targetAt(files.first(candidates), names)
  },
  hasReexports: true,
})

function patterns(): Patterns {
  const modifiers = /(?:(?:pub|export|extern(?:\s+"\w+")?|inline|noinline|threadlocal)\s+)*/
  const name = regex`@?(?<name>\w+|${QUOTED.double})`
  const variable = regex`${modifiers}(?:const|var)\s+${name}`
  const container = /(?:(?:extern|packed)\s+)?(?:struct|union|enum|opaque)\b/
  return {
    syntax: {
      openers: '/"\'\\\\',
      comment: /\/\/[^\n]*/y,
      literal: anyOf(QUOTED.double, QUOTED.character, /\\\\[^\n]*/),
      // A field ends in a comma, with no semicolon before the next declaration.
      endsAtLineEnd: true,
      unfinished: /(?<=[=|&+\-*:)]|\b(?:and|or|orelse|else|catch))/y,
      continuation: /[.{;+]|\\\\|(?:else|orelse|catch|and|or)\b/y,
    },
    rules: [
      // A function that returns a type is how a generic container is written.
      { kind: 'container', opens: 'block', pattern: regex`${modifiers}fn\s+${name}[^{]*\)\s*type\s*\{` },
      { within: ['block'], opens: 'member', pattern: regex`return\s+${container}` },
      { kind: 'function', pattern: regex`${modifiers}fn\s+${name}` },
      { kind: 'test', pattern: regex`test\s+${name}` },
      { kind: 'test', pattern: /^(?<name>test)\s*\{/ },
      { kind: 'container', pattern: regex`${variable}\s*=\s*${container}` },
      { kind: 'type', pattern: regex`${variable}\s*=\s*error\s*\{` },
      // A private name for an import, or for something in one.
      { pattern: /^const\s+(\w+)\s*=\s*(?:@import\(|@This\(|[\w.]+\.\1;)/ },
      { kind: 'value', pattern: regex`${variable}` },
    ],
    imports: {
      pattern: /(?:\b(pub[ \t]+)?const[ \t]+(\w+)[ \t]*=[ \t]*)?@import\("([^"\n]{1,500})"\)(?:\.(\w+))?/,
      read: ([, isPublic, alias, specifier = '', name]) => [
        { ...moduleClause(specifier, name, alias), reexport: isPublic !== undefined },
      ],
    },
  }
}

const MODULE =
  /(?:addModule\(\s*"([^"\n]+)"|\b(\w+)\s*=\s*\w+\.createModule\()[^;]{0,300}?root_source_file[^";]{0,40}"([^"\n]+)"/g

/** A module is named by the build script, or else is a file of that name beside it. */
function moduleFiles(script: string, text: string, name: string): string[] {
  const declared = [...text.matchAll(MODULE)].flatMap(([, added, variable, path = '']) =>
    (added ?? variable?.replace(/_mod(?:ule)?$/, '')) === name ? path : [],
  )
  return [...declared, `src/${name}.zig`, `${name}.zig`].map((path) => joinPath(folderOf(script), path))
}
