// The hook's handlers in an agent's settings.
import { isDeepStrictEqual } from 'node:util'
import type { JSONPath } from 'jsonc-parser'
import type { JsonObject } from '../base/jsonl.js'
import { commandHandler, type Flaw, type Hook, handlerOf, hookEntryOf, hookSettingsOf } from './agents.js'
import { withMember, withoutMember, withValue } from './json-edit.js'
import { listOf, objectOf, type Part, readSettings, runs } from './parts.js'
import type { FileText } from './text.js'

interface Handler {
  event: string
  settings: JsonObject
  at: JSONPath
  /** No other handler shares its entry. */
  isAlone: boolean
  /** It is exactly what `connect` writes or once wrote. Any other is the user's own. */
  isAsAdded: boolean
}

const objectsIn = (value: unknown): JsonObject[] => listOf(value).map(objectOf)

export const callsServer = ({ type, server, tool }: JsonObject): boolean =>
  type === 'mcp_tool' && server === 'ctx' && tool === 'hook'

/** The handlers in one of the agent's files that run `ctx hook`, or call the server. */
export function handlersIn(hook: Hook, path: string, text: FileText): Handler[] {
  return Object.entries(objectOf(readSettings(path, text).hooks)).flatMap(([event, entries]) => {
    const isUsualPlace = path.endsWith('.json') && Object.hasOwn(hook.events, event)
    const forms = [handlerOf(hook, event, true), commandHandler(hook), commandHandler(hook, 'ctx hook')]
    const added = isUsualPlace ? forms.map((form) => hookEntryOf(hook, event, form)) : []
    return objectsIn(entries).flatMap((entry, index) =>
      objectsIn(entry.hooks).flatMap((settings, position, all) => {
        if (!runs(settings, 'hook') && !callsServer(settings)) return []
        const at = ['hooks', event, index, 'hooks', position]
        const isAsAdded = added.some((each) => isDeepStrictEqual({ ...entry, hooks: [settings] }, each))
        return { event, settings, at, isAlone: all.length === 1, isAsAdded }
      }),
    )
  })
}

/** The hook in one file. `events` are those that it is to be added to, unless the file has them. */
export function hookPart(hook: Hook, path: string, events: string[], viaServer = false): Part {
  const handlers = (text: FileText): Handler[] => handlersIn(hook, path, text)
  const remove = (text: FileText): FileText => {
    const last = handlers(text).findLast(({ isAsAdded }) => isAsAdded)
    return last ? remove(withoutMember(text as string, last.isAlone ? last.at.slice(0, -2) : last.at)) : text
  }
  return {
    name: 'hook',
    path,
    text: JSON.stringify(hookSettingsOf(hook, viaServer)),
    isIn: (text) => handlers(text).length > 0,
    add(text) {
      const found = handlers(text)
      let edited = text as string
      for (const { at, event, settings } of found.filter(({ isAsAdded }) => isAsAdded)) {
        const wanted = handlerOf(hook, event, viaServer)
        if (!isDeepStrictEqual(settings, wanted)) edited = withValue(edited, at, wanted)
      }
      for (const event of events.filter((each) => !found.some((handler) => handler.event === each)))
        edited = withMember(edited, ['hooks', event, -1], hookEntryOf(hook, event, handlerOf(hook, event, viaServer)))
      return edited
    },
    remove,
    flawIn(text) {
      // A command of several steps is taken to have a guard of the user's own.
      const isGuarded = ({ settings }: Handler): boolean =>
        callsServer(settings) ? viaServer : /;|\|\|/.test(String(settings.command))
      // Teammates do not get a local file.
      return path.includes('.local.') || handlers(text).every(isGuarded) ? undefined : UNGUARDED
    },
  }
}

const UNGUARDED: Flaw = {
  cause: 'The hook is unguarded: it fails on every prompt of a teammate who has no ctx.',
  fix: 'Give it the command that "ctx hook --print-config" prints.',
}
