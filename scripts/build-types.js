// The compiler declares every module. Only those that the library's entry point reaches are shipped.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export function buildTypes() {
  const compiler = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')))
  execFileSync(process.execPath, [compiler, '--project', 'scripts/tsconfig.types.json'], { stdio: 'inherit' })
  const shipped = new Set(['index.d.ts'])
  for (const file of shipped) {
    const text = readFileSync(join('dist/declared', file), 'utf8')
    for (const [, path] of text.matchAll(/(?:from |import\()['"](\.[^'"]*)\.js['"]/g)) {
      shipped.add(join(dirname(file), `${path}.d.ts`))
    }
    mkdirSync(dirname(join('dist/types', file)), { recursive: true })
    writeFileSync(join('dist/types', file), text)
  }
  rmSync('dist/declared', { recursive: true })
}
