import { unique } from '../../base/collections.js'
import { stemOf } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import { textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { hasFileUnder } from '../project-files.js'
import type { TestTarget } from '../runner.js'

export const JVM_SOURCES = /\.(?:java|kt|groovy|scala)$/

export const SKIPPED = { test: /@(?:Disabled|Ignore|EnabledIfEnvironmentVariable)\b/ }

/** The folder of a source set that holds tests, such as `src/test` or `src/integrationTest`. */
export const TEST_SOURCE_SET = /(?:^|\/)src\/(test|\w+Test)\//

export const hasJvmTests = (files: FileSource, folder: string): boolean =>
  hasFileUnder(files, folder, /(?:^|\/)(?:tests?|\w+Test)\/.*\.(?:java|kt|groovy|scala)$/)

/** The package that a file declares, or else the one that its place implies, with a closing dot. */
export function packagePrefixOf(files: FileSource, path: string): string {
  const declared = [...textIn(files, path).matchAll(/^package +(?!object\b)([\w.]+)/gm)].map(([, name]) => `${name}.`)
  const folder = /(?:^|\/)src\/\w+\/(?:java|kotlin|groovy|scala)\/(.*\/)/.exec(path)?.[1] ?? ''
  return declared.join('') || folder.replaceAll('/', '.')
}

/** The outermost classes of a file that can be run. In Kotlin and Scala they need not have the file's name. */
export function classesIn(files: FileSource, path: string): string[] {
  if (!/\.(?:kt|scala)$/.test(path)) return [stemOf(path)]
  const text = textIn(files, path)
  const declared = [...text.matchAll(/^(?:(?:final|open|public|internal) ){0,3}(?:class|object) (\w+)/gm)].flatMap(
    ([, name]) => name ?? [],
  )
  const named = declared.filter((name) => /(?:Tests?|Spec|Suite|IT)$|^Test/.test(name))
  return unique(named.length > 0 ? named : declared)
}

/** A test's class as the JVM names it, without the package. */
export const classOf = (path: string, test?: Definition): string => test?.parents.join('$') || stemOf(path)

/** The tests to name in a file; undefined if no runner would start its class. */
export function jvmTestsOf(files: FileSource, target: TestTarget): Definition[] | undefined {
  const text = textIn(files, target.path)
  const holdsTests = target.tests.length > 0 || /@\w{0,20}Test\b|(?:extends|:) \w{0,80}(?:Test|Spec|Suite)/.test(text)
  if (!holdsTests || text.includes(`abstract class ${stemOf(target.path)} `)) return undefined
  // The tests of Kotest and of Scala's frameworks are no methods, so only their class can be chosen.
  const hasMethods = !target.path.endsWith('.scala') && !/^import io\.kotest\.core\.spec/m.test(text)
  return hasMethods ? target.tests : []
}

/** JUnit 4 adds the parameters to the name of each method that it runs this way. */
export const methodSuffixOf = (files: FileSource, path: string): string =>
  /@RunWith\(\w{0,40}Param/.test(textIn(files, path)) ? '*' : ''
