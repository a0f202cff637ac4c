const ASSERTION =
  /^(?:[\w.]*(?:Assert|Comparison|Expectation|TestFail)\w*|(?:[Ee]rror: )?(?:expect|assert)|Expected|Received|Actual|XCT|Fail(?:ed asserting|ure\/)|(?:but )?got:|left:|right:)/
/** A value in quotes comes from the project, whatever it says. */
const QUOTED_OR_WORD = /(?<!\w)(['"`]).*?\1|[\w.]+/g
const STOCK_WORD = new RegExp(
  `^(?:${`[\\w.]*(?:assert|comparison|expectation)\\w* xct\\w+ \\.?(?:not\\.)?to\\w* expect(?:ed|s)? received actual got left right
    error failed failure value values object objects object\\.is array function string number boolean type property instance
    undefined null nil none true false truthy falsy deep deeply strict strictly loosely equal equals equality identical same
    match matches contain contains include includes throw thrown length be been is was have has not but that with of a an the
    called times spy arguments greater less than`.replace(/\s+/g, '|')})$`,
  'i',
)
/** A class of the language, or what its runtime says about any missing value. */
const RUNTIME_WORDS =
  /^(?:java\.lang\.\w+|(?:Type|Range|Reference|Value|Key|Index|Attribute|Runtime|Argument)?(?:Error|Exception)|error|panic): (?:Cannot read properties of \w+ \(reading)?| is not (?:a function|defined)$| object has no attribute/g
const MATCHER = /\.to(?:Be|Have|Match|Throw|Contain|Equal|StrictEqual)\w*(?=\()/g

/** A log's message without the words that an assertion library or a runtime puts into every one. */
export function withoutStockWords(message: string): string {
  if (!ASSERTION.test(message)) return message.replace(RUNTIME_WORDS, '')
  return message.replace(QUOTED_OR_WORD, (word) => (STOCK_WORD.test(word) ? '' : word))
}

/** A test's source without calls such as `toMatchObject` and `toThrowError`. */
export const withoutMatchers = (source: string): string => source.replace(MATCHER, '')
