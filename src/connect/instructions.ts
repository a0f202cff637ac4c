import { cannotEdit } from '../workspace/writing/project-file.js'
import { decoded, type FileText, newlineOf, splice, withoutParagraph, withParagraph } from './text.js'

/** They name commands as well as tools, because a sub-agent may have a shell and no MCP server. */
export const INSTRUCTIONS = `<!-- ctx:begin (ctx connect rewrites these lines) -->
Ask \`ctx\` before you search: one read-only call quotes the code, tests and commands for a job. Its MCP tools are \`context\`, \`symbol\` and \`map\`. Plain grep is fine for a name that you know.
- In unfamiliar code, or to brief a sub-agent: \`ctx context-preview --format prompt --excerpts "TASK" --grep NAME\`, with a \`--grep\` for each name that you guess.
- In place of the task, give \`--bead ID\` for a bead, \`--failing-command "CMD"\` or \`--failure-output LOG\` for a failure, and \`--changed-since REF\` for a review or to check your edits.
- Before a rename or a change of signature, \`ctx symbol NAME...\` lists each definition and its uses.
<!-- ctx:end -->`

const MARKER = /^<!-- ctx:(begin|end)\b.*?-->/gm
const FENCED = /^ {0,3}(`{3,}|~{3,})[^`\r\n]*$[\s\S]*?^ {0,3}\1/gm
/** Where git cannot make links, it checks one out as a file that holds only its target. */
const IMPORT = /(?:^|\s)@(\S+\.md)(?!\S)|^([^\s@]+\.md)$/g

/** An example in a code block is neither a marker nor an import. */
const withoutExamples = (text: string): string => text.replace(FENCED, (block) => ' '.repeat(block.length))

/** The Markdown files that this one brings in, relative to its folder. */
export const importsIn = (text: FileText): string[] =>
  Array.from(withoutExamples(decoded(text)).matchAll(IMPORT), ([, imported, linked = '']) => imported ?? linked)

/** Where the lines stand, with their markers. */
export function findInstructions(text: FileText = ''): [start: number, end: number] | undefined {
  const markers = [...withoutExamples(text).matchAll(MARKER)]
  const [begin, end] = markers
  if (!begin) return undefined
  if (!end || markers.map(([, kind]) => kind).join() !== 'begin,end')
    throw cannotEdit('does not have one ctx:begin marker and then one ctx:end')
  return [begin.index, end.index + end[0].length]
}

/** An import stands between the markers, so that it goes when they do. */
export const instructionsWith = (imported?: string): string =>
  imported ? INSTRUCTIONS.replace('\n', () => `\n@${imported}\n`) : INSTRUCTIONS

export function withInstructions(text: FileText, imported?: string): string {
  const found = findInstructions(text)
  if (text === undefined || !found) return withParagraph(text, instructionsWith(imported))
  const old = text.slice(...found)
  const lines = instructionsWith(/\s@(\S+\.md)\s/.exec(old)?.[1])
  // A formatter may have wrapped the lines, and would do so again.
  const squeezed = (words: string): string => words.replace(/\s+/g, ' ')
  return squeezed(old) === squeezed(lines) ? text : splice(text, ...found, lines.replaceAll('\n', newlineOf(text)))
}

export function withoutInstructions(text: string): FileText {
  const found = findInstructions(text)
  return found ? withoutParagraph(text, ...found) : text
}
