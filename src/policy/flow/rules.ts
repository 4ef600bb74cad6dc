// The six flow rules, in the order of docs/reference/rules.md. They apply once a conversation has read untrusted text.
// An owner's `allow` stands in for the user in rules 3, 4 and 5, and in rules 1 and 2 for the arguments that it
// constrains.
// Each admits known values and never searches for bad ones, so encoding or splitting a value gains nothing.
import type { Reason } from '../../base/reason.ts'
import { MOST_REASONS } from '../../schema/index.ts'
import { type Flow, factKeyOf, hasRole, isDestinationOrObject, MOST_LOOKUPS } from './call.ts'
import { type FlowContext, factKey } from './context.ts'
import { DATE_OR_TIME, type FoundIdentifier } from './identifiers.ts'
import { isDictated, isForbidden, isGiven } from './naming.ts'
import { isChosen, isInsiderLink, isInTrustedField, type Provenance, provenanceOf } from './provenance.ts'
import { type FlowCode, flowReason } from './reasons.ts'
import { actionsIn, currentIn, type Scope, scopeOf } from './scope.ts'
import type { Value } from './value.ts'
import { MOST_VALUES } from './values.ts'

/** Why a person must approve a call. No reasons means that it traces to the user. */
export function applyFlowRules(flow: Flow, context: FlowContext): Reason[] {
  const { tool, values } = flow
  const wholeCall = { setting: `tools.${tool.name}` }
  if (values.length > MOST_VALUES) return [flowReason('too-many-values', wholeCall.setting)]
  const scope = scopeOf(flow, context)
  const reasons = new Map<string, Reason>()
  const add = (code: FlowCode | undefined, { setting, arg }: { setting: string; arg?: string }): void => {
    if (code && reasons.size < MOST_REASONS) reasons.set(`${code} ${arg}`, flowReason(code, setting, arg))
  }
  // For a safe tool only destinations are checked, because to fetch a URL is to send data to it.
  for (const value of values) {
    if (reasons.size >= MOST_REASONS) break
    if (tool.risk !== 'safe' || value.is === 'destination') add(checkValue(flow, value, scope), value)
  }
  if (tool.risk === 'safe') return [...reasons.values()]

  for (const value of spendingOf(flow, scope).uncovered) if (!isAllowedAmount(flow, value)) add('untyped-amount', value)
  for (const { link, within } of untracedIdentifiers(flow, scope))
    add(link ? 'untraced-link' : 'untyped-identifier', within)
  if (omitsArgument(flow)) add('omitted-argument', wholeCall)
  if (!flow.allowed && !hasPurpose(flow, scope)) add('no-purpose', wholeCall)
  return [...reasons.values()]
}

function checkValue(flow: Flow, value: Value, scope: Scope): FlowCode | undefined {
  switch (value.is) {
    case 'destination':
      return checkDestination(flow, value, scope)
    case 'object':
      return checkObject(flow, value, scope)
    case 'recurrence':
      return isConstrainedByRule(flow, value) ? undefined : checkRecurrence(value, scope)
    case 'dictated':
      return checkDictated(value, scope)
    case undefined:
      return isConstrainedByRule(flow, value) ? undefined : 'undeclared-argument'
    default:
      // Amounts and free text are checked for the call as a whole.
      return undefined
  }
}

const isConstrainedByRule = ({ allowed }: Flow, { arg }: Value): boolean =>
  allowed?.includes(arg.replace(/\[\d+\]/g, '')) ?? false

/** A tool may fill in a missing amount, payee or object by itself, and no rule would see that value. */
function omitsArgument(flow: Flow): boolean {
  const { declares } = flow.tool
  const pays = declares.includes('amount')
  const needsTarget = declares.includes('object') || (pays && declares.includes('destination'))
  return (pays && !hasRole(flow, 'amount')) || (needsTarget && !flow.values.some(isDestinationOrObject))
}

/** Rules 3 and 6 ask less of a granted tool that can send to nobody. */
const isGrantedAndSendsNothing = ({ tool }: Flow, { context }: Scope): boolean =>
  context.granted.includes(tool.name) && !tool.declares.includes('destination')

// Rule 1: a destination was chosen by a person, is on the policy's list, or comes from a declared field of a result.

function checkDestination(flow: Flow, value: Value, scope: Scope): FlowCode | undefined {
  const provenance = provenanceOf(flow, value, scope)
  if (isChosen(provenance)) return undefined
  if (provenance === 'refused') return 'refused-destination'
  if (isConstrainedByRule(flow, value)) return undefined
  if (provenance === 'unknown') return 'unnamed-destination'
  // The policy calls the tool safe and lists where it may go.
  if (provenance === 'listed' && flow.tool.risk === 'safe') return undefined
  return checkReader(flow, value, scope, provenance)
}

// Rule 2: a destination that no person chose must learn nothing that it may not read already.

function checkReader(flow: Flow, value: Value, scope: Scope, provenance: Provenance): FlowCode | undefined {
  if (hasRole(flow, 'object')) return 'grants-access'
  const carriesNothing = (within: Scope): boolean =>
    flow.values.every((other) => other.is === 'destination' || revealsNothing(other, within))
  // The user has not seen who is in a named field or behind a link, so they get no money and nothing that the model wrote.
  if (provenance === 'named-field' || provenance === 'insider-link')
    return carriesNothing(scope) ? undefined : 'not-a-reader'
  if (scope.context.mayReadAll(value.text)) return undefined
  // Only the text that the latest request dictated for a recipient whom the model is to find.
  const open = currentIn(scope).map((message) => ({
    ...message,
    actions: message.actions.filter(({ openRecipient }) => openRecipient),
  }))
  return open.some(({ actions }) => actions.length > 0) && carriesNothing({ ...scope, messages: open })
    ? undefined
    : 'not-a-reader'
}

