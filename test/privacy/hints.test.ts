import { creator } from '@secretlint/secretlint-rule-preset-recommend'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MASK, maskSecrets, RULES, rulesFor } from '../../src/privacy/redact.js'
import { keywordsOf } from '../../src/privacy/rules.js'
import { SECRETLINT_HINTS } from '../../src/privacy/secretlint.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { CERTAIN, FORMS, LIKELY } from './forms.js'

const random = (length: number) => 'x7Kq2Zm9Vb4R'.repeat(20).slice(0, length)
const pem = (edge: string) => `-----${edge} RSA ${'PRIVATE'} KEY-----`

/** One form for each rule that the other tests reach only through a whole command. */
const MORE_FORMS = [
  'https://ann:§@example.com',
  'redis://ann:a/§@example.com',
  `https://${random(24)}@example.com`,
  'GET /file?sig=§',
  'app:§@tcp(db)/shop',
  'Authorization: Digest username="ann", response="§"',
  'curl -b sid=§ example.com',
  "CREATE ROLE ann WITH PASSWORD '§'",
  'machine example.com login ann password §',
  `seed phrase: "${Array(12).fill('abandon').join(' ')}"`,
  'net use Z: share /user:ann §',
  'sshpass -p § ssh host',
  'xfreerdp /u:ann /p:§',
  'sentinel auth-pass main §',
  'mysqladmin -u root password §',
  'vault login §',
  'snmpget -v3 -A § host',
  'ssh-keygen -t rsa -N §',
  'ConvertTo-SecureString "§"',
  '{"kty": "oct", "k": "§"}',
  'kind: Secret\ndata:\n  url: §',
  'mongodb+srv://ann:§@db.example.com/shop',
  `aws_secret_access_key = ${random(40)}`,
  `sk-${random(20)}T3Blbk${'FJ'}${random(20)}`,
  `sk-ant-${'api03'}-${random(93)}AA`,
  `SG.${random(22)}.${random(43)}`,
  `ops_${Buffer.from(JSON.stringify({ key: random(93) })).toString('base64')}`,
  `${pem('BEGIN')}\nMII${random(120)}\n${pem('END')}`,
  `hooks.slack.com/services/${random(24)}`,
  `123456789:AA${random(33)}`,
  `${random(14)}.atlasv1.${random(40)}`,
]
/** A token is its prefix and then letters and digits of some kind. */
const TAILS = [
  random(36),
  random(48),
  `1${random(48)}`,
  'a1b2c3d4'.repeat(6),
  'A1B2C3D4'.repeat(6),
  `hbGci${random(20)}`,
]

const samples = [
  ...[CERTAIN, FORMS, { LIKELY, MORE_FORMS }]
    .flatMap((forms) => Object.values(forms).flat())
    .map((form) => form.replaceAll('§', random(16)).replaceAll('¤', '$')),
  ...fakeSecrets().map(({ text }) => text),
  ...RULES.flatMap(({ hint }) => keywordsOf(hint).flatMap((start) => TAILS.map((tail) => start + tail))),
]

test('every rule finds something in the samples', () => {
  const idle = RULES.filter((rule) => !samples.some((text) => rule.find(text, '').length > 0))
  expect(idle.map(({ hint }) => hint)).toEqual([])
})

test('a rule that the hints leave out would have found nothing', () => {
  const changes = [
    (text) => text,
    (text) => text.toUpperCase(),
    (text) => text.toLowerCase(),
    (text) => text.replaceAll(' ', '\t'),
    (text) => text.replaceAll(' ', '", "'),
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => text.replace(/[/=]/g, '\\$&'),
    (text) => text.replace(' ', '.exe '),
    (text) => JSON.stringify(text),
  ]
  const expectNoneMissed = (text: string, path = '') => {
    const chosen = rulesFor(text)
    const missed = RULES.filter((rule) => !chosen.includes(rule) && rule.find(text, path).length > 0)
    expect(missed.map(({ hint }) => [hint, text])).toEqual([])
  }
  for (const sample of samples) expectNoneMissed(sample)
  const piece = fc.tuple(fc.constantFrom(...samples), fc.constantFrom(...changes)).map(([text, change]) => change(text))
  const noise = fc.string({ unit: fc.constantFrom(...' \n"\'=:-_/@\\aZ1é密'), maxLength: 3 })
  fc.assert(
    fc.property(
      noise,
      piece,
      fc.nat(60),
      noise,
      fc.constantFrom('', 'a.py', 'secrets/db.txt'),
      (lead, text, at, inserted, path) => expectNoneMissed(lead + text.slice(0, at) + inserted + text.slice(at), path),
    ),
    { seed: 27, numRuns: 3000 },
  )
})

test('each rule of secretlint that reads text has a hint', () => {
  const names = creator.rules.map(({ meta }) => meta.id.replace('@secretlint/secretlint-rule-', ''))
  // The first reads only key files, which are withheld whole, and the second switches rules off.
  expect(names.toSorted()).toEqual(['gcp', 'filter-comments', ...Object.keys(SECRETLINT_HINTS)].toSorted())
})

test('a sentence or a path is left to the few rules that have no keyword', () => {
  for (const text of ['src/preview/items.ts', 'defines the function that the task names'])
    expect(rulesFor(text)).toEqual(rulesFor(''))
})

test('a secret that only a mask lays bare is found in a long text too', () => {
  const filler = 'an ordinary line\n'.repeat(1000)
  const line = `AKIA${'B'.repeat(16)}sk-${random(24)}`
  expect(maskSecrets(line)).toBe(MASK + MASK)
  expect(maskSecrets(`${filler}${line}\n${filler}`)).toBe(`${filler}${maskSecrets(line)}\n${filler}`)
})
