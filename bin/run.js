#!/usr/bin/env node
import { loadCli } from './load.js'

await loadCli().exports.main(process.argv.slice(2), import.meta.url)
