import { isUtf8 } from 'node:buffer'

/** The same text as UTF-8 without a byte-order mark, from UTF-8, UTF-16 with its mark, or else Latin-1. */
export function toUtf8(bytes: Buffer): Buffer {
  const littleEndian = bytes[0] === 0xff && bytes[1] === 0xfe
  if (littleEndian || (bytes[0] === 0xfe && bytes[1] === 0xff)) {
    const units = bytes.subarray(2, bytes.length - (bytes.length % 2))
    return Buffer.from((littleEndian ? units : Buffer.from(units).swap16()).toString('utf16le'))
  }
  const unmarked = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes
  return isUtf8(unmarked) ? unmarked : repairUtf8(unmarked)
}

/** Keeps the lines that are UTF-8, so that one stray byte or a cut-off last line does not garble the rest. */
function repairUtf8(bytes: Buffer): Buffer {
  if (bytes.includes(0)) return bytes
  const parts: Buffer[] = []
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(0x0a, start) + 1 || bytes.length
    const line = bytes.subarray(start, end)
    parts.push(isUtf8(line) ? line : Buffer.from(line.toString('latin1')))
    start = end
  }
  return Buffer.concat(parts)
}

/** Text with LF line ends, from bytes that are already UTF-8. */
export function utf8Text(bytes: Buffer): string {
  const text = bytes.toString('utf8')
  return bytes.includes(0x0d) ? text.replaceAll('\r\n', '\n') : text
}

/** Text with LF line ends, from bytes as any editor saves them. */
export const decodeText = (bytes: Buffer): string => utf8Text(toUtf8(bytes))
