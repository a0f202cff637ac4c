import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { parseTime } from '../../src/base/time.js'

const NOON = Date.UTC(2026, 2, 1, 12)

afterEach(() => vi.unstubAllEnvs())

test.each([
  '2026-03-01T12:00:00Z',
  '2026-03-01t12:00:00z',
  ' 2026-03-01 12:00:00 ',
  '2026-03-01T12:00',
  '2026-03-01T12:00:00.000000999Z',
  '2026-03-01T17:30:00+05:30',
  '2026-03-01T07:00:00-0500',
  '2026-03-01 13:00:00+01',
  '2026-03-01 13:00:00.000 +0100 CET',
  '2026-03-01T13:00:00+01:00[Europe/Paris]',
  '2026-03-01 12:00 UTC',
  '2026-03-01_12-00-00',
  '20260301T120000Z',
  '2026/3/1 12:00 PM',
  'Sun, 01 Mar 2026 12:00:00 GMT',
  'Sun Mar  1 12:00:00 UTC 2026',
  'Sun Mar 1 04:00:00 2026 -0800',
  'Sun Mar 01 2026 13:00:00 GMT+0100 (Central European Standard Time)',
  'March 1st, 2026 at 7:00 a.m. EST',
  '1-Mar-2026 12:00',
  '2026年3月1日 12:00',
  NOON,
  NOON / 1000,
  String(NOON / 1000),
])('reads %j whatever the zone of the machine', (value) => {
  vi.stubEnv('TZ', 'Asia/Tokyo')
  expect(parseTime(value)).toBe(NOON)
})

test.each([
  ['2026-03-01', Date.UTC(2026, 2, 1)],
  ['2024-02-29 12:00 AM', Date.UTC(2024, 1, 29)],
  ['25/03/2026', Date.UTC(2026, 2, 25)],
  ['3/25/2026', Date.UTC(2026, 2, 25)],
  ['03.03.2026', Date.UTC(2026, 2, 3)],
  ['2026-03-01T12:00:00,25Z', NOON + 250],
])('reads %j', (value, time) => expect(parseTime(value)).toBe(time))

test.each([
  '01/02/2026',
  '2026-02-30',
  '2026-13-01',
  '2026-03-01T25:00:00Z',
  '2026-03-01T12:60',
  '2026-03-01 13:00 PM',
  '2026-03-01T12:00:00+25:00',
  '2026-03-01 12:00 CST',
  '2026-03-01 soon',
  '1 Smarch 2026',
  '2026-03',
  'yesterday',
  '',
  42,
  Number.NaN,
  true,
  null,
  {},
])('rejects %j', (value) => expect(parseTime(value)).toBeUndefined())

test('rejects a megabyte of digits or spaces', () => {
  expect(['1', ' '].map((unit) => parseTime(unit.repeat(2 ** 20)))).toEqual([undefined, undefined])
})

test('agrees with Date on its own spellings, and gives a whole number or nothing for any text', () => {
  const date = fc.date({ min: new Date('1000-01-01'), max: new Date('9999-01-01'), noInvalidDate: true })
  fc.assert(
    fc.property(date, fc.string(), (time, text) => {
      expect(parseTime(time.toISOString())).toBe(time.getTime())
      expect(parseTime(time.toUTCString())).toBe(time.getTime() - time.getUTCMilliseconds())
      expect(Number.isInteger(parseTime(time.toISOString().slice(0, 16) + text) ?? 0)).toBe(true)
    }),
    { seed: 1 },
  )
})
