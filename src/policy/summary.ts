// The one plain sentence that tells an approver what a call will do, from the tool's `summary` in the policy.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import { suggest } from '../base/suggest.ts'
import { readable } from '../base/visible.ts'
import type { RuleRecord } from './rules/types.ts'
import type { SettingPath } from './setting-path.ts'
import type { ToolPolicy } from './types.ts'

/** As much of a tool's entry as its sentence needs. It is plain data, so it can be stored with a waiting call. */
export interface SummarySettings {
  readonly template?: string | undefined
  /** The arguments that hold a password, a PIN or the like. The sentence never shows them. */
  readonly dictated?: readonly string[]
}

interface SummarizedCall {
  readonly tool: string
  readonly user: string
  readonly args: JsonObject
  readonly records?: readonly RuleRecord[] | undefined
}

const FIELD = /\{([^{}]*)\}/g
const LONGEST_VALUE = 60
const MOST_ITEMS = 3
/** One word or number, written from left to right. Any other text is quoted, so that it cannot pass for the owner's words. */
const PLAIN_WORD = /^[\p{Script=Latin}\d@._+/#:-]+$/u

export function summarySettingsOf(tool: ToolPolicy, args: JsonObject): SummarySettings {
  const dictated = tool.declares.includes('dictated') ? tool.valuesOf(args).filter(({ is }) => is === 'dictated') : []
  return { template: tool.summary, dictated: dictated.map(({ arg }) => arg.replace(/[.[].*/s, '')) }
}

/** A misspelt name would otherwise show only when a person is already being asked. */
export function checkSummary({ summary = '', argNames, rules }: ToolPolicy, at: SettingPath): void {
  const known = [...argNames, 'user', ...(rules?.reads.seen ?? []), ...(rules?.reads.lookups ?? [])]
  for (const [, path = ''] of summary.matchAll(FIELD)) {
    const [name = ''] = path.trim().split('.')
    if (!known.includes(name))
      at.fail(`has {${path}}, which is neither an argument nor a record that a rule reads. ${suggest(name, known)}`)
  }
}

/** `order_id` and `orderId` both become "order id". */
const inPlainWords = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[_-]+/g, ' ')
    .trim()
    .toLowerCase() || name

/** The same, as a heading or a label. */
export const titleOf = (name: string): string => inPlainWords(name).replace(/^./u, (first) => first.toUpperCase())

function firstFew(items: readonly string[]): string {
  const more = items.length - MOST_ITEMS
  return items.slice(0, MOST_ITEMS).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

function describe(value: Json | undefined): string {
  if (value === undefined || value === null) return '(not given)'
  if (typeof value === 'boolean') return value ? 'yes' : 'no'
  if (typeof value === 'number') return String(value)
  if (Array.isArray(value)) return value.length > 0 ? firstFew(value.map(describe)) : '(none)'
  const text = typeof value === 'string' ? value : JSON.stringify(value)
  const start = [...text.slice(0, 2 * LONGEST_VALUE)].slice(0, LONGEST_VALUE).join('')
  if (start === text && PLAIN_WORD.test(text)) return text
  const oneLine = readable(start.replace(/[ \t\r\n]+/g, ' ').replace(/[“”]/g, '"'))
  return `“${oneLine}${start === text ? '' : '…'}”`
}

const fieldOf = (value: Json | undefined, key: string): Json | undefined =>
  isObject(value) && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined

/** An argument comes before a record of the same name, unless only the record has the field. */
function valueAt(path: readonly string[], { args, user, records = [] }: SummarizedCall): Json | undefined {
  const argument = path.reduce(fieldOf, args)
  if (argument !== undefined) return argument
  if (path.join() === 'user') return user
  const ofKind = records.filter(({ kind }) => kind === path[0])
  const values = ofKind.flatMap(({ record }) => [path.slice(1).reduce(fieldOf, record) ?? null])
  return values.length > 1 ? values : values[0]
}

/** Such as "Refund $120 to Kim for order 1042" or, with no template, "Refund: order id 1042, amount 120". */
export function summarize(call: SummarizedCall, { template, dictated = [] }: SummarySettings = {}): string {
  const show = (path: readonly string[]): string =>
    dictated.includes(path[0] ?? '') ? '(hidden)' : describe(valueAt(path, call))
  if (template) return template.replace(FIELD, (_, path: string) => show(path.trim().split('.')))
  const label = (name: string): string => (/^[\w-]{1,40}$/.test(name) ? inPlainWords(name) : describe(name))
  const parts = Object.keys(call.args).map((name) => `${label(name)} ${show([name])}`)
  return readable(titleOf(call.tool)) + (parts.length > 0 ? `: ${firstFew(parts)}` : '')
}
