/** The states of a lesson, as Gradata names them. */
export const LESSON_STATES = ['INSTINCT', 'PATTERN', 'RULE', 'UNTESTABLE', 'KILLED', 'ARCHIVED'] as const
