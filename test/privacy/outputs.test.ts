import { describe, expect, test } from 'vitest'
import { ctx, ctxJson, NOW, preview, selectedPaths } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { bead, dependsOn, evidence, settings, sharedShop } from '../support/health.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'

const secrets = fakeSecrets(7)
const tokens = secrets.filter(({ standalone }) => standalone)
const flat = (text: string) => text.replaceAll('\n', ' ')
const allText = secrets.map(({ text }) => text).join('\n')
/** Search words are lower-cased pieces of a text, and reasons quote them. */
const PIECE_LENGTH = 8

/** Each secret of which some piece is in `output`, in any letter case, with the place. */
function leakedIn(output: string) {
  const lowered = output.toLowerCase()
  const placeOfPiece = (secret: string) =>
    Array.from({ length: secret.length - PIECE_LENGTH + 1 }, (_, at) =>
      lowered.indexOf(secret.slice(at, at + PIECE_LENGTH).toLowerCase()),
    ).find((place) => place >= 0)
  return secrets.flatMap(({ kind, secret }) => {
    const at = placeOfPiece(secret)
    return at === undefined ? [] : `${kind}: ${output.slice(Math.max(0, at - 60), at + 40)}`
  })
}

describe('secrets that are planted everywhere', () => {
  const each = (write: (text: string, at: number) => string) =>
    secrets.map(({ text }, at) => write(text, at)).join('\n')
  const named = (write: (token: string) => [string, string]) =>
    Object.fromEntries(tokens.map(({ text }) => write(text)))
  const asName = (token: string) => token.replace(/\W/g, '_')
  const identifiers = tokens.filter(({ text }) => asName(text) === text)
  const workspace = sharedShop({
    'package.json': '{"devDependencies": {"vitest": "4"}}',
    'src/rotate.js': each((text, at) => `export function rotate${at}() {\n  /* ${text}\n  */\n}\n`),
    'src/names.py': identifiers.map(({ text }) => `def rotate_${text}():\n    pass\n`).join('\n'),
    'test/rotate.test.js': `import { rotate0 } from '../src/rotate.js'\n${each((text) => `test(${JSON.stringify(`rotate ${flat(text)} now`)}, () => rotate0())\n`)}`,
    'docs/rotate.md': each((text, at) => `## Rotate ${flat(text)}\n\nSee reports/rotate-${at}.json\n`),
    'README.md': each(
      (text, at) => `[Rotate](docs/${tokens[at]?.text ?? 'absent'}.md) reports/rotate-${at}.json ${flat(text)}\n`,
    ),
    ...named((token) => [`keys/rotate-${token}.py`, 'def rotate_key(): pass\n']),
    ...Object.fromEntries(
      secrets.map(({ text }, at) => [
        `reports/rotate-${at}.json`,
        evidence({ schema: text, verdict: at % 2 ? text : 'pass' }),
      ]),
    ),
    '.ctx/lessons.md': each((text) => `[2026-02-01] [RULE:0.92] KEYS: Rotate ${flat(text)}`),
    '.beads/issues.jsonl': `${beadsFile(
      bead('s-e', { title: `Rotate ${flat(allText)}`, description: allText, issue_type: 'epic' }),
      ...secrets.map(({ text }, at) =>
        bead(`s-e.${at}`, {
          title: `Rotate ${text}`,
          description: text,
          close_reason: text,
          assignee: text,
          status: ['in_progress', 'closed', text][at % 3],
          updated_at: '2026-01-01T00:00:00Z',
          ...dependsOn(text),
        }),
      ),
    )}${each((text) => `{"id": ${flat(text)}`)}\n`,
  })
  secrets.forEach(({ text }, at) => {
    workspace.commit(`Rotate ${text} for s-e.${at}`, { [`src/rotate-${at % 9}.js`]: `export const rotate = ${at}\n` })
  })
  workspace.write({ 'src/rotate-0.js': each((text) => `// ${text}`) })
  const wide = ['--max-items', '300', '--max-bytes', '400000', '--excerpts']
  const failingTests = secrets
    .map(({ text }) => ` FAIL  test/rotate.test.js > rotate ${flat(text)} now\nError: ${text}`)
    .join('\n')
  const results = secrets.flatMap(({ text }) => ['--quality-gate-result', `deploy=pass:run ${text}`])
  const contract = JSON.stringify({ checks: { keys: { paths: ['src'], contains: secrets.map(({ text }) => text) } } })

  test('are found by this test where nothing masks them', () => {
    expect(leakedIn(allText.toUpperCase())).toHaveLength(secrets.length)
    expect(secrets.length).toBeGreaterThanOrEqual(30)
  })

  const RUNS: Array<[name: string, args: string[], input?: string]> = [
    ['a query', ['context-preview', ...wide, '--why', 'src/rotate-1.js', 'rotate']],
    [
      'a query that holds them',
      ['context-preview', ...wide, '--why', `keys/rotate-${tokens[1].text}.py`, '-'],
      `rotate ${allText}`,
    ],
    ['a bead', ['context-preview', ...wide, '--bead', 's-e', '--why', 'docs/rotate.md', '--session', allText]],
    [
      'changed paths',
      [
        'context-preview',
        ...wide,
        '--changed-since',
        'HEAD~3',
        '--changed-path',
        'keys',
        '--changed-path',
        'src/names.py',
        '--why',
        'src/rotate.js',
      ],
    ],
    [
      'a failure',
      [
        'context-preview',
        ...wide,
        '--failing-command',
        `npx vitest run test/rotate.test.js # ${flat(allText)}`,
        '--failure-output',
        '-',
      ],
      failingTests,
    ],
    [
      'unknown names',
      ['context-preview', '--bead', allText, ...secrets.flatMap(({ text }) => ['--changed-path', text])],
    ],
    ['rules', ['rules', 'list']],
    ['doctor', ['doctor']],
    ['runpack', ['runpack']],
    ['the gate', ['closeout-gate', '--epic', 's-e', '--contract', '-', ...results], contract],
  ]

  test.each(RUNS)('are in no output for %s', (_, args, input) => {
    for (const format of ['json', 'text']) {
      const { status, stdout, stderr } = ctx(workspace, [...args, '--format', format, '--now', NOW], { input })
      expect([status, stderr]).toEqual([args[0] === 'closeout-gate' ? 1 : 0, ''])
      expect(stdout).toContain('[REDACTED]')
      expect(leakedIn(stdout)).toEqual([])
    }
  })

  test('are in no prompt and no reply to a hook', () => {
    const prompt = ctx(workspace, ['context-preview', '--format', 'prompt', '--now', NOW, ...wide, '--bead', 's-e'])
    const event = {
      hook_event_name: 'UserPromptSubmit',
      cwd: workspace.root,
      prompt: `Fix rotate1 in src/rotate.js\n${allText}`,
    }
    for (const { stdout } of [prompt, ctx(workspace, ['hook'], { input: JSON.stringify(event) })]) {
      expect(stdout).toContain('src/rotate.js')
      expect(leakedIn(stdout)).toEqual([])
    }
  })

  test('are in no verdict on a capture that holds them', () => {
    const saved = preview(workspace, 'rotate')
    saved.bundle.selected_items = secrets.map(({ text }) => ({ source_path: text, content_sha256: null }))
    const { status, stdout } = ctxJson(workspace, 'verify', ['-', '--session', allText], {
      input: JSON.stringify(saved),
    })
    expect([status, leakedIn(stdout)]).toEqual([1, []])
  })

  test.each([
    [['context-preview', '--root', allText, 'rotate']],
    [['context-preview', '--changed-since', allText]],
    [['context-preview', '--max-items', allText, 'rotate']],
    [['context-preview', `--${allText}`]],
    [['doctor', '--only', allText]],
    [['verify', allText]],
    [['closeout-gate', '--epic', allText]],
    [['closeout-gate', '--epic', 's-e', '--quality-gate-result', allText]],
    [[allText]],
  ])('are in no error (%#)', (args) => {
    const { status, stdout, stderr } = ctx(workspace, [...args, '--format', 'json'])
    expect([status, leakedIn(stdout + stderr)]).toEqual([2, []])
  })
})

test('sensitive classes are excluded and sensitivePaths keep their content back, while ordinary code ranks', () => {
  const marker = 'quokka'
  const unsafe = {
    '.env': 'env_file',
    'deploy/vat.pem': 'key_file',
    'tests/cassettes/vat.yaml': 'http_cassette',
    'logs/raw_prompt_vat.txt': 'raw_prompt',
    'logs/model_response_vat.json': 'model_response',
    'transcripts/vat.jsonl': 'transcript',
  }
  const workspace = shop({
    ...Object.fromEntries(Object.keys(unsafe).map((path) => [path, `vat ${marker}\n`])),
    'private/vat.py': `def vat_${marker}(): pass\n`,
    'private/reports/vat.json': evidence({ verdict: marker }),
    '.env.example': 'VAT=\n',
    'shop/auth.py': SHOP['shop/tax.py'],
    ...settings({ sensitivePaths: ['private/'] }),
  })
  const changed = [...Object.keys(unsafe), 'private', '.env.example', 'shop/auth.py'].flatMap((path) => [
    '--changed-path',
    path,
  ])
  const json = preview(workspace, '--excerpts', '--why', 'private/vat.py', ...changed, 'vat')
  const excluded = json.bundle.excluded_items.filter(({ redaction_status }) => redaction_status === 'unsafe_to_emit')
  expect(Object.fromEntries(excluded.map((item) => [item.source_path, item.sensitive_class]))).toEqual(unsafe)
  expect(selectedPaths(json)).toEqual(expect.arrayContaining(['.env.example', 'shop/auth.py']))
  expect(selectedPaths(json).filter((path) => path in unsafe)).toEqual([])
  expect(json.bundle.selected_items.find(({ source_path }) => source_path === 'private/vat.py')).toMatchObject({
    redaction_status: 'sensitive_omitted',
    content_sha256: null,
  })
  expect(json.bundle.redaction_summary).toMatchObject({ overall_status: 'unsafe_to_emit', unsafe_items: 6 })
  expect(JSON.stringify(json) + ctxJson(workspace, 'doctor').stdout).not.toContain(marker)
})
