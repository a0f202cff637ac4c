import { lazy } from '../../base/collections.js'
import { foldAccents } from '../../base/words.js'

const FIRST_MARK = 0x300
/** The table covers the code points below this, and then the 256 of Latin Extended Additional, from U+1E00. */
const MARKS_END = 0x370
const DROPPED = 1

/** For each accented letter its one or two ASCII letters, low byte first; 0 for the rest. The kernel reads it too. */
export const plainLetters = lazy(() => {
  const points = Array.from({ length: MARKS_END + 0x100 }, (_, at) => (at < MARKS_END ? at : at - MARKS_END + 0x1e00))
  const letters = points.map((point) => (point < 0xc0 ? '' : String.fromCharCode(point)))
  return Uint16Array.from(foldAccents(letters.join(' ')).split(' '), (plain, at) => {
    if (at >= FIRST_MARK && at < MARKS_END) return DROPPED
    return /^[a-z]{1,2}$/i.test(plain) ? plain.charCodeAt(0) | (plain.charCodeAt(1) << 8) : 0
  })
})

/** UTF-8 with plain letters for its accented ones. wasm/count-terms.ts does the same. */
export function withoutAccents(bytes: Buffer): Buffer {
  const table = plainLetters()
  const plain = Buffer.allocUnsafe(bytes.length)
  let length = 0
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at] as number
    const size = lead === 0xe1 ? 3 : 2
    let letters = 0
    if (lead >= 0xc3 && at + size <= bytes.length) {
      const [second, last] = [bytes[at + 1] as number, (bytes[at + size - 1] as number) & 63]
      const point = ((lead - 0xc0) << 6) | last
      if (point < MARKS_END) letters = table[point] as number
      else if (size === 3 && second >> 2 === 0x2e) letters = table[MARKS_END + (((second & 3) << 6) | last)] as number
    }
    if (letters === 0) plain[length++] = lead
    for (let rest = letters; rest > DROPPED; rest >>= 8) plain[length++] = rest & 0xff
    at += letters === 0 ? 1 : size
  }
  return plain.subarray(0, length)
}
