import { contains } from '../base/lines.js'
import type { Definition } from '../languages/definition.js'
import { textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { headOf, outlineIn, testsIn } from './project-files.js'
import type { Runner, TestTarget } from './runner.js'

/** The tests of a target that its source does not mark as skipped. Undefined if no test of the file would run. */
export function withoutSkipped(
  { path, tests }: TestTarget,
  marks: Runner['skipped'],
  files: FileSource,
): Definition[] | undefined {
  const text = textIn(files, path)
  if (marks?.file?.test(text)) return undefined
  if (!marks?.test.test(text)) return tests
  // A mark stands above or beside the name of a test, or of the class or suite around it.
  const isMarked = (definition: Definition): boolean => {
    const lines = headOf(files, path, definition).split('\n')
    const named = lines.findIndex((line) => line.includes(definition.name) && !/^\s*(?:\/[/*]|[#*])/.test(line))
    const isBodyRead = marks.inBody && definition.kind === 'test'
    return marks.test.test(lines.slice(0, Math.max(0, named) + (isBodyRead ? 2 : 1)).join('\n'))
  }
  const groups = outlineIn(files, path).filter((each) => each.kind !== 'test' && isMarked(each))
  const runs = (test: Definition): boolean => !isMarked(test) && !groups.some((group) => contains(group, test))
  const all = testsIn(files, path)
  return all.length > 0 && !all.some(runs) ? undefined : tests.filter(runs)
}
