// Times masking on texts of two sizes, to show that its cost grows no faster than its input.
import { columns } from '../src/output/terminal.js'
import { maskSecrets } from '../src/privacy/redact.js'

const SMALL_LENGTH = 30_000
const RUNS = 3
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

const rows = Object.entries(SHAPES).map(([shape, make]) => {
  const large = timeOf(make(10 * SMALL_LENGTH))
  const small = timeOf(make(SMALL_LENGTH))
  return [shape, small.toFixed(1), large.toFixed(1), (large / small).toFixed(1)]
})
console.log(columns([['Shape', '30 KB, ms', '300 KB, ms', 'Ratio'], ...rows]).join('\n'))
