import { folderOf, foldersFrom, joinPath } from '../../base/paths.js'
import { wildcardMatcher } from '../../base/patterns.js'
import { filesAbove, jsonIn, nearestFolderWith, perFile, stringsOf, tableOf } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments, leadingOptionCount } from '../command-line/arguments.js'
import { quoteWords } from '../command-line/shell.js'
import { folderAfter } from '../command-line/test-run.js'
import type { Call, Script, ScriptTool } from '../runner.js'

const VALUED = '--prefix -C --dir --cwd --workspace --filter -F --loglevel'

/** The scripts of package.json, as npm, pnpm, Yarn and Bun run them. */
export const packageScripts: ScriptTool = {
  id: 'npm',

  expand(call) {
    if (/^(?:npm-run-all|run-[sp])$/.test(call.program)) return scriptsMatching(call)
    if (!/^(?:npm|pnpm|yarn|bun)$/.test(call.program)) return []
    const { verb, name, args, options, member } = readCall(call)
    // `bun test` is Bun's own runner.
    if (name === undefined || (call.program === 'bun' && verb === undefined && name === 'test')) return []
    const place = { ...call, folder: folderAfter(call, options.last('--prefix -C --dir --cwd')) }
    const members = [...member, ...options.values('--workspace -w --filter -F')]
    if (options.has('-r --recursive --workspaces -ws')) members.push('*')
    const here = nearestFolderWith(call.files, joinPath(place.folder, 'package.json'), 'package.json') ?? place.folder
    return (members.length > 0 ? membersNamed(place, members) : [here]).flatMap((folder): Script[] => {
      const script = verb === 'exec' ? undefined : packageIn(call.files, folder).scripts.get(name)
      if (script !== undefined) return [{ name, folder, line: `${script} ${quoteWords(args)}` }]
      const startsProgram = verb === 'exec' || (call.program !== 'npm' && name !== 'test')
      return startsProgram ? [{ name: '', folder, line: quoteWords([name, ...args]) }] : []
    })
  },

  commandFor(files, folder, names = ['test', 'test:unit', 'check']) {
    const { scripts } = packageIn(files, folder)
    const name = names.find((key) => scripts.get(key)?.includes('no test specified') === false)
    if (name === undefined) return undefined
    const manager = packageManagerOf(files, folder)
    return { folder, words: name === 'test' && manager !== 'bun' ? [manager, name] : [manager, 'run', name] }
  },
}

function scriptsMatching({ files, folder, args }: Call): Script[] {
  const matchers = args.map(wildcardMatcher)
  const scripts = [...packageIn(files, folder).scripts].map(([name, line]) => ({ name, folder, line }))
  return scripts.filter(({ name }) => matchers.some((matches) => matches(name)))
}

interface ManagerCall {
  verb: 'run' | 'exec' | undefined
  /** The script or program. */
  name: string | undefined
  args: string[]
  options: Arguments
  /** The member of `yarn workspace NAME`. */
  member: string[]
}

function readCall({ program, args }: Call): ManagerCall {
  const valued = program === 'npm' ? `${VALUED} -w` : VALUED
  let rest = args
  const own: string[] = []
  const take = (): string | undefined => {
    const count = leadingOptionCount(rest, valued)
    own.push(...rest.slice(0, count))
    const word = rest[count]
    rest = rest.slice(count + 1)
    return word
  }
  let name = take()
  const member = name === 'workspace' ? [take() ?? ''] : []
  if (member.length > 0) name = take()
  const verb = /^run(?:-script)?$/.test(name ?? '') ? 'run' : /^(?:exec|x|dlx)$/.test(name ?? '') ? 'exec' : undefined
  if (verb) name = take()
  else if (name === 't') name = 'test'
  if (program !== 'npm' || verb === 'exec') {
    const passed = rest.filter((word, index) => word !== '--' || index !== rest.indexOf('--'))
    return { verb, name, args: passed, options: new Arguments(own, valued), member }
  }
  // npm keeps every option before `--` for itself.
  const options = new Arguments([...own, ...rest], valued)
  return { verb, name, args: [...options.operands, ...options.passedOn], options, member }
}

function membersNamed({ files, folder }: Call, selectors: string[]): string[] {
  const names = selectors.map((selector) => selector.replace(/^\.\.\.|\.\.\.$/g, ''))
  const matchers = names.flatMap((name) => [name, `@*/${name}`, joinPath(folder, name)].map(wildcardMatcher))
  const namesOf = (member: string): string[] => [member, ...stringsOf(packageIn(files, member).fields.name)]
  const members = files.named('package.json').map(folderOf)
  return members.filter((member) => member !== folder && matchers.some((matches) => namesOf(member).some(matches)))
}

/** The package.json of a folder, with its dependencies of every kind. */
export const packageIn = perFile((files, folder) => {
  const fields = jsonIn(files, joinPath(folder, 'package.json'))
  const scripts = Object.entries(tableOf(fields.scripts))
  return {
    scripts: new Map<string, string>(
      scripts.flatMap(([name, line]) => (typeof line === 'string' ? [[name, line]] : [])),
    ),
    dependencies: new Set(Object.keys({ ...tableOf(fields.dependencies), ...tableOf(fields.devDependencies) })),
    fields,
  }
})

const LOCKFILES = Object.entries({
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  npm: ['package-lock.json'],
  bun: ['bun.lock', 'bun.lockb'],
})

export function packageManagerOf(files: FileSource, folder: string): string {
  for (const above of foldersFrom(folder)) {
    const declared = /^(?:npm|pnpm|yarn|bun)\b/.exec(stringsOf(packageIn(files, above).fields.packageManager)[0] ?? '')
    const manager =
      declared?.[0] ?? LOCKFILES.find(([, names]) => names.some((name) => files.has(joinPath(above, name))))?.[0]
    if (manager) return manager
  }
  return 'npm'
}

/** The words that start an installed package's program in `folder`. */
export function packageProgram(files: FileSource, folder: string, program: string): string[] {
  const manager = packageManagerOf(files, folder)
  if (manager === 'pnpm') return ['pnpm', 'exec', program]
  if (manager !== 'yarn') return [manager === 'bun' ? 'bunx' : 'npx', program]
  // From version 2, Yarn hides the root's programs from a member unless it is asked.
  const fromRoot = folder !== '' && files.has('.yarnrc.yml') && !packageIn(files, folder).dependencies.has(program)
  return fromRoot ? ['yarn', 'run', '-T', program] : ['yarn', program]
}

export const DENO_SETTINGS = ['deno.json', 'deno.jsonc']

/** The tasks of deno.json. */
export const denoTasks: ScriptTool = {
  id: 'deno',

  expand({ program, args: [verb, ...rest], files, folder }) {
    if (program !== 'deno' || verb !== 'task') return []
    const [name = '', ...args] = rest.slice(leadingOptionCount(rest, '-c --config --cwd -f --filter'))
    const [settings = ''] = filesAbove(files, joinPath(folder, 'deno.json'), ...DENO_SETTINGS)
    const line = taskIn(files, settings, name)
    return line === undefined ? [] : [{ name, folder: folderOf(settings), line: `${line} ${quoteWords(args)}` }]
  },

  commandFor(files, folder, names = ['test']) {
    const name = names.find((each) => DENO_SETTINGS.some((file) => taskIn(files, joinPath(folder, file), each)))
    return name === undefined ? undefined : { folder, words: ['deno', 'task', name] }
  },
}

function taskIn(files: FileSource, settings: string, name: string): string | undefined {
  const task = tableOf(jsonIn(files, settings).tasks)[name]
  return stringsOf(tableOf(task).command ?? task)[0]
}
