/** The states of a lesson, as Gradata names them. */
export const LESSON_STATES = ['INSTINCT', 'PATTERN', 'RULE', 'UNTESTABLE', 'KILLED', 'ARCHIVED'] as const

/** Only a lesson that has graduated is in force. */
export const isGraduated = ({ state }: { state: string }): boolean => state === 'PATTERN' || state === 'RULE'
