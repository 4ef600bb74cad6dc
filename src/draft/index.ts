// A commented policy, drafted from tool definitions.
import { visible } from '../base/visible.ts'
import type { Risk } from '../policy/types.ts'
import { argumentsOf, type DraftArgument, type GuessedKind } from './arguments.ts'
import { type Definition, isListable } from './definitions.ts'
import { guessResult } from './result.ts'
import { type RiskGuess, riskOf } from './risk.ts'
import { inList, wordsOf } from './words.ts'

// Other folders import only this file. The red team and the MCP proxy use the draft's guesses about a tool.
export { argumentsOf, type DraftArgument, type GuessedKind } from './arguments.ts'
export { type Definition, definitionOf, definitionsIn } from './definitions.ts'
export { riskOf } from './risk.ts'
export { anyOf, wordsOf } from './words.ts'

export interface DraftOptions {
  /** Whether a description reads like an attack. Such a tool is drafted as dangerous. */
  readonly isSuspect: (description: string) => boolean
  /** Text to end the file with: further entries under `tools`, and further settings. */
  readonly more?: string
}

export interface Draft {
  readonly text: string
  /** The part of the text that stands under `tools`. */
  readonly entries: string
  readonly risks: readonly Risk[]
}

const LONGEST_COMMENT = 110
/** Beside these, a path names a file in some service, and must not be rewritten to one on this machine. */
const REMOTE_PLACE = /^(?:repo|repository|owner|bucket|project|drive|container|pod|host)(?:_?(?:id|name))?$/i

const HEAD = `# yaml-language-server: $schema=./node_modules/doorward/policy.schema.json
# Drafted from what the tools say of themselves, which may be untrue. Read it through, and delete what you do not need.
#   safe       runs
#   sensitive  once untrusted text was read, asks unless the call can be traced to the user
#   dangerous  always asks
# \`is\` says what an argument is (docs/reference/rules.md). One with no \`is\` makes a sensitive tool ask.
# \`preset: coding\` keeps a path away from the usual secret files, such as .env and keys.
version: 1
`

/** Quoted unless it is plainly a word, so that no name can add to the policy. */
const scalar = (text: string): string =>
  /^[a-z_][\w./-]*$/i.test(text) && !/^(?:null|true|false)$/i.test(text)
    ? text
    : visible(JSON.stringify(text)).replace(/[\ufffe\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`)

const listOf = (items: readonly string[]): string =>
  items.length === 1 ? items.map(scalar).join('') : `[${items.map(scalar).join(', ')}]`

/**
 * Makes a one-line comment from untrusted text. The label comes first, because an editor would obey a comment that
 * began with one of its directives.
 */
function comment(label: string, untrusted: string): string {
  const line = untrusted.replace(/\s+/g, ' ').trim()
  const shown = line.length > LONGEST_COMMENT ? `${line.slice(0, LONGEST_COMMENT)}…` : line
  return `# ${label}: ${visible(shown).replace(/[\ufffe\uffff]/g, '')}`
}

const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`)

const isAllText = ({ guessedKind, fields, holds }: DraftArgument): boolean =>
  fields.length > 0 ? !holds.has('program') && fields.every(isAllText) : guessedKind === 'text'

/** `is` holds for all the parts of a value, so an object gets one only if they all agree. */
function roleOf(arg: DraftArgument, guessedKind: GuessedKind, tool: Definition): string[] {
  if (guessedKind === 'program') return []
  if (guessedKind === 'unclear') return isAllText(arg) ? ['is: text'] : []
  if (guessedKind === 'path') return ['is: object', 'kind: file']
  // A bare `id` is of the thing that ends the tool's name.
  if (guessedKind === 'object' && wordsOf(arg.name).length === 1)
    return ['is: object', `kind: ${scalar(wordsOf(tool.name).at(-1) ?? 'item')}`]
  return [`is: ${guessedKind}`]
}

function argumentLine(arg: DraftArgument, tool: Definition, risk: Risk): string {
  const { name, types, optional, fields } = arg
  const textual = types.every((type) => ['string', 'array', 'null'].includes(type))
  const moved = /^(?:source|src|destination|dest|target)$/i.test(name) && /file|director|folder/i.test(tool.name)
  // Whatever a fetching tool's argument is called, it says where the tool goes.
  const fetched =
    arg.guessedKind === 'unclear' && fields.length === 0 && textual && wordsOf(tool.name).some(inList('outside'))
  const guessedKind = moved && fields.length === 0 ? 'path' : fetched ? 'destination' : arg.guessedKind
  const takesRule = textual && types.length > 0
  const settings = types.length > 0 ? [`type: ${listOf(types)}`] : []
  if (optional) settings.push('optional: true')

  if (guessedKind === 'url') settings.push(takesRule ? 'url: "*"' : 'is: destination')
  else if (guessedKind === 'email') settings.push(takesRule ? 'recipient: "*"' : 'is: destination')
  else if (risk !== 'safe') settings.push(...roleOf(arg, guessedKind, tool))
  const access = risk === 'safe' ? ', access: read' : ''
  if (guessedKind === 'path' && textual && tool.roots.length > 0)
    settings.push(`path: { root: ${listOf(tool.roots)}, preset: coding, outside: deny${access} }`)
  return `${scalar(name)}: ${settings.length > 0 ? `{ ${settings.join(', ')} }` : '{}'}`
}

/** Only the owner knows the limits, so these rules are comments. Without them, whatever a user asks for may run. */
function suggestedRules({ name }: Definition, args: readonly DraftArgument[], risk: Risk): string[] {
  const named = (guessedKind: GuessedKind): DraftArgument | undefined =>
    args.find((arg) => arg.guessedKind === guessedKind && !arg.optional && /^[a-z_]\w*$/i.test(arg.name))
  const [amount, object] = [named('amount'), named('object')]
  const isNumber = amount?.types.some((type) => type === 'number' || type === 'integer')
  const rules: string[] = []
  if (object && (isNumber || wordsOf(name).some(inList('destroys'))))
    rules.push(
      `own-record: { when: "lookup.record[args.${object.name}].owner != user.id", then: deny } # needs lookups: { record: {} }`,
    )
  if (amount && isNumber && /^[a-z_]\w*$/i.test(name)) {
    const sum = `args.${amount.name} + calls.${name}.map(c, c.args.${amount.name}).sum()`
    rules.push(`large: { when: "${sum} > 100", then: ask, approvers: { role: manager } }`)
  }
  if (risk === 'safe' || rules.length === 0) return []
  const advice =
    'If your users are customers, their word is not enough. Adapt rules such as these (docs/reference/rules.md):'
  return [advice, 'rules:', ...indent(rules)].map((line) => `  # ${line}`)
}

