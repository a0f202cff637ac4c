// The library starts the parser at its entry, which a test of a lower layer does not pass.
import { startParser } from '../../src/languages/names/parser.js'

await startParser()
