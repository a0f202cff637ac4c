import { familyOf, languageOf } from '../../languages/index.js'
import { containing } from '../../languages/names/file-names.js'
import { findWords } from '../find-words.js'
import type { Binder } from '../names/binder.js'
import type { Defined } from '../names/meaning.js'
import type { Use } from '../names/uses.js'

/** What stands before an attribute's name. A bracket that follows a value is an index. */
const IN_ATTRIBUTE_LIST = /(?:^|[\s(,<{\]])\[\s*(?:\w+\s*:\s*|[^\][;]*,\s*)?[\w.]*$/

/**
 * The attributes that name a removed C# class without its suffix, and that lead to no other class. They are possible
 * uses, since a namespace no longer shows what it had, and a library may have an attribute of the same name.
 */
export function attributesNaming({ path, definition }: Defined, binder: Binder): Use[] {
  const { files } = binder.sources
  const suffix = languageOf(path)?.grammar?.attributeSuffix
  if (!suffix || definition.kind !== 'container' || !definition.name.endsWith(suffix)) return []
  const word = definition.name.slice(0, -suffix.length)
  const paths = files.paths.filter((other) => familyOf(other) === familyOf(path))
  return (findWords([word], files, paths).hits.get(word) ?? []).flatMap(({ path: user }) => {
    const file = binder.fileAt(user, containing(word))
    return (file?.occurrencesOf(word) ?? []).flatMap((name): Use | [] => {
      if (!file || name.role !== 'call') return []
      const meaning = binder.evaluate(file, name)
      const isOther = meaning.is === 'declared' && meaning.all.some(({ bases = [] }) => bases.length > 0)
      const isAttribute = IN_ATTRIBUTE_LIST.test(file.text.slice(Math.max(0, name.at - 200), name.at))
      return isAttribute && !isOther ? { path: user, line: file.lineAt(name.at), kind: 'call', certain: false } : []
    })
  })
}
