import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { devNull } from 'node:os'
import { type SimpleGit, simpleGit } from 'simple-git'
import { lazy } from '../../base/collections.js'
import { findProgram, type Program } from '../programs.js'

/** These switch off each program that a read would start by the config, and settle how git writes its output. */
const SAFE_CONFIG: Record<string, string> = {
  // An older git would take `false` for the name of a program.
  'core.fsmonitor': '',
  'core.hooksPath': devNull,
  'log.showSignature': 'false',
  'log.follow': 'false',
  'i18n.logOutputEncoding': 'UTF-8',
  // Git reads this name as an empty file on Windows too. A file that is missing would stop even `git status`.
  'diff.orderFile': '/dev/null',
  'diff.suppressBlankEmpty': 'false',
}

/**
 * The user's config and attributes shape what these commands print, and can name programs for them to run. Options
 * overrule both, so every call starts with these, and an answer is the same on every machine.
 */
const FIXED_OPTIONS: Record<string, string[]> = {
  log: [
    ...['--no-color', '--no-notes', '--root', '--relative', '--no-renames', '--no-prefix'],
    ...['--no-ext-diff', '--no-textconv', '--text', '--submodule=short', '--ignore-submodules=none'],
    ...['--diff-algorithm=myers', '--indent-heuristic', '--inter-hunk-context=0'],
  ],
  'diff-tree': ['--ignore-submodules=none'],
}

const SAFE_ENVIRONMENT: Record<string, string> = {
  // Without this, `git status` rewrites the index.
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone fetches missing objects on demand. The empty allow-list stops a git that lacks the first switch.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
  GIT_TERMINAL_PROMPT: '0',
  GIT_LITERAL_PATHSPECS: '1',
  // The user's global config may send traces to a file or a socket.
  GIT_TRACE2: '0',
  GIT_TRACE2_EVENT: '0',
  GIT_TRACE2_PERF: '0',
  LC_ALL: 'C',
  // Into a pipe, `git log` would write each commit on its own.
  GIT_FLUSH: '0',
  CTX_QUOTE_PATH: 'false',
}

