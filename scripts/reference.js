// Renders oclif's definitions of the commands as one Markdown page.

const OPENING = `# Command reference

\`npm run docs\` writes this page from the commands' own definitions, which \`ctx COMMAND --help\` also prints.
[Output](output.md) has the formats and exit codes.`

/** Help is plain text, in which these characters mean nothing. */
const plain = (text = '') => text.replace(/[\\`*_<[]/g, '\\$&')

const visible = (definitions = {}) => Object.entries(definitions).filter(([, { hidden }]) => !hidden)

const table = (headings, rows) =>
  [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`)
    .join('\n')

function flagUsage([name, flag]) {
  const value = flag.type === 'option' ? ` ${flag.helpValue ?? flag.options?.join('|') ?? 'VALUE'}` : ''
  return `${flag.char ? `-${flag.char}, ` : ''}--${flag.allowNo ? '[no-]' : ''}${name}${value}`
}

function meaning({ summary, description, required, default: preset }) {
  const hasPreset = ['string', 'number'].includes(typeof preset)
  const sentences = [required && 'Required.', plain(summary), plain(description)]
  return [...sentences, hasPreset && `The default is \`${preset}\`.`].filter(Boolean).join(' ')
}

const exampleText = (example) =>
  typeof example === 'string' ? example : `# ${example.description}\n${example.command}`

function section(name, command) {
  const [args, flags] = [visible(command.args), visible(command.flags)]
  const argUsage = ([arg]) => `${arg.toUpperCase()}${command.strict ? '' : '...'}`
  const usage = [
    name,
    ...args.map((entry) => (entry[1].required ? argUsage(entry) : `[${argUsage(entry)}]`)),
    ...flags.filter(([, { required }]) => required).map(flagUsage),
    '[FLAGS]',
  ]
  const rows = [
    ...args.map((entry) => [`\`${argUsage(entry)}\``, meaning(entry[1])]),
    ...flags.map((entry) => [`\`${flagUsage(entry)}\``, meaning(entry[1])]),
  ]
  return [
    `## ${name}`,
    `\`${usage.join(' ')}\``,
    plain([command.summary, command.description].filter(Boolean).join(' ')),
    table(['Argument or flag', 'Meaning'], rows),
    ...(command.examples ? [`\`\`\`sh\n${command.examples.map(exampleText).join('\n')}\n\`\`\``] : []),
  ]
}

export function renderReference(commandsById) {
  const commands = visible(commandsById).map(([id, command]) => [`ctx ${id.replaceAll(':', ' ')}`, command])
  const contents = commands.map(([name, { summary }]) => [`[${name}](#${name.replaceAll(' ', '-')})`, plain(summary)])
  const sections = commands.flatMap(([name, command]) => section(name, command))
  return `${[OPENING, table(['Command', 'Job'], contents), ...sections].join('\n\n')}\n`
}
