// Writes docs/reference.md from the commands of the built program.
import { writeFileSync } from 'node:fs'
import { prepare } from '../bin/load.js'
import { renderReference } from './reference.js'

writeFileSync(new URL('../docs/reference.md', import.meta.url), renderReference(prepare('cli').run().COMMANDS))
