// A new flag, field, case or entry, and the places that list those beside it.
import { groupBy, unique, uniqueBy } from '../../base/collections.js'
import { holdsLine, oneLine } from '../../base/lines.js'
import { hasWhole, squash, wordsOf } from '../../base/words.js'
import { type Definition, isTestCode } from '../../languages/definition.js'
import { isManifest } from '../../languages/packages.js'
import { isPeripheral, roleOf } from '../../languages/roles.js'
import { type Edit, linesWrittenBy } from '../changes/edit.js'
import { type Change, isComment, isImport, type Lead, type LooseEnd } from './change.js'
import { formsOf, listsAmong, type Mention, mentionFinder } from './lists.js'
import { differenceOf, type Replacement } from './replacements.js'

interface Member {
  path: string
  name: string
  /** An `entry` is one of a table or a list. A `use` stands in a function, a test or a doc. */
  kind: Definition['kind'] | 'flag' | 'entry' | 'use'
  /** The type or table that it belongs to. */
  owner: string | undefined
  /** The nearest first. */
  siblings: string[]
  /** Its own line, and those of the siblings. */
  lines: number[]
}

const NAME = /[A-Za-z_]\w+(?:-\w+)*/g
const FLAG_LEAD = /--$|(?:flag|option|argument)\w*(?:\(\))?[.(].*["']$/i
/** The key of a table stands first on its line, and not as deep as the code of a callback. */
const ENTRY_LEAD = /^(?: {0,8}|\t{0,2})[^\w\t]{0,3}$/
const MOST = { members: 16, lines: 2000, reach: 1000, siblings: 10, probes: 3, files: 60, lists: 4 }
/** A list has this many of the siblings, and few lines beside them. With history as a witness, a share of them will do. */
const LIST = { count: 3, mentionsOfEach: 1.5, share: 0.6 }
/** A name this near a list is in it. */
const NEARBY_LINES = 15

export function newMemberLeads(replacements: readonly Replacement[], change: Change): Lead[] {
  // Each package has keys and dependencies of its own, however alike the manifests are.
  const old = change.edits.filter(({ path, before }) => before.raw.text() !== '' && !isManifest(path))
  const written = old.flatMap((edit) => edit.hunks.flatMap(linesWrittenBy).map((line) => ({ edit, line })))
  const members = [
    ...replacements.flatMap((replacement) => memberInLine(replacement, change) ?? []),
    ...written.slice(0, MOST.lines).flatMap(({ edit, line }) => memberOnLine(edit, line, change) ?? []),
  ].filter(({ siblings }) => siblings.length > 1)
  members.sort((a, b) => Number(a.kind === 'use') - Number(b.kind === 'use'))
  return uniqueBy(members, ({ name }) => squash(name))
    .slice(0, MOST.members)
    .map((member) => leadOf(member, change))
}

const isNewTo = ({ before }: Edit, name: string): boolean =>
  name.includes('-') ? !before.raw.text().includes(name) : !before.raw.identifiers().has(name)

/** A name that was added to a list within one line. */
function memberInLine({ path, line, old, now }: Replacement, change: Change): Member | undefined {
  const { before, was, is, after } = differenceOf(old, now ?? '')
  const [name, more] = is.match(NAME) ?? []
  if (was !== '' || !name || more || !/[,|]/.test(is) || isImport(old) || isComment(old)) return undefined
  const list = (/[^=([{]*$/.exec(before)?.[0] ?? '') + (/^[^)\]}]*/.exec(after)?.[0] ?? '')
  const definition = change.facts(path).holderOf(line)
  const isTable = /["']/.test(list) || (definition !== undefined && definition.kind !== 'function')
  const kind = isTable && roleOf(path) === 'source' ? 'entry' : 'use'
  const siblings = (list.match(NAME) ?? []).slice(-MOST.siblings)
  return /[.:]/.test(list) ? undefined : { path, name, kind, owner: definition?.name, siblings, lines: [line] }
}

/** The first new name of a line, and the names that stand in its place on the like lines of the same block. */
function memberOnLine(edit: Edit, line: number, change: Change): Member | undefined {
  const { path } = edit
  const lines = change.maskedLines(path)
  const text = (lines[line - 1] ?? '').slice(0, 200)
  if (roleOf(path) !== 'doc' && (isComment(text.trim()) || isImport(text.trim()))) return undefined
  const match = [...text.matchAll(NAME)].find(([name]) => isNewTo(edit, name))
  if (!match) return undefined
  const [name, lead] = [match[0], text.slice(0, match.index)]
  const about = kindOf(edit, name, line, lead)
  if (!about) return undefined

  /** How a name starts, and what follows it. The members of an enum may differ in the latter. */
  function formOf(rest: string, own: string): string {
    const next = about?.kind === 'enum_member' ? '' : rest.slice(own.length).trimStart().charAt(0)
    return own.charAt(0).replace(/[a-z]/, 'a').replace(/[A-Z]/, 'A') + next.replace(/[\w*[]/, 'a').replace(/[,;]/, '')
  }
  const [form, indent] = [formOf(text.slice(lead.length), name), text.search(/\S/)]
  const found: Array<{ name: string; line: number }> = []
  for (const step of [-1, 1]) {
    for (let at = line + step; at >= 1 && at <= lines.length && Math.abs(at - line) < MOST.reach; at += step) {
      const other = lines[at - 1] as string
      // The flags of a program may each have a call of their own.
      if (about.kind !== 'flag' && /\S/.test(other.slice(0, indent))) break
      const rest = other.startsWith(lead) && !edit.wrote(at) ? other.slice(lead.length) : ''
      const sibling = /^[A-Za-z_]\w+(?:-\w+)*/.exec(rest)?.[0]
      if (sibling && formOf(rest, sibling) === form) found.push({ name: sibling, line: at })
    }
  }
  found.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line))
  const siblings = unique(found.map((each) => each.name)).slice(0, MOST.siblings)
  return { path, name, ...about, siblings, lines: [line, ...found.map((each) => each.line)] }
}

/** Undefined for a variable, which is no member of anything. */
function kindOf(edit: Edit, name: string, line: number, lead: string): Pick<Member, 'kind' | 'owner'> | undefined {
  const { path, names } = edit
  const [file, role] = [names()[1], roleOf(path)]
  const declared = file?.declared(name).find(({ at }) => file.lineAt(at) === line)
  const holder = file?.reading.outline.findLast((each) => holdsLine(each, line))
  if (declared && (declared.isLocal || !declared.definition)) return undefined
  if (role === 'doc' || role === 'test' || isTestCode(holder) || isPeripheral(path, role))
    return { kind: 'use', owner: undefined }
  if (FLAG_LEAD.test(lead) && file) return { kind: 'flag', owner: undefined }
  if (declared?.definition) return { kind: declared.definition.kind, owner: declared.definition.parents.at(-1) }
  const isEntry = file && holder?.kind !== 'function' && ENTRY_LEAD.test(lead)
  return { kind: isEntry ? 'entry' : 'use', owner: holder?.name }
}

function leadOf(member: Member, change: Change): Lead {
  const { path, name, kind, siblings } = member
  // A list that lacks one or two of the siblings is still found by the others.
  const longest = siblings.toSorted((a, b) => b.length - a.length).slice(0, MOST.probes)
  const probes = longest.map((sibling) =>
    unique([sibling, ...(kind === 'use' ? [] : formsOf(wordsOf(sibling)))]).filter(({ length }) => length > 1),
  )
  const follow: Lead['follow'] = (holdersOf) => {
    const holders = probes.flatMap((forms) => unique(forms.flatMap(holdersOf)))
    const paths = [...groupBy(holders, (each) => each)].flatMap(([other, { length }]) =>
      length > 1 && !isPeripheral(other, roleOf(other)) ? other : [],
    )
    const mentionsIn = mentionFinder([name, ...siblings])
    const lists = (paths.length > MOST.files ? [] : paths).flatMap((other) => {
      const list = listWithout(member, other, mentionsIn(change.facts(other).raw.text()), change)
      return list ? { path: other, list } : []
    })
    const shown = (each: string): string => (kind === 'flag' ? `--${each}` : each)
    const isSure = (list: Mention[], other: string): boolean =>
      isComplete(list, other, member, change) || (lists.length === 1 && isPartner(list, other, member, change))
    const sure = lists.filter((each) => isSure(each.list, each.path))
    return (sure.length > MOST.lists ? [] : sure).flatMap(({ path: other, list }): LooseEnd | [] => {
      const { line } = list.at(-1) as Mention
      const [first = '', second = ''] = siblings.filter((sibling) => list.some((each) => each.name === squash(sibling)))
      const message = `${shown(name)} is new beside ${shown(first)} and ${shown(second)} in ${path}. This list has those, but not ${shown(name)}.`
      const isMasked = list.some((each) => change.facts(other).isMasked(oneLine(each.line)))
      return isMasked ? [] : { kind: 'not_registered', source_path: other, line, message }
    })
  }
  return { texts: probes.flat(), follow }
}

const countOf = (list: readonly Mention[]): number => new Set(list.map(({ name }) => name)).size

/** The fullest list of the siblings in a file that lacks the member. In its own file, that is another list than its own. */
function listWithout(member: Member, other: string, mentions: Mention[], change: Change): Mention[] | undefined {
  const { path, name, siblings, lines } = member
  const isCode = roleOf(other) !== 'doc'
  const elsewhere = mentions.filter(({ line }) => other !== path || !lines.includes(line))
  const own = elsewhere.filter((each) => each.name === squash(name))
  const lacksIt = (list: Mention[]): boolean =>
    own.every(({ line }) => other === path && list.every((each) => Math.abs(each.line - line) > NEARBY_LINES))
  const listed = elsewhere.filter(
    (each) => !own.includes(each) && !(isCode && isComment((change.rawLines(other)[each.line - 1] ?? '').trim())),
  )
  return listsAmong(listed)
    .filter((list) => countOf(list) >= Math.max(2, siblings.length / 2) && lacksIt(list))
    .sort((a, b) => countOf(b) - countOf(a))[0]
}

/** A list of every sibling, which by its form is one of that group. */
function isComplete(list: Mention[], other: string, member: Member, change: Change): boolean {
  const { kind, owner, siblings } = member
  const { lead, line } = list[0] as Mention
  const { text, imports } = change.facts(other).raw
  const hasOwner = owner !== undefined && hasWhole(text(), owner)
  const least = hasOwner && kind === 'enum_member' ? 2 : LIST.count
  const count = countOf(list)
  if (count < Math.max(least, siblings.length) || list.length > LIST.mentionsOfEach * count || roleOf(other) === 'test')
    return false
  if (kind === 'flag') return lead.endsWith('--')
  if (kind === 'field') return hasOwner
  if (kind === 'entry' || kind === 'enum_member') return true
  // A file that imports the siblings for its own use need not import one more.
  const isTaken = imports().some(
    (each) => !each.reexport && each.line <= line && each.names.includes(siblings[0] ?? ''),
  )
  const isImportList = isTaken && /\.(?:py|rs|[jt]sx?)$/.test(other) && list.every((each) => each.line - line <= count)
  return kind !== 'use' && !isHelper(member, other, change) && !isImportList
}

/** A function that its own file calls has its use. So has a method beside the like methods of another type. */
const isHelper = ({ path, name, kind, owner }: Member, other: string, change: Change): boolean =>
  kind === 'function' &&
  (other === path
    ? owner !== undefined
    : change.placesOf(name, [path]).filter(({ text }) => !isComment(text)).length > 1)

const isPartner = (list: Mention[], other: string, member: Member, change: Change): boolean =>
  countOf(list) >= Math.max(LIST.count, LIST.share * member.siblings.length) &&
  !isHelper(member, other, change) &&
  !change.editOf.has(other) &&
  change.usuallyChangesWith(member.path, other)
