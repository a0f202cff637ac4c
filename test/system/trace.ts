import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { folder } from '../support/workspace.js'

/** Calls that change a file or its metadata whatever their arguments. */
const CHANGING =
  /^(creat|mkdir|mknod|rmdir|unlink|rename|link|symlink|f?truncate|fallocate|f?chmod|[fl]?chown|f?utime|[fl]?(set|remove)xattr)/
const OPENED_TO_WRITE = /^open\w*\(.*O_(WRONLY|RDWR|CREAT|TRUNC|APPEND|TMPFILE)/
/** `socketpair` is left out: it is how Node makes the pipes to a child, and it leads nowhere else. */
const NETWORK = /^(socket|connect|bind|listen)\(/
const TRACED = '%file,socket,connect,bind,listen,ftruncate,fallocate,fchmod,fchown,fsetxattr,fremovexattr'

export interface TraceOptions {
  cwd: string
  env: Record<string, string | undefined>
  input?: string
}

/** Runs a program under strace, and lists what it and all its children did or tried to do besides reading. */
export function trace(command: string[], { cwd, env, input = '' }: TraceOptions) {
  const logs = folder()
  const options = ['-ff', '--seccomp-bpf', '-qq', '-s', '300', '-e', `trace=${TRACED}`, '-o', logs.path('calls')]
  const run = spawnSync('strace', [...options, ...command], { cwd, env, input, encoding: 'utf8' })
  if (run.error) throw run.error
  const calls = readdirSync(logs.root).flatMap((name) => readFileSync(logs.path(name), 'utf8').split('\n'))
  const started = calls.flatMap((call) => /^execve(?:at)?\(.*?"(.*?)"/.exec(call)?.[1] ?? [])
  started.splice(started.indexOf(command[0]), 1)
  return {
    ...run,
    writes: calls.filter(
      (call) => CHANGING.test(call) || (OPENED_TO_WRITE.test(call) && !call.includes('"/dev/null"')),
    ),
    sockets: calls.filter((call) => NETWORK.test(call)),
    /** By file name, without the traced program itself. */
    programs: [...new Set(started.map((path) => basename(path)))].sort(),
  }
}
