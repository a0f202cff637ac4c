import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'

export type Files = Record<string, string | Buffer>

/** The time of every commit, unless a test gives another. */
export const COMMIT_TIME = '2026-02-27T09:00:00Z'

/** A real folder on disk. */
export class TestWorkspace {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'ctx-test-')))

  path(file: string) {
    return join(this.root, file)
  }

  write(files: Files) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true })
      writeFileSync(this.path(file), content)
    }
    return this
  }

  git(...args: string[]) {
    return this.gitAt(COMMIT_TIME, ...args)
  }

  gitAt(time: string, ...args: string[]) {
    const env = {
      ...process.env,
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_AUTHOR_NAME: 'test',
      GIT_AUTHOR_EMAIL: 'test@example.com',
      GIT_AUTHOR_DATE: time,
      GIT_COMMITTER_NAME: 'test',
      GIT_COMMITTER_EMAIL: 'test@example.com',
      GIT_COMMITTER_DATE: time,
    }
    return execFileSync('git', args, { cwd: this.root, env, encoding: 'utf8', stdio: 'pipe' }).trim()
  }

  /** Writes `files`, commits everything and returns the commit's id. */
  commit(message: string, files: Files = {}, time = COMMIT_TIME) {
    this.write(files).git('add', '-A')
    this.gitAt(time, 'commit', '-q', '--allow-empty', '-m', message)
    return this.git('rev-parse', 'HEAD')
  }

  /** The steps of `git submodule add`, which is a shell script that needs sed and more. */
  addSubmodule(origin: TestWorkspace, path: string) {
    this.git('clone', '-q', '--separate-git-dir', `.git/module-${basename(path)}`, origin.root, path)
    this.git('config', '--file', '.gitmodules', `submodule.${path}.path`, path)
    for (const file of ['.gitmodules', '.git/config'])
      this.git('config', '--file', file, `submodule.${path}.url`, origin.root)
    this.git('add', '.gitmodules', path)
  }

  remove() {
    rmSync(this.root, { recursive: true, force: true })
  }
}

/** A folder outside git, removed when the current test ends. */
export function folder(files: Files = {}) {
  const workspace = new TestWorkspace()
  onTestFinished(() => workspace.remove())
  return workspace.write(files)
}

/** A git repository with `files` in its first commit, removed when the current test ends. */
export function repository(files: Files = {}) {
  const workspace = folder()
  workspace.git('init', '-q', '-b', 'main')
  workspace.commit('Start', files)
  return workspace
}
