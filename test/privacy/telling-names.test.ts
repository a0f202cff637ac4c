import { expect, test } from 'vitest'
import { secretsOfChange } from '../../src/privacy/changes.js'
import { MASK, maskSecrets, maskValues } from '../../src/privacy/redact.js'
import { ctx, NOW, preview } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { shop } from '../support/shop.js'

const fakes = (kind: string) =>
  Array.from({ length: 12 }, (_, seed) => fakeSecrets(seed + 1).find((each) => each.kind === kind).secret)
const generated = fakes('yaml_password')
const chosen = ['Falcon', '1062!'].join('')
const words = 'apple river candle orbit maple tiger velvet anchor pencil garden silver button'

const expectMasked = (path: string, written: string, values: string[]) => {
  for (const form of [written, written.replaceAll('\n', '\r\n')])
    for (const value of values) expect(maskSecrets(form.replaceAll('§', value), path)).toBe(form.replaceAll('§', MASK))
}

/** In each form, `§` stands for the secret. */
const FORMS = [
  ['secrets/db_password.txt', '§\n'],
  ['.vault_pass', '§'],
  ['deploy/.secrets/stripe', '# rotated in May\n§\n'],
  ['ci/github_token', '§\n'],
  ['api-key.txt', '§\n'],
  ['config/secrets.yml', 'production:\n  stripe: §\n  host: db1.example.com\n'],
  ['secrets/prod.json', '{\n  "stripe": "§"\n}'],
  ['app.yml', 'passwords:\n  alice: §\n  bob: "§"\nbuild: release2024x\n'],
  ['app.yml', 'app:\n  secrets: # live\n    stripe: §\n    name: stripe2024x\n'],
  ['app.yml', 'passwords: { alice: §, bob: § }'],
  ['app.json', '{\n  "apiKeys": {\n    "maps": "§"\n  },\n  "build": "release2024x"\n}'],
  ['app.json', '{"secrets": {"stripe": "§"}}'],
  ['app.toml', '[passwords]\nalice = "§"\n\n[build]\ntag = "release2024x"\n'],
  ['app.ini', '[prod.credentials]\nuser = deploy2024\nmail_relay = §\n'],
  ['app.xml', '<passwords>\n  <alice>§</alice>\n</passwords>'],
  ['guide.md', '```toml\n[secrets]\nstripe = "§"\n```\n\nbuild = release2024x'],
  ['a.py', 'PASSWORDS = {\n    "alice": "§",\n    "bob": k8s0ldValue,\n}'],
  ['a.py', 'user, password = "admin", "§"'],
  ['a.py', 'self.password, self.user = ("§", "admin")'],
  ['a.go', '\thost, user, password := host(a, b), "admin", "§"'],
  ['a.ts', "const [user, apiKey] = ['deploy-bot', '§']"],
  ['a.rs', 'let (user, password) = ("admin", "§");'],
  ['a.php', "<?php\nlist($user, $password) = ['admin', '§'];"],
  ['a.py', 'connect(\n    user, password="§", host="db",\n)'],
  ['build.gradle', 'buildConfigField "String", "API_KEY", "\\"§\\""'],
  ['build.gradle', "buildConfigField 'String', 'API_KEY', '\"§\"'"],
  ['build.gradle.kts', 'buildConfigField("String", "API_KEY", "\\"§\\"")'],
  ['a.rs', 'env::var("DB_PASSWORD").unwrap_or_else(|_| "§".to_string())'],
  ['a.rs', 'let password = env::var("DB")\n    .ok()\n    .unwrap_or_else(|| String::from("§"));'],
  ['a.java', 'Optional.ofNullable(System.getenv("DB_PASSWORD")).orElseGet(() -> "§")'],
  ['a.scala', 'sys.env.get("DB_PASSWORD").getOrElse("§")'],
  ['a.rb', 'connect(ENV.fetch("DB_PASSWORD") { "§" })'],
  ['ci.yml', 'AZURE_DEVOPS_PAT: §'],
  ['a.ts', 'const githubPat = "§"'],
]

test.each(FORMS)('in %s: %j', (path, form) => expectMasked(path, form, [...generated, chosen]))

test.each([
  ['secrets/db_password.txt', '§\n', 'swordfish'],
  ['db_password', '§\n', 'correct horse battery staple'],
  ['app.yml', 'passwords:\n  alice: §', 'swordfish'],
  ['a.py', 'MNEMONIC = "§"', words],
  ['wallet.yml', 'seed_phrase: §\n', words],
  ['key.json', '{"kty": "EC", "x": "public0x0public0x0public", "d": "§"}', fakes('cookie')[0]],
  ['a.ts', "const key = {\n  kty: 'RSA',\n  p: '§',\n  dq: '§',\n  qi: '§',\n}", fakes('cookie')[1]],
  ['key.json', '{"k": "§", "kty": "oct"}', fakes('cookie')[2]],
])('in %s: %j with a value of its own kind', (path, form, value) => expectMasked(path, form, [value]))

