const HOME_LIKE =
  /(?<![\w.:/>~-])(?:\/(?:home|Users|root|tmp|private|var|usr|opt|mnt|srv|data|work|workspaces?|builds?|app)\/|[A-Za-z]:\\)[^\s"'`:,)]*/g

/** Output gets committed and shared, so paths under `root` are written relative to it. */
export function relativeToRoot(text: string, root: string): string {
  if (root.length < 2 || !text.includes(root)) return text
  const escaped = root.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
  return text.replace(
    new RegExp(`(?<![\\w./-])(?:file://)?${escaped}(?:[\\\\/](?=[^\\s"'])|/?(?![\\w.-]))`, 'g'),
    (match, at: number) => (/[\\/]$/.test(match) && /[^\s"']/.test(text[at + match.length] ?? ' ') ? '' : '.'),
  )
}

/** As `relativeToRoot`, and any other path on someone's machine keeps only its file name. */
export const withoutLocalPaths = (text: string, root: string): string =>
  relativeToRoot(text, root).replace(HOME_LIKE, (path) => `<outside>/${path.split(/[\\/]/).at(-1)}`)
