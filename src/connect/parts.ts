// What the three parts of a connection share, and the simplest of them. Each is a set of edits to the text of one file.
import { parse as parseToml, TomlError } from 'smol-toml'
import { isJsonObject, type JsonObject } from '../base/jsonl.js'
import type { PartName } from '../schemas/checks.js'
import { cannotEdit } from '../workspace/writing/project-file.js'
import type { Flaw } from './agents.js'
import { findInstructions, instructionsWith, withInstructions, withoutInstructions } from './instructions.js'
import { readJson } from './json-edit.js'
import type { FileText } from './text.js'

export interface Part {
  name: PartName
  path: string
  /** What `add` puts in, for a person to read or to paste. */
  text: string
  /** Also true of one that the user wrote in another way. `add` and `remove` leave that as it is. */
  isIn(text: FileText): boolean
  /** Also brings up to date what an earlier version added. */
  add(text: FileText): string
  remove(text: string): FileText
  flawIn?(text: FileText): Flaw | undefined
}

export const PART_TITLES = { server: 'the MCP server', instructions: 'the instructions', hook: 'the hook' }

const STARTS_CTX = /(?:^|[\s/\\"'])(?:ctx(?:\.cmd|\.git)?|bin[/\\]run\.js)["']?\s+(mcp|hook)\b/

export const objectOf = (value: unknown): JsonObject => (isJsonObject(value) ? value : {})
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

/** Whether a server or a hook starts that command of ctx, by any path or launcher. */
export function runs(entry: unknown, subcommand: 'mcp' | 'hook'): boolean {
  const { command, args } = objectOf(entry)
  return STARTS_CTX.exec([command, args].flat().join(' '))?.[1] === subcommand
}

export function readToml(text: FileText = ''): JsonObject {
  try {
    return parseToml(text, { integersAsBigInt: 'asNeeded' })
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the message quotes the file, which may hold a secret.
    throw cannotEdit(`is not valid TOML: ${/: (.*)/.exec(error.message)?.[1]} on line ${error.line}`)
  }
}

export const readSettings = (path: string, text: FileText): JsonObject =>
  path.endsWith('.toml') ? readToml(text) : readJson(text)

/** `imported` is a file that the lines are to bring in. */
export const instructionsPart = (path: string, imported?: string): Part => ({
  name: 'instructions',
  path,
  text: instructionsWith(imported),
  isIn: (text) => findInstructions(text) !== undefined,
  add(text) {
    if (path.includes('\ufffd')) throw cannotEdit('is named in settings that are not UTF-8, so no agent would find it')
    return withInstructions(text, imported)
  },
  remove: withoutInstructions,
})
