#!/usr/bin/env node
// This folder is CommonJS, because Node's loader for ES modules is slow to start.
const { loadCli } = require('./load.js')

void loadCli().exports.main(process.argv.slice(2))
