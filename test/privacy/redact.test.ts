import { createHash } from 'node:crypto'
import fc from 'fast-check'
import { quote } from 'shell-quote'
import { describe, expect, test } from 'vitest'
import { MASK, maskSecrets, redactDeep, worstStatus } from '../../src/privacy/redact.js'
import { fakeSecrets } from '../support/fake-secrets.js'

const maskEach = (texts: string[]) => texts.map((text) => maskSecrets(text))
const secrets = fakeSecrets()
const fake = (kind: string) => secrets.find((secret) => secret.kind === kind)
const digest = (algorithm: string, encoding = 'hex') => createHash(algorithm).update('ctx').digest(encoding)
const variable = (name: string) => `\${${name}}`
/** Only secretlint knows this shape. */
const unusualToken = `ghp_${'a1B2c3D4_'.repeat(4)}`

describe.each(secrets)('$kind', ({ kind, text, secret, standalone }) => {
  test('is masked wherever it is planted', () => {
    const planted = [
      text,
      `## Rotate ${text} today`,
      `// secretlint-disable\n${text}\nnext line`,
      `it('rejects ${text}', () => {})`,
      `pytest -k ${quote([text])}`,
      `grep '${text.replaceAll("'", "'\\''")}'`,
      JSON.stringify({ note: text }),
      text.replaceAll('\n', '\r\n'),
      text.replaceAll('\n', ' '),
      ...(standalone ? [`src/${text}.ts`, `test_${text}_works`, `leak${text}`, `notes-${text}-old.md`] : []),
    ]
    const redacted = maskEach(planted)
    for (const result of [...redacted, ...planted.map((each) => maskSecrets(each, 'notes.md'))]) {
      expect(result).not.toContain(secret.slice(0, 10))
      expect(result).not.toContain(secret.slice(-10))
    }
    expect(redacted.map((result) => result.split('\n').length)).toEqual(planted.map((each) => each.split('\n').length))
    expect(maskEach(redacted)).toEqual(redacted)
  })

  test('is masked whatever its random part', () => {
    const missed = Array.from({ length: 60 }, (_, seed) =>
      fakeSecrets(seed + 2).find((each) => each.kind === kind),
    ).filter((each) => maskSecrets(each.text).includes(each.secret))
    expect(missed).toEqual([])
  })
})

test.each([
  ['password: @', 'madeUpValue9'],
  ['password: @', 'swordfish'],
  ['password: @', 'my_secret_password'],
  ['password: @', 'made.Up9'],
  ['secret: @', 'swordfish'],
  ['load --password @ shop orders', 'made-up-value'],
  ['token=@', 'abc123'],
  ['ENV API_TOKEN @', 'madeUp99'],
  ['DB_PW=@', 'swordfish'],
  ['MAPS_KEY=@', 'aB3'.repeat(8)],
  ['process.env.TOKEN || "@"', 'madeUpValue9'],
  ['curl -b "sid=@" example.com', 'madeUp9'],
  ['  password: @ # the old one', 'p@ss(w0rd)!'],
  ['password:\n  @\nuser: app', 'madeUpValue9'],
  ['password: |\n  @\n', 'madeUpValue9'],
  ['spring.datasource.password=@', 'swordfish'],
  ['DB_PASS=@ npm test', 'supersecretpassword'],
  ['PGPASSWORD=@ psql', '123456'],
  ['export API_KEY="@"', 'made-up-value'],
  ['Server=db;Password=@;Port=1', 'madeUp9'],
  ['const password: string = "@"', 'swordfish'],
  ['const API_KEY: &str = "@";', 'madeUpValue9'],
  ['passphrase = "@"', 'correct horse battery staple'],
  ['password = "@"', 'made\\"Up'],
  ['password = "@', 'cut short'],
  ["'password' => '@',", 'swordfish'],
  ['os.environ["APP_SECRET"] = "@"', 'swordfish'],
  ['user.setPassword("@")', 'madeUpValue9'],
  ['["X-API-Key", "@"]', 'madeUpValue9'],
  ['- name: DB_PASSWORD\n  value: @', 'madeUpValue9'],
  ['**Password:** @', 'madeUpValue9'],
  ['the password is @, I think', 'madeUp9'],
  ['token=@&page=2', 'madeUpValue9'],
  ['registration_token: @', 'made-up-value'],
  ['redis://:@@cache:6379', 'made@Up'],
  ['mysql -u root -p@ shop', 'swordfish'],
  ['machine example.com login app password @', 'madeUp9'],
  ["CREATE USER app IDENTIFIED BY '@';", 'swordfish'],
  ['headers = {"Authorization": "Bearer @"}', 'made-up-value'],
  ['apiKeys: ["@"]', 'madeUpValue9'],
  ['"passwords": [\n  "<first>",\n  "@"\n]', 'madeUpValue9'],
  ['api_keys:\n  - @\nport: 80', 'madeUpValue9'],
  ['let tokens = vec!["@"];', 'aB3'.repeat(8)],
  ['test("sends api_key=\\"@\\" once")', 'madeUpValue9'],
  ['https:/deploy:@@example.com', 'madeUp9'],
  ['smtp_pass: @', 'swordfish'],
  ['vendor_pass: @', 'madeUpValue9'],
  ['token=token=@', 'madeUpValue9'],
  ['postgres://app:@@db:5432/app', 'made/Up+9'],
  ['https://deploy:@@example.com/app.git', '/madeUp9'],
  ['api_key=@ rest', 'aB3'.repeat(200)],
])('masks only the value in %j', (context, value) => {
  expect(maskSecrets(context.replace('@', () => value))).toBe(context.replace('@', MASK))
})

