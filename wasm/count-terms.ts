// `countPlainly` of src/search/counter.ts in AssemblyScript, which scripts/build-kernel.js compiles.
// A plain loop loses most of its time to branches that it cannot predict. This one finds the words of 64 bytes at
// once, and looks closer only at those that pass a filter.

// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers

const FILTER_BITS: u64 = 17
const MAX_TERMS: usize = 8192
/** Room for the most terms that a request may have, with each form of each word. */
const MAX_TABLE_BITS: u32 = 18
const BLOCK: usize = 64
const UNDERSCORE: u8 = 95
const MARKS_END: u32 = 0x370
const DROPPED: u32 = 1
const CASE_BITS: u64 = 0x2020202020202020

// The layout of memory. V8 answers a larger one with a full garbage collection.
const FILTER: usize = 1024
const COUNTS: usize = FILTER + (1 << (<usize>FILTER_BITS - 3))

export const LETTERS: usize = COUNTS + 4 * MAX_TERMS
export const RESULT: usize = LETTERS + 4096
const ENTRIES: usize = RESULT + 4
/** Open addressing: a key, then its term plus one. A word's key is its hash, and a pair's is made of its two terms. */
const TABLE: usize = RESULT + 4 * MAX_TERMS
export const INPUT: usize = TABLE + (8 << MAX_TABLE_BITS)
export const END: usize = INPUT + (8 << 20)

let shift: u32 = 0
let entryCount: usize = 0

/** Makes room for this many forms and pairs. A sparse table ends most look-ups at their first slot. */
export function clearTerms(keys: u32): void {
  shift = max(32 - MAX_TABLE_BITS, clz((4 * keys) | 1023))
  memory.fill(FILTER, 0, COUNTS - FILTER)
  memory.fill(TABLE, 0, 8 << (32 - shift))
}

/** The input holds the form. */
export function addForm(length: usize, term: i32): void {
  const bit = filterBit(headOf(INPUT, length), length)
  store<u8>(FILTER + (bit >> 3), load<u8>(FILTER + (bit >> 3)) | (1 << (<u8>(bit & 7))))
  put(hashOf(INPUT, INPUT + length), term)
}

export function addPair(key: i32, term: i32): void {
  put(~key, term)
}

/** Gives the number of words in a range of the input. It leaves the number of entries, then each term with its count. */
export function countTerms(start: usize, end: usize): u32 {
  entryCount = 0
  const words = count(INPUT + start, dropAccents(INPUT + start, INPUT + end))
  store<u32>(RESULT, <u32>entryCount)
  for (let entry = ENTRIES; entry < ENTRIES + 4 * entryCount; entry += 4) {
    const term = load<u32>(entry)
    store<u32>(entry, (term << 16) | min(load<u32>(COUNTS + 4 * term), 0xffff))
    store<u32>(COUNTS + 4 * term, 0)
  }
  return words
}

/** Puts the plain letters at LETTERS in place of accented ones, and gives the new end. */
function dropAccents(first: usize, end: usize): usize {
  let at = first
  while (at + BLOCK <= end && isAscii(at)) at += BLOCK
  let to = at
  while (at < end) {
    const lead = <u32>load<u8>(at)
    if (at + 16 <= end && i8x16.bitmask(v128.load(at)) === 0) {
      v128.store(to, v128.load(at))
      at += 16
      to += 16
      continue
    }
    const size: usize = lead === 0xe1 ? 3 : 2
    let letters: u32 = 0
    if (lead >= 0xc3 && at + size <= end) {
      const second = <u32>load<u8>(at + 1)
      const last = <u32>load<u8>(at + size - 1) & 63
      const point = ((lead - 0xc0) << 6) | last
      if (point < MARKS_END) letters = load<u16>(LETTERS + 2 * point)
      else if (size === 3 && second >> 2 === 0x2e)
        letters = load<u16>(LETTERS + 2 * (MARKS_END + (((second & 3) << 6) | last)))
    }
    if (letters === 0) store<u8>(to++, lead)
    for (let rest = letters; rest > DROPPED; rest >>= 8) store<u8>(to++, rest)
    at += letters === 0 ? 1 : size
  }
  return to
}

function isAscii(block: usize): bool {
  const front = v128.or(v128.load(block), v128.load(block, 16))
  return i8x16.bitmask(v128.or(front, v128.or(v128.load(block, 32), v128.load(block, 48)))) === 0
}

