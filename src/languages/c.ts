import { folderOf } from '../base/paths.js'
import { nearestEndingIn, searchPath, targetAt } from './imports/files.js'
import { defineLanguage, type Patterns } from './language.js'
import { anyOf, COMMENT, GENERICS, NAME, QUOTED, regex, WORD } from './syntax/patterns.js'

/** A file of such a name in some far folder is a stand-in for another platform, not what is meant. */
const SYSTEM_HEADER =
  /^(?:sys\/.*|[^.]*|(?:assert|ctype|errno|fcntl|float|inttypes|limits|locale|math|pthread|signal|std[a-z]+|strings?|time|unistd|windows)\.h)$/

export const cpp = defineLanguage(patterns, {
  id: 'cpp',
  // A `.h` file may be either language, and C++ reads nearly all of C.
  extensions: ['cc', 'cpp', 'cxx', 'c++', 'h', 'hh', 'hpp', 'hxx', 'h++', 'ipp', 'inl', 'cppm'],
  testFiles: /(?:[._-](?:unit)?tests?|[a-z\d]Tests?|(?:^|\/)(?:tests?|(?:test|tst)[_-][^/]*))\.(?:c|cc|cpp|cxx)$/,
  // Only the build knows the include path, so the usual folders are tried, then the nearest file that fits.
  locate(files, fromPath, { specifier }) {
    const beside = files.firstIn(folderOf(fromPath), specifier)
    if (beside || SYSTEM_HEADER.test(specifier)) return targetAt(beside)
    const usual = files.first(searchPath(fromPath, ['', 'include', 'src'], specifier))
    return targetAt(usual ?? nearestEndingIn(files, fromPath, specifier))
  },
})

export const c = defineLanguage(patterns, { ...cpp, id: 'c', extensions: ['c'] })

function patterns(): Patterns {
  const macro = /[A-Z][A-Z\d]*_[A-Z\d_]*\b/
  const parentheses = /\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/
  const annotation = regex`(?:(?:${macro}|__attribute__|__declspec|alignas)(?:\s*${parentheses})?|\[\[[^\]]*\]\])\s+`
  const template = regex`(?:template\s*<(?:[^<>(]|${parentheses}|${GENERICS})*>\s*)*`
  const beforeType = regex`${template}(?:(?:typedef|static|export)\s+|${annotation})*`
  const typeName = regex`(?:${annotation})*(?:\w+::)*${NAME}\s*(?:<[^{;]*>\s*)?(?:final\s*)?(?:\{|:(?!:))`
  const returnType = regex`${template}(?:${annotation})*(?:[^=({<]|${GENERICS}|(?<=\bdecltype|\b__attribute__|\b[A-Z][A-Z_]{3,40})${parentheses})*?`
  const functionName = regex`(?<![\w~])(?:(?<owner>${WORD})(?:${GENERICS})?::)?(?!(?:if|for|while|switch|decltype|__attribute__)\b)(?<name>operator\b\s*(?:\(\)|[^(\s][^(]*)|~?${WORD})`
  const rawString = /"(?<=R")([^\s()\\"]{0,16})\([\s\S]*?(?:\)\1"|$)/
  const catchTest = regex`(?:\w*TEST_CASE\w*|SCENARIO\w*)\s*\(\s*(?:[\w:<>]+\s*,\s*)?(?<name>${QUOTED.double})`
  const enumOrUnion = regex`${beforeType}(?:enum(?:\s+(?:class|struct))?|union)\s+${typeName}`
  const variable = regex`(?!namespace|using)${template}(?:[^=({<[]|${GENERICS})*?${NAME}(?<!operator)\s*(?:\[[^\]]*\]\s*)*=`
  const trailingName = new RegExp(regex`${NAME}\s*(?:\[[^[\]]*\]\s*|${parentheses}\s*)?;$`, '')
  return {
    syntax: {
      openers: '/"\'#',
      comment: COMMENT.slash,
      literal: anyOf(rawString, QUOTED.double, QUOTED.character),
      directive: /#[^\n\\/]*(?:(?:\\[\s\S]|\/\*[\s\S]*?(?:\*\/|$)|\/)[^\n\\/]*)*/y,
      // Access labels, and macros that stand alone on a line with no semicolon.
      filler: regex`(?:(?:public|protected|private)(?: \w+)?|signals|Q_SIGNALS)[ \t]*:(?!:)|${macro}(?:\([^()\n]*\))?[ \t]*\n(?!\s*[{:])`,
      continuation: /[.,{]/y,
    },
    rules: [
      { kind: 'function', pattern: regex`#\s*define\s+${NAME}\(` },
      { kind: 'value', within: ['top'], pattern: regex`#\s*define\s+${NAME}[ \t]+\S` },
      { pattern: /^#/ },
      { kind: 'test', needsBody: true, pattern: regex`(?:TYPED_|G)?TEST(?:_[FP])?\s*\(\s*(?<owner>\w+)\s*,\s*${NAME}` },
      { kind: 'test', needsBody: true, pattern: catchTest },
      { kind: 'test', needsBody: true, pattern: regex`(?:BOOST_\w+_TEST_CASE|START_TEST|TEST)\s*\(\s*${NAME}` },
      { opens: 'top', pattern: /^(?:(?:inline\s+|export\s+)?namespace\b|extern\s*"C(?:\+\+)?"\s*\{|TEST_SUITE\b)/ },
      { kind: 'type', within: ['top'], pattern: regex`typedef\b[^{(]*\(\s*(?:\w+\s*)?\*\s*${NAME}` },
      { kind: 'type', within: ['top'], pattern: /^typedef\b/, trailingName },
      { kind: 'container', pattern: regex`${beforeType}(?:class|struct)\s+${typeName}` },
      { kind: 'type', needsBody: true, pattern: enumOrUnion },
      { kind: 'type', within: ['top'], pattern: regex`${template}using\s+${NAME}\s*=` },
      { kind: 'function', needsBody: true, pattern: regex`${returnType}${functionName}(?:${GENERICS})?\s*\((?!\s*\*)` },
      { kind: 'value', within: ['top'], pattern: variable },
    ],
    imports: { pattern: /#[ \t]*(?:include|import)[ \t]*["<]([^">\n]{1,500})[">]/ },
  }
}
