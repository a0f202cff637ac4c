import { indentedBlock, type Offsets, spansOf } from './spans.js'

const KIND = /^([ -]*)"?kind"?: +["']?Secret(List)?["']?,? *(?:#.*)?$/gm
const DATA = /^([ -]*)"?(?:data|stringData)"?:(.*)/gm
/** The value of an entry, or a whole line of a value that has several. */
const ENTRY = /^ +(?:"?[\w.-]{1,253}"?: +(?:[|>][-+]?$)?)?(.*)/gm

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
      const spans = spansOf(document.slice(from, end), ENTRY, (value) => !/^(?:$|\{\{|\$\{)/.test(value))
      if (/^ *\{.*:/.test(inline)) spans.push([-inline.length, 0])
      return spans.map(([first, last]) => [start + from + first, start + from + last])
    })
  })
}
