// Every number that says how likely a reader is to need some lines. They are set by judgement and checked on the replay.
import type { Reader } from '../bundle/worth.js'
import type { Role } from '../languages/roles.js'
import type { QueryKind } from '../task/query.js'

/** The probability that the reader would have to fetch the lines, by why they are offered. */
export const NEEDS = {
  /** The function that a log or a trace points into. */
  fault: 0.9,

  /** An exact answer in a file that is not the likeliest. */
  otherAnswer: 0.15,
  /** The type or module that lacks a name which the failing test uses. */
  lacking: 0.5,
  /** An uncommitted helper of the failing test. */
  helper: 0.15,
  /** A line that a change breaks, in source and elsewhere. */
  brokenSource: 0.6,
  brokenOther: 0.1,
  /** A definition that the task names, by where the name stands. Several names share the attention. */
  named: { title: 0.9, prose: 0.4, snippet: 0.04 },
  /** The least for the lines of a file that the task names. */
  namedFile: 0.3,
  /** A definition that a `--grep` pattern names. */
  pattern: 0.8,
  /** The function that holds a message which the task quotes. */
  message: 0.4,
  /** A flag, a file or a member that is like the one to be added, and the lines that name it. */
  sibling: 0.4,
  guessedSibling: 0.1,
  /** The comment, help text or section that best fits a task which asks for words. */
  prose: 0.95,
  /** Shared among the blocks and methods of a type that the task names. */
  member: 0.1,
  /** The only line with a rare name of the task, in a file that is sure to be edited. */
  rareName: 0.3,
  /** A small helper, as a share of the need of the function that calls it. */
  helperOfCode: 0.08,
  /** Shared among the definitions that the likeliest lines or the failing test use. */
  usedByCode: 0.18,
  usedByTest: 0.35,
  usedByTestElsewhere: 0.15,
  /** The rest of the likeliest file, where little of it is left. */
  rest: 0.06,
  /** A use of a file that is given without a diff. */
  user: 0.15,
  /** These get a short test or section quoted, and a longer one pointed to. */
  testOfChange: 0.1,
  test: 0.025,
  doc: 0.03,
  /** The best section of the doc that is about the given files. */
  ownDoc: 0.3,
  unrelated: 0.005,
  pointer: 0.001,
}

/** What the need of a ranked piece is multiplied by. */
export const FACTORS = {
  /** Its file only supports the work, as a test or a doc mostly does. */
  support: 0.15,
  /** Its file is an example or a vendored copy, which mostly follows the code that it imitates. */
  peripheral: 0.3,
  /** It is a test inside a source file. That may be edited, but the work starts in the code. */
  inlineTest: 0.3,
  /** A changed path without a diff says little about which lines matter. */
  noDiff: 0.44,
  /** Beside an exact answer, little else is wanted. */
  besideAnswer: 0.05,
  /** The task asks for a comment or a doc, so the logic is only background. */
  besideProse: 0.1,
  /** The task adds a file like an existing one, so other files that share its words matter less. */
  besideSibling: 0.3,
  /** The request matches too weakly for the probabilities to hold. */
  doubtful: 0.25,
}

interface TaskKind {
  /** The roles of the files that the work may edit, each with how likely the reader then is to need their lines. */
  edits: Partial<Record<Role, number>>
  reader: Reader
  /** The trace in a long report often ends far from the fault, so there it only ranks files. */
  trustsTrace: boolean
  /** The task is mostly about one place, and a reader who has found it does not go on to far less likely ones. */
  isOnePlace?: true
}

export const TASK_KINDS: Record<QueryKind, TaskKind> = {
  short: { edits: { source: 1 }, reader: 'short', trustsTrace: true, isOnePlace: true },
  guided: { edits: { source: 1 }, reader: 'guided', trustsTrace: true },
  report: { edits: { source: 1 }, reader: 'long', trustsTrace: false },
  bead: { edits: { source: 1, test: 0.5 }, reader: 'long', trustsTrace: true },
  failing: { edits: { source: 1 }, reader: 'guided', trustsTrace: true },
  changed: { edits: { source: 1, test: 1, doc: 1 }, reader: 'short', trustsTrace: false },
}