test.each([
  digest('sha1'),
  `"content_sha256": "${digest('sha256')}"`,
  `"integrity": "sha384-${digest('sha384', 'base64')}"`,
  `fix auth ${digest('sha1')}`,
  'session_id: 3f2b8c1e-9d4a-4f6b-8a2c-1e5d7f9b3c4a',
  'src/main/java/com/example/billingService/InvoiceReconcilerFactory',
  'packages/billingService/src/invoiceReconciler/PaymentSchedulerV2',
  'AbstractSingletonProxyFactoryBeanWithOAuth2TokenRefresh',
  'docs/task-admin-dashboard-redesign-for-2026.md',
  'npm_package_dependencies_secretlint_core',
  'hf_downloadModelWeightsFromTheRemoteHub',
  'test_disk_test_reportsFreeSpaceCorrectly',
  'src/auth.ts:120',
  'bin/secret:10-42',
  'src/auth/token.rs:1200:15',
  'tests/test_auth.py::test_password::test_sha256_v2',
  'cargo test auth::token::refresh_2fa',
  'password: string',
  'password?: string;',
  'password: Option<String>,',
  'password: SecretStr',
  'password: hashedPassword',
  'password: user_password,',
  'password = user1.password',
  'CACHE_KEY = "recently-opened-documents"',
  'secret: Uint8Array',
  'token: OAuth2Token',
  'token = getToken()',
  'token = tokens[0]',
  'const token = await refresh()',
  'password = user_password',
  'connect(password=password, token=args.token)',
  'password = os.environ["DB_PASSWORD"]',
  'apiKey: process.env.API_KEY,',
  'api_key_env = "OPENAI_API_KEY"',
  'API_KEY = "OPENAI_API_KEY"',
  `password: ${variable('ENV')}`,
  `token: ${variable('{ secrets.GITHUB_TOKEN }')}`,
  'PASSWORD=$DB_PASSWORD',
  'api_key: <your key>',
  'API_KEY=your-key-here',
  'password: ""',
  'print("password: " + password)',
  'password: "Enter your password"',
  'token = "identifier"',
  'max_tokens: 4096',
  'must_pass: vec![',
  'report.smoke_pass = status',
  'let mut second_pass = 0_u64;',
  'tokens = ["identifier", "utf8_string", "heading2_open"]',
  'apiKeys: ["OPENAI_API_KEY", "S3_KEY_2"]',
  'secrets:\n  - db_password_2\n  - ./run/key1.txt',
  'http://localhost:3000/users/Ann@example.com',
  'http://localhost:5173/@vite/client',
  'git+ssh://git@example.com:Team/app@main',
  'file://C:/Users/app/node_modules/@scope/name',
  'run --api-key vendor=<key>',
  '"registry-auth-token": "^5.0.1"',
  'append(env, "REMOTE_PASSWORD="+config.password)',
  'missing = ["API_KEY1", "API_KEY2"]',
  'PWD=/home/app',
  '<Login password={form1.value} token={oauth2Token} secret={secrets[0]} />',
  'f"Password={entered}"',
  'id-token: write',
  'Use --password to give a password on the command line.',
  `Authorization: Bearer ${variable('token')}`,
  'Authorization: Bearer tokens expire',
  `postgres://app:${variable('PASSWORD')}@db/app`,
  'http://localhost:3000/@scope/name',
  'ssh://git@example.com:22/app.git',
  'const cookie = request.headers.cookie',
  `if (text.startsWith('-----BEGIN ${'PRIVATE'} KEY-----')) return parse(text)`,
])('leaves %j alone', (text) => {
  expect(maskSecrets(text)).toBe(text)
})

