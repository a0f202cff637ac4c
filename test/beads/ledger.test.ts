import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { beadIdsIn } from '../../src/beads/ids.js'
import { BEAD_STATUSES, loadLedger } from '../../src/beads/ledger.js'
import { folder } from '../support/workspace.js'

const NOW = Date.parse('2026-03-01T12:00:00Z')
const LATER = '2026-04-01T00:00:00Z'
const OLD_CLAIM = { status: 'in_progress', updated_at: '2026-01-01' }

const jsonl = (lines) => lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n')
const ledgerOf = (lines) => loadLedger(folder({ '.beads/issues.jsonl': jsonl(lines) }).root, NOW)
const edge = (type: string, target: string, metadata = '') => ({
  dependencies: [{ depends_on_id: target, type, metadata }],
})
const statusOf = (ledger, id: string) => ledger.actionability(ledger.get(id)).status

describe('actionability', () => {
  const others = [
    { id: 'open' },
    { id: 'draft', status: 'draft' },
    { id: 'closed', status: 'closed' },
    { id: 'deleted', status: 'tombstone' },
    { id: 'pinned', status: 'pinned' },
    { id: 'custom', status: 'done' },
    { id: 'marked', status: 'blocked' },
    { id: 'waiting', ...edge('blocks', 'open') },
    { id: 'waiting.1', ...edge('parent-child', 'waiting') },
    { id: 'later', defer_until: LATER },
    { id: 'later.1', ...edge('parent-child', 'later') },
    { id: 'fan', status: 'closed' },
    { id: 'fan.1', status: 'closed', ...edge('parent-child', 'fan') },
    { id: 'fan.2', ...edge('parent-child', 'fan') },
  ]
  const cases = {
    actionable_open: [
      {},
      { status: ' Open', assignee: 'agent', external_ref: 'gh-9', dependencies: null },
      { defer_until: '2026-02-01' },
      { issue_type: 'epic' },
      { status: 'deferred', defer_until: '2026-02-01' },
      { status: 'Deferred', defer_until: '2026-03-01T13:00:00+01:00' },
      { lease_expires_at: LATER },
      edge('blocks', 'closed'),
      edge('blocks', 'deleted'),
      edge('waits-for', 'closed'),
      edge('waits-for', 'fan', '{"gate":"any-children"}'),
      ...['open', 'marked', 'later.1', 'gone'].map((parent) => edge('parent-child', parent)),
      ...['related', 'discovered-from', 'tracks', 'parent_child'].map((type) => edge(type, 'waiting')),
    ],
    claimed_in_progress: [
      { status: 'in_progress', updated_at: '2026-02-28T12:00:01Z' },
      { status: 'In Progress' },
      { status: 'inprogress' },
      { ...OLD_CLAIM, lease_expires_at: '2026-03-01T12:04:00Z' },
      { ...OLD_CLAIM, heartbeat_at: '2026-03-01T11:59:00Z' },
      { ...OLD_CLAIM, status: 'hooked', heartbeat_at: '2026-01-02', lease_expires_at: '2026-03-01T07:00:01.5-05:00' },
      { ...OLD_CLAIM, heartbeat_at: '2026-03-01T09:00:00Z', lease_expires_at: '2026-03-01T09:05:00Z' },
      { status: 'in_progress', updated_at: '2026-03-01', heartbeat_at: '2026-01-02' },
      { status: 'hooked', ...edge('blocks', 'open') },
      { status: 'in_progress', updated_at: '2026-01-01', comments: [{ created_at: '2026-03-01T09:00:00Z' }] },
    ],
    stalled_reopen_candidate: [
      { status: 'in_progress', updated_at: '2026-02-28T07:00:00.000000001-05:00' },
      { ...OLD_CLAIM, heartbeat_at: '2026-02-20T09:00:00Z', lease_expires_at: '2026-02-20T09:05:00Z' },
      { ...OLD_CLAIM, heartbeat_at: null, lease_expires_at: 'soon' },
    ],
    blocked: [
      { status: 'deferred', defer_until: '2026-02-01', ...edge('blocks', 'open') },
      edge('blocks', 'draft'),
      { status: 'blocked' },
      ...['open', 'pinned', 'custom', 'gone', 'external:api:login'].map((target) => edge('blocks', target)),
      edge('conditional-blocks', 'open'),
      edge('waits-for', 'open'),
      edge('waits-for', 'fan'),
      edge('parent-child', 'waiting.1'),
    ],
    deferred: [
      { status: 'deferred' },
      { defer_until: LATER },
      edge('parent-child', 'later'),
      { status: 'deferred', defer_until: LATER },
      { status: 'deferred', defer_until: '2026-02-01', ...edge('parent-child', 'later') },
    ],
    closed_reference_only: [{ status: 'closed', ...edge('blocks', 'open') }],
    tombstone_reference_only: [{ status: 'tombstone' }],
    unknown_fail_closed: [
      { status: 'review' },
      { status: 'pinned' },
      { status: 3 },
      { pinned: true },
      { status: 'deferred', defer_until: '2026-02-01', is_template: true },
      { ephemeral: true },
      { is_template: true },
      { issue_type: 'gate' },
      { id: 'x-wisp-1' },
      { defer_until: 'soon' },
      { dependencies: ['open'] },
    ],
  }

  test.each(BEAD_STATUSES.flatMap((status) => cases[status].map((fields) => [fields, status])))(
    '%j is %s',
    (fields, status) => {
      expect(statusOf(ledgerOf([...others, { id: 'x', ...fields }]), fields.id ?? 'x')).toBe(status)
    },
  )

  test.each([{}, { status: ' DRAFT' }, { defer_until: '2026-02-01' }, edge('blocks', 'gone')])(
    'a draft with %j is named as one',
    (fields) => {
      const ledger = ledgerOf([{ id: 'x', status: 'draft', ...fields }])
      expect(ledger.actionability(ledger.get('x'))).toEqual({ status: 'deferred', why: 'a draft, not ready for work' })
    },
  )

  test('an epic waits for its open children, which stay actionable', () => {
    const ledger = ledgerOf([
      { id: 'e', issue_type: 'epic' },
      { id: 'c', ...edge('parent-child', 'e') },
    ])
    expect(ledger.beads.map((bead) => ledger.actionability(bead))).toEqual([
      { status: 'blocked', why: 'an epic that waits for its child c' },
      { status: 'actionable_open', why: 'open, with no open blocker' },
    ])
  })
})

