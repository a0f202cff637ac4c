import { goPackageFolder } from '../../languages/go.js'
import { filesIn, textIn } from '../../languages/imports/files.js'
import { locateFolder } from '../logs/locate-file.js'
import type { LogFormat } from '../runner.js'

/** Subtests are named at run time, so the function stands for them. gotestsum gives the package first. */
const TEST_LINE = /^(?:(?<failed>--- FAIL:|=== FAIL: (?<home>\S+))|=== (?:RUN|CONT|NAME)) +(?<name>[^\s/]+)/
const PACKAGE_RESULT = /^(?:FAIL|ok)\s+(\S+)(?:$|\s+[\d([])/
const MOST_SAME_NAMES = 50

/** Go prints bare names of tests and files, which many packages may share. The package is named after its output. */
export const goLog = (): LogFormat => ({
  passed: /^--- (?:PASS|SKIP): /,
  output: {
    opens: /^=== (?:RUN|CONT|NAME) +(\S+)/,
    closes: /^--- FAIL: (\S+)|^(?:FAIL|PASS$|ok\s|panic: |fatal error: )/,
  },
  traceStart: /^(?:goroutine \d|=== FAIL: )/,
  messages: [/^[^\s:]+\.go:\d+(?::\d+)?: (.+)/],
  follow(tests, paths, lines) {
    const { files } = paths
    let test = ''
    /** The index of the line that ends the package being read. */
    let end = -1
    const declares = (path: string): boolean => textIn(files, path).includes(`func ${test}(`)
    const folderOf = (name: string): string | undefined =>
      paths.remember(`package ${name}`, () => goPackageFolder(files, '', name) ?? locateFolder(name, files))
    return {
      read(line, index) {
        if (index === end) paths.folder = ''
        const { failed, home, name } = TEST_LINE.exec(line)?.groups ?? {}
        if (name === undefined) return
        test = name
        while (end < index || (end < lines.length && !PACKAGE_RESULT.test(lines[end] ?? ''))) end++
        const printed = home ?? PACKAGE_RESULT.exec(lines[end] ?? '')?.[1]
        const folder = printed && folderOf(printed)
        paths.folder = folder ?? ''
        const find = (): string | undefined => filesIn(files, paths.folder, '_test.go').find(declares)
        if (failed) tests.add(name, folder === undefined ? undefined : paths.remember(`test ${folder} ${name}`, find))
      },
      locate: (file) =>
        file.endsWith('.go')
          ? paths.remember(`go ${file} ${test}`, () => files.named(file).slice(0, MOST_SAME_NAMES).find(declares))
          : undefined,
    }
  },
})
