import { joinPath } from '../../base/paths.js'
import { wildcardMatcher } from '../../base/patterns.js'
import { nearestFolderWith } from '../../languages/imports/files.js'
import { Arguments, leadingOptionCount } from '../command-line/arguments.js'
import type { Script, ScriptTool } from '../command-line/calls.js'
import { enter } from '../command-line/scope.js'
import { quoteWords } from '../command-line/shell.js'
import { packageFolders, packageIn, packageManagerOf } from '../javascript/package-json.js'
import type { Call } from '../runner.js'

const VALUED = '--prefix -C --dir --cwd --workspace --filter -F --loglevel'

/** The scripts of package.json, as npm, pnpm, Yarn and Bun run them. */
export const packageScripts: ScriptTool = {
  id: 'npm',

  expand(call) {
    if (/^(?:npm-run-all|run-[sp])$/.test(call.program)) return scriptsMatching(call)
    if (!/^(?:npm|pnpm|yarn|bun)$/.test(call.program)) return undefined
    const { verb, name, args, options, member } = readCall(call)
    // `bun test` is Bun's own runner.
    if (name === undefined || (call.program === 'bun' && verb === undefined && name === 'test')) return undefined
    const place = enter(call, options.last('--prefix', '-C', '--dir', '--cwd'))
    const members = [...member, ...options.values('--workspace', '-w', '--filter', '-F')]
    if (options.has('-r', '--recursive', '--workspaces', '-ws')) members.push('*')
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
  return packageFolders(files).filter(
    (member) =>
      member !== folder && matchers.some((matches) => matches(member) || matches(packageIn(files, member).name ?? '')),
  )
}
