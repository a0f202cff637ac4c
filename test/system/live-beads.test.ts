import { execFile, execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { cleanEnvironment, ctx, ctxJson, EXECUTABLE } from '../support/ctx.js'
import { shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'
import { TOOLS } from './runners/planted-fault.js'
import { trace } from './trace.js'

/** The shop after `bd init`, which leaves no export. */
function tracked() {
  const workspace = shop()
  const env = { PATH: `${TOOLS}/bin:${process.env.PATH}`, HOME: folder().root, BD_DISABLE_METRICS: '1' }
  const options = { cwd: workspace.root, env: cleanEnvironment(env), encoding: 'utf8' } as const
  const bd = (...args: string[]) => execFileSync('bd', args, { ...options, stdio: 'pipe' }).trim()
  bd('init', '--prefix', 'my-shop', '--quiet', '--skip-agents', '--skip-hooks')
  const create = (title: string, ...args: string[]) => bd('create', title, '--silent', ...args)
  const ask = (id: string) => ctxJson(workspace, 'context-preview', ['--bead', id], { env }).json
  return { workspace, env, options, bd, create, ask }
}

const statusOf = (json, id: string) =>
  json.bundle.selected_items.find((item) => item.bead_id === id)?.bead_actionability_status

describe.skipIf(!existsSync(`${TOOLS}/bin/bd`))('with the real bd', () => {
  test('a new bead gets its bundle, and is actionable once its blocker is closed', () => {
    const { workspace, env, bd, create, ask } = tracked()
    const [id, blocker] = [create('Round the vat down'), create('Ask the accountant')]
    const first = ask(id)
    expect(first).toMatchObject({ beads_source: 'bd', status: 'ready' })
    expect(first.bundle.selected_items.map((item) => item.source_path)).toContain('shop/tax.py')
    const verify = () => ctxJson(workspace, 'verify', ['-'], { env, input: JSON.stringify(first) }).json.valid
    expect(verify()).toBe(true)

    bd('dep', 'add', id, blocker)
    bd('export', '-o', '.beads/issues.jsonl')
    expect(statusOf(ask(id), id)).toBe('blocked')
    expect(verify()).toBe(false)
    bd('close', blocker)
    expect(statusOf(ask(id), id)).toBe('actionable_open')
    expect(ask(id).diagnostics).toEqual([])
  })

  test('the hook, doctor and the gate see beads that were never exported', () => {
    const { workspace, env, bd, create } = tracked()
    const epic = create('Taxes', '--type', 'epic')
    const child = create('Round the vat down', '--parent', epic)
    const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', prompt: `work on ${child}` })
    expect(ctx(workspace, ['hook'], { env, input }).stdout).toContain('shop/tax.py')
    const { findings } = ctxJson(workspace, 'doctor', [], { env }).json
    expect(findings.find(({ id }) => id === 'beads_export')).toMatchObject({
      severity: 'pass',
      data: { source: 'bd', bead_count: 2 },
    })
    const failing = () => ctxJson(workspace, 'closeout-gate', ['--epic', epic], { env }).json.missing_checks
    expect(failing()).toContain('child_beads_closed')
    bd('close', child, '--reason', 'Done')
    expect(failing().filter((id) => /closed|ledger/.test(id))).toEqual([])
  })

  test.each([true, false])('no content changes and no socket opens; the user has run bd: %s', (hasRun) => {
    const { workspace, env, create } = tracked()
    const id = create('Round the vat down')
    const home = folder({ '.config/bd/config.yaml': 'dolt:\n  shared-server: true\n' })
    if (hasRun) home.write({ '.dolt/config_global.json': '{}' })
    const contents = () =>
      execFileSync('sh', ['-c', 'find "$@" -type f -exec sha256sum {} + | sort', '-', workspace.root, home.root], {
        encoding: 'utf8',
      })
    const before = contents()
    const run = trace([process.execPath, EXECUTABLE, 'context-preview', '--bead', id, '--format', 'json'], {
      cwd: workspace.root,
      env: cleanEnvironment({ PATH: env.PATH, HOME: home.root, TMPDIR: home.root }),
    })
    expect(JSON.parse(run.stdout).beads_source).toBe('bd')
    expect(run.sockets).toEqual([])
    expect(contents()).toBe(before)
  })

  test('twenty updates beside twenty previews all succeed', async () => {
    const { options, bd, create } = tracked()
    const id = create('Round the vat down')
    const run = (program: string, ...args: string[]) => promisify(execFile)(program, args, options)
    const twenty = Array.from({ length: 20 }, (_, at) => at)
    const updates = twenty.map((at) => run('bd', 'update', id, '--add-label', `label-${at}`))
    const previews = twenty.map(() =>
      run(process.execPath, EXECUTABLE, 'context-preview', '--bead', id, '--format=json'),
    )
    const [answers] = await Promise.all([Promise.all(previews), Promise.all(updates)])
    expect(answers.map(({ stdout }) => JSON.parse(stdout).beads_source)).toEqual(twenty.map(() => 'bd'))
    expect(JSON.parse(bd('export')).labels).toHaveLength(20)
  })
})
