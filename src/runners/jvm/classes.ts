import { unique } from '../../base/collections.js'
import { isUnder, stemOf } from '../../base/paths.js'
import type { Matcher } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { packagePrefixOf } from '../../languages/imports/declarations.js'
import { capturedIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Target } from '../runner.js'

/** What the JVM's build tools have in common. */
export const JVM = {
  testFile: /\.(?:java|kt|groovy|scala)$/,
  skipped: { test: /@(?:Disabled|Ignore|EnabledIfEnvironmentVariable)\b/ },
}

export const hasJvmTests = (files: FileSource, folder: string): boolean =>
  files.firstUnder(folder, /(?:^|\/)(?:tests?|\w+Test)\/.*\.(?:java|kt|groovy|scala)$/) !== undefined

/** A test for the files that are in one of the modules, but not among its main sources. */
export function inModules(folders: string[]): Matcher {
  return (path) => !/(?:^|\/)src\/main\//.test(path) && folders.some((folder) => isUnder(path, folder))
}

/** The outermost classes of a file that can be run. In Kotlin and Scala they need not have the file's name. */
export function classesIn(files: FileSource, path: string): string[] {
  if (!/\.(?:kt|scala)$/.test(path)) return [stemOf(path)]
  const declared = capturedIn(files, path, /^(?:(?:final|open|public|internal) ){0,3}(?:class|object) (\w+)/gm)
  const named = declared.filter((name) => /(?:Tests?|Spec|Suite|IT)$|^Test/.test(name))
  return unique(named.length > 0 ? named : declared)
}

export const fullClassesIn = (files: FileSource, path: string): string[] =>
  classesIn(files, path).map((name) => packagePrefixOf(files, path) + name)

/** A test's class as the JVM names it, without the package. */
export const classOf = ({ parents }: Definition, path: string): string => parents.join('$') || stemOf(path)

/** The class and method of each test to name in a file. Undefined if no runner would start its class. */
export function methodsOf({ path, text, tests }: Target): { owner: string; method: string }[] | undefined {
  const holdsTests = tests.length > 0 || /@\w{0,20}Test\b|(?:extends|:) \w{0,80}(?:Test|Spec|Suite)/.test(text)
  if (!holdsTests || text.includes(`abstract class ${stemOf(path)} `)) return undefined
  // The tests of Kotest and of Scala's frameworks are no methods, so only their class can be chosen.
  if (path.endsWith('.scala') || /^import io\.kotest\.core\.spec/m.test(text)) return []
  // JUnit 4 adds the parameters to the name of each method that it runs this way.
  const suffix = /@RunWith\(\w{0,40}Param/.test(text) ? '*' : ''
  return tests.map((test) => ({ owner: classOf(test, path), method: test.name + suffix }))
}

/** The files of any of these names, each with any of the extensions. */
export const filesNamed = (files: FileSource, stems: string[], ...extensions: string[]): string[] =>
  stems.flatMap((stem) => extensions.flatMap((extension) => files.named(`${stem}.${extension}`)))
