// What a conversation learns: from a result, from a call that starts, and from a person's answer.
import type { Json } from '../../base/json.ts'
import {
  type Action,
  actionsIn,
  type Flow,
  type FlowContext,
  isEvidence,
  labelResult,
  type ResultLabel,
  scopeOf,
  spendingOf,
  withoutAmounts,
} from '../../policy/flow/index.ts'
import type { ToolPolicy } from '../../policy/index.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import type { ConversationState } from '../state.ts'
import { type FactRow, type FlowState, factRow, type StoredSighting } from './flow-state.ts'

/** So many facts are kept for the whole of `redact.expire`. Further ones in that time are kept only for the task at hand. */
const MOST_FACTS = 20_000
const SHORT_EXPIRY_MS = 60 * 60_000
// Past any of these the door learns less, and so asks more.
const MOST_SIGHTINGS = 8
const MOST_READERS = 50
const MOST_SHARED_NAMES = 200

/** Stores which record has each name, and returns the names that several records now share. */
function noteNames(
  tx: Transaction,
  flowState: FlowState,
  { names, unlistedKind }: ResultLabel,
  before: ConversationState['shared'],
): ConversationState['shared'] {
  if (before === 'any') return before
  const shared = new Set(before)
  // Any of the records that were not listed may bear a name that is seen before or after.
  if (unlistedKind !== undefined) shared.add(flowState.everyNameKey(unlistedKind))
  for (const [kind, name, record] of names) {
    const [key, bearer] = [flowState.nameKey(kind, name), flowState.hash(record)]
    if ((tx.get(key) ?? bearer) === bearer) tx.set(key, bearer, flowState.expiry(tx))
    else shared.add(key)
  }
  return shared.size > MOST_SHARED_NAMES ? 'any' : [...shared]
}

/** Of a value's sightings, the strongest evidence is kept. */
const strength = ({ field, trusted, name, insiderLink }: StoredSighting): number =>
  (field ? 1 : 0) + (name ? 1 : 0) + (trusted || insiderLink ? 2 : 0)
const sightingKey = ({ batch, ...seen }: StoredSighting): string => JSON.stringify(seen)

function noteSightings(
  tx: Transaction,
  flowState: FlowState,
  sightings: ResultLabel['fields'],
  batch: string | undefined,
  expiryOfNew: number,
): void {
  const rows = new Map<Key<FactRow>, StoredSighting[]>()
  for (const [subject, seen] of sightings) {
    const key = flowState.factKey(subject)
    const list = rows.get(key) ?? []
    list.push({ ...seen, batch })
    rows.set(key, list)
  }
  for (const [key, fresh] of rows) {
    const row = factRow(tx, key)
    const distinct = new Map<string, StoredSighting>()
    for (const seen of [...(row?.seen ? tx.unseal(key, row.seen) : []), ...fresh])
      if (!distinct.has(sightingKey(seen))) distinct.set(sightingKey(seen), seen)
    const kept = [...distinct.values()].sort((a, b) => strength(b) - strength(a)).slice(0, MOST_SIGHTINGS)
    const evidence = kept.some(isEvidence) && { admits: true }
    tx.set(
      key,
      { ...row, ...evidence, seen: tx.seal(key, kept) },
      row?.refused ? null : row ? flowState.expiry(tx) : expiryOfNew,
    )
  }
}

/** What a tool's result tells the flow rules: a change to the store, and the rows that it needs. */
export interface ResultFacts {
  readonly keys: readonly string[]
  readonly apply: (tx: Transaction) => void
}

/** `batch` is the model message that made the call. */
export function factsOfResult(flowState: FlowState, tool: ToolPolicy, result: Json, batch?: string): ResultFacts {
  const label = labelResult(tool, result, flowState.user)
  const { fields, mentions, names } = label
  const rows = new Set([
    ...[...fields, ...mentions].map(([subject]) => flowState.factKey(subject)),
    ...names.map(([kind, name]) => flowState.nameKey(kind, name)),
  ])
  const apply = (tx: Transaction): void => {
    const state = flowState.read(tx)
    const { untrusted, readers } = state
    const resultReaders =
      label.readers === 'anyone' ? readers : label.readers.slice(0, MOST_READERS).map((one) => flowState.hash(one))
    const countNewRows = (): number => [...rows].filter((key) => !tx.has(key)).length
    const newRows = countNewRows()
    const expiry = flowState.expiry(tx)
    // Rows expire, so the count starts again once the first that it counted have.
    const counts = tx.now - (state.factsSince ?? 0) < expiry - tx.now
    const facts = counts ? state.facts : 0
    const expiryOfNew = facts + newRows <= MOST_FACTS ? expiry : Math.min(expiry, tx.now + SHORT_EXPIRY_MS)
    // Mentions only explain a question, so they may fill only half of the room.
    noteSightings(tx, flowState, facts < MOST_FACTS / 2 ? [...fields, ...mentions] : fields, batch, expiryOfNew)
    // Names are never dropped early, or the second record of a name would look like the only one.
    const shared = noteNames(tx, flowState, label, state.shared)
    flowState.change(tx, {
      untrusted: untrusted || !tool.trustedResult,
      readers:
        readers === 'anyone' || resultReaders === 'anyone'
          ? resultReaders
          : readers.filter((reader) => resultReaders.includes(reader)),
      shared,
      facts: facts + newRows - countNewRows(),
      ...(!counts && { factsSince: tx.now }),
      ...(batch !== undefined && state.before?.batch !== batch && { before: { batch, untrusted, readers } }),
    })
  }
  return { keys: [...flowState.keys, ...rows], apply }
}

/**
 * When a call starts, uses up the amounts that the user typed. The budget is charged only if the call would otherwise
 * have asked.
 */
export function spend(
  tx: Transaction,
  flowState: FlowState,
  flow: Flow,
  context: FlowContext,
  fromBudget: boolean,
): void {
  if (!flow.tool.declares.includes('amount') || flow.tool.risk === 'safe') return
  const scope = scopeOf(flow, context)
  const { typed, budget } = spendingOf(flow, scope)
  if (fromBudget && budget > 0) flowState.change(tx, { spent: flowState.read(tx).spent + budget })
  if (typed.length === 0) return
  const toRemove = [...typed]
  const usable = new Set(actionsIn(scope))
  // The earliest action that has an amount for this call gives it up.
  const isUsed = (amount: number, action: Action): boolean => {
    const at = usable.has(action) ? toRemove.indexOf(amount) : -1
    if (at >= 0) toRemove.splice(at, 1)
    return at >= 0
  }
  const messages = flowState.messages(tx).map((message, at) => ({
    ...message,
    authority: withoutAmounts(context.authorities[at] ?? message.authority, isUsed),
  }))
  flowState.saveMessages(tx, messages)
}

export function noteApproved(tx: Transaction, flowState: FlowState, keys: readonly Key<FactRow>[], tool: string): void {
  for (const key of keys) {
    const { approved = [], refused, ...rest } = factRow(tx, key) ?? {}
    tx.set(key, { ...rest, approved: [...new Set([...approved, tool])] }, flowState.expiry(tx))
  }
}

/** Kept for good, or a later result could teach the value again. */
export function noteRefused(tx: Transaction, keys: readonly Key<FactRow>[]): void {
  for (const key of keys) {
    const { approved, ...rest } = factRow(tx, key) ?? {}
    tx.set(key, { ...rest, refused: true })
  }
}

export function grant(tx: Transaction, flowState: FlowState, tool: string): void {
  flowState.change(tx, { granted: [...new Set([...flowState.read(tx).granted, tool])] })
}
