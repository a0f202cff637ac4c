import { lstatSync, readdirSync, readFileSync } from 'node:fs'
import { ctxJson } from '../support/ctx.js'

/** Each file's bytes, and null for a folder or a link. Git's own folder is left out. */
export const contentOf = (workspace) =>
  Object.fromEntries(
    readdirSync(workspace.root, { recursive: true, encoding: 'utf8' })
      .filter((path) => !/^\.git(?:\/|$)/.test(path))
      .map((path) => [
        path,
        lstatSync(workspace.path(path)).isFile() ? readFileSync(workspace.path(path), 'latin1') : null,
      ]),
  )
export const connect = (workspace, ...args: string[]) => ctxJson(workspace, 'connect', [...args, '--apply'])
export const actionsOf = ({ json }) => json.changes.map(({ action, source_path }) => `${action} ${source_path}`)
export const stepsOf = ({ json }): string => json.steps.join('\n')
export const withLines = (workspace) =>
  Object.entries(contentOf(workspace)).flatMap(([path, text]) => (text?.includes('ctx:begin') ? path : []))
export const findingOf = (workspace, agent: string, env = {}) =>
  ctxJson(workspace, 'doctor', ['--only', 'config'], { env }).json.findings.find(({ id }) => id === `agent_${agent}`)