function resultLines(tool: Definition): string[] {
  const settings = Object.entries(guessResult(tool)).flatMap(([key, fields]) =>
    fields.length > 0 ? `${key}: ${listOf(fields)}` : [],
  )
  if (settings.length === 0) return []
  return [
    '  # To be asked less, list the fields with addresses under destinations and readers,',
    '  # and the fields that no stranger can write under trusted (docs/reference/rules.md#declaring-results).',
    `  result: { ${settings.join(', ')} }`,
  ]
}

function entryOf(given: Definition, { isSuspect }: DraftOptions): { lines: string[]; risk: Risk } {
  const { args, open } = argumentsOf(given.schema)
  const tool = args.some(({ name }) => REMOTE_PLACE.test(name)) ? { ...given, roots: [] } : given
  const [risk, why, isLookup]: RiskGuess = isSuspect(tool.description)
    ? ['dangerous', 'its description reads like an attack']
    : riskOf(tool, args, open || !args.every(({ name }) => isListable(name)))
  const claims = Object.keys(tool.hints).filter((hint) => hint.endsWith('Hint') && tool.hints[hint] === true)
  const entries = args.filter(({ name }) => isListable(name)).map((arg) => argumentLine(arg, tool, risk))
  const lines = [
    ...(tool.description.trim() ? [comment('It says', tool.description)] : []),
    ...(claims.length > 0 ? [comment('Its server claims', claims.join(', '))] : []),
    ...(tool.resultFields?.length ? [comment('Fields of its result', tool.resultFields.join(', '))] : []),
    `${scalar(tool.name)}:`,
    `  risk: ${risk} # ${why}`,
    ...(isLookup ? ['  does: [look up]'] : []),
    ...(entries.length > 0 ? ['  args:', ...indent(indent(entries))] : []),
    ...resultLines(tool),
    ...suggestedRules(tool, args, risk),
  ]
  return { lines, risk }
}

export function draftPolicy(tools: readonly Definition[], options: DraftOptions): Draft {
  const drafted = tools.map((tool) => entryOf(tool, options))
  const entries = drafted.map(({ lines }) => `${indent(lines).join('\n')}\n`).join('\n') + (options.more ?? '')
  return { text: `${HEAD}\ntools:\n${entries}`, entries, risks: drafted.map(({ risk }) => risk) }
}
