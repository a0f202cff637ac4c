import { expect } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { folder } from './workspace.js'

/** A line that ends in `yes` must be a certain use, one in `maybe` an uncertain one, and no other line a use in code. */
export async function check(name: string, files: Record<string, string>) {
  const { uses, status } = await openWorkspace(folder(files).root).symbol({ name })
  const marked = Object.entries(files).flatMap(([path, text]) =>
    text.split('\n').flatMap(
      (line, at) =>
        /(?:\/\/|#|<!--) (yes|maybe)(?: -->)?$/
          .exec(line)
          ?.slice(1)
          .map((mark) => `${path}:${at + 1} ${mark}`) ?? [],
    ),
  )
  const found = uses.flatMap(({ source_path, line, kind, certain }) =>
    kind === 'text' ? [] : `${source_path}:${line} ${certain ? 'yes' : 'maybe'}`,
  )
  expect({ status, uses: found.sort() }).toEqual({ status: 'found', uses: marked.sort() })
}
