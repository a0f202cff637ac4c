import { folderOf, foldersAbove, joinPath } from '../base/paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { firstFile } from './imports/files.js'
import { type Locator, nearestEndingIn, targetAt } from './imports/locator.js'
import type { Language } from './language.js'
import {
  anyOf,
  CHARACTER,
  DOUBLE_QUOTED,
  GENERICS,
  NAME,
  pattern,
  SLASH_COMMENT,
  starting,
  WORD,
} from './syntax/patterns.js'

const MACRO = /[A-Z][A-Z\d]*_[A-Z\d_]*\b/
const ARGUMENTS = /\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/
const ANNOTATION = pattern('')`(?:(?:${MACRO}|__attribute__|__declspec|alignas)(?:\s*${ARGUMENTS})?|\[\[[^\]]*\]\])\s+`
const TEMPLATE = pattern('')`(?:template\s*<(?:[^<>(]|${ARGUMENTS}|${GENERICS})*>\s*)*`
const BEFORE_TYPE = pattern('')`${TEMPLATE}(?:(?:typedef|static|export)\s+|${ANNOTATION})*`
const TYPE_NAME = pattern('')`(?:${ANNOTATION})*(?:\w+::)*${NAME}\s*(?:<[^{;]*>\s*)?(?:final\s*)?(?:\{|:(?!:))`
const RETURN_TYPE = pattern(
  '',
)`${TEMPLATE}(?:${ANNOTATION})*(?:[^=({<]|${GENERICS}|(?<=\bdecltype|\b__attribute__|\b[A-Z][A-Z_]{3,40})${ARGUMENTS})*?`
const FUNCTION_NAME = pattern(
  '',
)`(?<![\w~])(?:(?<owner>${WORD})(?:${GENERICS})?::)?(?!(?:if|for|while|switch|decltype|__attribute__)\b)(?<name>operator\b\s*(?:\(\)|[^(\s][^(]*)|~?${WORD})`
const RAW_STRING = /"(?<=R")([^\s()\\"]{0,16})\([\s\S]*?(?:\)\1"|$)/

export const cpp: Language = {
  id: 'cpp',
  family: 'c',
  // A `.h` file may be either language, and C++ reads nearly all of C.
  extensions: ['cc', 'cpp', 'cxx', 'c++', 'h', 'hh', 'hpp', 'hxx', 'h++', 'ipp', 'inl', 'cppm'],
  testFiles: /(?:[._-](?:unit)?tests?|[a-z\d]Tests?|(?:^|\/)(?:tests?|(?:test|tst)[_-][^/]*))\.(?:c|cc|cpp|cxx)$/,
  folderIsPackage: false,
  syntax: {
    blocks: 'braces',
    openers: '/"\'#',
    comment: SLASH_COMMENT,
    literal: anyOf(RAW_STRING, DOUBLE_QUOTED, CHARACTER),
    directive: /#[^\n\\/]*(?:(?:\\[\s\S]|\/\*[\s\S]*?(?:\*\/|$)|\/)[^\n\\/]*)*/y,
    // Access labels, and macros that stand alone on a line with no semicolon.
    filler: pattern(
      'y',
    )`(?:(?:public|protected|private)(?: \w+)?|signals|Q_SIGNALS)[ \t]*:(?!:)|${MACRO}(?:\([^()\n]*\))?[ \t]*\n(?!\s*[{:])`,
    continuation: /[.,{]/y,
  },
  rules: [
    { kind: 'function', pattern: starting`#\s*define\s+${NAME}\(` },
    { kind: 'value', within: ['top'], pattern: starting`#\s*define\s+${NAME}[ \t]+\S` },
    { pattern: /^#/ },
    {
      kind: 'test',
      needsBody: true,
      pattern: starting`(?:TYPED_|G)?TEST(?:_[FP])?\s*\(\s*(?<owner>\w+)\s*,\s*${NAME}`,
    },
    {
      kind: 'test',
      needsBody: true,
      pattern: starting`(?:\w*TEST_CASE\w*|SCENARIO\w*)\s*\(\s*(?:[\w:<>]+\s*,\s*)?(?<name>${DOUBLE_QUOTED})`,
    },
    { kind: 'test', needsBody: true, pattern: starting`(?:BOOST_\w+_TEST_CASE|START_TEST|TEST)\s*\(\s*${NAME}` },
    { opens: 'top', pattern: /^(?:(?:inline\s+|export\s+)?namespace\b|extern\s*"C(?:\+\+)?"\s*\{|TEST_SUITE\b)/ },
    { kind: 'type', within: ['top'], pattern: starting`typedef\b[^{(]*\(\s*(?:\w+\s*)?\*\s*${NAME}` },
    {
      kind: 'type',
      within: ['top'],
      pattern: /^typedef\b/,
      trailingName: pattern('')`${NAME}\s*(?:\[[^[\]]*\]\s*|${ARGUMENTS}\s*)?;$`,
    },
    { kind: 'container', opens: 'member', pattern: starting`${BEFORE_TYPE}(?:class|struct)\s+${TYPE_NAME}` },
    {
      kind: 'type',
      needsBody: true,
      pattern: starting`${BEFORE_TYPE}(?:enum(?:\s+(?:class|struct))?|union)\s+${TYPE_NAME}`,
    },
    { kind: 'type', within: ['top'], pattern: starting`${TEMPLATE}using\s+${NAME}\s*=` },
    {
      kind: 'function',
      needsBody: true,
      pattern: starting`${RETURN_TYPE}${FUNCTION_NAME}(?:${GENERICS})?\s*\((?!\s*\*)`,
    },
    {
      kind: 'value',
      within: ['top'],
      pattern: starting`(?!namespace|using)${TEMPLATE}(?:[^=({<[]|${GENERICS})*?${NAME}(?<!operator)\s*(?:\[[^\]]*\]\s*)*=`,
    },
  ],
  locator: cLocator,
  imports: [{ pattern: /#[ \t]*(?:include|import)[ \t]*["<]([^">\n]{1,500})[">]/g }],
}

export const c: Language = { ...cpp, id: 'c', extensions: ['c'] }

const INCLUDE_FOLDERS = ['', 'include', 'src']
/** A file of such a name in some far folder is a stand-in for another platform, not what is meant. */
const SYSTEM_HEADER =
  /^(?:sys\/.*|[^.]*|(?:assert|ctype|errno|fcntl|float|inttypes|limits|locale|math|pthread|signal|std[a-z]+|strings?|time|unistd|windows)\.h)$/

/** The include path is known only to the build, so the usual folders are tried, then the nearest file that fits. */
function cLocator(files: FileSource): Locator {
  return (fromPath, { specifier }) => {
    const beside = firstFile(files, [joinPath(folderOf(fromPath), specifier)])
    if (beside || SYSTEM_HEADER.test(specifier)) return targetAt(beside, [])
    const usual = foldersAbove(fromPath).flatMap((folder) =>
      INCLUDE_FOLDERS.map((root) => joinPath(folder, root, specifier)),
    )
    return targetAt(firstFile(files, usual) ?? nearestEndingIn(files, specifier, fromPath), [])
  }
}
