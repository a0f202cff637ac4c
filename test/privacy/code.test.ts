import { describe, expect, test } from 'vitest'
import { MASK, maskSecrets, redactDeep } from '../../src/privacy/redact.js'
import { ctx, NOW, preview } from '../support/ctx.js'
import { shop } from '../support/shop.js'

const secret = ['made', 'Up9', 'Value'].join('')

/** These read as code even where nothing says that they are. */
const OBVIOUS = [
  ['a.ts', 'const client = new S3({\n  secretAccessKey: s3SecretKey,\n})'],
  ['a.ts', 'const apiKeys: Array<{\n  name: string\n}> = []'],
  ['a.rs', 'let mut pass = 0usize;'],
  ['a.js', 'pass.set("usedFragment", true)'],
  ['a.ts', 'setApiKey("anthropic", key)'],
  ['a.ts', 'const errors = { password: "Too short", confirmPassword: "Passwords differ" }'],
  ['a.py', 'raise ValueError("password: must have 8 characters")'],
  ['a.go', 'var ErrPassword = errors.New("wrong password")'],
  ['a.rb', 'errors.add(:password, "cannot be blank")'],
  ['a.ts', "const status = { pass: 'passed' }"],
  ['a.rs', 'AuthMethod::OrgApiKey => "api.organization".to_owned(),'],
  ['a.rs', 'err!("PASSWORD_ITERATIONS should be higher")'],
  ['a.rs', '// UpdatedTempPassword = 1008,'],
  ['a.py', 'digest(f"{data[\'access_token\']:s}{salt:s}")'],
  ['a.py', 'if not access_token or "app_access_token" not in reply:'],
  ['a.py', 'PASSWORD_RESET_STEP_KEY = "account_password_reset_step"'],
  ['a.go', 'route.Bind(RequireAuth("users", "clients"))'],
  ['a.ts', 'createHMAC("SHA-256", "base64urlnopad").sign(password.normalize("NFKC"))'],
  ['a.ts', '// To sign in, set `sendOnSignUp` first.'],
  ['a.ts', 'const INVALID_PASSWORD = "E-mail ou senha inválidos"'],
  ['a.ts', 'connect("postgresql://<username>:<password>@db.example.com/app")'],
  ['a.ts', `const CERT = \`MIIDXTCCA${'aB3d'.repeat(14).slice(1)}\n${'aB3d'.repeat(16)}\n${'aB3d'.repeat(16)}\``],
  ['a.java', 'String[] args = {"--password", "--no-confirm"};'],
  ['a.rb', '# The gem is referenced as ::JWT: other-jwt defines its own.'],
  ['a.sh', `case "$\{DB_PASSWORD:+is-given}" in`],
  ['a.go', 'return errors.New("static passwords: read-only cannot create password")'],
  ['a.go', 'const resourcePassword = "passwords"'],
  ['a.xml', `<ds:SignatureValue>\n${'aB3d'.repeat(16)}\n</ds:SignatureValue>`],
  ['a.py', 'ACCESS_TOKEN_MODEL = "provider.Grant"\naccess_token.scope = "resource1:read"'],
  ['a.php', "<?php return ['passwords' => 'users'];"],
  ['a.html.erb', '<%= label_tag :password %><br />'],
  ['a.py', 'connect(password=db2_password, host=host)'],
]
const CODE = [
  ...OBVIOUS,
  ['a.ts', 'const password = hunter2x\nconst TOKEN=v2beta100\n'],
  ['a.py', 'PASSWORD = 12345678\napi_key = e2b_key\n'],
  ['a.go', 'cfg := Config{Password: p4ss, Token: *t0ken}\nsecret := k8sValue\n'],
  ['a.c', '#define DB_PASSWORD other2value\nint password = 0x1f2e3d;'],
  ['a.java', 'String password = x509pw;'],
  ['a.php', '<?php\n$x = ["password" => DB2PW];'],
  ['a.rb', 'login password: r2d2value\n'],
  ['a.kt', 'val label = "password=".plus(x) + "y"'],
  ['a.vue', '<template><p>It\'s "odd</p></template>\n<script>\nconst password = hunter2x\n</script>'],
]

test.each(CODE)('in %s, code is never masked: %j', (path, text) => expect(maskSecrets(text, path)).toBe(text))

test.each(OBVIOUS)('quoted from %s in a doc or a log, code stays: %j', (_, code) => {
  expect(maskSecrets(`Use:\n\n\`\`\`\n${code}\n\`\`\`\n`, 'guide.md')).not.toContain(MASK)
  expect(maskSecrets(code)).toBe(code)
})

