const MONTHS = 'january february march april may june july august september october november december'.split(' ')

/** Hours east of UTC. Abbreviations with several meanings, such as CST, BST and IST, are left out. */
const ZONES: Record<string, number> = {
  z: 0,
  ut: 0,
  utc: 0,
  gmt: 0,
  cet: 1,
  cest: 2,
  eet: 2,
  eest: 3,
  jst: 9,
  kst: 9,
  est: -5,
  edt: -4,
  mst: -7,
  mdt: -6,
  pst: -8,
  pdt: -7,
}

const LONGEST_TIME = 80
/** Nearly every time is written this way, and up to the 28th `Date.parse` cannot misread it. */
const PLAIN_TIME =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|[+-][01]\d:[0-5]\d)$/
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* /
const DATES = [
  /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)(?!\d)/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?!\d)/,
  /^(?<year>\d{4}) ?[年년] ?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?) ?[日일]/,
  /^(?<year>\d{4})[-/ ](?<month>[a-z]{3,9})[-/ ](?<day>\d\d?)(?!\d)/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<month>[a-z]{3,9})[.,]?[-/ ]?(?<year>\d{4})/,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})/,
  /^(?<first>\d\d?)([-/.])(?<second>\d\d?)\2(?<year>\d{4})/,
]
const CLOCK =
  /^(?:t|_|,? (?:at )?)(?<hour>\d\d?)([:.-]?)(?<minute>\d\d)(?:\2(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?(?: ?(?<half>[ap])\.?m\.?)?/
/** An offset may be followed by its zone's name, as Go, Java and JavaScript print it. */
const OFFSET = /^(?:utc|gmt)?([+-])(\d\d?)(?::?([0-5]\d))?(?: [a-z]{1,5}| ?\([a-z ]+\)|\[[\w/+-]+\])?$/

/**
 * Epoch milliseconds for a time in RFC 3339 or another unambiguous form. No zone means UTC.
 * `Date.parse` would guess at 01/02/2026, accept 30 February and use the machine's zone.
 */
export function parseTime(value: unknown): number | undefined {
  if (typeof value === 'number') return fromEpoch(value)
  if (typeof value !== 'string' || value.length > LONGEST_TIME) return undefined
  if (PLAIN_TIME.test(value)) return Date.parse(value)
  if (/^\d{10,}(?:\.\d+)?$/.test(value)) return fromEpoch(Number(value))
  const text = value
    .trim()
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(WEEKDAY, '')
    // `date` and `git log` put the year after the clock.
    .replace(/^([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: [a-z]+)?) (\d{4})/, '$1 $3 $2')
  for (const pattern of DATES) {
    const match = pattern.exec(text)
    if (!match?.groups) continue
    const [day, sinceMidnight] = [startOfDay(match.groups), timeOfDay(text.slice(match[0].length))]
    return day === undefined || sinceMidnight === undefined ? undefined : day + sinceMidnight
  }
  return undefined
}

/** Seconds, milliseconds, microseconds or nanoseconds. Between 2001 and 2286 their sizes tell them apart. */
function fromEpoch(count: number): number | undefined {
  return [count * 1e3, count, count / 1e3, count / 1e6].map(Math.floor).find((time) => time >= 1e12 && time < 1e13)
}

function startOfDay(parts: Record<string, string | undefined>): number | undefined {
  let month = Number(parts.month) || MONTHS.findIndex((name) => name.startsWith(parts.month ?? '?')) + 1
  let day = Number(parts.day)
  if (parts.first !== undefined) {
    month = Math.min(Number(parts.first), Number(parts.second))
    day = Math.max(Number(parts.first), Number(parts.second))
    if (day <= 12 && day !== month) return undefined
  }
  const date = new Date(0)
  date.setUTCFullYear(Number(parts.year), month - 1, day)
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : undefined
}

/** Milliseconds from midnight UTC, for what follows the date. */
function timeOfDay(text: string): number | undefined {
  const clock = CLOCK.exec(text)
  const { hour = '0', minute = '0', second = '0', fraction = '', half } = clock?.groups ?? {}
  const offset = minutesEast(text.slice(clock?.[0].length ?? 0).trim())
  // A leap second is 60.
  if (offset === undefined || Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 60) {
    return undefined
  }
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour)
  const seconds = (hours * 60 + Number(minute) - offset) * 60 + Number(second)
  return seconds * 1000 + Number(fraction.slice(0, 3).padEnd(3, '0'))
}

function minutesEast(zone: string): number | undefined {
  if (zone === '') return 0
  if (Object.hasOwn(ZONES, zone)) return (ZONES[zone] ?? 0) * 60
  const [, sign, hours, minutes = '0'] = OFFSET.exec(zone) ?? []
  if (sign === undefined || Number(hours) > 23) return undefined
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes))
}
