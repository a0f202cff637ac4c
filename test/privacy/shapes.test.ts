import { describe, expect, test } from 'vitest'
import { MASK, maskSecrets } from '../../src/privacy/redact.js'
import { FORMS } from './forms.js'

describe.each(Object.entries(FORMS))('%s', (_, forms) => {
  test.each(forms)('%j', (written) => {
    for (const form of [written, written.replaceAll('\n', '\r\n')].map((each) => each.replaceAll('¤', '$'))) {
      const texts = ['madeUp9Value', 'Summer!Holiday', 'made-up-value'].map((value) => form.replaceAll('§', value))
      expect(texts.map((text) => maskSecrets(text))).toEqual(texts.map(() => form.replaceAll('§', MASK)))
    }
  })
})

test.each([
  ['app.ini', 'password = §', 'sword_fish'],
  ['app.yml', 'password: § # rotated', 'correct horse battery'],
  ['app.yml', 'password:\n  §\nuser: app', 'swordfish'],
  ['app.properties', 'db.password = §', 'Sword.fish'],
  ['Makefile', 'DB_PASSWORD := §', 'swordFish'],
  ['redis.conf', 'requirepass §', 'swordfish'],
])('in %s a bare word is a value: %j', (path, form, value) => {
  expect(maskSecrets(form.replace('§', value), path)).toBe(form.replace('§', MASK))
})

test.each([
  '("auth", "0001_initial")',
  '("username", "password1", "password2")',
  'password == password2',
  'RESET_PASSWORD = "reset_password"',
  '"next-auth": "5.0.0-beta.25"',
  '("authtoken", "0002_auto_20160226_1747")',
  'fields = ["password", "email"]',
  'password = password1',
  'self.password = candidate',
  'login(password=new_password2)',
  'API_KEY_HEADER = "X-Api-Key"',
  'const ACCESS_TOKEN = "accessToken"',
  'PASSWORD_RESET = "passwords.reset"',
  'PASSWORD_MIN_LENGTH=12',
  'password_hasher = "argon2id"',
  '"jsonwebtoken": ">=9.0.0 <10"',
  'secret-service = "4.0"',
  'github.com/acme/secret v0.0.0-20240101120000-3f2b8c1e9d4a',
  "'password' => 'required|min:8|confirmed',",
  "'password' => 'The provided password is incorrect.',",
  '"password": "Mot de passe"',
  'password = input("Password: ")',
  'password = request.form.get("pw1")',
  'password = models.CharField(_("password"), max_length=128)',
  'secret = vault.read("billing/database")',
  'type={hidden ? "password" : "search"}',
  'def login(password: str, user: str = "guest"):',
  'if not password:\n    raise',
  'class Password:\n    """Holds what was typed."""',
  'DB_PASSWORD=\nDB_HOST=localhost',
  '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: database\n- name: MODE\n  value: production',
  '- name: MODE\n  value: production\n- name: DB_PASSWORD',
  'variable "db_password" {}\nvariable "region" { default = "eu-west-1" }',
  '<input type="password" name="password"><input value="Submit">',
  'secretName: billing-tls',
  'password: *database',
  'login({\n  user,\n  password: cleaned\n})',
  'connect(PASSWORD=db_pw)',
  'STRING_TOKEN = "string_literal"',
  '"password": {"type": "string", "minLength": 8}',
  '--- PASS: TestLogin2fa (0.00s)',
  'AUTH <user> <password> signs in',
  'Set-Cookie: theme=dark; Path=/',
  `-----BEGIN CERTIFICATE-----\n${'aB3d'.repeat(16)}\n-----END CERTIFICATE-----`,
  'Password string `json:"password"`',
  'password varchar(255) NOT NULL,',
])('plain code stays: %j', (text) => {
  expect(maskSecrets(text)).toBe(text)
})

test('the data of a Kubernetes Secret is masked where a doc or a script holds it', () => {
  const manifest = (value) =>
    `kubectl apply -f - <<EOF\nkind: Secret\ndata:\n  dsn: ${value}\n---\nkind: ConfigMap\ndata:\n  mode: fast\nEOF`
  expect(maskSecrets(manifest(btoa('made up')))).toBe(manifest(MASK))
})
