import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { isPeripheral, roleOf } from '../../src/languages/roles.js'
import { quit } from '../script.js'
import { startServer } from './language-server.js'

/** What the server says of one name. Places are `path:line`. */
export interface Answer {
  name: string
  path: string
  line: number
  isMember: boolean
  references: string[]
  declarations: string[]
}

interface Range {
  start: { line: number; character: number }
}

interface DocumentSymbol {
  name: string
  kind: number
  selectionRange: Range
  children?: DocumentSymbol[]
}

/** The protocol's numbers for a class, an enum, an interface and a struct. */
const TYPE_KINDS = [5, 10, 11, 23]
const LANGUAGES: Record<string, { files: RegExp; isExported(name: string, line: string, isMember: boolean): boolean }> =
  {
    typescript: {
      files: /\.[cm]?tsx?$/,
      isExported: (_, line, isMember) =>
        isMember ? !/\b(private|protected|constructor)\b|#/.test(line) : /^export /.test(line),
    },
    python: { files: /\.py$/, isExported: (name) => !name.startsWith('_') },
    go: { files: /\.go$/, isExported: (name) => /^[A-Z]/.test(name) },
    java: { files: /\.java$/, isExported: (_, line) => /\bpublic\b/.test(line) },
  }

/** A server sees one build of a Go module, so it cannot judge a file that asks for a tag. */
const isOutsideBuild = (text: string): boolean => /^\/\/go:build (?!!|linux\b)/m.test(text)

/** Draws exported names and their public members from the server's own list of symbols, and asks for their references. */
export async function askServer(
  root: string,
  languageId: string,
  command: string,
  { count, seed }: { count: number; seed: number },
): Promise<{ files: string[]; answers: Answer[] }> {
  const language = LANGUAGES[languageId] ?? quit(`--language must be one of ${Object.keys(LANGUAGES).join(', ')}.`)
  const listed = execFileSync('git', ['ls-files', '-z'], { cwd: root, encoding: 'utf8' }).split('\0')
  const files = listed.filter(
    (path) => language.files.test(path) && !isOutsideBuild(readFileSync(join(root, path), 'utf8')),
  )
  const server = await startServer(command, root, languageId === 'java')
  const uriOf = (path: string): string => pathToFileURL(join(root, path)).href
  const textOf = (path: string): string => readFileSync(join(root, path), 'utf8')
  // The server of Java reads the project itself, and would compile each opened file again.
  for (const path of languageId === 'java' ? [] : files)
    server.tell('textDocument/didOpen', {
      textDocument: { uri: uriOf(path), languageId, version: 1, text: textOf(path) },
    })

  const names: Array<{ name: string; path: string; position: Range['start']; isMember: boolean; lot: string }> = []
  for (const path of files.filter((each) => roleOf(each) === 'source' && !isPeripheral(each, 'source'))) {
    const lines = textOf(path).split('\n')
    const symbols = await server.ask<DocumentSymbol[] | null>('textDocument/documentSymbol', {
      textDocument: { uri: uriOf(path) },
    })
    const visit = (
      { name: title, kind, selectionRange: { start }, children = [] }: DocumentSymbol,
      isMember: boolean,
    ): void => {
      const name = title
        .replace(/(?<=\w)[(<].*/, '')
        .split('.')
        .at(-1) as string
      const line = lines[start.line] ?? ''
      if (!line.startsWith(name, start.character) || !language.isExported(name, line, isMember)) return
      names.push({
        name,
        path,
        position: start,
        isMember,
        lot: createHash('sha256').update(`${seed} ${path} ${title}`).digest('hex'),
      })
      for (const child of TYPE_KINDS.includes(kind) && !isMember ? children : []) visit(child, true)
    }
    for (const symbol of symbols ?? []) visit(symbol, false)
  }

  const answers: Answer[] = []
  const drawn = [...new Map(names.map((each) => [each.lot, each])).values()].sort((a, b) => (a.lot < b.lot ? -1 : 1))
  for (const { name, path, position, isMember } of drawn.slice(0, count)) {
    const placesOf = async (includeDeclaration: boolean): Promise<string[]> => {
      // To ctx, the overloads of a Java method are one symbol.
      const overloads = languageId === 'java' ? names.filter((each) => each.path === path && each.name === name) : []
      const found: Array<{ uri: string; range: Range }> = []
      for (const at of new Set([position, ...overloads.map((each) => each.position)])) {
        const question = { textDocument: { uri: uriOf(path) }, position: at, context: { includeDeclaration } }
        found.push(...((await server.ask<typeof found | null>('textDocument/references', question)) ?? []))
      }
      const places = found.map(({ uri, range }) => [relative(root, fileURLToPath(uri)), range.start.line + 1] as const)
      return [...new Set(places.flatMap(([file, line]) => (files.includes(file) ? `${file}:${line}` : [])))]
    }
    const own = `${path}:${position.line + 1}`
    const references = (await placesOf(false)).filter((place) => place !== own)
    const declarations = [own, ...(await placesOf(true)).filter((place) => !references.includes(place))]
    answers.push({ name, path, line: position.line + 1, isMember, references, declarations })
  }
  server.stop()
  return { files, answers }
}
