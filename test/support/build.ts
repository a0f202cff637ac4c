import { execFileSync } from 'node:child_process'

/** Tests run the real executable, so it must be built from the current source first. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.js', '--for-tests'], { stdio: 'inherit' })
}
