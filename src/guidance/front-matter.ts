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
  const value = [lines[start]?.slice(key.length + 1) ?? '', ...lines.slice(start + 1, next)]
    .map((line) => (line.split(/(?:^|\s)#/, 1)[0] ?? '').trim().replace(/^-\s|^[>|][+-]?$/, ''))
    .filter((line) => line !== '')
    .join(',')
  // A path such as `[lang]/[id]` is no list, and keeps its brackets.
  return splitAtCommas(value.replace(/^\[(?![\w.-]*\].)(.*)\]$/, '$1'))
    .map((each) =>
      each
        .trim()
        .replace(/^["']|["']$/g, '')
        .trim(),
    )
    .filter((each) => each !== '' && each !== 'null')
}

/** A comma inside braces belongs to its glob. */
function splitAtCommas(text: string): string[] {
  const parts: string[] = []
  let start = 0
  for (let at = 0, depth = 0; at < text.length; at++) {
    if (text[at] === '{') depth++
    else if (text[at] === '}') depth--
    else if (text[at] === ',' && depth <= 0) {
      parts.push(text.slice(start, at))
      start = at + 1
    }
  }
  return [...parts, text.slice(start)]
}
