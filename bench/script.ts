import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type ParseArgsConfig, parseArgs } from 'node:util'

/** A path in this project. scripts/bench.js says where that is, since the benchmarks run from a bundle. */
export const inProject = (path: string): string => join(process.env.CTX_PROJECT ?? '.', path)

export function quit(message: string): never {
  console.error(message)
  process.exit(2)
}

/** The flags and at least one other word; otherwise the usage, and exit 2. */
export function readArguments<T extends NonNullable<ParseArgsConfig['options']>>(usage: string, options: T) {
  try {
    const parsed = parseArgs({ options, allowPositionals: true })
    return parsed.positionals.length > 0 ? parsed : quit(`usage: ${usage}`)
  } catch (error) {
    return quit(`${(error as Error).message}\nusage: ${usage}`)
  }
}

export function positiveInteger(flag: string, text: string): number {
  return /^[1-9]\d*$/.test(text) ? Number(text) : quit(`${flag} must be a positive integer, not "${text}".`)
}

export function readRecords<T>(file: string): T[] {
  try {
    return readFileSync(file, 'utf8')
      .split('\n')
      .flatMap((line) => (line.trim() === '' ? [] : [JSON.parse(line) as T]))
  } catch (error) {
    return quit(`${file} cannot be read as JSON lines: ${(error as Error).message}`)
  }
}

export const mean = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0) / values.length

export const percent = (values: readonly number[]): string =>
  values.length === 0 ? '-' : (100 * mean(values)).toFixed(1)

export const median = (values: readonly number[]): number =>
  [...values].sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN
