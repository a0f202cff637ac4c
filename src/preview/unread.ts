import { unique } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { firstFew } from '../base/phrases.js'
import type { Item } from '../bundle/item.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { languageOf } from '../languages/index.js'
import type { Corpus } from '../search/corpus.js'
import { ignoredRepositories } from '../workspace/ignored-repositories.js'
import { SETTINGS_PATH } from '../workspace/settings.js'
import type { Snapshot } from '../workspace/snapshot.js'

const MAX_NOTEBOOKS = 3
const MAX_REPOSITORIES = 8
const SILENCE = `to "excludes" in ${SETTINGS_PATH}`

/** Notebooks whose words could not be searched, and selected components whose scripts may be cut wrongly. */
export function malformedFiles(items: readonly Item[], { files }: Corpus, graph: WorkspaceGraph): Diagnostic[] {
  const selected = unique(items.map(({ path }) => path))
  const notebooks = files
    .filter(({ kind, path }) => kind === 'malformed' && !graph.withholding(path))
    .sort((a, b) => Number(selected.includes(b.path)) - Number(selected.includes(a.path)))
    .slice(0, MAX_NOTEBOOKS)
    .map(
      ({ path }): Diagnostic => ({
        reason: selected.includes(path) ? 'semantic_graph_malformed_inputs' : 'malformed_file_skipped',
        source_path: path,
        message: `${path} is not a valid Jupyter notebook of format 4, so it was matched by its path only.`,
        action: `Repair its JSON, or add it ${SILENCE}.`,
      }),
    )
  const components = selected.flatMap((path): Diagnostic[] => {
    const part = languageOf(path)
      ?.partsOf?.(graph.facts(path).text())
      .find(({ fault }) => fault)
    if (!part) return []
    const message = `${path} is malformed: ${part.fault}, so the rest of the file was read as code.`
    return [
      {
        reason: 'semantic_graph_malformed_inputs',
        source_path: path,
        line: part.firstLine,
        message,
        action: 'Close it.',
      },
    ]
  })
  return [...notebooks, ...components]
}

export function skippedRepositories(snapshot: Snapshot): Diagnostic[] {
  const folders = ignoredRepositories(snapshot)
  const [first] = folders
  if (first === undefined) return []
  return [
    {
      reason: 'nested_repository_skipped',
      source_path: first,
      message: `Git ignores these nested repositories, so they were not searched: ${firstFew(folders, MAX_REPOSITORIES)}.`,
      action: `To search one, pass its folder as --root. To silence this, add them ${SILENCE}.`,
    },
  ]
}
