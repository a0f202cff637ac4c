import { isUtf8 } from 'node:buffer'
import { legacyHookDecode as decode, getBOMEncoding } from '@exodus/bytes/encoding-lite.js'

/** The Encoding Standard's "decode": UTF-8, or what a byte-order mark says. Invalid bytes become U+FFFD. */
export { decode }

/** Text with LF line ends. */
export const decodeText = (bytes: Buffer): string => decode(bytes).replaceAll('\r\n', '\n')

/** The decoded text as UTF-8, which the scan reads. Bytes that would come back the same are not copied. */
export const toUtf8 = (bytes: Buffer): Buffer =>
  isUtf8(bytes) && !getBOMEncoding(bytes) ? bytes : Buffer.from(decode(bytes))
