import { joinPath } from '../base/paths.js'
import { textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { SCRIPT_TOOLS } from './command-line/calls.js'
import { inFolder } from './command-line/shell.js'
import { typeCheckCommand } from './javascript/type-check.js'
import { suggestCommands } from './suggest.js'

export type Purpose = 'build' | 'test' | 'lint' | 'typecheck'

/** What projects call the script or recipe for each purpose, the likeliest first. */
const NAMES: Record<Purpose, string[]> = {
  build: ['build', 'compile', 'all'],
  test: ['test', 'tests', 'test:unit'],
  lint: ['lint', 'lint:check', 'check:lint', 'vet', 'clippy'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'types', 'tsc', 'lint-ts', 'mypy'],
}

/** A toolchain's own commands: the file that shows it is used, and what that file must hold. */
const TOOLS: Array<[purpose: Purpose, command: string, file: string, sign?: RegExp]> = [
  ['build', 'cargo build', 'Cargo.toml'],
  ['build', 'go build ./...', 'go.mod'],
  ['build', './gradlew assemble', 'gradlew'],
  ['build', './mvnw compile', 'mvnw'],
  ['build', 'mvn compile', 'pom.xml'],
  ['build', 'gradle assemble', 'build.gradle'],
  ['build', 'gradle assemble', 'build.gradle.kts'],
  ['build', 'cmake -B build && cmake --build build', 'CMakeLists.txt'],
  ['build', 'mix compile', 'mix.exs'],
  ['build', 'swift build', 'Package.swift'],
  ['build', 'zig build', 'build.zig'],
  ['build', 'sbt compile', 'build.sbt'],
  ['lint', 'cargo clippy', 'Cargo.toml'],
  ['lint', 'golangci-lint run', '.golangci.yml'],
  ['lint', 'golangci-lint run', '.golangci.yaml'],
  ['lint', 'go vet ./...', 'go.mod'],
  ['lint', 'ruff check', 'ruff.toml'],
  ['lint', 'ruff check', 'pyproject.toml', /^\[tool\.ruff\b/m],
  ['lint', 'flake8', '.flake8'],
  ['lint', 'flake8', 'setup.cfg', /^\[flake8\]/m],
  ['lint', 'bundle exec rubocop', '.rubocop.yml'],
  ['lint', 'dart analyze', 'pubspec.yaml'],
  ['typecheck', 'mypy', 'pyproject.toml', /^\[tool\.mypy\][^[]*^files\b/m],
  ['typecheck', 'mypy .', 'pyproject.toml', /^\[tool\.mypy\]/m],
  ['typecheck', 'mypy .', 'mypy.ini'],
  ['typecheck', 'pyright', 'pyproject.toml', /^\[tool\.pyright\]/m],
]

/** The command for a purpose that the manifests in one folder give, for sh at the root. Their own scripts come first. */
export function projectCommand(purpose: Purpose, folder: string, files: FileSource): string | undefined {
  const script = SCRIPT_TOOLS.map((tool) => tool.commandFor(files, folder, NAMES[purpose])).find(Boolean)
  const named =
    script?.words.join(' ') ??
    TOOLS.find(
      ([own, , file, sign]) =>
        own === purpose && files.has(joinPath(folder, file)) && (sign?.test(textIn(files, folder, file)) ?? true),
    )?.[1]
  const command = purpose === 'typecheck' ? typeCheckCommand(files, folder, named) : named
  if (command !== undefined) return inFolder(folder, command)
  const module = joinPath(folder, 'go.mod')
  if (purpose !== 'test' || !files.has(module)) return undefined
  return suggestCommands([], { files, wrappers: {}, sourcePaths: [module] })[0]?.command
}
