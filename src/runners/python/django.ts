import { folderOf, foldersAbove, joinPath } from '../../base/paths.js'
import { nearestFolderWith, textIn } from '../../languages/imports/files.js'
import { Arguments } from '../command-line/arguments.js'
import { workspacePath } from '../command-line/scope.js'
import { joinable, pathArgument } from '../project-files.js'
import type { Invocation, Project, Runner } from '../runner.js'
import { holdsTests, pythonCommand, SETTINGS, SKIPPED, SOURCES } from './project.js'
import { labelSelection, labelsFor, moduleName } from './unittest.js'

const VALUED =
  '-k -v --verbosity --settings --pythonpath --tag --exclude-tag -p --pattern -t --testrunner --start-at --start-after'

/** `manage.py test`, and the runtests.py script with which a reusable app starts the same runner. */
export const django: Runner = {
  id: 'django',
  programs: ['python', 'python3', 'manage.py', 'runtests.py'],
  sources: SOURCES,
  skipped: SKIPPED,

  read(call) {
    const isScript = call.program === 'runtests.py'
    if (!isScript && !(/^(?:manage\.py|django-admin|django)$/.test(call.program) && call.args[0] === 'test'))
      return undefined
    const options = new Arguments(call.args.slice(isScript ? 0 : 1), VALUED)
    const script = workspacePath(call, call.programPath) ?? ''
    const labels = options.operands.filter((label) => !/^(?:\d+|auto)$/.test(label))
    // Dotted labels are imported from the script's folder, while paths start at the current one.
    const byPath = labels.some(
      (label) => label.includes('/') && call.files.isFolder(workspacePath(call, label.split('/')[0] ?? '') ?? ''),
    )
    const folder = call.files.has(script) && !byPath ? folderOf(script) : call.folder
    return {
      ...labelSelection({ ...call, folder }, labels, options.values('-k')),
      keptOptions: options.keep('--settings'),
    }
  },

  suggest(target, project) {
    const { files } = project
    const script = scriptFor(target.path, project)
    const module = script && moduleName(folderOf(script), target.path)
    if (!script || !module || !holdsTests(files, target.path)) return undefined
    const tests = target.tests.filter((test) => test.parents.length > 0)
    const command = (labels: string[]): Invocation => scriptCommand(script, project, labels)
    return {
      tests: tests.length > 0 ? command(labelsFor(files, target.path, module, tests)) : undefined,
      file: joinable([module], (...all) => command(all)),
      suite: command(module.split('.').slice(0, 1)),
    }
  },

  general(path, project) {
    const script = scriptFor(path, project) ?? scriptFor('tests/__init__.py', project)
    return script === undefined ? undefined : scriptCommand(script, project, [])
  },
}

function scriptFor(path: string, { files, failed }: Project): string | undefined {
  const folder = nearestFolderWith(files, path, 'manage.py', 'runtests.py')
  if (folder === undefined) return undefined
  const usesPytest = foldersAbove(path).some((above) =>
    SETTINGS.some((name) => /pytest-django|^DJANGO_SETTINGS_MODULE/m.test(textIn(files, above, name))),
  )
  if (usesPytest && !failed) return undefined
  const scripts = ['runtests.py', 'manage.py'].map((name) => joinPath(folder, name))
  return scripts.find(
    (script) => /django/i.test(textIn(files, script)) && !/^import pytest/m.test(textIn(files, script)),
  )
}

function scriptCommand(script: string, project: Project, labels: string[]): Invocation {
  const words = [...project.kept, ...labels]
  if (script.endsWith('manage.py')) return pythonCommand(project, folderOf(script), ['manage.py', 'test', ...words])
  const folder = nearestFolderWith(project.files, script, ...SETTINGS) ?? ''
  const command = pythonCommand(project, folder, [pathArgument(folder, script), ...words])
  // Python puts only the script's own folder on its path, and the package under test lies above that.
  const needsPath = folder !== folderOf(script) && command.environment?.length === 0
  return needsPath ? { ...command, environment: ['PYTHONPATH=.'] } : command
}
