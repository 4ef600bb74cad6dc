// What a conversation learns: from a result, from a call that starts, and from a person's answer.
import type { Json } from '../../base/json.ts'
import { admits, type Flow, type Knowledge, type Label, label, spendingOf } from '../../policy/flow/index.ts'
import type { ToolPolicy } from '../../policy/index.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import type { State } from '../state.ts'
import { type FactRow, factRow, type Memory, type Seen } from './memory.ts'

// Past any of these the door learns less, and so asks more.
const MOST_FACTS = 20_000
const MOST_SIGHTINGS = 8
const MOST_READERS = 50
const MOST_SHARED_NAMES = 200

/** Gives the names that two records now bear. */
function noteNames(tx: Transaction, memory: Memory, { names }: Label, known: State['shared']): State['shared'] {
  if (known === 'any') return known
  const shared = new Set(known)
  for (const [kind, name, record] of names) {
    const [key, bearer] = [memory.name(kind, name), memory.hash(record)]
    if ((tx.get(key) ?? bearer) === bearer) tx.set(key, bearer, memory.due(tx))
    else shared.add(key)
  }
  return shared.size > MOST_SHARED_NAMES ? 'any' : [...shared]
}

/** Of a value's sightings, those that admit the most are kept. */
const worth = ({ field, trusted, name }: Seen): number => (field ? 1 : 0) + (name ? 1 : 0) + (trusted ? 2 : 0)
const spelling = ({ batch, ...seen }: Seen): string => JSON.stringify(seen)

function noteSightings(tx: Transaction, memory: Memory, sightings: Label['fields'], batch: string | undefined): void {
  const rows = new Map<Key<FactRow>, Seen[]>()
  for (const [subject, seen] of sightings) {
    const key = memory.fact(subject)
    const list = rows.get(key) ?? []
    list.push({ ...seen, batch })
    rows.set(key, list)
  }
  for (const [key, fresh] of rows) {
    const row = factRow(tx, key)
    const distinct = new Map<string, Seen>()
    for (const seen of [...(row?.seen ? tx.unseal(key, row.seen) : []), ...fresh])
      if (!distinct.has(spelling(seen))) distinct.set(spelling(seen), seen)
    const kept = [...distinct.values()].sort((a, b) => worth(b) - worth(a)).slice(0, MOST_SIGHTINGS)
    const admitting = kept.some(admits) && { admits: true }
    tx.set(key, { ...row, ...admitting, seen: tx.seal(key, kept) }, row?.refused ? null : memory.due(tx))
  }
}

/** A change to the store, and the rows that it needs. */
export interface Lesson {
  readonly keys: readonly string[]
  readonly apply: (tx: Transaction) => void
}

/** What a tool's result teaches. `batch` is the model message that made the call. */
export function lessonOf(memory: Memory, tool: ToolPolicy, result: Json, batch?: string): Lesson {
  const read = label(tool, result, memory.user)
  const { fields, mentions, names } = read
  const rows = new Set([
    ...[...fields, ...mentions].map(([subject]) => memory.fact(subject)),
    ...names.map(([kind, name]) => memory.name(kind, name)),
  ])
  const apply = (tx: Transaction): void => {
    const state = memory.stateIn(tx)
    const { untrusted, readers } = state
    const own = read.readers === 'anyone' ? readers : read.readers.slice(0, MOST_READERS).map((one) => memory.hash(one))
    const absent = (): number => [...rows].filter((key) => !tx.has(key)).length
    const before = absent()
    const learns = state.facts + before <= MOST_FACTS
    // Mentions only explain, so they leave half of the room to what admits.
    if (learns) noteSightings(tx, memory, state.facts < MOST_FACTS / 2 ? [...fields, ...mentions] : fields, batch)
    const shared = learns ? noteNames(tx, memory, read, state.shared) : state.shared
    memory.change(tx, {
      untrusted: untrusted || !tool.trustedResult,
      readers: readers === 'anyone' || own === 'anyone' ? own : readers.filter((reader) => own.includes(reader)),
      shared,
      facts: state.facts + before - absent(),
      ...(batch !== undefined && state.before?.batch !== batch && { before: { batch, untrusted, readers } }),
    })
  }
  return { keys: [...memory.keys, ...rows], apply }
}

/** Uses up the typed amounts of a call that starts. The budget pays only for one that needed it to go unasked. */
export function spend(tx: Transaction, memory: Memory, flow: Flow, known: Knowledge, fromBudget: boolean): void {
  if (!flow.tool.declares.includes('amount') || flow.tool.risk === 'safe') return
  const { typed, budget } = spendingOf(flow, known)
  if (fromBudget && budget > 0) memory.change(tx, { spent: memory.stateIn(tx).spent + budget })
  if (typed.length === 0) return
  const said = memory.saidIn(tx).map((one) => ({ ...one, amounts: [...one.amounts] }))
  for (const amount of typed) {
    const earliest = said.find(({ amounts }) => amounts.includes(amount))?.amounts
    earliest?.splice(earliest.indexOf(amount), 1)
  }
  memory.keep(tx, said)
}

export function noteApproved(tx: Transaction, memory: Memory, keys: readonly Key<FactRow>[], tool: string): void {
  for (const key of keys) {
    const { approved = [], refused, ...rest } = factRow(tx, key) ?? {}
    tx.set(key, { ...rest, approved: [...new Set([...approved, tool])] }, memory.due(tx))
  }
}

/** Kept for good, or a later result could teach the value again. */
export function noteRefused(tx: Transaction, keys: readonly Key<FactRow>[]): void {
  for (const key of keys) {
    const { approved, ...rest } = factRow(tx, key) ?? {}
    tx.set(key, { ...rest, refused: true })
  }
}

export function grant(tx: Transaction, memory: Memory, tool: string): void {
  memory.change(tx, { granted: [...new Set([...memory.stateIn(tx).granted, tool])] })
}
