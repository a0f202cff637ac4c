// `countPlainly` of src/search/counter.ts in AssemblyScript, which scripts/build-kernel.js compiles.
// A plain loop loses most of its time to branches that it cannot predict. This one finds the words of 64 bytes at
// once, and looks closer only at those whose first three characters may start a term.

const MAX_TERMS: usize = 8192
/** Room for the most terms that a request may have, with each form of each word. */
const MAX_TABLE_BITS: u32 = 18
const BLOCK: usize = 64
const UNDERSCORE: u8 = 95
const MARKS_END: u32 = 0x370
const DROPPED: u32 = 1
const ANY: u32 = 0xffffffff
const MULTIPLIER: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15
const TERM_BITS: u64 = 0xffff

// The layout of memory. V8 answers a larger one with a full garbage collection.
/** For each first and second character of a form, one bit for each third. A character is its low five bits. */
const FILTER: usize = 1024
const COUNTS: usize = FILTER + 4 * 32 * 32

/** One bit for each term that has been counted. */
const FOUND: usize = COUNTS + 4 * MAX_TERMS

export const LETTERS: usize = FOUND + MAX_TERMS / 8
export const RESULT: usize = LETTERS + 4096
/** Open addressing: 48 bits of a hash, above its term plus one. A pair's hash is made of its two terms. */
const TABLE: usize = RESULT + 4 * MAX_TERMS
export const INPUT: usize = TABLE + (8 << MAX_TABLE_BITS)
export const END: usize = INPUT + (8 << 20)

let shift: u32 = 0
let lastTerm: usize = 0
/** While the words are being listed: where the next hash goes. */
let listEnd: usize = 0

/** Makes room for this many forms and pairs. A sparse table ends most look-ups at their first slot. */
export function clearTerms(keys: u32): void {
  shift = max(32 - MAX_TABLE_BITS, clz((4 * keys) | 1023))
  lastTerm = 0
  memory.fill(FILTER, 0, COUNTS - FILTER)
  memory.fill(TABLE, 0, 8 << (32 - shift))
}

/** The input holds the form. */
export function addForm(length: usize, term: i32): void {
  const first = <u32>load<u8>(INPUT)
  const second = <u32>load<u8>(INPUT + 1)
  // An identifier may have an underscore between any two characters of its form.
  if (length === 1) for (let any: u32 = 0; any < 32; any++) allow(first, any, ANY)
  else allow(first, second, length === 2 ? ANY : (1 << (<u32>load<u8>(INPUT + 2))) | (1 << (<u32>UNDERSCORE)))
  allow(first, UNDERSCORE, (1 << second) | (1 << (<u32>UNDERSCORE)))
  put(hashOf(INPUT, INPUT + length), term)
}

export function addPair(key: i32, term: i32): void {
  put(pairHash(key), term)
}

/**
 * Gives the number of words in a range of the input. It leaves the number of entries, then each term with its count, in
 * the order of the terms.
 */
export function countTerms(start: usize, end: usize): u32 {
  const words = count(INPUT + start, dropAccents(INPUT + start, INPUT + end))
  let entries: u32 = 0
  for (let first: usize = 0; first <= lastTerm; first += 64) {
    for (let rest = load<u64>(FOUND + first / 8); rest !== 0; rest &= rest - 1) {
      const term = first + <usize>ctz(rest)
      store<u32>(RESULT + 4 * ++entries, (term << 16) | min(load<u32>(COUNTS + 4 * term), 0xffff))
      store<u32>(COUNTS + 4 * term, 0)
    }
    store<u64>(FOUND + first / 8, 0)
  }
  store<u32>(RESULT, entries)
  return words
}

/**
 * Lists the hash of each word and each identifier of the input, from the offset `to` on, and gives the offset of the
 * list's end. An identifier's hash is odd. It clears the terms, and leaves out what does not fit in the input.
 */
export function listWords(end: usize, to: usize): usize {
  memory.fill(FILTER, 0xff, COUNTS - FILTER)
  listEnd = INPUT + to
  count(INPUT, dropAccents(INPUT, INPUT + end))
  const listed = listEnd - INPUT
  listEnd = 0
  return listed
}