describe('reading', () => {
  test('gives the whole text of a bead', () => {
    const fields = {
      notes: 'n',
      description: 'd\r\né',
      design: 'g',
      acceptance_criteria: 'a',
      comments: [{ text: 'c' }],
    }
    const bead = ledgerOf([{ id: 'é' }, { id: 'x', title: 'Two\nlines', priority: 0, ...fields }]).get('x')
    expect(bead).toMatchObject({ line: 2, priority: 0, issueType: 'task' })
    expect(bead.text).toBe('Two lines\nd\né\ng\na\nn\nc')
  })

  test('the newer of two records wins, and the later of two that tie', () => {
    const record = (title: string, updated_at: string) => ({ id: 'x', title, updated_at })
    const ledger = ledgerOf([
      record('a', '2026-02-02'),
      record('b', '2026-02-02'),
      record('c', '2026-02-02T01:00:00+02:00'),
    ])
    expect(ledger.beads.map((bead) => bead.title)).toEqual(['b'])
  })

  test('memories and headers are neither beads nor faults', () => {
    const ledger = ledgerOf([
      { _schema: 1 },
      { _type: 'memory', id: 'm', key: 'k', value: 'v' },
      { _type: 'issue', id: 'x' },
    ])
    expect([ledger.beads.map((bead) => bead.id), ledger.diagnostics]).toEqual([['x'], []])
  })

  test('an id on both sides of a conflict fails closed, and so blocks', () => {
    const done = { id: 'both', status: 'closed' }
    const ledger = ledgerOf([
      { id: 'after', ...edge('blocks', 'both') },
      '<<<<<<< HEAD',
      done,
      { id: 'ours' },
      '=======',
      done,
      '>>>>>>> topic',
    ])
    expect(['both', 'ours', 'after'].map((id) => statusOf(ledger, id))).toEqual([
      'unknown_fail_closed',
      'actionable_open',
      'blocked',
    ])
    expect(ledger.conflictLines).toEqual([2])
  })

  test('bad lines are reported by number, capped and counted', () => {
    const { beads, diagnostics } = ledgerOf([{ title: 'no id' }, { id: 'x' }, ...Array(14).fill('{"id":"cut')])
    expect(beads).toHaveLength(1)
    expect(diagnostics.map(({ line }) => line)).toEqual([1, 3, 4, 5, 6, 7, 8, 9, 10, 11, undefined])
    expect(diagnostics[1]).toMatchObject({
      reason: 'semantic_graph_malformed_inputs',
      message: 'Line 3 of .beads/issues.jsonl is not valid JSON (it seems to be cut short).',
    })
    expect(diagnostics[10].message).toContain(': 5.')
  })

  test('an unreadable export is a diagnostic, and an absent one is not', () => {
    expect(loadLedger(folder().root, NOW)).toMatchObject({ state: 'absent', beads: [], diagnostics: [] })
    expect(loadLedger(folder({ '.beads/redirect': 'gone' }).root, NOW).diagnostics).toMatchObject([
      { reason: 'semantic_graph_unreadable_inputs', action: 'Correct or remove .beads/redirect.' },
    ])
  })

  test('reuses the last parse only for the same bytes, and never its time', () => {
    const file = (id: string) => ({ '.beads/issues.jsonl': jsonl([{ id, defer_until: LATER }]) })
    const workspace = folder(file('a'))
    const [early, late] = [NOW, Date.parse(LATER)].map((now) => loadLedger(workspace.root, now))
    expect(late.get('a')).toBe(early.get('a'))
    expect([statusOf(early, 'a'), statusOf(late, 'a')]).toEqual(['deferred', 'actionable_open'])
    expect(loadLedger(workspace.write(file('b')).root, NOW).beads[0].id).toBe('b')
  })

  test('survives fields of any type', () => {
    const workspace = folder()
    const names = [
      'title',
      'status',
      'priority',
      'labels',
      'comments',
      'notes',
      'dependencies',
      'defer_until',
      'updated_at',
    ]
    const value = fc.oneof(
      fc.jsonValue(),
      fc.array(fc.record({ depends_on_id: fc.constant('x'), type: fc.jsonValue() })),
    )
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...names), value), (fields) => {
        const ledger = loadLedger(workspace.write({ '.beads/issues.jsonl': jsonl([{ id: 'x', ...fields }]) }).root, NOW)
        expect(BEAD_STATUSES).toContain(statusOf(ledger, 'x'))
        expect(ledger.get('x').text.split('\n')[0]).toBe(ledger.get('x').title)
        expect(ledger.neighbours(ledger.get('x'))).toEqual([])
      }),
      { seed: 1 },
    )
  })
})

