// Renders oclif's definitions of the commands as one Markdown page.

const OPENING = `# Command reference

\`npm run docs\` writes this page. \`ctx COMMAND --help\` has examples too, and [Output](output.md) the exit codes. These flags hold wherever a command does not say otherwise:`

const COMMON = ['format', 'root', 'now']

/** Help is plain text, in which these characters mean nothing. */
const plain = (text) => text.replace(/[\\`*<[]|\b_|_\b/g, '\\$&')

const visible = (definitions = {}) => Object.entries(definitions).filter(([, { hidden }]) => !hidden)

function row(usage, { description, required, default: preset }) {
  const sentences = [
    required && 'Required.',
    plain(description),
    typeof preset === 'string' && `Default: \`${preset}\`.`,
  ]
  return `- \`${usage}\`: ${sentences.filter(Boolean).join(' ')}`
}

function flagRow([name, flag]) {
  const value = flag.type === 'option' ? ` ${flag.helpValue ?? flag.options.join('|')}` : ''
  return row(`--${name}${value}`, flag)
}

function section(id, command, commonRows) {
  const rows = [
    ...visible(command.args).map(([name, arg]) => row(name.toUpperCase() + (command.strict ? '' : '...'), arg)),
    ...visible(command.flags).map(flagRow),
  ]
  return [
    `## ctx ${id.replaceAll(':', ' ')}`,
    plain([command.summary, command.description].filter(Boolean).join(' ')),
    command.summary.startsWith('The same as') ? '' : rows.filter((each) => !commonRows.includes(each)).join('\n'),
  ]
}

export function renderReference(commands) {
  const commonRows = COMMON.map((name) => flagRow([name, commands.doctor.flags[name]]))
  const sections = visible(commands).flatMap(([id, command]) => section(id, command, commonRows))
  return `${[OPENING, commonRows.join('\n'), ...sections].filter(Boolean).join('\n\n')}\n`
}
