import { folderOf, joinPath } from '../../base/paths.js'
import { filesAbove, jsonIn, stringsOf, tableOf } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { leadingOptionCount } from '../command-line/arguments.js'
import type { ScriptTool } from '../command-line/calls.js'
import { quoteWords } from '../command-line/shell.js'

export const DENO_SETTINGS = ['deno.json', 'deno.jsonc']

/** The tasks of deno.json. */
export const denoTasks: ScriptTool = {
  id: 'deno',

  expand({ program, args: [verb, ...rest], files, folder }) {
    if (program !== 'deno' || verb !== 'task') return undefined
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