test.each([
  ['src/secrets/store.py', 'x509v3\n'],
  ['docs/passwords.md', 'Argon2id\n'],
  ['bin/get-password', '#!/bin/sh\nwhile read\ndo\n  show\ndone\n'],
  ['mail/password.txt', 'Hello,\n\nSomeone asked for a new one.\n\nThanks\n'],
  ['app.yml', 'staticPasswords:\n- email: ann@example.com\n  username: admin\n'],
  ['secrets/README', 'Rotation2024\n'],
  ['secrets/prod.yml', 'enabled: true\nregion: useast2a\n'],
  ['lexer/tokens.txt', 'Heading2Open\n'],
  ['compose.yml', 'secrets:\n  db:\n    file: ./db.txt\n    external: true\n'],
  ['api.yml', 'password:\n  type: string\n  minLength: 8\n  example: hidden\n'],
  ['de.yml', 'passwords:\n  updated: Das Passwort wurde geändert.\n  edit:\n    submit: Senden\n'],
  ['theme.json', '{\n  "tokens": {\n    "primary": "blue500x"\n  }\n}'],
  ['a.py', 'EMAIL_PAT = "[a-z]+@[a-z]+"\nmnemonic = "rep movsb"\nuser, password = "admin", entered'],
])('%s stays readable: %j', (path, text) => expect(maskSecrets(text, path)).toBe(text))

const bothMasked = (path: string, ...texts: string[]) => {
  const [old, now] = texts.map((text) => ({ text, masked: maskSecrets(text, path) }))
  return [old, now].map(({ masked }) => maskValues(masked, secretsOfChange(old, now, path)))
}

test.each([
  ['a.ts', "new Mailer('§')", 'new Mailer(process.env.MAILER_API_KEY)'],
  ['a.py', 'open_db("db", "§", 5)', 'open_db(\n    "db",\n    os.environ["DB_PASSWORD"],\n    5,\n)'],
  ['a.go', 'x := dial("§")', 'x := dial(cfg.ClientSecret)'],
  ['a.py', 'get("https://example.com/feed?k=§&page=2")', 'get(f"https://example.com/feed?k={API_KEY}&page=2")'],
  ['a.yml', 'mailer: §', 'mailer: $MAILER_TOKEN'],
  ['a.py', 'run("§")', 'password = "§"\n\nrun(x)'],
  ['a.py', 'password = "§"', 'value = "§"'],
])('in %s, neither %j nor %j shows the value', (path, ...forms) => {
  for (const value of [...generated, chosen])
    expect(bothMasked(path, ...forms.map((form) => form.replace('§', value)))).toEqual(
      forms.map((form) => form.replace('§', MASK)),
    )
})

test.each([
  ['t("signature")', 't("password")'],
  ['open("ledger", old2value)', 'open("ledger", apiKey)'],
  ['show("Welcome")', 'show(passwordLabel)'],
  ['f("postgres", password="postgres", a=1)', 'f("postgres", password="postgres", a=2)'],
])('a change from %j to %j reveals no secret', (...texts) => {
  expect(bothMasked('a.py', ...texts)).toEqual(texts.map((text) => maskSecrets(text, 'a.py')))
})

test('the executable prints no value that a file, a parent key or a tuple names', () => {
  const files = {
    'secrets/db_password.txt': `${generated[0]}\n`,
    '.vault_pass': `${generated[1]}\n`,
    'app.yml': `passwords:\n  alice: ${generated[2]}\n`,
    'seed.py': `user, password = "admin", "${chosen}"\n`,
    'key.json': `{"kty": "EC", "d": "${fakes('cookie')[0]}"}\n`,
  }
  const paths = Object.keys(files).flatMap((path) => ['--changed-path', path])
  const { bundle } = preview(shop(files), 'rotate the db password', '--excerpts', ...paths)
  expect(Object.fromEntries(bundle.selected_items.map((item) => [item.source_path, item.excerpt]))).toMatchObject({
    'secrets/db_password.txt': MASK,
    '.vault_pass': MASK,
    'app.yml': `passwords:\n  alice: ${MASK}`,
    'seed.py': `user, password = "admin", "${MASK}"`,
    'key.json': `{"kty": "EC", "d": "${MASK}"}`,
  })
})

test('a review prints no value that either side shows to be a secret', () => {
  const [removed, renamed] = ['zaxokuzQejavix41', 'qozukaxJixevoz73']
  const workspace = shop({
    'mail.js': `export const mailer = new Mailer('${removed}')\n`,
    'db.py': `password = "${renamed}"\n`,
  })
  workspace.write({
    'mail.js': 'export const mailer = new Mailer(process.env.MAILER_API_KEY)\n',
    'db.py': `value = "${renamed}"\n`,
  })
  for (const format of ['prompt', 'json']) {
    const args = ['--changed-since', 'HEAD', '--excerpts', '--why', 'db.py', '--format', format, '--now', NOW]
    const { stdout } = ctx(workspace, ['context-preview', ...args])
    expect(stdout).toContain(`new Mailer('${MASK}')`)
    expect(stdout).toContain('value = ')
    expect(stdout).not.toMatch(/zaxok|qejav|qozuk|jixev/i)
  }
})