describe('ids', () => {
  const ids = [
    'my-web-app-r71',
    'my-web-app-0a1',
    'app-r71',
    'bd-7k2x',
    'bd-7k2x.1',
    'bd-7k2x.10',
    'bd-9zz.3',
    'a_b-q5q',
  ]
  const ledger = () => ledgerOf(ids.map((id) => ({ id })))

  test.each([
    ['app-r71', 'app-r71'],
    [' MY-WEB-APP-0A1 ', 'my-web-app-0a1'],
    ['0a1', 'my-web-app-0a1'],
    ['7k2x.1', 'bd-7k2x.1'],
    ['7k2', 'bd-7k2x'],
    ['bd-7k2', 'bd-7k2x'],
  ])('%j resolves to %s', (given, id) => expect(ledger().resolve(given).bead?.id).toBe(id))

  test('an ambiguous or unknown id gives the closest ones', () => {
    expect(ledger().resolve('r71')).toEqual({ closest: ['app-r71', 'my-web-app-r71'] })
    expect(ledger().resolve('bd-9zz').closest[0]).toBe('bd-9zz.3')
    expect(ledger().resolve('bd-7k2x.11').closest.slice(0, 2)).toEqual(['bd-7k2x.1', 'bd-7k2x.10'])
    expect(ledger().resolve('z'.repeat(2 ** 20)).closest).toHaveLength(5)
  })

  test.each([
    ['fix(bd-7k2x.10): parse', ['bd-7k2x.10']],
    ['Closes BD-7K2X.1. See [bd-7k2x], bd-7k2x.1', ['bd-7k2x.1', 'bd-7k2x']],
    ['bd-7k2x.2 bd-7k2xy abd-7k2x r71', []],
    ['Merge feature/my-web-app-r71-login', ['my-web-app-r71']],
    ['修复bd-7k2x的问题 a_b-q5q.md', ['bd-7k2x', 'a_b-q5q']],
    ['bd-7k2x.1..bd-7k2x.10', ['bd-7k2x.1', 'bd-7k2x.10']],
    ['_bd-7k2x_', ['bd-7k2x']],
  ])('%j names %j', (text, named) => expect(beadIdsIn(text, ledger())).toEqual(named))

  test.each(['a-', 'a', '.', '1.'])('finds an id after a megabyte of %j', (unit) => {
    expect(beadIdsIn(`${unit.repeat(2 ** 20 / unit.length)} bd-7k2x`, ledger())).toEqual(['bd-7k2x'])
  })
})