/** Any other, such as `GIT_DIFF_OPTS` or `GIT_DIR`, could change the answer. */
const INHERITED_VARIABLES =
  /^(PATHEXT|HOME|XDG_CONFIG_HOME|USERPROFILE|HOMEDRIVE|HOMEPATH|SYSTEMROOT|SUDO_UID|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/i

/**
 * Before 2.31, git ignores the config in its environment, and so would run the filters. This option came with the same
 * release, so an older git refuses every command, and no process is spent on asking for the version.
 */
const NEEDS_2_31 = '--config-env=core.quotePath=CTX_QUOTE_PATH'

/** A git command that failed, or a `git` that could not be started. */
export class GitError extends Error {}

/** A command that has been started. It takes the rest of its arguments once, and gives undefined for a failure. */
export type Waiting = (lines: readonly string[]) => Promise<string | undefined>

interface StartOptions {
  filters?: Record<string, string>
  input?: string
  onStart?(child: ChildProcess | undefined): void
}

/** Runs read-only git commands in one folder, with nothing from the repository's config executed. */
export class Git {
  readonly #blankedFilters = lazy(() => this.#findFilters())

  constructor(
    readonly folder: string,
    private readonly program = lazy(() => findProgram('git', folder)),
  ) {}

  /** The same program in another repository. A new search there could find one that lies in this workspace. */
  at(folder: string): Git {
    return new Git(folder, this.program)
  }

  /** For commands that read only objects, refs and the index. */
  run(...args: string[]): Promise<string> {
    return this.#spawn(args)
  }

  /** As `run`, with undefined for a failure. */
  tryRun(...args: string[]): Promise<string | undefined> {
    return this.run(...args).catch(() => undefined)
  }

  /**
   * For `status` and `diff-index`, which pass work-tree files through clean filters unless each one is blanked.
   * Pass `--ignore-submodules=all`, since a submodule has filters of its own. Never use `diff`: it writes the index.
   */
  async runOnWorkTree(...args: string[]): Promise<string> {
    return this.#spawn(args, { filters: await this.#blankedFilters() })
  }

  /**
   * Starts a command that waits for more arguments, and gives the function that sends them. The more memory this
   * process holds, the longer it takes to start another. A command that is left waiting ends with this process.
   */
  standBy(...args: string[]): Waiting {
    let output: Promise<string | undefined>
    const started = new Promise<ChildProcess | undefined>((onStart) => {
      output = this.#spawn([...args, '--stdin'], { onStart }).catch(() => void onStart(undefined))
    })
    const hold = (child: ChildProcess | undefined, how: 'ref' | 'unref'): void => {
      const pipes = child?.stdio as unknown as Array<Pick<ChildProcess, 'ref' | 'unref'>>
      if (child) for (const handle of [child, ...pipes]) handle[how]()
    }
    void started.then((child) => hold(child, 'unref'))
    return async (lines) => {
      const child = await started
      hold(child, 'ref')
      child?.stdin?.on('error', () => {}).end(lines.map((line) => `${line}\n`).join(''))
      return output
    }
  }

  /** The objects with these ids, as `cat-file --batch` prints them. */
  readObjects(ids: readonly string[]): Promise<Buffer> {
    return this.#start((git) => git.binaryCatFile(['--batch']), { input: `${ids.join('\n')}\n` })
  }

  async #findFilters(): Promise<Record<string, string>> {
    const blanked: Record<string, string> = {}
    for (const key of (await this.run('config', '--list', '--name-only', '-z')).split('\0')) {
      const filter = /^(filter\..*)\.(?:clean|process)$/s.exec(key)?.[1]
      if (filter === undefined) continue
      blanked[`${filter}.clean`] = ''
      blanked[`${filter}.process`] = ''
      blanked[`${filter}.required`] = 'false'
    }
    return blanked
  }

  async #spawn([command = '', ...args]: string[], options: StartOptions = {}): Promise<string> {
    const words = [NEEDS_2_31, command, ...(FIXED_OPTIONS[command] ?? []), ...args]
    try {
      return await this.#start((git) => git.raw(words), options)
    } catch (error) {
      if (!(error as Error).message.includes(NEEDS_2_31)) throw error
      const version = await this.#start((git) => git.raw('--version'), {})
      throw new GitError(`${version.trim()} is older than 2.31`)
    }
  }

  async #start<T>(ask: (git: SimpleGit) => Promise<T>, { filters = {}, input, onStart }: StartOptions): Promise<T> {
    const program = this.program()
    if (!program) throw new GitError('the git program was not found on the PATH, outside the workspace')
    const environment = gitEnvironment(program, filters)
    // simple-git does not hand out the process that it starts, but Node announces each.
    let latest: ChildProcess | undefined
    const note = (message: unknown): void => {
      latest = (message as { process: ChildProcess }).process
    }
    if (onStart) subscribe('child_process', note)
    try {
      const git = simpleGit({
        baseDir: this.folder,
        binary: program.file,
        // No shell reads the path, so it may contain brackets or accents.
        unsafe: { allowUnsafeCustomBinary: true },
        input: () => input,
        config: Object.entries(SAFE_CONFIG).map((entry) => entry.join('=')),
        allowConfig: [...Object.keys({ ...SAFE_CONFIG, ...filters }), 'core.quotePath', 'safe.directory'],
        allowEnvironment: Object.keys(environment),
        // The default gives up on the output 50 ms after git exits, which cuts it short while this thread is busy.
        completion: { onClose: true, onExit: false },
        // By default a command that fails without a message counts as a success.
        errors: (error, result) => error ?? (result.exitCode === 0 ? undefined : new Error(`exit ${result.exitCode}`)),
      })
      git.outputHandler((_, stdout) => {
        onStart?.(latest)
        // simple-git waits 50 ms for the output of a command that has printed nothing, even once its pipes have closed.
        stdout.once('end', () => stdout.emit('data', Buffer.alloc(0)))
      })
      return await ask(git.env(environment))
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error)
      throw new GitError(message.trim().split('\n')[0])
    } finally {
      unsubscribe('child_process', note)
    }
  }
}

/** Filters go through the environment, because `-c` cannot set a filter whose name contains `=`. */
function gitEnvironment({ searchPath }: Program, filters: Record<string, string>): Record<string, string> {
  const environment: Record<string, string> = { ...SAFE_ENVIRONMENT, PATH: searchPath }
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && INHERITED_VARIABLES.test(name)) environment[name] = value
  }
  const entries = [...trustedFolders().map((folder) => ['safe.directory', folder] as const), ...Object.entries(filters)]
  environment.GIT_CONFIG_COUNT = String(entries.length)
  entries.forEach(([key, value], index) => {
    environment[`GIT_CONFIG_KEY_${index}`] = key
    environment[`GIT_CONFIG_VALUE_${index}`] = value
  })
  return environment
}

/**
 * The values of `safe.directory` in the user's environment, and in the `-c` of a git that started this process.
 * Under Codex, a server gets only the first numbered pair, and not their count.
 */
function trustedFolders(): string[] {
  const { env } = process
  const counted = Array.from(
    { length: Math.min(Number(env.GIT_CONFIG_COUNT ?? 1), Object.keys(env).length) },
    (_, at) =>
      env[`GIT_CONFIG_KEY_${at}`]?.toLowerCase() === 'safe.directory' ? (env[`GIT_CONFIG_VALUE_${at}`] ?? []) : [],
  )
  const passed = (env.GIT_CONFIG_PARAMETERS ?? '').matchAll(/(?:^| )'safe\.directory(?:'='|=)([^']*)'(?= |$)/gi)
  return [...counted.flat(), ...[...passed].map(([, folder = '']) => folder)]
}
