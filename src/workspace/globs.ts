import picomatch from 'picomatch'

/** A test for the globs of a setting. A glob also covers everything under a folder that it matches. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) =>
      glob
        .normalize()
        .replace(/^\.?\//, '')
        .replace(/\/$/, ''),
    )
    .filter((glob) => glob !== '')
  if (patterns.length === 0) return () => false
  // As in .gitignore, a glob without a slash matches at any depth.
  const anchored = patterns.map((glob) => (glob.includes('/') ? glob : `**/${glob}`))
  const matches = picomatch([...anchored, ...anchored.map((glob) => `${glob}/**`)], { dot: true, nonegate: true })
  // An accent may be stored with its letter or after it, depending on who typed the name.
  return (path) => matches(path.normalize())
}