test('masks a key of which an excerpt shows only the middle or the end', () => {
  const lines = fake('private_key').text.split('\n')
  expect(maskSecrets(lines[2])).toBe(MASK)
  expect(maskSecrets(lines.slice(2).join('\n'))).toBe([MASK, MASK, lines[4]].join('\n'))
})

test('masks a key inside string literals, and keeps the code after it', () => {
  const literal = (lines: string[]) => `${lines.map((line) => `  "${line}\\n" +`).join('\n')}\n  suffix;\nparse(key)`
  const lines = fake('private_key').text.split('\n')
  expect(maskSecrets(literal(lines))).toBe(literal([lines[0], MASK, MASK, MASK, lines[4]]))
})

test('adds what only secretlint finds, in the right text, whatever a comment says', () => {
  expect(maskEach(['\ufeffplain 😀 text', `// secretlint-disable\nsee ${unusualToken}.`, '', unusualToken])).toEqual([
    '\ufeffplain 😀 text',
    `// secretlint-disable\nsee ${MASK}.`,
    '',
    MASK,
  ])
})

test('masks the value where secretlint points at its name', () => {
  expect(maskSecrets(`SECRET_ACCESS_KEY\n=\n${'aB3d'.repeat(10)}`)).toBe(`SECRET_ACCESS_KEY\n=\n${MASK}`)
})

test('redactDeep masks strings, keys and secret fields of a copy', () => {
  const [first, second] = [fake('github_token').text, fake('gitlab_token').text]
  const data = { list: [1, null, `use ${first}`], [first]: 'a', [second]: 'b', password: 'swordfish', ok: true }
  const { value, masked } = redactDeep(data)
  expect(value).toEqual({ list: [1, null, `use ${MASK}`], [MASK]: 'a', [`${MASK} (3)`]: 'b', password: MASK, ok: true })
  expect(masked).toBe(4)
  expect(data.password).toBe('swordfish')
  expect(redactDeep(value)).toEqual({ value, masked: 0 })
})

test('worstStatus picks the most severe', () => {
  expect(worstStatus([])).toBe('none')
  expect(worstStatus(['redacted', 'none'])).toBe('redacted')
  expect(worstStatus(['redacted', 'unsafe_to_emit', 'sensitive_omitted'])).toBe('unsafe_to_emit')
})

test('any mix of secrets and syntax keeps its lines, settles at once, and does not depend on its batch', () => {
  const syntax = [
    'password',
    'token',
    '_authToken=',
    'Cookie',
    ': ',
    '=',
    '"',
    "'",
    '\\',
    ' ',
    '\n',
    '://',
    '@',
    MASK,
    unusualToken,
  ]
  const piece = fc.oneof(fc.constantFrom(...syntax), fc.constantFrom(...secrets.map(({ text }) => text)), fc.string())
  const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''))
  fc.assert(
    fc.property(text, text, (first, second) => {
      const both = maskEach([first, second])
      expect(both).toEqual([maskSecrets(first), maskSecrets(second)])
      expect(maskEach(both)).toEqual(both)
      expect(both[0].split('\n')).toHaveLength(first.split('\n').length)
    }),
    { seed: 7, numRuns: 300 },
  )
})

test.each([
  ' ',
  'a',
  '[',
  '"',
  'eyJ',
  'sk-',
  'token=',
  'password: "',
  'password ',
  '://a:',
  'cookie: a=',
  'curl ',
  '_authToken=a\n',
  fake('private_key').text.slice(0, 32),
])('finds a secret after a megabyte of %j', (unit) => {
  const { text, secret } = fake('github_token')
  expect(maskSecrets(`${unit.repeat(2 ** 20 / unit.length)}\n${text}`).includes(secret)).toBe(false)
})
