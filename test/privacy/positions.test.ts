import { describe, expect, test } from 'vitest'
import { MASK, maskSecrets } from '../../src/privacy/redact.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { CERTAIN, LIKELY } from './forms.js'

const generated = Array.from(
  { length: 12 },
  (_, seed) => fakeSecrets(seed + 1).find(({ kind }) => kind === 'yaml_password').secret,
)

const expectMasked = (written: string, values: string[]) => {
  for (const form of [written, written.replaceAll('\n', '\r\n')])
    for (const value of values) expect(maskSecrets(form.replaceAll('§', value))).toBe(form.replaceAll('§', MASK))
}

describe.each(Object.entries(CERTAIN))('a secret %s', (_, forms) => {
  test.each(forms)('%j', (form) => expectMasked(form, [...generated, 'swordfish', 'hunter2']))
})

test.each(LIKELY)('a generated value in %j', (form) => expectMasked(form, generated))

test.each(['password\n§', 'name,value\nhost,db\nDB_PASSWORD,§'])('in a CSV file: %j', (form) => {
  expect(maskSecrets(form.replace('§', generated[0]), 'seed.csv')).toBe(form.replace('§', MASK))
})

test('a short token, and a bare word that no code explains', () => {
  expect(maskSecrets('token: "hunter2"')).toBe(`token: "${MASK}"`)
  expect(maskSecrets('Use:\n\npassword = swordfish\n', 'setup.md')).toBe(`Use:\n\npassword = ${MASK}\n`)
  const sample = 'entered = ask()\npassword = entered\n'
  expect(maskSecrets(sample, 'setup.md')).toBe(sample)
})

test.each([
  '{ password: "#pw-input" }',
  '{ password: \'input[type="password"]\', token: ".token-field" }',
  'type K = { secret: "client" | "server" }',
  'interface Options {\n  secret: "client"\n}',
  '"password": "Wachtwoord"',
  "'password' => 'Senha',",
  '<string name="api_key">API-sleutel</string>',
  'password = "Passphrase:"',
  'secret: "Value? "',
  'page.fill("#username", "annabel")',
  'page.fill("#password", password)',
  'page.click("#password", "right")',
  'login(user, "ann@example.com")',
  'signal.connect(on_login, "clicked")',
  'authenticate("default", "secondary")',
  'grant("admin", "editor")',
  'roles = ["admin", "editor", "viewer"]',
  'jwt.sign(payload, key, "HS256")',
  'createHmac("sha256", key).update("message")',
  'assert token.kind == "OpenBrace"',
  'func TestAuthWithX509v3CA(t *testing.T) {',
  'docker run -u root -p 8080:80 app',
  'mysql -u root -p shop',
  'redis-cli -a "$REDIS_PASSWORD"',
  'redis-cli -a <password>',
  'echo "$TOKEN" | docker login --password-stdin',
  'echo "done" | tee /etc/passwd',
  '| Option | Type |\n|---|---|\n| password | string |\n| host | hostname |',
  '| Secret | Used by |\n|---|---|\n| NPM_TOKEN | release |',
  '| Role | Password |\n|---|---|\n| guest | not needed |\n| ann | required |',
  '| Token | Meaning |\n|---|---|\n| IDENT | a name |',
  'login(\n  user, password,\n  host, timeout,\n)',
  'INSERT INTO users (name, password) VALUES (?, ?), (:name, :password), ($1, hashed)',
])('leaves %j alone', (text) => {
  expect(maskSecrets(text)).toBe(text)
})
