import { fileNameOf, folderOf, isUnder, joinPath } from '../base/paths.js'
import { nearestFolderWith, perFile, textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { Scope } from './command-line/scope.js'
import { splitCommands } from './command-line/shell.js'
import { joinable, relativePath } from './project-files.js'
import type { Invocation, Project, Runner } from './runner.js'

const VALUED = `--test-option --test-options --test-arguments --ta --test-show-details -w --with-compiler -f --flags --flag
  --ghc-options --project-file --stack-yaml --resolver --snapshot`

/** A test program of a package. */
interface Suite {
  packageName: string
  name: string
  home: string
  folders: string[]
  /** Its part of the manifest. */
  text: string
}

/** Cabal and Stack, which start a program that uses hspec or tasty. */
export const haskell: Runner = {
  id: 'cabal',
  programs: ['cabal', 'stack'],
  sources: /\.(?:hs|cabal)$/,
  skipped: { test: /^[ \t]*x(?:it|specify|describe)\b|\bpending(?:With)?\b/m, inBody: true },
  log: {
    // hspec's line in old and new versions, and tasty's.
    tests: [/^(?<name>.+) (?:FAILED \[\d+\]|\[✘\])$/, /^(?<name>[^:].*): +FAIL(?: \([\d.]+s\))?$(?<!^Test suite .*)/],
    hasTitles: true,
    traceStart: /^(?:CallStack \(|To rerun use: |Use -p )/,
    announcement: /^uncaught exception: /,
    messages: [/^Exception: .+/],
  },

  read(call) {
    const options = new Arguments(call.args, VALUED)
    const [verb = '', ...targets] = options.operands
    const runsTests = /^(?:v2-|new-)?test$/.test(verb) || (call.program === 'stack' && options.has('--test'))
    if (!/^(?:cabal|stack)$/.test(call.program) || !runsTests) return undefined
    const names = targets.map((target) => target.split(':').at(-1))
    const suites = suitesIn(call.files, '')
    const named = suites.filter(({ name, packageName }) => names.includes(name) || names.includes(packageName))
    const scope = new Scope(call, /\.hs$/)
    for (const suite of named.length > 0 ? named : suites) scope.addMatching((path) => holds(suite, path))
    const lists = options
      .values('--test-options', '--test-arguments', '--ta')
      .flatMap((list) => splitCommands(list).flat())
    const passed = new Arguments([...options.values('--test-option'), ...lists], '-m --match -p --pattern')
    const filters = passed.values('-m', '--match', '-p', '--pattern').flatMap((filter) => filter.split(' || '))
    const titles = filters.flatMap((filter) => filter.split('/').filter(Boolean).slice(-1))
    return scope.selection(titles, (path, { parents, name }) => {
      const whole = [path.replaceAll('/', '.'), ...parents, name].join('/')
      return titles.length === 0 || titles.some((title) => whole.includes(title))
    })
  },

  suggest(target, project) {
    const { files } = project
    const suite = suitesIn(files, '').find((each) => holds(each, target.path))
    if (!suite) return undefined
    const command = (...options: string[]): Invocation => testCommand(project, suite, options)
    const titles = target.tests.map(({ name }) => name)
    // tasty can run hspec's tests, and then has the say.
    if (suite.text.includes('tasty')) {
      const canName = titles.every((title) => /^[\w ,()-]+$/.test(title) && !/^\w+_/.test(title))
      return {
        tests: canName ? command(`--pattern=${titles.map((title) => `/${title}/`).join(' || ')}`) : undefined,
        file: command(),
        suite: command(),
      }
    }
    const canName = suite.text.includes('hspec')
    // hspec-discover puts the tests of `Shop/TaxSpec.hs` under `Shop.Tax`.
    const folder = suite.folders.find((each) => textIn(files, each, 'Spec.hs').includes('hspec-discover'))
    const module = folder === undefined ? undefined : /^(\w.*)Spec\.hs$/.exec(relativePath(folder, target.path))?.[1]
    return {
      tests: canName ? command(...titles.map((title) => `--match=${title}`)) : undefined,
      file: module ? joinable([`--match=/${module.replaceAll('/', '.')}/`], command) : command(),
      suite: command(),
    }
  },

  general(path, project) {
    const suite = suitesIn(project.files, '').findLast(({ home }) => isUnder(path, home))
    return suite && testCommand(project, { ...suite, name: '' }, [])
  },
}

const holds = ({ folders }: Suite, path: string): boolean => folders.some((folder) => isUnder(path, folder))

/** From Cabal files, or else from the package.yaml that they are made from. */
const suitesIn = perFile((files): Suite[] =>
  files.paths.flatMap((path) => {
    const isCabal = path.endsWith('.cabal')
    if (!isCabal && fileNameOf(path) !== 'package.yaml') return []
    const [home, manifest] = [folderOf(path), textIn(files, path)]
    const packageName = /^name: *(\S+)/im.exec(manifest)?.[1] ?? ''
    const sections = manifest.split(/^(?=[A-Za-z])/m)
    const texts = isCabal
      ? sections.flatMap((section) => /^test-suite +(.*)/is.exec(section)?.[1] ?? [])
      : (sections.find((section) => section.startsWith('tests:')) ?? '').split(/^ {2}(?=\w)/m).slice(1)
    return texts.map((text) => {
      const listed = /source-dirs: *(?:\n *(?:- )?)?(.*)/i.exec(text)?.[1]?.match(/[\w./-]+/g) ?? ['.']
      const name = /^[\w-]*/.exec(text)?.[0] ?? ''
      return { packageName, name, home, folders: listed.map((folder) => joinPath(home, folder)), text }
    })
  }),
)

const stackFolderOf = (files: FileSource, home: string): string | undefined =>
  nearestFolderWith(files, joinPath(home, 'stack.yaml'), 'stack.yaml')

function testCommand({ files, failed }: Project, { packageName, name, home }: Suite, options: string[]): Invocation {
  const target = name ? `${packageName}:test:${name}` : packageName
  const hasCabalProject = nearestFolderWith(files, joinPath(home, 'cabal.project'), 'cabal.project') !== undefined
  const usesStack = failed
    ? failed.call.program === 'stack'
    : stackFolderOf(files, home) !== undefined && !hasCabalProject
  if (usesStack) {
    const passed = options.map((option) => `"${option.replace(/["\\]/g, '\\$&')}"`).join(' ')
    return { folder: home, words: ['stack', 'test', target, ...(passed ? [`--test-arguments=${passed}`] : [])] }
  }
  const passed = options.map((option) => `--test-option=${option}`)
  return { folder: home, words: ['cabal', 'test', target, '--test-show-details=direct', ...passed] }
}
