import { spawnSync } from 'node:child_process'
import { it } from 'vitest'
import { expectHookWorksIn } from '../support/hook-shell.js'
import { TOOLS } from './runners/planted-fault.js'

const PWSH = ['pwsh', `${TOOLS}/bin/pwsh`].find((path) => !spawnSync(path, ['-Version']).error)

it('the guarded hook suits zsh', () => {
  expectHookWorksIn(['zsh', '-c'])
})

it.skipIf(!PWSH)('the guarded hook suits PowerShell', () => {
  const quiet = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' }
  expectHookWorksIn([PWSH, '-NoProfile', '-Command'], quiet)
})
