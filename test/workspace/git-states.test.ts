import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { Git } from '../../src/workspace/git/git.js'
import { readRepositoryState } from '../../src/workspace/git/repository.js'
import { ctx, preview } from '../support/ctx.js'
import { folder, repository } from '../support/workspace.js'

/** Reftable came with git 2.45. */
const hasReftable =
  execFileSync('git', ['--version'], { encoding: 'utf8' }).localeCompare('git version 2.45', 'en', { numeric: true }) >=
  0

/** Two branches that conflict in `a.ts`. */
function diverged(format: string) {
  const repo = folder()
  repo.git('init', '-q', '-b', 'main', ...(format === 'files' ? [] : [`--ref-format=${format}`]))
  repo.commit('Start', { 'a.ts': 'export const tax = 1\n' })
  repo.git('checkout', '-q', '-b', 'side')
  repo.commit('Two', { 'a.ts': 'export const tax = 2\n' })
  repo.commit('More', { 'b.ts': 'export const fee = 2\n' })
  repo.git('checkout', '-q', 'main')
  repo.commit('Three', { 'a.ts': 'export const tax = 3\n' })
  repo.commit('Four', { 'a.ts': 'export const tax = 4\n' })
  repo.write({ '.git/two.patch': `${repo.git('format-patch', '-1', '--stdout', 'side~1')}\n` })
  return repo
}

const operationOf = async ({ root }) => (await readRepositoryState(new Git(root))).operation

describe.each(hasReftable ? ['files', 'reftable'] : ['files'])('with refs kept as %s', (format) => {
  test.each([
    ['am', '.git/two.patch'],
    ['rebase', '--apply side'],
    ['rebase', '--merge side'],
    ['merge', 'side'],
    ['cherry-pick', 'side~1'],
    ['revert', 'HEAD~1'],
  ])('a stopped `git %s %s` is named, with a command that ends it', async (operation, args) => {
    const repo = diverged(format)
    expect(() => repo.git(operation, ...args.split(' '))).toThrow()
    const { diagnostics } = preview(repo, 'tax')
    const { message, action } = diagnostics.find(({ source_path }) => source_path === '.git')
    expect(message).toContain(`\`git ${operation}\` is under way`)
    repo.git(.../end it with `git (.*?)`/.exec(action)[1].split(' '))
    expect(await operationOf(repo)).toBeUndefined()
  })

  test('a series of picks between two commits and a bisection are under way, and a namesake branch is nothing', async () => {
    const repo = diverged(format)
    expect(() => repo.git('cherry-pick', 'side~1', 'side')).toThrow()
    repo.commit('Resolved', { 'a.ts': 'export const tax = 5\n' })
    expect(await operationOf(repo)).toBe('cherry-pick')
    repo.git('cherry-pick', '--quit')
    repo.git('bisect', 'start', 'HEAD', 'HEAD~3')
    expect(await operationOf(repo)).toBe('bisect')
    repo.git('bisect', 'reset')
    repo.git('branch', 'REVERT_HEAD')
    expect(await operationOf(repo)).toBeUndefined()
  })
})

test('a commit that a shallow clone lacks is put down to the clone, and the remedy works', () => {
  const origin = diverged('files')
  const clone = folder()
  clone.git('clone', '-q', '--depth', '1', `file://${origin.root}`, '.')
  const since = (reference: string, where = clone) => ctx(where, ['context-preview', '--changed-since', reference])
  const errorOf = (reference: string, where = clone) => since(reference, where).stderr.replace(/\s+/g, ' ')
  expect(errorOf('HEAD~1')).toContain("lies past the end of this shallow clone's history. Run `git fetch --unshallow`")
  expect(errorOf(origin.git('rev-parse', 'HEAD~2'))).toContain('is not in this shallow clone, whose history is cut')
  expect(errorOf('origin/side')).toContain('`git remote set-branches origin "*" && git fetch --unshallow`')
  clone.git('remote', 'set-branches', 'origin', '*')
  clone.git('fetch', '-q', '--depth', '1')
  expect(errorOf('origin/side')).toContain('meets HEAD nowhere in this shallow clone')
  clone.git('fetch', '-q', '--unshallow')
  expect([since('HEAD~1').status, since('origin/side').status]).toEqual([0, 0])
  expect(errorOf('HEAD~1', repository({ 'a.ts': '' }))).toContain('is not a commit here')
})