function count(first: usize, end: usize): u32 {
  let words: u32 = 0
  // One bit for each byte of a block.
  let lower: u64 = 0
  let upper: u64 = 0
  let digit: u64 = 0
  let openStart = first
  let lastStop = first
  // The last word that was a term, and its place among the words.
  let previous: i32 = -1
  let previousPlace: u32 = 0
  // The identifier that the last word belongs to.
  let nameStart = first
  let nameHead: u64 = 0
  let nameLength: usize = 0
  let nameIsCompound = false

  for (let block = first; block <= end; block += BLOCK) {
    let afterLower = lower >> 63
    let afterUpper = upper >> 63
    let afterDigit = digit >> 63
    const inside = select(u64.MAX_VALUE, ((<u64>1) << (<u64>(end - block))) - 1, end - block >= BLOCK)
    lower = bytesInRange(block, 97, 26) & inside
    upper = bytesInRange(block, 65, 26) & inside
    digit = bytesInRange(block, 48, 10) & inside
    afterLower |= lower << 1
    afterUpper |= upper << 1
    afterDigit |= digit << 1
    const isLowerNext = <u64>(block + BLOCK < end) & <u64>(<u32>load<u8>(block + BLOCK) - 97 < 26)
    const beforeLower = (lower >> 1) | (isLowerNext << 63)
    // In HTTPReply, the R belongs to the next word.
    const starts = (upper & (~afterUpper | beforeLower)) | (lower & ~(afterLower | afterUpper)) | (digit & ~afterDigit)
    let stops = (afterLower | afterUpper | afterDigit) & (starts | ~(lower | upper | digit))

    for (; stops !== 0; stops &= stops - 1) {
      const stop = block + <usize>ctz(stops)
      const earlier = starts & ((stops & -stops) - 1)
      const start = select(block + 63 - <usize>clz(earlier), openStart, earlier !== 0)
      const size = stop - start
      const head = headOf(start, size)

      const gap = start - lastStop
      const isAfterUnderscore = <u32>(load<u8>(start - 1) === UNDERSCORE)
      let continues = <u32>(gap <= isAfterUnderscore) & <u32>(words > 0)
      if (isAfterUnderscore & <u32>(gap > 1) & <u32>(words > 0)) continues = <u32>isAllUnderscores(lastStop, start)
      if (<u32>nameIsCompound & (continues ^ 1) & mayBeTerm(nameHead, nameLength)) add(termAt(nameStart, lastStop))
      nameHead = select(nameHead | select(head << (8 * <u64>nameLength), <u64>0, nameLength < 8), head, continues)
      nameLength = select(nameLength + size, size, continues)
      nameStart = select(nameStart, start, continues)
      nameIsCompound = <bool>continues
      lastStop = stop
      words++

      if (!mayBeTerm(head, size)) continue
      const term = termAt(start, stop)
      if (term < 0) continue
      add(term)
      if (previous >= 0 && previousPlace + 1 === words) add(find(~(((previous + 1) << 16) | term)))
      previous = term
      previousPlace = words
    }
    if (starts !== 0) openStart = block + 63 - <usize>clz(starts)
  }
  if (nameIsCompound) add(termAt(nameStart, lastStop))
  return words
}

function bytesInRange(block: usize, first: i8, size: i8): u64 {
  return (
    laneInRange(block, first, size) |
    (laneInRange(block + 16, first, size) << 16) |
    (laneInRange(block + 32, first, size) << 32) |
    (laneInRange(block + 48, first, size) << 48)
  )
}

function laneInRange(at: usize, first: i8, size: i8): u64 {
  // Moved so that the range starts at the least signed byte, which leaves one comparison.
  const moved = i8x16.add(v128.load(at), i8x16.splat(-128 - first))
  return <u64>i8x16.bitmask(i8x16.lt_s(moved, i8x16.splat(-128 + size)))
}

/** A word's first eight bytes, in lower case. */
function headOf(start: usize, size: usize): u64 {
  return (load<u64>(start) | CASE_BITS) & (u64.MAX_VALUE >> (64 - 8 * <u64>min<usize>(size, 8)))
}

function filterBit(head: u64, size: usize): usize {
  return <usize>(((head + <u64>size) * 0x1e3779b97f4a7c15) >> (64 - FILTER_BITS))
}

function mayBeTerm(head: u64, size: usize): u32 {
  const bit = filterBit(head, size)
  return (<u32>load<u8>(FILTER + (bit >> 3)) >> <u32>(bit & 7)) & 1
}

function isAllUnderscores(start: usize, stop: usize): bool {
  for (let at = start; at < stop; at++) if (load<u8>(at) !== UNDERSCORE) return false
  return true
}

function termAt(start: usize, stop: usize): i32 {
  return find(hashOf(start, stop))
}

function hashOf(start: usize, stop: usize): i32 {
  let hash: i32 = 0
  for (let at = start; at < stop; at++) {
    const byte = load<u8>(at)
    hash = select(hash, hash * 0x01000193 + <i32>(byte | 32), byte === UNDERSCORE)
  }
  return hash
}

/** -1 for a key that is no term's. */
function find(key: i32): i32 {
  return load<i32>(slotOf(key), 4) - 1
}

function put(key: i32, term: i32): void {
  const slot = slotOf(key)
  store<i32>(slot, key)
  store<i32>(slot, term + 1, 4)
}

/** The slot that holds `key`, or else the empty one where it would go. */
function slotOf(key: i32): usize {
  let slot = (<u32>key * 0x9e3779b1) >> shift
  while (load<i32>(TABLE + 8 * slot, 4) !== 0 && load<i32>(TABLE + 8 * slot) !== key)
    slot = (slot + 1) & (u32.MAX_VALUE >> shift)
  return TABLE + 8 * slot
}

function add(term: i32): void {
  if (term < 0) return
  const seen = load<u32>(COUNTS + 4 * term)
  store<u32>(COUNTS + 4 * term, seen + 1)
  store<u32>(ENTRIES + 4 * entryCount, term)
  entryCount += <usize>(seen === 0)
}