describe('a secret in a source file is masked', () => {
  test.each([
    ['a comment', 'a.ts', '// password: §\nrun()'],
    ['a literal', 'a.go', 'dsn := "host=db password=§"\nrun(dsn)'],
    ['a literal of several lines', 'a.py', 'CONFIG = """\npassword: §\n"""'],
    ['a template', 'a.ts', 'const config = `\npassword: §\n`'],
    ['a heredoc', 'a.rb', 'config = <<~YAML\n  password: §\nYAML\n'],
    ['a directive', 'a.c', '#define DB_PASSWORD "§"'],
    ['a later argument', 'a.ts', 'setApiKey("vendor", "§")'],
    ['the text of JSX', 'a.tsx', 'const a = <p>password: §</p>'],
    ['the markup of a component', 'a.svelte', '<script>let a</script>\npassword: §\n'],
    ['the text before PHP', 'a.php', 'password: §\n<?php run();'],
    ['a percent literal', 'a.rb', 'password = %q(§)'],
    ['data after the end of Ruby', 'a.rb', 'run\n__END__\npassword: §\n'],
    ['a string whose lines the lexer does not join', 'a.rb', 'config = "\npassword: §\n"\nrun'],
    ['a line with a stray quote', 'a.rb', 'a = b =~ /"/; password = "§"'],
    ['a file with a stray backtick', 'a.tsx', 'const a = <p>`</p>\nconst b = `\npassword: §\n`\n'],
    ['a language with no lexer', 'a.nim', 'password = §'],
    ['shell', 'a.sh', 'DB_PASSWORD=§ ./run'],
    ['a Dockerfile', 'Dockerfile', 'ENV DB_PASSWORD §'],
  ])('in %s', (_, path, form) => expect(maskSecrets(form.replace('§', secret), path)).toBe(form.replace('§', MASK)))

  test('but not an identifier of the same spelling', () => {
    expect(maskSecrets(`password = "${secret}"\nrun(${secret})`, 'a.py')).toBe(`password = "${MASK}"\nrun(${secret})`)
  })
})

test('the last pass spares only what a masked file contains', () => {
  const [line, other] = ['const password = hunter2x', `password = ${secret}`]
  const sources = { maskedTexts: (path) => (path === 'a.ts' ? [`run()\n  ${line}\n`] : []) }
  const data = [{ source_path: 'a.ts', lines: [line, other] }, { source_path: 'b.ts', lines: [line] }, line]
  expect(redactDeep(data, sources).value).toEqual([
    { source_path: 'a.ts', lines: [line, `password = ${MASK}`] },
    { source_path: 'b.ts', lines: [`const password = ${MASK}`] },
    `const password = ${MASK}`,
  ])
})

test('code comes through the executable as it is, and its uses are kept', () => {
  const lines = ['secretAccessKey: s3SecretKey,', 'password: k8s0ld', 'const apiKeys: Array<{', 'password = k8s0ld']
  const workspace = shop({
    'web/keys.ts': 'export const s3SecretKey = load()\nexport const k8s0ld = load()\n',
    'web/bucket.ts': `import { k8s0ld, s3SecretKey } from './keys'\n\nexport function openBucket(\n  ${lines[3]}\n) {\n  ${lines[2]}\n    id: string\n  }> = []\n  return connect({\n    ${lines[0]}\n    ${lines[1]}\n  })\n}\n`,
  })
  const run = (...args: string[]) => ctx(workspace, [...args, '--now', NOW]).stdout
  for (const format of ['text', 'prompt', 'json']) {
    const bundle = run('context-preview', 'openBucket', '--excerpts', '--grep', 'k8s0ld', '--format', format)
    const symbols = run('symbol', 's3SecretKey', 'k8s0ld', 'openBucket', '--excerpts', '--format', format)
    for (const line of lines) for (const output of [bundle, symbols]) expect(output).toContain(line)
    expect(bundle + symbols).not.toContain(MASK)
  }
  expect(run('map', 'web/bucket.ts')).toContain(lines[3])
  workspace.write({ 'web/keys.ts': 'export const k8s0ld = load()\n', 'web/bucket.ts': `${lines[0]}\n` })
  const { bundle } = preview(workspace, '--changed-since', 'HEAD', '--excerpts')
  expect(JSON.stringify(bundle.selected_items)).toContain(lines[1])
  expect(bundle.redaction_summary.overall_status).toBe('none')
})
