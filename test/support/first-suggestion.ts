import { sketchOutline } from '../../src/graph/outlines/sketch.js'
import { suggestCommands } from '../../src/graph/runners/suggest.js'
import { folderFiles } from './file-source.js'
import type { TestWorkspace } from './workspace.js'

/** The first validation command for a change to `changedSourcePath`, whose tests are in `testPath`. */
export async function firstSuggestion(
  workspace: TestWorkspace,
  changedSourcePath: string,
  testPath: string,
): Promise<string> {
  const files = folderFiles(workspace.root)
  const tests = sketchOutline(testPath, files.text(testPath) ?? '').filter(({ kind }) => kind === 'test')
  const [first] = suggestCommands([{ path: testPath, tests }], {
    files,
    wrappers: {},
    sourcePaths: [changedSourcePath],
  })
  if (!first) throw new Error(`No command was suggested for ${changedSourcePath}`)
  return first.command
}
