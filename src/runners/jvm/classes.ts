import type { Definition } from '../../languages/definition.js'
import { textIn } from '../../languages/imports/files.js'
import { stemOf } from '../../paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { testsToName } from '../project-files.js'
import type { TestTarget } from '../runner.js'

export const JVM_SOURCES = /\.(?:java|kt|groovy|scala)$/

/** The folder of a source set that holds tests, such as `src/test` or `src/integrationTest`. */
export const TEST_SOURCE_SET = /(?:^|\/)src\/(test|\w+Test)\//

/** The package that a file's place in its source set implies, with a closing dot. */
export function packagePrefixOf(path: string): string {
  const folder = /(?:^|\/)src\/\w+\/(?:java|kotlin|groovy|scala)\/(.*\/)/.exec(path)?.[1] ?? ''
  return folder.replaceAll('/', '.')
}

/** A test's class as the JVM names it, without the package. */
export const classOf = (path: string, test?: Definition): string => test?.parents.join('$') || stemOf(path)

/** The tests to name in a file; undefined if no runner would start its class. */
export function jvmTestsOf(files: FileSource, target: TestTarget): Definition[] | undefined {
  const text = textIn(files, target.path)
  const holdsTests = target.tests.length > 0 || /@\w{0,20}Test\b|extends \w{0,80}(?:Test|Spec)/.test(text)
  if (!holdsTests || text.includes(`abstract class ${stemOf(target.path)} `)) return undefined
  return testsToName(files, target, /@(?:Disabled|Ignore)\b/)
}

/** JUnit 4 adds the parameters to the name of each method that it runs this way. */
export const methodSuffixOf = (files: FileSource, path: string): string =>
  /@RunWith\(\w{0,40}Param/.test(textIn(files, path)) ? '*' : ''
