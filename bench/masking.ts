// With no argument, times masking on texts of two sizes, to show that its cost grows no faster than its input.
// Given repositories, prints each line that is masked in them, and each file that loses a definition to a mask.
import { execFileSync } from 'node:child_process'
import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sourceFacts } from '../src/languages/imports/resolver.js'
import { columns } from '../src/output/graph-text.js'
import { MASK, maskSecrets } from '../src/privacy/redact.js'

const SMALL_LENGTH = 30_000
const RUNS = 3
const MAX_FILE_BYTES = 1 << 20
const repeated =
  (unit: string, lead = '') =>
  (length: number) =>
    lead + unit.repeat(length / unit.length)

const SHAPES: Record<string, (length: number) => string> = {
  'ordinary code': repeated('const token = read(key)\nlogin({ user, password: "made-up" })\n'),
  'one line of names': repeated('password '),
  'one line of open quotes': repeated('password: "'),
  'one long name': repeated('secret'),
  'one long value': repeated('aB3', 'password='),
  'white space': repeated(' ', 'password ='),
  'nested calls': repeated('password = Some('),
  'nested records': repeated('{"name":"password","secrets":['),
  'nested YAML': (length) =>
    Array.from({ length: Math.sqrt(2 * length) }, (_, depth) => `${' '.repeat(depth)}secret:\n`).join(''),
  'open heredocs': repeated('token = <<END\n'),
  'open blocks': repeated('token: |\n a\n'),
  'open certificates': repeated('-----BEGIN CERTIFICATE-----\n'),
  'one long call': repeated('"admin", ', 'login('),
  'one long command': repeated('-u a -p ', 'echo redis-cli '),
  'a long table': repeated('user,password\n'),
  'open inserts': repeated('INSERT INTO t (password) VALUES ('),
  'a long section': repeated('ann = "made-up"\n', '[passwords]\n'),
  'assignments to several names': repeated('user, password = ('),
  'Kubernetes Secrets': repeated('kind: Secret\ndata:\n  a: b\n'),
}

/** The least of a few runs, in milliseconds of processor time. */
function timeOf(text: string): number {
  const times = Array.from({ length: RUNS }, () => {
    const before = process.cpuUsage()
    maskSecrets(text)
    const { user, system } = process.cpuUsage(before)
    return (user + system) / 1000
  })
  return Math.min(...times)
}

function printGrowth(): void {
  const rows = Object.entries(SHAPES).map(([shape, make]) => {
    const large = timeOf(make(10 * SMALL_LENGTH))
    const small = timeOf(make(SMALL_LENGTH))
    return [shape, small.toFixed(1), large.toFixed(1), (large / small).toFixed(1)]
  })
  console.log(columns([['Shape', '30 KB, ms', '300 KB, ms', 'Ratio'], ...rows]).join('\n'))
}

function printMasks(root: string): void {
  const paths = execFileSync('git', ['-C', root, 'ls-files', '-z'], { encoding: 'utf8', maxBuffer: 1 << 28 })
  for (const path of paths.split('\0')) {
    const file = join(root, path)
    const stats = lstatSync(file, { throwIfNoEntry: false })
    const text = stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file, 'utf8') : ''
    const masked = text.includes('\0') ? text : maskSecrets(text, path)
    if (masked === text) continue
    const lines = text.split('\n')
    masked.split('\n').forEach((line, at) => {
      const old = lines[at] ?? ''
      if (line === old) return
      const column = line.indexOf(MASK)
      const shown = `${old.slice(Math.max(0, column - 70), column)}»${old.slice(column, column + 50)}`
      console.log(`${file}:${at + 1}: ${shown.trim()}`)
    })
    const rangesIn = (version: string): string =>
      sourceFacts(path, () => version)
        .outline()
        .map(({ firstLine, lastLine }) => `${firstLine}-${lastLine}`)
        .join()
    if (rangesIn(text) !== rangesIn(masked)) console.log(`${file}: the outline differs`)
  }
}

const roots = process.argv.slice(2)
if (roots.length > 0) roots.forEach(printMasks)
else printGrowth()
