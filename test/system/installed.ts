import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { cleanEnvironment, PROJECT, type RunOptions } from '../support/ctx.js'
import { TestWorkspace } from '../support/workspace.js'

/** A project outside the checkout that has ctx as a dependency. Call `remove` when done with it. */
export class Installation extends TestWorkspace {
  /** The command as npm links it. */
  readonly executable = this.path('node_modules/.bin/ctx')

  /** Runs the installed command in a folder. */
  ctx(where: { root: string }, args: string[], { input = '', env }: RunOptions = {}) {
    const options = { cwd: where.root, input, env: cleanEnvironment(env), encoding: 'utf8' } as const
    const { status, stdout, stderr } = spawnSync(this.executable, args, options)
    return { status, stdout, stderr }
  }
}

/** Packs the current files and installs the tarball. It takes some seconds, so do it once in `beforeAll`. */
export function installPacked(): Installation {
  return withCopyOfProject((copy) => {
    symlinkSync(join(PROJECT, 'node_modules'), copy.path('node_modules'))
    npm(copy.root, 'pack')
    return install(copy.path(readdirSync(copy.root).find((name) => name.endsWith('.tgz')) as string))
  })
}

/** Commits the current files to a scratch repository and installs from its `git+file:` address. */
export function installFromGit(): Installation {
  return withCopyOfProject((copy) => install(gitAddressOf(copy)))
}

/** Runs a shell line in which `GIT_URL` stands for such an address, with `prefix` as npm's global folder. */
export function installGlobally(line: string, prefix: TestWorkspace) {
  withCopyOfProject((copy) => {
    const command = line.replace('GIT_URL', gitAddressOf(copy))
    const env = { ...npmEnvironment(), npm_config_prefix: prefix.root, TMPDIR: prefix.root }
    execFileSync('sh', ['-c', command], { cwd: prefix.root, env, stdio: 'pipe' })
  })
}

function gitAddressOf(copy: TestWorkspace) {
  copy.git('init', '-q', '-b', 'main')
  copy.commit('Start')
  return `git+${pathToFileURL(copy.root)}`
}

/** Packing builds `dist/` afresh, which in the checkout would pull it from under the other running tests. */
function withCopyOfProject<T>(use: (copy: TestWorkspace) => T): T {
  const copy = new TestWorkspace()
  try {
    for (const name of readdirSync(PROJECT)) {
      if (['.git', 'node_modules', 'dist', 'test'].includes(name) || name.endsWith('.tgz')) continue
      cpSync(join(PROJECT, name), copy.path(name), { recursive: true })
    }
    return use(copy)
  } finally {
    copy.remove()
  }
}

function install(source: string): Installation {
  const project = new Installation().write({ 'package.json': '{"name": "host", "private": true, "type": "module"}' })
  try {
    npm(project.root, 'install', '--allow-git=all', source)
    if (!existsSync(project.executable)) throw new Error('npm succeeded, but left no working ctx command')
    return project
  } catch (error) {
    project.remove()
    throw error
  }
}

const npm = (folder: string, ...args: string[]) =>
  execFileSync('npm', args, { cwd: folder, env: npmEnvironment(), stdio: 'pipe' })

function npmEnvironment() {
  // Under `npm test`, these would point the inner npm at the checkout. The registry's settings stay.
  const outer = /^npm_(package_|lifecycle_|command$|config_(local_)?prefix$)/i
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !outer.test(name))),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_update_notifier: 'false',
    npm_config_loglevel: 'error',
  }
}
