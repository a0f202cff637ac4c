// The compiler declares every module. Only those that the library's entry point reaches are shipped.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { fileURLToPath } from 'node:url'

export function buildTypes() {
  const compiler = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')))
  execFileSync(process.execPath, [compiler, '--project', 'scripts/tsconfig.types.json'], { stdio: 'inherit' })
  // The public types are inferred from zod's schemas. It is bundled and not installed, so its declarations ship too.
  cpSync('node_modules/zod', 'dist/declared/zod', { recursive: true })
  const shipped = new Set(['index.d.ts'])
  for (const file of shipped) {
    const zod = `./${posix.relative(posix.dirname(file), 'zod')}`
    const text = readFileSync(join('dist/declared', file), 'utf8').replace(
      /(?<=(?:from |import\()['"])zod([^'"]*)/g,
      (_, inside) => `${zod}${inside}/index.js`,
    )
    for (const [, path] of text.matchAll(/(?:from |import[ (])['"](\.[^'"]*)\.js['"]/g)) {
      shipped.add(posix.join(posix.dirname(file), `${path}.d.ts`))
    }
    mkdirSync(dirname(join('dist/types', file)), { recursive: true })
    writeFileSync(join('dist/types', file), text)
  }
  rmSync('dist/declared', { recursive: true })
}
