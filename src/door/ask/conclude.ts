// The end of a model call: read the value, record the decision, and only then hand anything over.
import { messageOf } from '../../base/error.ts'
import type { Reason } from '../../base/reason.ts'
import { readAs } from '../../reply/index.ts'
import type { DoorEvent } from '../../store/record.ts'
import { denied } from '../call/calls.ts'
import { plainOutcome } from '../call/tell.ts'
import { because } from '../reasons.ts'
import { remember, seenKey } from '../seen.ts'
import type { Exchange } from './exchange.ts'
import { why } from './reasons.ts'
import type { Reception } from './reception.ts'
import { type AskOptions, type Reply, type Status, Stop } from './types.ts'

export interface Result {
  /** Absent if the reply is an answer. */
  readonly stop: Stop | undefined
  readonly reception: Reception | undefined
  /** What the user has already been given. */
  readonly streamed: string
  readonly read?: Pick<Reply, 'value' | 'source' | 'reasons'>
}

type Concluded = Omit<Reply, 'times'>

const SHOWN_KEPT = 1000
const LONGEST_ERROR = 10_000

const eventFor = (status: Status): DoorEvent['event'] =>
  status === 'answered' || status === 'refused' || status === 'withheld' ? status : 'unanswered'

/** Reads the reply against its schema or labels. One that is unusable, for whatever cause, hands over to the fallback. */
export async function readValue({ plan }: Exchange, result: Result, options: AskOptions): Promise<Result> {
  const { stop, reception } = result
  const unwanted = stop ? stop.status === 'refused' || stop.status === 'cancelled' : reception?.calls.length
  if (plan.shape === undefined || unwanted) return result
  const reply = stop ? { refused: stop.reason } : (reception?.outlet.text ?? '')
  const { failures, ...answer } = await readAs(reply, plan.shape, {
    fallback: options.fallback,
    default: options.default,
  })
  const [first, ...later] = failures.map(({ reason }) => reason)
  return {
    ...result,
    stop: stop ?? (first && new Stop('withheld', first)),
    read: { ...(answer.source !== 'none' && answer), reasons: later },
  }
}

function textOf({ stop, reception, streamed, read }: Result): string {
  if (!reception || stop?.status === 'withheld' || stop?.status === 'failed' || stop?.status === 'cancelled')
    return streamed
  return reception.cleared || read?.source === 'model' ? reception.outlet.text : streamed
}

/** An error may quote a key or the prompt. */
const masked = ({ rules, vault }: Exchange, error: unknown): string =>
  rules.masker.plain(messageOf(error), vault).slice(0, LONGEST_ERROR)

export async function conclude(exchange: Exchange, result: Result): Promise<Concluded> {
  const { rules, who, vault, shownKey } = exchange
  const { stop, reception, read } = result
  const status = stop?.status ?? 'answered'
  const text = textOf(result)
  const proposed = (reception?.calls ?? []).map((call) => ({ ...call, fault: stop?.reason ?? call.fault }))
  const refusals = proposed.flatMap(({ id, tool, fault }) =>
    fault ? plainOutcome({ id, tool, ending: denied(fault) }) : [],
  )
  const logged: Reason[] = [
    ...(stop ? [stop.reason] : []),
    ...(read?.reasons ?? []),
    ...(reception?.outlet.removed ?? []),
  ]
  const shown = [...(reception?.outlet.shown ?? [])]
  const own = refusals.map(({ forModel }) => seenKey(rules.ledger.store, who, 'tool', forModel))
  const life = rules.policy.redact.expire

  await vault.save([shownKey, ...own], (tx) => {
    for (const key of own) remember(tx, key, { own: true }, life)
    if (shown.length > 0) {
      const earlier = (tx.get(shownKey) ?? []).filter((placeholder) => !reception?.outlet.shown.has(placeholder))
      tx.set(shownKey, [...earlier, ...shown].slice(-SHOWN_KEPT), tx.now + life)
    }
    for (const { id, tool, reasons } of refusals) tx.record(exchange.event('denied', reasons, { id, tool }))
    tx.record(exchange.event(eventFor(status), logged))
  })

  const calls = proposed.map(({ id, tool, args }) => ({ id, tool, args: stop ? {} : args }))
  const content = text && status !== 'withheld' && status !== 'failed' ? (reception?.outlet.written ?? '') : ''
  const opaque = stop ? undefined : reception?.opaque
  return {
    ...read,
    status,
    text,
    calls: proposed.flatMap(({ fault, ...call }) => (fault ? [] : call)),
    denied: refusals,
    reasons: [...logged, ...exchange.findings],
    message: {
      role: 'assistant',
      content,
      ...(calls.length > 0 && { calls }),
      ...(opaque !== undefined && { opaque }),
    },
    ...(stop?.error !== undefined && { error: masked(exchange, stop.error) }),
  }
}

/** The log cannot take the decision, so nothing more is released. The listener at least hears of it. */
export function unrecorded(exchange: Exchange, { stop, streamed }: Result, error: unknown): Concluded {
  const earlier = stop && stop.reason !== why.checkFailed ? [stop.reason] : []
  const reasons = [because.storeFailed(masked(exchange, error)), ...earlier]
  exchange.rules.ledger.announce(exchange.event('unanswered', reasons))
  return {
    status: 'failed',
    text: streamed,
    calls: [],
    denied: [],
    reasons,
    message: { role: 'assistant', content: '' },
  }
}
