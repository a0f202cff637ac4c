import querystring from 'node:querystring'
import { unique } from '../../base/collections.js'
import { folderOf, joinPath } from '../../base/paths.js'
import { plural } from '../../base/phrases.js'
import type { Evidence } from '../../evidence/catalog.js'
import { locateUserPath } from '../../workspace/user-paths.js'
import type { Outcome, Subject } from './checks.js'

const README = /^(?:\.github\/|docs\/)?readme(?:\.(?:md|markdown|mdx|rst|adoc|txt))?$/i
/** An inline link or image, a link definition, and a link or image in HTML. */
const LINK =
  /\]\( {0,8}(?:<([^<>]{1,400})>|((?:[^\s()]|\([^\s()]{0,80}\)){1,400})(?=[ )]))|^ {0,3}\[(?!\^)[^\]]{1,200}\]: {1,8}<?([^\s<>]{1,400})>?(?= {0,8}$| {1,8}["'(])|\b(?:href|src)=["']([^"']{1,400})["']/g

export async function readmeFreshness({ snapshot: { files, root }, graph }: Subject): Promise<Outcome> {
  const [path] = files.paths.filter((each) => README.test(each)).sort((a, b) => folderOf(a).length - folderOf(b).length)
  const text = path === undefined ? undefined : files.text(path)
  if (path === undefined) return { faults: ['There is no README.'], action: 'Write one.' }
  if (text === undefined) return { faults: [`${path} is withheld or cannot be read.`], action: 'Write one.' }
  const links = localLinks(text, path)
  const broken = links.filter(({ target }) => !locateUserPath(`${root}/${target}`, root, () => false).exists)
  const cited = await graph.evidence.assess(unique(graph.evidence.citedIn(text, path).map((each) => each.path)))
  const unfit = cited.filter((each) => each.status !== 'current' && !broken.some(({ target }) => target === each.path))
  const causeOf = ({ path: file, why }: Evidence): string => (graph.withholding(file) ? '' : `: ${why}`)
  return {
    faults: [
      ...broken.map(({ target, line }) => `${path}:${line} links to ${target}, which does not exist.`),
      ...unfit.map((each) => `${path} cites ${each.path}, which is ${each.status}${causeOf(each)}.`),
    ],
    seen: [
      `${path} has ${plural(links.length, 'local link')} and cites ${plural(cited.length, 'evidence file')}, all good.`,
    ],
    action: 'Correct the links, and generate the evidence again or stop citing it.',
  }
}

/** The workspace paths that a document links to. Code and comments hold examples, not links. */
export function localLinks(markdown: string, path: string): Array<{ target: string; line: number }> {
  let closer: string | undefined
  return markdown.split('\n').flatMap((text, index) => {
    const trimmed = text.trimStart()
    if (closer !== undefined) {
      if (closer === '-->' ? text.includes(closer) : trimmed.startsWith(closer)) closer = undefined
      return []
    }
    closer =
      trimmed.startsWith('<!--') && !text.includes('-->')
        ? '-->'
        : /^(?:`{3,20}(?!`|.{0,400}`)|~{3,20})/.exec(trimmed)?.[0]
    if (closer !== undefined) return []
    return [...text.replace(/`[^`]{0,400}`|<!--.{0,400}?-->/g, '').matchAll(LINK)].flatMap((match) => {
      const written = match.slice(1).find((group) => group !== undefined) ?? ''
      const file = querystring.unescape(written.split(/[#?]/, 1)[0] ?? '')
      if (file === '' || /^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(written)) return []
      const target = joinPath(file.startsWith('/') ? '' : folderOf(path), file)
      // `../../issues` leads to a page of the site that hosts the repository.
      return target.startsWith('..') ? [] : { target, line: index + 1 }
    })
  })
}