describe('links', () => {
  test('lists each neighbour once, under its closest relation', () => {
    const dependencies = [
      edge('related', 'e'),
      edge('parent-child', 'e'),
      edge('blocks', 'b'),
      edge('blocks', 'gone'),
      edge('blocks', 'external:a:b'),
    ].flatMap((each) => each.dependencies)
    const ledger = ledgerOf([
      { id: 'x', dependencies },
      { id: 'e' },
      { id: 'b' },
      { id: 'x.1' },
      { id: 'x.2', ...edge('parent-child', 'b') },
      { id: 'x.3', status: 'tombstone' },
      { id: 's', ...edge('parent-child', 'e') },
      { id: 'd', ...edge('waits-for', 'x') },
      { id: 'r', ...edge('discovered-from', 'x') },
    ])
    expect(ledger.neighbours(ledger.get('x')).map(({ bead, relation }) => `${relation} ${bead.id}`)).toEqual([
      'parent e',
      'child x.1',
      'blocker b',
      'dependent d',
      'related r',
      'sibling s',
    ])
    expect(ledger.children(ledger.get('x')).map(({ id }) => id)).toEqual(['x.1', 'x.3'])
    expect(ledger.danglingDependencies()).toEqual([{ bead: ledger.get('x'), dependsOnId: 'gone', type: 'blocks' }])
  })

  test('finds the cycles that hold up unfinished work', () => {
    const links = [
      'b blocks c',
      'c blocks a',
      'a parent-child b',
      'z blocks a',
      's blocks s',
      'p related q',
      'q related p',
      'm blocks n',
    ]
    const records = links.map((link) => link.split(' ')).map(([id, type, target]) => ({ id, ...edge(type, target) }))
    expect(ledgerOf([...records, { id: 'n', status: 'closed', ...edge('blocks', 'm') }]).cycles()).toEqual([
      ['a', 'b', 'c'],
      ['s'],
    ])
  })

  test('handles a chain of 50,000', () => {
    const chain = Array.from({ length: 50_000 }, (_, n) => ({
      id: `c-${n}`,
      ...(n ? edge('parent-child', `c-${n - 1}`) : edge('blocks', 'c-49999')),
    }))
    const ledger = ledgerOf(chain)
    expect(ledger.beads.filter((bead) => ledger.actionability(bead).status === 'blocked')).toHaveLength(50_000)
    expect(ledger.cycles().map((cycle) => cycle.length)).toEqual([50_000])
  })
})
