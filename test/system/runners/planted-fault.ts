import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect } from 'vitest'
import { unique } from '../../../src/base/collections.js'
import { parseFailingCommand } from '../../../src/runners/failing-command.js'
import { parseFailureOutput } from '../../../src/runners/logs/log.js'
import { ctxJson, preview } from '../../support/ctx.js'
import { folderFiles } from '../../support/file-source.js'
import { firstSuggestion } from '../../support/first-suggestion.js'
import { repository, type TestWorkspace } from '../../support/workspace.js'

interface Project {
  files: Record<string, string>
  /** It holds the number 20, which the fault turns into 210. */
  source: string
  test: string
  /** What the command must start with, so that the right runner is the one under test. */
  command: RegExp
  /** The part of the command for a line that picks out its tests. */
  named?: string
  /** What the runner prints when it has run the tests. */
  ran: RegExp
  /** The names that the failure log must give. */
  failing: string[]
  env?: Record<string, string>
  prepare?(workspace: TestWorkspace): void
}

export const TOOLS =
  process.env.CTX_TEST_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'ctx-test-tools')
export const TOOL_PATH = [
  process.env.PATH,
  join(homedir(), '.cargo/bin'),
  join(TOOLS, 'bin'),
  join(TOOLS, 'node_modules/.bin'),
].join(':')

/**
 * Shows that the first suggested command passes, fails once the source is broken, and leaves a log that leads to
 * the fault.
 * It is asked for in three ways: for a line, which lets it name the tests, for the clean file, and for the edited one.
 */
export function checkPlantedFault(project: Project) {
  const workspace = repository({
    ...project.files,
    '.gitignore': 'node_modules\ntarget\nbuild\n_build\ntest-results\n__pycache__\n',
  })
  const sound = readFileSync(workspace.path(project.source), 'utf8')
  // The length changes too, since Python's cache goes by size and whole seconds.
  const plantFault = () => workspace.write({ [project.source]: sound.replace('20', '210') })

  const forFile = firstSuggestion(workspace, project.source)
  const line = sound.split('20')[0]?.split('\n').length
  const [forLine] = preview(workspace, `Fix \`${project.source}:${line}\``).bundle.suggested_validation_commands
  const commands = unique([forLine, forFile, firstSuggestion(plantFault(), project.source)])
  for (const command of commands) expect(command).toMatch(project.command)
  if (project.named) expect(forLine).toContain(project.named)

  workspace.write({ [project.source]: sound })
  project.prepare?.(workspace)
  for (const command of commands) {
    const { status, output } = run(workspace, command, project.env)
    expect(status, `${command}\n${output}`).toBe(0)
    expect(output, command).toMatch(project.ran)
  }

  plantFault()
  return commands.map((command) => checkFailure(workspace, command, project))[0]
}

function checkFailure(workspace: TestWorkspace, command: string, project: Project) {
  const files = folderFiles(workspace.root)
  const after = run(workspace, command, project.env)
  expect(after.status, `${command}\n${after.output}`).not.toBe(0)
  expect(existsSync(workspace.path('injected'))).toBe(false)

  const log = parseFailureOutput(after.output, files, workspace.root)
  expect(
    log.tests.map(({ name }) => name),
    after.output,
  ).toEqual(expect.arrayContaining(project.failing))
  expect(log.messages, after.output).not.toEqual([])

  expect(
    log.frames.map(({ path }) => path),
    after.output,
  ).toContain(project.test)
  expect(parseFailingCommand(command, files, workspace.root).covers(project.test), command).toBe(true)
  expectFaultFirst(workspace, after.output, project)
  return log
}

/** From the log alone, nothing but the failing test comes before the function with the fault. */
function expectFaultFirst(workspace: TestWorkspace, log: string, { source, test }: Project) {
  const line = readFileSync(workspace.path(source), 'utf8').split('210')[0]?.split('\n').length ?? 0
  const { bundle } = ctxJson(workspace, 'context-preview', ['--failure-output', '-'], { input: log }).json
  const places = bundle.selected_items.map((item) => {
    const holdsFault = item.source_path === source && item.line_start <= line && line <= item.line_end
    return holdsFault ? 'the fault' : item.source_path
  })
  expect(
    places.find((place) => place !== test),
    `${places.join(', ')}\n${log}`,
  ).toBe('the fault')
}

function run(workspace: TestWorkspace, command: string, env: Record<string, string> = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(?:VITEST|npm_|NODE_|FORCE_COLOR|GITHUB_ACTIONS)/.test(name),
  )
  const { status, stdout } = spawnSync('sh', ['-c', `exec 2>&1\n${command}`], {
    cwd: workspace.root,
    encoding: 'utf8',
    env: {
      ...Object.fromEntries(inherited),
      PATH: TOOL_PATH,
      LC_ALL: 'C.UTF-8',
      NO_COLOR: '1',
      npm_config_offline: 'true',
      ...env,
    },
  })
  return { status, output: stdout }
}
