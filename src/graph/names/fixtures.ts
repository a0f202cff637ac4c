// pytest hands a test the fixtures that it names, with no import and no call.
import { foldersAbove } from '../../base/paths.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { Declaration, Name } from '../../languages/names/reading.js'
import type { Binder } from './binder.js'
import { declaredAs, type Meaning, opened, UNKNOWN } from './meaning.js'

/** The decorators of a removed function are not known, so it may have been one. */
export const mayBeFixture = ({ isFixture, isGone, definition }: Declaration): boolean =>
  isFixture === true || (isGone === true && /^(?:function|value)$/.test(definition?.kind ?? ''))

/** Looks where pytest does: in the class, in the module, then in each `conftest.py` from the nearest upwards. */
export function requestedFixture(binder: Binder, file: FileNames, { text, at, within }: Name): Meaning {
  const line = file.lineAt(at)
  // A fixture that asks for its own name gets the one that it overrides.
  const isAsking = ({ path, definition }: Declaration): boolean =>
    path === file.path && definition !== undefined && definition.firstLine <= line && line <= definition.lastLine
  const inModule = (path: string): Array<Meaning | undefined> => [
    declaredAs(binder.fileAt(path)?.ownedBy('', text) ?? []),
    binder.modules.offered(path, text),
    binder.modules.gone(path, '', text),
  ]
  const conftests = foldersAbove(file.path)
    .map((folder) => (folder === '' ? 'conftest.py' : `${folder}/conftest.py`))
    .filter((path) => binder.sources.files.has(path) || binder.sources.gone?.has(path))
  const candidates = [
    binder.types.member(binder.evaluate(file, within), text),
    ...[file.path, ...conftests].flatMap(inModule),
  ]
  const fixtures = candidates.flatMap((each) =>
    each?.is === 'declared' ? (declaredAs(each.all.filter((one) => mayBeFixture(one) && !isAsking(one))) ?? []) : [],
  )
  const found = fixtures.find((each) => each.is === 'declared' && !each.all[0]?.isGone) ?? fixtures[0] ?? UNKNOWN
  // Outside a test's own module, the answer depends on which test is running.
  return file.language.testFiles.test(file.path) && !conftests.includes(file.path) ? found : opened(found)
}
