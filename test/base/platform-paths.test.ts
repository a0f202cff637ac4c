import { expect, test } from 'vitest'
import { belowRoot, listedAs } from '../../src/base/platform-paths.js'
import { withoutLocalPaths } from '../../src/output/report.js'
import { locateFile } from '../../src/runners/logs/log-paths.js'
import { takeSnapshot } from '../../src/workspace/snapshot.js'
import { locateUserPath } from '../../src/workspace/user-paths.js'
import { folder } from '../support/workspace.js'

const [COMPOSED, DECOMPOSED] = ['caf\u00e9', 'cafe\u0301']
const DRIVE = 'C:\\Work\\shop'
const SHARE = '\\\\files\\team\\shop'

test.each([
  ['win32', DRIVE, 'c:/work/SHOP/src\\Cart.ts', 'src/Cart.ts'],
  ['win32', DRIVE, '\\\\?\\C:\\Work\\shop\\a.ts', 'a.ts'],
  ['win32', DRIVE, '/C:/Work/shop/a.ts', 'a.ts'],
  ['win32', DRIVE, '/c/Work/shop/a.ts', 'a.ts'],
  ['win32', DRIVE, 'C:\\Work\\shop\\', ''],
  ['win32', DRIVE, 'D:\\Work\\shop\\a.ts', undefined],
  ['win32', DRIVE, 'C:\\Work\\shopping\\a.ts', undefined],
  ['win32', DRIVE, 'C:\\Work\\shop\\..\\a.ts', undefined],
  ['win32', 'C:\\', 'c:\\..\\a.ts', 'a.ts'],
  ['win32', SHARE, '//FILES/team/shop/a.ts', 'a.ts'],
  ['win32', SHARE, '\\\\?\\UNC\\files\\team\\shop\\a.ts', 'a.ts'],
  ['win32', SHARE, '\\\\other\\team\\shop\\a.ts', undefined],
  ['darwin', `/Users/Ann/${DECOMPOSED}`, `/users/ann/${COMPOSED}/Src/a.ts`, 'Src/a.ts'],
  ['darwin', '/private/var/shop', '/var/shop/a.ts', 'a.ts'],
  ['linux', '/srv/shop', '/srv//shop/./a.ts', 'a.ts'],
  ['linux', '/srv/shop', '/srv/Shop/a.ts', undefined],
  ['linux', `/${COMPOSED}`, `/${DECOMPOSED}/a.ts`, undefined],
  ['linux', '/private/var/shop', '/var/shop/a.ts', undefined],
])('on %s, under %s, %s is %s', (platform, root, path, expected) => {
  expect(belowRoot(path, root, platform)).toBe(expected)
})

test.each([
  ['win32', 'SRC/a.ts', 'src/a.ts'],
  ['darwin', 'Src/a.ts', 'Src/a.ts'],
  ['darwin', `${DECOMPOSED.toUpperCase()}/a.ts`, `${COMPOSED}/a.ts`],
  ['linux', 'SRC/a.ts', undefined],
])('on %s, %s is listed as %s', (platform, path, expected) => {
  expect(listedAs(path, ['src/a.ts', 'Src/a.ts', `${COMPOSED}/a.ts`], platform)).toBe(expected)
})

test.each([
  ['win32', DRIVE, 'at c:/work/shop/a.ts:3 in C:\\Work\\shop', 'at a.ts:3 in .'],
  ['win32', DRIVE, 'file:///C:/Work/shop/a.ts "C:\\\\Work\\\\shop\\\\b.ts"', 'a.ts "b.ts"'],
  ['win32', DRIVE, '\\\\?\\C:\\Work\\shop\\a.ts D:/Users/ann/b.ts', 'a.ts <outside>/b.ts'],
  ['win32', SHARE, `${SHARE}\\a.ts \\\\files\\home\\ann\\b.ts`, 'a.ts <outside>/b.ts'],
  ['darwin', `/private/tmp/${DECOMPOSED}`, `/tmp/${COMPOSED}/a.ts /Volumes/ann/b.ts`, 'a.ts <outside>/b.ts'],
  ['linux', '/srv/shop', 'file:///srv/shop/a.ts /srv/shop/ /srv/Shop/b.ts', 'a.ts . <outside>/b.ts'],
])('on %s, output does not show %s: %s', (platform, root, text, expected) => {
  expect(withoutLocalPaths(text, root, platform)).toBe(expected)
})

test('a typed or logged path finds a file whose accent is stored the other way', async () => {
  const { root } = folder({ [`src/${DECOMPOSED}.py`]: 'pass\n' })
  const { files } = await takeSnapshot(root)
  const [typed, path] = [`${root}/src/${COMPOSED}.py`, files.paths[0]]
  expect(locateUserPath(typed, root, (each) => files.has(each))).toMatchObject({ path, exists: true })
  expect(locateFile(typed, files, root)).toBe(path)
})
