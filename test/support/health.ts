import { afterAll } from 'vitest'
import { SHOP } from './shop.js'
import { type Files, TestWorkspace } from './workspace.js'

/** The shop in a repository that the tests of a file share. Call it while tests are collected. */
export function sharedShop(extra: Files = {}) {
  const workspace = new TestWorkspace()
  afterAll(() => workspace.remove())
  workspace.git('init', '-q', '-b', 'main')
  workspace.commit('Start', { ...SHOP, ...extra })
  return workspace
}

/** `compute`, run by the first test that asks, so that several tests share one run of the executable. */
export function once<T>(compute: () => T) {
  let known: { value: T } | undefined
  return () => {
    known ??= { value: compute() }
    return known.value
  }
}

/** Evidence that is current at the tests' `NOW`, unless `fields` say otherwise. */
export const evidence = (fields: object = {}) =>
  JSON.stringify({ generated_at: '2026-02-28T00:00:00Z', verdict: 'pass', ...fields })

export const bead = (id: string, fields: object = {}) => ({
  id,
  title: `Work on ${id}`,
  status: 'open',
  updated_at: '2026-03-01T09:00:00Z',
  ...fields,
})

export const dependsOn = (id: string, type = 'blocks') => ({ dependencies: [{ depends_on_id: id, type }] })

export const settings = (value: object): Files => ({ '.ctx/config.json': JSON.stringify(value) })

/** Leaves the repository in the middle of a merge. */
export function startMerge(workspace: TestWorkspace) {
  workspace.git('checkout', '-q', '-b', 'side')
  workspace.commit('Add a note', { 'note.txt': 'A note\n' })
  workspace.git('checkout', '-q', 'main')
  workspace.git('merge', '--no-commit', '--no-ff', 'side')
}

/** The lines that pass 80 columns although they could have been broken. */
export const overlongLines = (text: string) =>
  text.split('\n').filter((line) => line.length > 80 && line.trim().includes(' '))
