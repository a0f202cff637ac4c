#!/usr/bin/env node
// This folder is CommonJS, because Node's loader for ES modules is slow to start.
const { prepare } = require('./load.js')

/** Git stalls once its pipe is full, so the event loop gets a turn to drain it between the long steps. */
const nextTurn = () => new Promise(setImmediate)

async function start(argv) {
  // Git works while the rest of the program loads.
  prepare('start').run().startGit(argv)
  await nextTurn()
  // Bytecode takes time to load, and a task in words needs none of that for diffs, logs and syntax trees.
  const isWords = argv[0]?.endsWith('preview') && !argv.some((word) => /^--(?:changed|fail)/.test(word))
  const cli = prepare('cli', isWords ? 'words-cache' : 'cache')
  await nextTurn()
  const { main } = cli.run()
  await nextTurn()
  await main(argv)
  // Left to itself, Node takes its heap apart before it ends. A server goes on until its input ends.
  if (argv[0] === 'mcp') return
  for (const stream of [process.stdout, process.stderr]) {
    if (stream.writableLength > 0) await new Promise((done) => stream.write('', done))
  }
  // A write that failed is reported in the next turn.
  await nextTurn()
  process.exit()
}

void start(process.argv.slice(2))
