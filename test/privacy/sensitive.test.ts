import { expect, test } from 'vitest'
import { sensitiveClass, sensitiveClassOfContent } from '../../src/privacy/sensitive.js'
import { fakeSecrets } from '../support/fake-secrets.js'

const WITHHELD = {
  env_file: ['.env', 'app/.ENV.production', '.env.local.bak', 'deploy/prod.env', '.envrc'],
  key_file: [
    'certs/server.pem',
    'tls.key',
    'a.p12',
    '.ssh/id_ed25519',
    '.netrc',
    '.aws/credentials',
    'service-account-prod.json',
  ],
  terraform_state: [
    'terraform.tfstate',
    'infra/prod.tfstate.backup',
    'terraform.tfstate.1700000000.backup',
    'a.tfstate~',
  ],
  http_cassette: ['tests/fixtures/vcr/login.json', 'spec/cassettes/a/b.yml', 'login.cassette.yaml', 'trace.har'],
  raw_prompt: ['logs/raw_prompt.txt', 'raw-prompts/1.md', 'out/prompts.jsonl'],
  model_response: ['out/model_response.json', 'llm-responses/1.txt', 'completions.jsonl'],
  transcript: ['transcripts/monday.md', 'session-transcript.jsonl', 'transcript.txt', '.aider.chat.history.md'],
}

test.each(Object.entries(WITHHELD).flatMap(([kind, paths]) => paths.map((path) => [path, kind])))(
  '%s is %s',
  (path, kind) => {
    expect(sensitiveClass(path)).toBe(kind)
  },
)

test.each([
  'auth.ts',
  'tokenizer.rs',
  'prompts.py',
  'transcript.go',
  'src/prompts/x.ts',
  'prompts/review.md',
  'src/vcr/cassette.rb',
  'src/transcripts/parse.ts',
  'src/model_response.py',
  '.env.example',
  'sample.env',
  '.env.d.ts',
  'src/env.ts',
  '.environment.yml',
  'id_rsa.pub',
  'docs/transcript-format.md',
  'schemas/transcript.schema.json',
  'tests/cassettes/README.md',
  'bin/transcript',
  'src/read.tfstate.go',
])('%s is ordinary', (path) => expect(sensitiveClass(path)).toBeUndefined())

const key = fakeSecrets().find(({ kind }) => kind === 'private_key').text
const turns = [
  { role: 'user', content: 'Hello' },
  { role: 'assistant', content: 'Hi' },
]
const json = (value) => JSON.stringify(value, null, 2)

test.each([
  ['deploy/backup.txt', `\n${key}`, 'key_file'],
  ['gcp.json', json({ type: 'service_account', private_key: key }), 'key_file'],
  [
    'login.yaml',
    'interactions:\n- request:\n    method: GET\n    uri: https://example.com\n  response:\n    body: ok',
    'http_cassette',
  ],
  ['login.json', json({ interactions: [{ request: { method: 'GET', url: 'https://example.com' } }] }), 'http_cassette'],
  ['in.json', json({ model: 'large', messages: [turns[0]] }), 'raw_prompt'],
  ['out.json', json({ object: 'chat.completion', choices: [{ message: turns[1] }] }), 'model_response'],
  ['monday.jsonl', turns.map((turn) => JSON.stringify(turn)).join('\n'), 'transcript'],
  ['db.yaml', 'apiVersion: v1\nkind: Secret\ndata:\n  dsn: YQ==\n', 'kubernetes_secret'],
  ['all.yml', '\ufeffkind: Service\r\n---\r\nstringData:\r\n  a: b\r\nkind: "Secret" # db\r\n', 'kubernetes_secret'],
  ['list.yaml.j2', 'kind: List\nitems:\n- kind: Secret\n  data: {a: YQ==}\n', 'kubernetes_secret'],
  [
    'db.json',
    JSON.stringify({ items: [{ apiVersion: 'v1', data: { a: 'YQ==' }, kind: 'Secret' }] }),
    'kubernetes_secret',
  ],
  ['chart.yaml', '{{- if .on }}\nkind: Secret\ndata:\n{{- if .db }}\n  a: YQ==\n', 'kubernetes_secret'],
  ['route.yaml', 'kind: ConfigMap\ndata:\n  a: b\n---\nrefs:\n- kind: Secret\n  name: tls\n', undefined],
  ['sealed.yaml', 'kind: SealedSecret\ndata:\n  a: b\n', undefined],
  ['pulled.json', json({ version: 4, terraform_version: '1.9.0', lineage: 'a', resources: [] }), 'terraform_state'],
  ['plan.out', json({ terraform_version: '1.9.0', planned_values: {} }), 'terraform_state'],
  ['tools.json', json({ terraform_version: '1.9.0' }), undefined],
  ['chat.test.ts', `const turns = ${json(turns)}\nconst key = \`${key}\``, undefined],
  ['guide.md', `# Chat\n${json(turns)}`, undefined],
  ['api.json', json({ openapi: '3.1.0', example: turns }), undefined],
  ['profile.json', json({ about: 'words '.repeat(200), example: turns }), undefined],
  ['users.json', json([{ role: 'user' }, { role: 'admin' }]), undefined],
])('by its content, %s (case %#)', (path, text, kind) => expect(sensitiveClassOfContent(path, text)).toBe(kind))

test.each([' ', 'a', '{', '-', '/', 'transcript.', '"role": '])('a megabyte of %j is no recording', (unit) => {
  const text = unit.repeat(2 ** 20 / unit.length)
  expect([sensitiveClass(`${text}x.json`), sensitiveClassOfContent('a.json', `{${text}`)]).toEqual([
    undefined,
    undefined,
  ])
})
