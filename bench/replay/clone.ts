import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { Task } from './task.js'

/** Git's output, or undefined when it fails. */
export function git(folder: string, ...args: string[]): string | undefined {
  const run = spawnSync('git', ['-c', 'core.quotePath=false', ...args], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  })
  return run.status === 0 ? run.stdout : undefined
}

/** A temporary work tree that shares a clone's objects but none of its refs, so it cannot see the future. */
export class Stage {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'ctx-replay-')))

  constructor(private readonly clone: string) {
    execFileSync('git', ['init', '--quiet', '--template='], { cwd: this.root })
    const objects = resolve(clone, git(clone, 'rev-parse', '--git-path', 'objects')?.trim() ?? '')
    this.#write('.git/objects/info/alternates', `${objects}\n`)
  }

  /** Lays out the workspace as it was when the task was set. */
  set({ base, overlay }: Task): void {
    // When the clone lacks a blob, git writes the other files but not the index.
    if (git(this.root, 'read-tree', '--reset', '-u', base) === undefined) git(this.root, 'read-tree', base)
    this.#write('.git/HEAD', `${base}\n`)
    git(this.root, 'clean', '--force', '-d', '--quiet')
    if (overlay) this.#write(overlay.path, git(this.clone, 'show', `${overlay.commit}:${overlay.path}`) ?? '')
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true })
  }

  #write(path: string, text: string): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true })
    writeFileSync(join(this.root, path), text)
  }
}
