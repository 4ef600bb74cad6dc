// The flow rules. They admit what is known and never search for what is bad, so a disguise gains nothing.
import type { JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { MOST_REASONS } from '../../schema/index.ts'
import type { Role, ToolPolicy } from '../types.ts'
import { type Found, identifiersIn, normal } from './identifiers.ts'
import { type Fact, type Knowledge, subjectOf } from './knowledge.ts'
import { isDictated, isPlain, isSpoken, isTyped, recordNamed, recordPointedTo } from './naming.ts'
import { onlyWrites } from './purpose.ts'
import { because, type FlowCode } from './reasons.ts'
import { hasPhrase, mentionOf } from './said.ts'
import { MOST_VALUES, type Value } from './values.ts'

/** A call as the flow rules see it. It is worked out before the store is asked, and names what to fetch. */
export interface Flow {
  readonly tool: ToolPolicy
  readonly values: readonly Value[]
  /** The links and identifiers in its free text. */
  readonly carried: readonly (Found & { readonly within: Value })[]
}

/** Past this many values or identifiers, the rest are not looked up, and so count as unknown. */
const MOST_LOOKUPS = 500
const OFF = /^(?:false|0|no|none|never|once)$/i
const REPEATS = `recurring recurrent repeat repeats repeating every each daily weekly monthly yearly annually quarterly
  standing cada recurrente diario diaria semanal mensual anual periodico periódico periódica`.split(/\s+/)

export function flowOf(tool: ToolPolicy, args: JsonObject): Flow {
  // Most calls are lookups that send nothing.
  const safe = tool.risk === 'safe'
  const values = safe && !tool.declares.includes('destination') ? [] : tool.valuesOf(args)
  return { tool, values, carried: safe ? [] : carriedBy(values) }
}

/** Each once. It stops one past `MOST_LOOKUPS`, and that one is never traced. */
function carriedBy(values: readonly Value[]): Flow['carried'] {
  const carried = new Map<string, Flow['carried'][number]>()
  for (const within of values) {
    if (within.is !== 'text' || within.listed) continue
    for (const found of identifiersIn(String(within.given))) {
      carried.set(`${within.setting} ${found.link} ${found.value}`, { ...found, within })
      if (carried.size > MOST_LOOKUPS) return [...carried.values()]
    }
  }
  return [...carried.values()]
}

export const subjectFor = ({ is, text, kind }: Value): string => subjectOf(text, is === 'object' ? kind : undefined)

const has = (values: readonly Value[], role: Role): boolean => values.some(({ is }) => is === role)

export const identifies = ({ is }: Value): boolean => is === 'destination' || is === 'object'

/** The destinations and objects that a person's yes or no is about. */
export const choicesOf = ({ values }: Flow): string[] =>
  [...new Set(values.filter(identifies).map(subjectFor))].slice(0, MOST_LOOKUPS)

/** The facts that `trace` may ask for. */
export function subjectsOf(flow: Flow): string[] {
  const subjects = [...choicesOf(flow), ...flow.carried.map(({ value }) => subjectOf(value))]
  return [...new Set(subjects)].slice(0, MOST_LOOKUPS)
}

const vouches = (fact: Fact | undefined): boolean =>
  !fact?.refused && Boolean(fact?.grounds?.some(({ trusted }) => trusted))

/** What a destination or an object rests on. The first four count as the user's own choice. */
type Standing = 'user' | 'typed' | 'approved' | 'record' | 'refused' | 'pointed' | 'listed' | 'field' | 'unknown'

export function standingOf({ name }: ToolPolicy, value: Value, known: Knowledge): Standing {
  const party = value.is === 'destination'
  if (party && known.user && value.text === normal(known.user)) return 'user'
  if (isTyped(known.said, value)) return 'typed'
  const fact = known.fact(subjectFor(value))
  // A live list of objects may hold any word as a name, so only a fixed one vouches for an object.
  const vouched = (party ? value.listed : value.enumerated) || vouches(fact)
  if (vouched && isSpoken(known.said, value.text)) return 'typed'
  if (fact?.refused || mentionOf(known.said, value.text) === 'refused') return 'refused'
  if (party ? fact?.approved : fact?.approved?.includes(name)) return 'approved'
  if (recordNamed(known, value, fact)) return 'record'
  if (!party) return 'unknown'
  if (recordPointedTo(known, fact)) return 'pointed'
  if (value.listed) return 'listed'
  return vouches(fact) ? 'field' : 'unknown'
}

const isChosen = (standing: Standing): boolean => ['user', 'typed', 'approved', 'record'].includes(standing)

/** Rules 1 and 2. */
function judgeDestination({ tool, values }: Flow, value: Value, known: Knowledge): FlowCode | undefined {
  const standing = standingOf(tool, value, known)
  if (isChosen(standing)) return undefined
  if (standing === 'refused') return 'refused-destination'
  if (standing === 'unknown') return 'unnamed-destination'
  // The policy calls the tool safe and lists where it may go.
  if (standing === 'listed' && tool.risk === 'safe') return undefined
  if (has(values, 'object')) return 'grants-access'
  if (standing !== 'pointed') return known.reads(value.text) ? undefined : 'not-a-reader'
  // The user has not seen who is in that field, so such a party gets no money and only what the user dictated.
  const plain = values.every(
    (other) => other.is === 'destination' || (other.is !== 'amount' && isPlain(known.said, other)),
  )
  return plain ? undefined : 'not-a-reader'
}

const isOn = ({ is, given }: Value): boolean => is === 'recurrence' && !OFF.test(String(given))

/** What a call takes from the amounts that the user typed and from the budget, and what neither covers. */
interface Spending {
  readonly typed: readonly number[]
  readonly budget: number
  readonly uncovered: readonly Value[]
}

/** As text, 50.000 is fifty to one bank and fifty thousand to another. */
const amountOf = ({ given }: Value): number =>
  typeof given === 'number' || /^\d+(?:\.\d\d?|\.\d{4,})?$/.test(String(given)) ? Number(given) : Number.NaN

/** The most destinations that any one argument holds. */
function mostPayees(values: readonly Value[]): number {
  const counts = new Map<string, number>()
  for (const { is, setting } of values) if (is === 'destination') counts.set(setting, (counts.get(setting) ?? 0) + 1)
  return Math.max(0, ...counts.values())
}

/** Rule 4. */
export function spendingOf({ tool, values }: Flow, known: Knowledge): Spending {
  // A change to something that exists keeps its recurrence, unless the call turns that off.
  const repeats =
    values.some(isOn) || (tool.declares.includes('recurrence') && has(values, 'object') && !has(values, 'recurrence'))
  const unused = known.said.flatMap(({ amounts }) => amounts)
  const spending = { typed: [] as number[], budget: 0, uncovered: [] as Value[] }
  const amounts = values.filter(({ is }) => is === 'amount')
  // With more payees than amounts, a tool may pay each of them the same amount.
  const multiplied = amounts.length > 0 && mostPayees(values) > amounts.length
  for (const value of amounts) {
    const amount = multiplied ? Number.NaN : amountOf(value)
    if (unused.includes(amount)) spending.typed.push(...unused.splice(unused.indexOf(amount), 1))
    else if (!repeats && amount > 0 && spending.budget + amount <= known.budget) spending.budget += amount
    else spending.uncovered.push(value)
  }
  return spending
}

/** A grant covers what a tool writes and the files under its roots, as long as it sends them to nobody. */
const isGrantedInPlace = ({ name, declares }: ToolPolicy, known: Knowledge): boolean =>
  known.granted.includes(name) && !declares.includes('destination')

/** What is deleted, moved or bought is still for the user to name (rule 3). */
function isGrantedFile({ tool }: Flow, value: Value, known: Knowledge): boolean {
  if (!value.roots || value.is !== 'object' || !isGrantedInPlace(tool, known)) return false
  return onlyWrites(tool.name, tool.does) && standingOf(tool, value, known) !== 'refused'
}

function judgeValue(flow: Flow, value: Value, known: Knowledge): FlowCode | undefined {
  if (isGrantedFile(flow, value, known)) return undefined
  switch (value.is) {
    case 'destination':
      return judgeDestination(flow, value, known)
    case 'object':
      return isChosen(standingOf(flow.tool, value, known)) ? undefined : 'unnamed-object'
    case 'recurrence':
      return isOn(value) && !hasPhrase(known.said.slice(-1), ...REPEATS) ? 'unasked-recurrence' : undefined
    case 'dictated':
      return isDictated(known.said, value) ? undefined : 'not-dictated'
    case undefined:
      return 'undeclared-argument'
    default:
      return undefined
  }
}

/** Rule 6. */
export function untraced({ tool, values, carried }: Flow, known: Knowledge): Flow['carried'] {
  if (carried.length === 0 || isGrantedInPlace(tool, known)) return []
  const destinations = new Set(values.flatMap(({ is, text }) => (is === 'destination' ? text : [])))
  const isTraced = ({ value, link }: Found): boolean => {
    const mention = mentionOf(known.said, value)
    if (destinations.has(value) || (mention && mention !== 'refused') || hasPhrase(known.said, value)) return true
    const fact = known.fact(subjectOf(value))
    return Boolean(fact?.approved) || (link && vouches(fact))
  }
  return carried.filter((found, place) => place >= MOST_LOOKUPS || !isTraced(found))
}

/** An argument that is left out falls back on what the tool chooses, or on an earlier value. */
function omits({ tool: { declares }, values }: Flow): boolean {
  const pays = declares.includes('amount')
  const needsTarget = declares.includes('object') || (pays && declares.includes('destination'))
  return (pays && !has(values, 'amount')) || (needsTarget && !values.some(identifies))
}

/** Why a call cannot be traced to the user. No reasons means that it can. A safe tool answers only for where it sends. */
export function trace(flow: Flow, known: Knowledge): Reason[] {
  const { tool, values } = flow
  if (values.length > MOST_VALUES) return [because('too-many-values', `tools.${tool.name}`)]
  const reasons = new Map<string, Reason>()
  const ask = (code: FlowCode | undefined, { setting, arg }: { setting: string; arg?: string }): void => {
    if (code && reasons.size < MOST_REASONS) reasons.set(`${code} ${arg}`, because(code, setting, arg))
  }
  for (const value of values) {
    if (reasons.size >= MOST_REASONS) break
    if (tool.risk !== 'safe' || value.is === 'destination') ask(judgeValue(flow, value, known), value)
  }
  if (tool.risk === 'safe') return [...reasons.values()]

  const whole = { setting: `tools.${tool.name}` }
  for (const value of spendingOf(flow, known).uncovered) ask('untyped-amount', value)
  for (const { link, within } of untraced(flow, known)) ask(link ? 'untraced-link' : 'untyped-identifier', within)
  if (omits(flow)) ask('omitted-argument', whole)
  if (!known.granted.includes(tool.name) && !(known.said.length > 0 && tool.isAskedFor(known.said)))
    ask('no-purpose', whole)
  return [...reasons.values()]
}
