import { folderOf, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { filesAbove, firstFile, textIn } from './imports/files.js'
import { type Locator, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import { onDemand, type Patterns } from './on-demand.js'
import { anyOf, CHARACTER, DOUBLE_QUOTED, pattern, starting } from './syntax/patterns.js'

export const zig: Language = onDemand(patterns, {
  id: 'zig',
  family: 'zig',
  extensions: ['zig'],
  testFiles: /(?:_tests?|(?:^|\/)tests?)\.zig$/,
  folderIsPackage: false,
  locator: zigLocator,
  hasReexports: true,
})

function patterns(): Patterns {
  const modifiers = /(?:(?:pub|export|extern(?:\s+"\w+")?|inline|noinline|threadlocal)\s+)*/
  const name = pattern('')`@?(?<name>\w+|${DOUBLE_QUOTED})`
  const variable = pattern('')`${modifiers}(?:const|var)\s+${name}`
  const container = /(?:(?:extern|packed)\s+)?(?:struct|union|enum|opaque)\b/
  return {
    syntax: {
      blocks: 'braces',
      openers: '/"\'\\\\',
      comment: /\/\/[^\n]*/y,
      literal: anyOf(DOUBLE_QUOTED, CHARACTER, /\\\\[^\n]*/),
      // A field ends in a comma, with no semicolon before the next declaration.
      endsAtLineEnd: true,
      unfinished: /(?<=[=|&+\-*:)]|\b(?:and|or|orelse|else|catch))/y,
      continuation: /[.{;+]|\\\\|(?:else|orelse|catch|and|or)\b/y,
    },
    rules: [
      // A function that returns a type is how a generic container is written.
      { kind: 'container', opens: 'block', pattern: starting`${modifiers}fn\s+${name}[^{]*\)\s*type\s*\{` },
      { within: ['block'], opens: 'member', pattern: starting`return\s+${container}` },
      { kind: 'function', pattern: starting`${modifiers}fn\s+${name}` },
      { kind: 'test', pattern: starting`test\s+${name}` },
      { kind: 'test', pattern: /^(?<name>test)\s*\{/ },
      { kind: 'container', opens: 'member', pattern: starting`${variable}\s*=\s*${container}` },
      { kind: 'type', pattern: starting`${variable}\s*=\s*error\s*\{` },
      // A private name for an import, or for something in one.
      { pattern: /^const\s+(\w+)\s*=\s*(?:@import\(|@This\(|[\w.]+\.\1;)/ },
      { kind: 'value', pattern: starting`${variable}` },
    ],
    imports: [
      {
        pattern: /(?:\b(pub[ \t]+)?const[ \t]+(\w+)[ \t]*=[ \t]*)?@import\("([^"\n]{1,500})"\)(?:\.(\w+))?/g,
        read: ([, isPublic, alias, specifier = '', name]) => [
          {
            specifier,
            names: name ? [name] : [],
            reexport: isPublic !== undefined,
            aliases: new Map(alias ? [[alias, name ?? '*']] : []),
          },
        ],
      },
    ],
  }
}

const MODULE =
  /(?:addModule\(\s*"([^"\n]+)"|\b(\w+)\s*=\s*\w+\.createModule\()[^;]{0,300}?root_source_file[^";]{0,40}"([^"\n]+)"/g

function zigLocator(files: FileSource): Locator {
  /** A module is named by the build script, or else is a file of that name beside it. */
  const moduleFiles = (script: string, name: string): string[] => {
    const declared = [...textIn(files, script).matchAll(MODULE)].filter(
      ([, added, variable]) => (added ?? variable?.replace(/_mod(?:ule)?$/, '')) === name,
    )
    return [...declared.map(([, , , path = '']) => path), `src/${name}.zig`, `${name}.zig`].map((path) =>
      joinPath(folderOf(script), path),
    )
  }

  return (fromPath, { specifier, names }) => {
    if (/^(?:std|builtin|root)$/.test(specifier)) return []
    const candidates = /\.z(?:ig|on)$/.test(specifier)
      ? [joinPath(folderOf(fromPath), specifier)]
      : filesAbove(files, fromPath, 'build.zig').flatMap((script) => moduleFiles(script, specifier))
    return targetAt(firstFile(files, candidates), names)
  }
}
