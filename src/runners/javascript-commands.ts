import type { Setup } from './javascript-project.js'
import { titledTests, titlePattern } from './javascript-titles.js'
import { packageScripts } from './package-scripts.js'
import { pathArgument } from './project-files.js'
import type { Invocation, Project, Suggestions, TestTarget } from './runner.js'

/** How one JavaScript runner is told which file and which titles to run. */
export interface JavaScriptDialect {
  start: string[]
  fileOption?: string
  titleOption: string
}

export function suggestJavaScript(
  target: TestTarget,
  { files }: Project,
  setup: Setup,
  dialect: JavaScriptDialect,
): Suggestions {
  const { folder, environment, options } = setup
  const file = [...(dialect.fileOption ? [dialect.fileOption] : []), pathArgument(folder, target.path)]
  const command = (...words: string[]): Invocation => ({
    folder,
    environment,
    words: [...dialect.start, ...options, ...words],
  })
  const titles = titledTests(files, target).map((test) => test.name)
  return {
    tests: titles.length > 0 ? command(...file, dialect.titleOption, titlePattern(titles)) : undefined,
    file: command(...file),
    suite: packageScripts.testCommand(files, folder) ?? command(),
  }
}
