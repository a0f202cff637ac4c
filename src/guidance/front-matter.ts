/**
 * The values of one key of a file's front matter: a list in either YAML form, or one comma-separated string.
 * A YAML parser will not do, because Cursor writes `globs: *.ts, lib/**`, which is not YAML.
 */
export function frontMatterValues(text: string, key: string): string[] {
  const lines = text.trimStart().split('\n')
  const end = lines.findIndex((line, at) => at > 0 && line.trim() === '---')
  if (lines[0]?.trim() !== '---' || end < 0) return []
  const start = lines.slice(0, end).findIndex((line) => line.toLowerCase().startsWith(`${key.toLowerCase()}:`))
  if (start < 0) return []
  const next = lines.findIndex((line, at) => at > start && (at === end || /^\w[\w-]*:/.test(line)))
  const rows = [lines[start]?.slice(key.length + 1) ?? '', ...lines.slice(start + 1, next)]
    .map((line) => (line.split(/(?:^|\s)#/, 1)[0] ?? '').trim().replace(/^[>|][+-]?$/, ''))
    .filter((line) => line !== '')
  return valuesIn(rows).filter((each) => each !== '' && each !== 'null')
}

function valuesIn(rows: readonly string[]): string[] {
  if (rows.every((row) => /^-\s/.test(row))) return rows.flatMap((row) => globsOfItem(unquoted(row.slice(1))))
  const value = rows.join(',')
  // A path such as `[lang]/[id]` is no list, and keeps its brackets.
  const list = /^\[(?![\w.-]*\].)(.*)\]$/.exec(value)?.[1]
  const items = splitAtCommas(list ?? value)
  return list === undefined && items.length === 1 ? splitAtCommas(items[0] ?? '') : items.flatMap(globsOfItem)
}

/** An item of a list is one glob, commas and all, unless each of its parts is plainly a glob of its own. */
function globsOfItem(item: string): string[] {
  const parts = splitAtCommas(item)
  return parts.every((part) => part.includes('*')) ? parts : [item]
}

/** A value in quotes, or else one that runs to a comma that is neither escaped nor in braces or brackets. */
const VALUE =
  /\s*(?:"[^"]*"|'[^']*')\s*(?=,|$)|(?:\\.|\{(?:[^{}]|\{[^{}]{0,500}\}){0,500}\}|\[[^[\]]{0,80}\]|[^,]){1,2000}/g

const splitAtCommas = (text: string): string[] => (text.match(VALUE) ?? []).map(unquoted)

const unquoted = (value: string): string =>
  value
    .trim()
    .replace(/^["']|["']$/g, '')
    .trim()