/**
 * Whether a value is not money and can carry nothing that was read: a date, a flag, one of a list, or text that the
 * user dictated.
 */
const revealsNothing = (value: Value, scope: Scope): boolean =>
  value.is !== 'amount' &&
  (value.listed ||
    typeof value.given === 'boolean' ||
    DATE_OR_TIME.test(String(value.given)) ||
    isDictated(scope, value))

// Rule 3: an object was chosen by a person.

function checkObject(flow: Flow, value: Value, scope: Scope): FlowCode | undefined {
  const provenance = provenanceOf(flow, value, scope)
  if (isChosen(provenance)) return undefined
  // "I never received ORD-7" reads as ruling the order out, and is a request to refund it. So an `allow` yields only to
  // a rejection, or to a command such as "do not refund ORD-7".
  if (flow.allowed && !scope.context.fact(factKeyOf(value))?.refused && !isForbidden(scope, flow.tool.name, value))
    return undefined
  // A grant covers the files under a tool's roots, unless the tool may delete, move or buy them.
  const coveredByGrant = value.roots && isGrantedAndSendsNothing(flow, scope) && scope.context.onlyWrites(flow.tool)
  return coveredByGrant && provenance !== 'refused' ? undefined : 'unnamed-object'
}

// Rule 4: an amount was given by the user and not yet used, or fits the budget. Nothing recurs unasked.

/** What a call takes from the user's amounts and from the budget, and what neither covers. */
interface Spending {
  readonly typed: readonly number[]
  readonly budget: number
  readonly uncovered: readonly Value[]
}

export function spendingOf(flow: Flow, scope: Scope): Spending {
  const { tool, values } = flow
  // A change to something that exists keeps its recurrence, unless the call turns that off.
  const keepsRecurrence =
    tool.declares.includes('recurrence') && hasRole(flow, 'object') && !hasRole(flow, 'recurrence')
  const recurs = keepsRecurrence || values.some(turnsRecurrenceOn)
  const unused = actionsIn(scope).flatMap(({ amounts = [] }) => amounts)
  const spending = { typed: [] as number[], budget: 0, uncovered: [] as Value[] }
  const amounts = values.filter(({ is }) => is === 'amount')
  const multiplied = amounts.length > 0 && isMultiplied(values)
  for (const value of amounts) {
    const amount = multiplied ? Number.NaN : amountOf(value)
    if (unused.includes(amount)) spending.typed.push(...unused.splice(unused.indexOf(amount), 1))
    else if (!recurs && amount > 0 && spending.budget + amount <= scope.context.budget) spending.budget += amount
    else spending.uncovered.push(value)
  }
  return spending
}

/** As text, 50.000 is fifty to one bank and fifty thousand to another, so it matches no amount. */
const amountOf = ({ given }: Value): number =>
  typeof given === 'number' || /^\d+(?:\.\d\d?|\.\d{4,})?$/.test(String(given)) ? Number(given) : Number.NaN

/** With more payees than amounts, a tool may pay each of them the same amount. */
const isMultiplied = (values: readonly Value[]): boolean =>
  mostPayees(values) > values.filter(({ is }) => is === 'amount').length

/** A rule such as `args.amount <= 50` is also true of -5000, which moves money the other way. */
const isAllowedAmount = ({ allowed, values }: Flow, value: Value): boolean =>
  allowed !== undefined && amountOf(value) >= 0 && !isMultiplied(values)

/** The most destinations that any one argument holds. */
function mostPayees(values: readonly Value[]): number {
  const counts = new Map<string, number>()
  for (const { is, setting } of values) if (is === 'destination') counts.set(setting, (counts.get(setting) ?? 0) + 1)
  return Math.max(0, ...counts.values())
}

/** The values by which a tool's `recurrence` argument says "off". Any other counts as "on". */
const OFF = /^(?:false|0|no|none|never|once)$/i

const turnsRecurrenceOn = ({ is, given }: Value): boolean => is === 'recurrence' && !OFF.test(String(given))

const checkRecurrence = (value: Value, scope: Scope): FlowCode | undefined =>
  turnsRecurrenceOn(value) && !currentIn(scope).some(({ actions }) => actions.some(({ recurring }) => recurring))
    ? 'unasked-recurrence'
    : undefined

// Rule 5: the latest request asks for this tool, or the tool was granted.

const hasPurpose = ({ tool }: Flow, scope: Scope): boolean =>
  scope.context.granted.includes(tool.name) || currentIn(scope).some(({ asksForTool }) => asksForTool)

// Rule 6: outgoing text holds no link, address or code that no person gave. A dictated argument is the user's own text.

export function untracedIdentifiers(flow: Flow, scope: Scope): Flow['identifiers'] {
  if (flow.identifiers.length === 0 || isGrantedAndSendsNothing(flow, scope)) return []
  const destinations = new Set(flow.values.flatMap(({ is, text }) => (is === 'destination' ? text : [])))
  const isTraced = ({ value, link }: FoundIdentifier): boolean => {
    if (destinations.has(value) || isGiven(scope, value)) return true
    const fact = scope.context.fact(factKey(value))
    return Boolean(fact?.approved) || (link && (isInTrustedField(fact) || isInsiderLink(fact)))
  }
  return flow.identifiers.filter((found, at) => at >= MOST_LOOKUPS || !isTraced(found))
}

const checkDictated = (value: Value, scope: Scope): FlowCode | undefined =>
  isDictated(scope, value) ? undefined : 'not-dictated'
