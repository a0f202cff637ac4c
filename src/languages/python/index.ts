import { groupBy, unique } from '../../base/collections.js'
import { LineIndex } from '../../base/lines.js'
import { fileNameOf, folderOf, foldersFrom, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Import } from '../definition.js'
import { isSample, nearest, nearestEndingIn, perFile, perSource, type Target, targetAt } from '../imports/files.js'
import { defineLanguage, type Part, type Patterns, readNames } from '../language.js'
import { AT_ATTRIBUTE, anyOf, COMMENT, NAME, QUOTED, regex } from '../syntax/patterns.js'
import { pythonGrammar } from './grammar.js'

export const python = defineLanguage(patterns, {
  id: 'python',
  extensions: ['py', 'pyi', 'pyw'],
  testFiles: /(?:^|\/)(?:test_[^/]*|[^/]*_tests?|tests?)\.py$/,
  folderStems: ['__init__'],
  constructorName: '__init__',
  isTest: ({ path, isTestFile, name, parents, preamble }) =>
    name.startsWith('test') &&
    !/@[\w.]*(?:fixture|property)\b/.test(preamble) &&
    (isTestFile ||
      (parents.length === 0 ? name.startsWith('test_') : /Test/.test(parents.join()) || /(?:^|\/)tests?\//.test(path))),
  locate,
  hasReexports: true,
})

function patterns(): Patterns {
  return {
    syntax: {
      blocks: 'indentation',
      openers: '#"\'',
      comment: COMMENT.hash,
      literal: anyOf(QUOTED.triple, QUOTED.tripleSingle, QUOTED.double, QUOTED.single),
      attribute: AT_ATTRIBUTE,
      continuation: /[)\]}]/y,
      outsideBrackets: /(?:async )?def |class |@\w/y,
    },
    rules: [
      { kind: 'function', pattern: regex`(?:async\s+)?def\s+${NAME}` },
      { kind: 'container', pattern: regex`class\s+${NAME}` },
      { opens: 'same', pattern: /^(?:if|elif|else|try|except|finally|with)\b/ },
      { kind: 'type', within: ['top'], pattern: regex`type\s+${NAME}` },
      { kind: 'value', within: ['top'], pattern: regex`${NAME}[ \t]*(?::[^=\n]+)?=(?!=)` },
    ],
    grammar: pythonGrammar,
    imports: [
      {
        pattern:
          /\bfrom\b[ \t]*([\w.]+)(?:[ \t]+|(?<=\.))import\b[ \t]*(?:\(((?:[^()#]|#[^\n]*)*)|((?:[^\n#;\\]|\\\n)*))/,
        read([, specifier = '', wrapped, plain = ''], path) {
          const reexport = /(?:^|\/)__init__\.pyi?$/.test(path) || plain.startsWith('*')
          return [{ specifier, ...readNames((wrapped ?? plain).replace(/#.*|\\/g, '')), reexport }]
        },
      },
      {
        pattern: /\bimport(?<=(?:^|[\n:;])[ \t]{0,80}import)[ \t]+((?:[\w., \t]|\\\n)+)/,
        read: ([, list = '']) => Array.from(list.matchAll(/([\w.]+)[^,]*/g), ([, specifier = '']) => ({ specifier })),
      },
      { pattern: /\b(?:import_module|importorskip)\(\s*['"]([\w.]+)['"]\s*[,)]/ },
    ],
  }
}

const PACKAGE_FILE = '__init__.py'
const SOURCE_FOLDERS = ['', 'src', 'lib']

const SETTINGS = ['pytest.toml', '.pytest.toml', 'pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg']
/** The keys with which pytest, type checkers and build tools name source folders, and a TOML or INI value. */
const ROOTS_SETTING =
  /^[ \t]*(?:[\w.]*\.)?(?:pythonpath|python_paths|mypy_path|extraPaths|where|python-source)[ \t]*[=:][ \t]*(\[[^\][]*|["'].*|.*(?:\n[ \t]+[^\s=]+(?=\n|$))*)/gm

/** The folders that the settings files of a folder put on the search path. */
const declaredRoots = perFile((files, folder): string[] =>
  SETTINGS.flatMap((name) => [...files.textIn(folder, name).replace(/#.*/g, '').matchAll(ROOTS_SETTING)])
    .flatMap(([, value = '']) => [...value.matchAll(/"([^"\n]*)"|'([^'\n]*)'|[^\s,[]+/g)])
    .map(([word, double, single]) => joinPath(folder, double ?? single ?? word)),
)

const isPackage = (files: FileSource, folder: string): boolean => files.has(joinPath(folder, PACKAGE_FILE))

const moduleAt = perFile((files, path) => {
  const plain = ['py', 'pyi', 'pyx'].map((extension) => `${path}.${extension}`)
  return files.first([joinPath(path, PACKAGE_FILE), ...plain, joinPath(path, '__init__.pyi')])
})

/** The folders that may be on the search path. One inside a package is not, or its `json.py` would hide the real one. */
const rootsFor = perFile((files, folder) => {
  const [own = '', ...above] = foldersFrom(folder).filter((each) => each === '' || !isPackage(files, each))
  const declared = foldersFrom(folder).flatMap((each) => declaredRoots(files, each))
  const usual = [own, ...above].flatMap((each) => SOURCE_FOLDERS.map((source) => joinPath(each, source)))
  return unique([own, ...declared, ...usual]).filter((root) => root === '' || files.isFolder(root))
})

/** Packages elsewhere in the workspace, as the other members of a monorepo are. */
const outermostPackages = perSource((files) => {
  const folders = files.named(PACKAGE_FILE).flatMap((path) => (isSample(path) ? [] : folderOf(path)))
  const outermost = folders.filter((folder) => !isPackage(files, folderOf(folder)))
  return groupBy(outermost, fileNameOf)
})

function locate(files: FileSource, fromPath: string, { specifier, names }: Import): Target[] {
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0
  const segments = specifier.slice(dots).split('.')
  const relative = segments.join('/')
  /** A name is a submodule if there is such a file, and otherwise something in the module. */
  function targetsUnder(root: string): Target[] {
    const path = joinPath(root, relative)
    const modules = names.map((name) => (files.isFolder(path) ? moduleAt(files, joinPath(path, name)) : undefined))
    const others = names.filter((_, at) => !modules[at])
    const own = names.length > 0 && others.length === 0 ? [] : targetAt(moduleAt(files, path), others)
    return [...own, ...modules.flatMap((module) => targetAt(module))]
  }
  if (dots > 0) return targetsUnder(joinPath(fromPath, '../'.repeat(dots)))
  for (const root of rootsFor(files, folderOf(fromPath))) {
    const targets = targetsUnder(root)
    if (targets.length > 0) return targets
  }
  const elsewhere = nearest(outermostPackages(files).get(segments[0] ?? '') ?? [], fromPath)
  if (elsewhere) return targetsUnder(folderOf(elsewhere))
  // A namespace package has no `__init__.py` at its top, so it is known only by a longer path.
  const endings = segments.length > 1 ? [`${relative}.py`, `${relative}/${PACKAGE_FILE}`] : []
  const namespaced = nearestEndingIn(files, fromPath, ...endings)
  const root = namespaced?.slice(0, namespaced.lastIndexOf(relative))
  return root === undefined || isPackage(files, root) || isSample(root) ? [] : targetsUnder(root)
}

/** The line that workspace/notebook.ts puts above each cell. */
const CELL_MARK = /^# %% (\[\w+\] )?(cell \d+)$/gm

/** A Jupyter notebook, once its cells are read as text. Their code is taken for Python. */
export const notebook = defineLanguage(patterns, {
  id: 'notebook',
  extensions: ['ipynb'],
  // No runner takes a notebook without a plug-in.
  testFiles: /(?!)/,
  constructorName: '__init__',
  partsOf,
  locate,
})

function partsOf(text: string): Part[] {
  const lines = new LineIndex(text)
  const marks = [...text.matchAll(CELL_MARK)]
  return marks.map(({ index, 1: isProse, 2: name = '' }, at) => {
    const cell = text.slice(index, marks[at + 1]?.index).trimEnd()
    const section = { name, lastLine: lines.at(index + cell.length - 1) }
    return { code: isProse ? '' : cell, firstLine: lines.at(index), section }
  })
}
