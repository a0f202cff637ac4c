import picomatch from 'picomatch'
import { unique } from '../../base/collections.js'
import { joinPath } from '../../base/paths.js'

export type PathTest = (path: string) => boolean

/** Parentheses that are no choice, such as those of `app/(admin)`, are part of a name. */
const PLAIN_GROUP = /(?<![?*+@!\\])\(([^()|\\]*)\)/g
/** A backslash may be a character of the name, an escape, or a separator typed on Windows. */
const SEPARATOR = /(?<=[^/])\\|\\(?=\w)/g

/**
 * A test for listed paths and globs. Each matches its own text as a path, whatever else it means as a glob, and covers
 * everything under a folder that it matches. As in .gitignore, one without a slash matches at any depth.
 */
export function globMatcher(listed: readonly string[], atAnyDepth = true): PathTest {
  if (listed.length === 0) return () => false
  const names = listed.flatMap((text) => [text, text.replace(SEPARATOR, '/')].map((each) => joinPath(each.normalize())))
  const floats = (name: string): boolean => atAnyDepth && !name.includes('/')
  const globs = names
    .filter((name) => /[*?[{(\\]/.test(name))
    .map((name) => (floats(name) ? `**/${name}` : name))
    .flatMap((glob) => [glob.replace(PLAIN_GROUP, '\\($1\\)'), glob.replace(/[()[\]|+]/g, '\\$&')])
  const matches = picomatch(
    unique(globs).flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nonegate: true, flags: 's' },
  )
  const literals = unique(names).map((name) => ({ text: name && `/${name}/`, floats: floats(name) }))
  return (given) => {
    // An accent may be stored with its letter or after it, depending on who typed the name.
    const path = given.normalize()
    const framed = `/${path}/`
    return (
      literals.some(({ text, floats }) => (floats ? framed.includes(text) : framed.startsWith(text))) || matches(path)
    )
  }
}

/** For an input that must exist. There a plain name means the one at the root. */
export const inputMatcher = (listed: string): PathTest => globMatcher([listed], /[*?{]/.test(listed))