/** Replaces the form in the input by its hash. */
export function hashForm(length: usize): void {
  store<u64>(INPUT, hashOf(INPUT, INPUT + length))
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
  // The last word that was a term, and its place among the words.
  let previous: i32 = -1
  let previousPlace: u32 = 0

  for (let block = first; block < end; block += BLOCK) {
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
    const beforeLower = (lower >> 1) | ((<u64>(block + BLOCK < end) & <u64>isLower(block + BLOCK)) << 63)
    // In HTTPReply, the R belongs to the next word.
    const starts = (upper & (~afterUpper | beforeLower)) | (lower & ~(afterLower | afterUpper)) | (digit & ~afterDigit)
    const stops = starts | ~(lower | upper | digit)

    for (let rest = starts; rest !== 0; rest &= rest - 1) {
      const offset = ctz(rest)
      const start = block + <usize>offset
      const head = load<u32>(start)
      if (((load<u32>(filterAt(head, head >> 8)) >> (head >> 16)) & 1) === 0) continue
      const later = (stops >> offset) >> 1
      const stop = later !== 0 ? start + 1 + <usize>ctz(later) : endOfWord(start, end)
      if (stop < end && isInName(stop) && startsName(start, first)) addName(start, stop, end)
      const term = termAt(start, stop, false)
      if (term < 0) continue
      add(term)
      const place = words + <u32>popcnt(starts ^ rest)
      if (previous >= 0 && previousPlace + 1 === place) add(find(pairHash(((previous + 1) << 16) | term)))
      previous = term
      previousPlace = place
    }
    words += <u32>popcnt(starts)
  }
  return words
}

/** For a word that runs past its block. */
function endOfWord(start: usize, end: usize): usize {
  let at = start + 1
  if (isDigit(start)) while (at < end && isDigit(at)) at++
  else if (at < end && isLower(at)) while (at < end && isLower(at)) at++
  else if (isUpper(start)) while (at < end && isUpper(at) && !(at + 1 < end && isLower(at + 1))) at++
  return at
}

function startsName(start: usize, first: usize): bool {
  let at = start
  while (at > first && load<u8>(at - 1) === UNDERSCORE) at--
  return at === first || !isInName(at - 1)
}

/** Counts the identifier that starts with the word from `start` to `stop`, if it has further words. */
function addName(start: usize, stop: usize, end: usize): void {
  let at = stop
  while (at < end && load<u8>(at) === UNDERSCORE) at++
  if (at === end || !isInName(at)) return
  while (at < end && isInName(at)) at++
  add(termAt(start, at, true))
}

function isLower(at: usize): bool {
  return <u32>load<u8>(at) - 97 < 26
}

function isUpper(at: usize): bool {
  return <u32>load<u8>(at) - 65 < 26
}

function isDigit(at: usize): bool {
  return <u32>load<u8>(at) - 48 < 10
}

function isInName(at: usize): bool {
  return <bool>(<u32>((<u32>load<u8>(at) | 32) - 97 < 26) | <u32>isDigit(at) | <u32>(load<u8>(at) === UNDERSCORE))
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

function filterAt(first: u32, second: u32): usize {
  return FILTER + 4 * (((first & 31) << 5) | (second & 31))
}

function allow(first: u32, second: u32, thirds: u32): void {
  store<u32>(filterAt(first, second), load<u32>(filterAt(first, second)) | thirds)
}

function termAt(start: usize, stop: usize, isName: bool): i32 {
  const hash = hashOf(start, stop)
  if (listEnd === 0) return find(hash)
  if (listEnd < END) store<u64>(listEnd, hash | <u64>isName)
  listEnd += 8
  return -1
}

/** It is wide enough that no word of a workspace is taken for another. */
function hashOf(start: usize, stop: usize): u64 {
  let hash: u64 = 0
  for (let at = start; at < stop; at++) {
    const byte = load<u8>(at)
    hash = select(hash, (hash + <u64>(byte | 32)) * MULTIPLIER, byte === UNDERSCORE)
  }
  return hash & ~TERM_BITS
}

function pairHash(key: i32): u64 {
  return (<u64>key * MULTIPLIER) & ~TERM_BITS
}

/** -1 for a hash that is no term's. */
function find(hash: u64): i32 {
  return <i32>load<u16>(slotOf(hash)) - 1
}

function put(hash: u64, term: i32): void {
  store<u64>(slotOf(hash), hash | <u64>(term + 1))
  lastTerm = max(lastTerm, <usize>term)
}

/** The slot that holds `hash`, or else the empty one where it would go. */
function slotOf(hash: u64): usize {
  let slot = <u32>(hash >> 32) >> shift
  while (load<u16>(TABLE + 8 * slot) !== 0 && (load<u64>(TABLE + 8 * slot) & ~TERM_BITS) !== hash)
    slot = (slot + 1) & (u32.MAX_VALUE >> shift)
  return TABLE + 8 * slot
}

function add(term: i32): void {
  if (term < 0) return
  store<u32>(COUNTS + 4 * term, load<u32>(COUNTS + 4 * term) + 1)
  store<u8>(FOUND + (term >> 3), load<u8>(FOUND + (term >> 3)) | (1 << (<u8>(term & 7))))
}
