// Finds the values whose telling name stands above them: a parent key, a section, the file's name or its folder.

import { extensionOf, fileNameOf, folderOf } from '../base/paths.js'
import { sourceLanguageOf } from './code.js'
import { literalsAt } from './literals.js'
import { atMostWeak, holdsValue, type Strength, strengthOf } from './names.js'
import type { Rule } from './rules.js'
import { execAt, indentedBlock, matchesOf, type Offsets, spansOf } from './spans.js'
import { isSecretValue } from './values.js'

/** A cheap test for a line that opens a block or a section of secrets. */
const OPENS_BLOCK =
  /(?:passw(?:or)?d|phrase|secret|key|token|cred(?:ential)?)s?["']?(?:[\].>]| ?[:=][ {[(]*(?:\r?\n| #))/i
const MAY_OPEN = /(?:passw(?:or)?d|phrase|secret|key|token|cred(?:ential)?)s?["']?[ \t]{0,40}[\].>:=]/gi
const LINE = /^.+/gm
const SECTION = /^\[{1,2}([\w ."'-]{1,120})\]{1,2}\s*(?:[#;].*)?$/
/** The indentation, the key and its link, and whether the value follows on the lines below. */
const ENTRY =
  /^([ \t]*(?:- )?)(?:["']?([\w.@ -]{1,80}?)["']?[ \t]{0,40}(?:=>|=|:(?=[\s"']|$))|<(\w{1,80})>)(?=([ {[(]*(?: #.*)?\r?$)|)/
const DATA_FILE = /^(?:|txt|json|ya?ml|toml|ini|cfg|conf|properties|tfvars|xml|secrets?|pass(?:word)?|pwd?|token|b64)$/
const SECRET_FOLDER = /(?:^|\/)[._]?(?:secrets?|passwords|credentials|creds)(?:\/|$)/i
/** Such files describe the secrets beside them, or translate words about secrets. */
const ABOUT_SECRETS = /(?:^|\/)(?:readme|licen[cs]e|(?:code)?owners|\.git|\w*file$|locales?\/|i18n\/|lang\/)/i
/** The member that every JSON Web Key has, and its private members. */
const KEY_TYPE = /\bkty\b/i
const PRIVATE_MEMBER = /(?<![\w-])(?:[dpqk]|d[pq]|qi)\\?["']? ?(?:=>|[:=]) ?\\?["']?([\w+/=-]{16,})/g

const isKeyMaterial = (value: string): boolean => /[A-Z]/.test(value) && /[\d_-]|[A-Z]{2}/.test(value)

export const WEB_KEY_RULE: Rule = {
  hint: KEY_TYPE,
  find: (text) => (KEY_TYPE.test(text) ? spansOf(text, PRIVATE_MEMBER, isKeyMaterial) : []),
}

export function findUnderParents(text: string, path = ''): Offsets[] {
  const ofFile = path === '' || text.startsWith('#!') ? undefined : strengthOfFile(path)
  const spans = ofFile && !/\.(?:json|ya?ml|toml|xml)$/i.test(path) ? wholeLines(text, ofFile) : []
  if (!ofFile && !OPENS_BLOCK.test(text)) return spans
  const hasSections = !sourceLanguageOf(path)
  const parents: { indent: number; strength: Strength | undefined }[] = [{ indent: -2, strength: ofFile && 'weak' }]
  for (const { 0: line, index } of matchesOf(text, LINE)) {
    // Outside every parent of secrets, only a line that may open one matters.
    if (!parents.some(({ strength }) => strength)) {
      const name = execAt(text, index, MAY_OPEN)
      if (!name) break
      const lineStart = name.index - (execAt(text, name.index, /(?<=(.*))/y)?.[1]?.length ?? 0)
      if (lineStart > index) {
        LINE.lastIndex = lineStart
        continue
      }
    }
    if (/^\s*(?:$|[#;]|\/\/)/.test(line)) continue
    const section = hasSections ? SECTION.exec(line.trim())?.[1] : undefined
    const [head = '', lead = '', quoted, tag, opens] = ENTRY.exec(line) ?? []
    const name = section ?? quoted ?? tag
    const indent = section ? -1 : name ? lead.length : line.search(/[^\s-]|$/)
    while ((parents.at(-1)?.indent ?? -2) >= indent || (line.startsWith('```') && parents.length > 1)) parents.pop()
    const inherited = parents.at(-1)?.strength
    if (name && (section || opens !== undefined)) {
      // What lies deeper is more often a setting than a secret.
      const deeper = inherited && holdsValue(name) ? (inherited === 'password' ? 'weak' : 'faint') : undefined
      parents.push({ indent, strength: strengthOfParent(name) ?? (ofFile && deeper ? 'weak' : deeper) })
    } else if (name && inherited && holdsValue(name)) {
      const value = line.slice(head.length)
      // Words that are joined like a name, or that make a phrase, more likely point to a secret or label it.
      const isWords = /[a-z][ _./-][a-z]/i.test(value.replace(/ #.*/, ''))
      const strength = isWords && inherited !== 'faint' ? 'weak' : inherited
      spans.push(...literalsAt(text, { name, strength, at: index + head.length, bare: tag ? 'tag' : 'word' }))
    }
  }
  return spans
}

/** A plural holds secrets. Under a singular, as in a schema, most entries describe one. */
function strengthOfParent(key: string): Strength | undefined {
  const name = key.split('.').findLast((part) => OPENS_BLOCK.test(`${part}]`)) ?? ''
  const strength = strengthOf(name.toLowerCase())
  if (/credentials?$|creds$/i.test(name)) return strength && 'weak'
  if (strength === 'password' || strength === 'key') return /s$/i.test(name) && key.endsWith(name) ? strength : 'weak'
  return /tokens$/i.test(name) ? 'faint' : undefined
}

/** The lines that are a value and nothing else. Among sentences, such a line must look like a secret. */
function wholeLines(text: string, ofFile: Strength): Offsets[] {
  const isAlone = !text.trim().includes('\n')
  const strength = !isAlone && /^[^#;=\n]+ \w+ \w+/m.test(text) ? atMostWeak(ofFile) : ofFile
  const line = isAlone ? /\S.*\S/g : /^[ \t]*([^\s#;[=][^\s=]*={0,2})(?<!:)(?=[ \t]*$)/gm
  return spansOf(text, line, (value) => isSecretValue(value, { name: '', strength, bare: 'line' }))
}

/** Source files and docs are named for their subject, so only the name of a data file tells. */
function strengthOfFile(path: string): Strength | undefined {
  if (!DATA_FILE.test(extensionOf(path)) || ABOUT_SECRETS.test(path)) return undefined
  const name = fileNameOf(path).replace(/\.(?:txt|json|ya?ml|toml|ini|cfg|conf|properties|tfvars|xml|b64)$/i, '')
  const strength = strengthOf(name.replace(/[-_.]file$/i, ''))
  if (SECRET_FOLDER.test(folderOf(path))) return strength === 'password' ? strength : 'key'
  if (strength === 'weak' && /pass$/i.test(name)) return 'password'
  // A list of tokens or keys is most likely a lexer's or a keyboard's.
  return strength === 'faint' || /tokens$/i.test(name) ? undefined : strength
}

const KIND = /^([ -]*)"?kind"?: +["']?Secret(List)?["']?,? *(?:#.*)?$/gm
const DATA = /^([ -]*)"?(?:data|stringData)"?:(.*)/gm
/** The value of an entry, or a whole line of a value that has several. */
const DATA_ENTRY = /^ +(?:"?[\w.-]{1,253}"?: +(?:[|>][-+]?$)?)?(.*)/gm

/** The values in Kubernetes Secrets. A reference to a Secret has the same `kind`, but no data beside it. */
export function findSecretData(text: string): Offsets[] {
  if (!text.includes('Secret')) return []
  let offset = 0
  // A comment or a template's directive may stand at any depth inside the data.
  const manifests = text.replace(/^ *(?:#|\{\{).*/gm, (line) => ' '.repeat(line.length))
  return manifests.split(/^(?=---|```)/m).flatMap((document) => {
    const start = offset
    offset += document.length
    const depths = new Set(Array.from(document.matchAll(KIND), ([, indent = '', list]) => (list ? -1 : indent.length)))
    let end = 0
    return [...document.matchAll(DATA)].flatMap(({ 0: line, 1: indent = '', 2: inline = '', index }): Offsets[] => {
      if (index < end || !(depths.has(indent.length) || depths.has(-1))) return []
      const from = index + line.length
      end = indentedBlock(document, from)
      const spans = spansOf(document.slice(from, end), DATA_ENTRY, (value) => !/^(?:$|\{\{|\$\{)/.test(value))
      if (/^ *\{.*:/.test(inline)) spans.push([-inline.length, 0])
      return spans.map(([first, last]) => [start + from + first, start + from + last])
    })
  })
}
