import { spawnSync } from 'node:child_process'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { cleanEnvironment, PROJECT } from '../support/ctx.js'
import { TWO_DOMAINS } from '../support/lessons.js'
import { shop } from '../support/shop.js'
import { type Installation, installPacked } from './installed.js'

let project: Installation
beforeAll(() => {
  project = installPacked()
})
afterAll(() => project?.remove())

const node = (...args: string[]) =>
  spawnSync(process.execPath, args, { cwd: project.root, env: cleanEnvironment(), encoding: 'utf8' })

it('a TypeScript program type-checks against the packed library, and gets a scoped preview', () => {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipLibCheck: false }
  project.write({
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['main.ts'] }),
    'main.ts': `import * as library from 'ctx'
      import { CtxError, type Lesson, openWorkspace, type Preview, renderPrompt, type ScopedWorkspace } from 'ctx'

      const code: ScopedWorkspace = openWorkspace(${JSON.stringify(shop(TWO_DOMAINS).root)}).scope('code')
      const preview: Preview = await code.preview({ query: 'vat', maxItems: 5 })
      const lessons: Lesson[] = await code.rules()
      // @ts-expect-error: the request's keys are checked.
      const refusal = await code.preview({ max_items: 5 }).catch((error) => error instanceof CtxError && error.code)
      // @ts-expect-error: so are the preview's.
      preview.bundle.selected_items[0]?.path
      console.log(JSON.stringify({
        exports: Object.keys(library),
        scope: preview.request.scope,
        rules: [...preview.bundle.rules, ...lessons].map((rule) => rule.text),
        prompt: renderPrompt(preview),
        refusal,
      }))`,
  })
  expect(node(`${PROJECT}node_modules/typescript/bin/tsc`)).toMatchObject({ status: 0, stdout: '' })
  expect(JSON.parse(node('main.js').stdout)).toEqual({
    exports: ['CtxError', 'openWorkspace', 'renderPrompt'],
    scope: 'code',
    rules: ['Round money last', 'Round money last'],
    prompt: expect.stringContaining('shop/tax.py:'),
    refusal: 'bad_request',
  })
})
