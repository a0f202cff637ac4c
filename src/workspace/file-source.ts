/** The workspace's files as data. It is all that the graph and the planner see of the disk. */
export interface FileSource {
  /** Every listed file, sorted. */
  readonly paths: readonly string[]
  has(path: string): boolean
  /** Whether any listed file lies under `path`. */
  isFolder(path: string): boolean
  /** The listed files at any depth under a folder. */
  under(folder: string): readonly string[]
  /** The listed files at any depth under a folder. */
  under(folder: string): readonly string[]
  /** The listed files with this exact file name, such as `package.json`. */
  named(fileName: string): readonly string[]
  /** The text with LF line ends and no byte-order mark; undefined if it is absent, sensitive, binary or too large. */
  text(path: string): string | undefined
}
