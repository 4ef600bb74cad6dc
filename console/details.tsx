// The parts of a card that say what a call is, why it needs a person, and where it stands.
import type { JSX } from 'preact'
import type { Json } from '../src/base/json.ts'
import type { Reason } from '../src/base/reason.ts'
import { visible } from '../src/base/visible.ts'
import type { CallStatus } from '../src/door/status.ts'
import type { Approval } from '../src/door/types.ts'
import { titleOf } from '../src/policy/summary.ts'
import { Icon, Reasons } from './parts.tsx'
import { pathsOf, Text, Value } from './text.tsx'
import { Time } from './time.tsx'
import { inPlainWords, originInPlainWords, STATUSES, whoIsNeeded, withoutImplied } from './words.ts'

/** An origin of these kinds is about a link or an address inside the value. */
const WITHIN_TEXT = ['untraced-link', 'untyped-identifier']

/** Where the values at some places came from. One that is a reason for the question stands out, unless it is on file. */
export function Origins({ of, at }: { readonly of: Approval; readonly at: (arg: string) => boolean }): JSX.Element {
  const notes = of.origins.filter(({ arg }) => at(arg))
  return (
    <>
      {notes.map(({ arg, message, onFile }, place) => {
        const reason = of.reasons.find((one) => one.arg === arg)
        const value = Object.hasOwn(of.args, arg) ? JSON.stringify(of.args[arg]) : undefined
        const isOfWholeValue = !WITHIN_TEXT.includes(reason?.code ?? '') && message.startsWith(`${value} `)
        const warns = onFile ? onFile === 'look-alike' : reason !== undefined
        return (
          <p key={place} class={warns ? `origin questioned ${onFile ?? ''}` : 'origin'}>
            <Icon name={warns ? 'warning' : 'from'} />
            <Text of={originInPlainWords(message, isOfWholeValue)} sentence />
          </p>
        )
      })}
    </>
  )
}

export function Sentences({ of }: { readonly of: readonly Omit<Reason, 'forModel'>[] }): JSX.Element {
  return (
    <ul class="sentences">
      {[...new Set(of.map(inPlainWords))].map((sentence) => (
        <li key={sentence}>
          <Text of={sentence} sentence />
        </li>
      ))}
    </ul>
  )
}

/** The sentence may leave an argument out, so every one is listed in full. */
export function Arguments({
  args,
  approval,
}: {
  readonly args: Json
  readonly approval?: Approval | undefined
}): JSX.Element {
  const paths = new Set(pathsOf(args))
  const note = approval && ((path: string) => [<Origins key={path} of={approval} at={(arg) => arg === path} />])
  return (
    <>
      <div class="arguments plain">
        <Value of={args} note={note} plain />
      </div>
      {approval && <Origins of={approval} at={(arg) => !paths.has(arg)} />}
    </>
  )
}

export function Question({ of: { request, reasons } }: { readonly of: Approval }): JSX.Element {
  return (
    <>
      <section>
        <h3>What the user asked for</h3>
        {request.length === 0 && <p class="soft">No message from the user is on record.</p>}
        {request.map((message, place) => (
          <blockquote key={place}>
            <Text of={message} lines />
          </blockquote>
        ))}
      </section>
      {reasons.length > 0 && (
        <section class="why">
          <h3>Why a person is needed</h3>
          <div class="notice wait">
            <Sentences of={reasons} />
          </div>
        </section>
      )}
    </>
  )
}

/** An obstacle comes from records that were read afresh, so the stored ones may seem to contradict it. */
export function Records({
  of: { records },
  mayBeStale,
}: {
  readonly of: Approval
  readonly mayBeStale: boolean
}): JSX.Element {
  return (
    <>
      {records.map(({ from, kind, id, record }) => (
        <section key={`${from} ${kind} ${id}`} class="record">
          <h3>
            {titleOf(kind)} <Text of={id} />, as the rules saw it
          </h3>
          {mayBeStale && <p class="soft">This is an earlier copy. It may have changed while the call waited.</p>}
          <div class="arguments plain">
            <Value of={record} plain />
          </div>
        </section>
      ))}
    </>
  )
}

export function RawCall({
  call,
  shown,
}: {
  readonly call: CallStatus
  readonly shown: Approval | undefined
}): JSX.Element {
  const json = JSON.stringify(shown?.args ?? call.args, null, 2)
  return (
    <details class="raw">
      <summary>Technical details</summary>
      <div class="stack">
        <pre>{`${call.tool} ${json}`.split('\n').map(visible).join('\n')}</pre>
        <Reasons of={shown?.reasons ?? call.reasons} />
      </div>
    </details>
  )
}

const ANSWERS = { approved: 'approved', edited: 'edited and approved', rejected: 'rejected' }

/** Who has answered, and who still must. */
export function People({
  call,
  shown,
}: {
  readonly call: CallStatus
  readonly shown: Approval | undefined
}): JSX.Element | null {
  const needed = withoutImplied(shown?.approvers ?? [])
  const lastEdit = call.answers.findLastIndex(({ answer }) => answer === 'edited')
  if (call.answers.length + needed.length === 0) return null
  return (
    <ul class="people" aria-label="Answers">
      {call.answers.map(({ by, at, answer, reason }, place) => (
        <li key={place} class={answer === 'rejected' ? 'bad' : 'good'}>
          <Icon name={answer === 'rejected' ? 'cross' : 'check'} />
          <span>
            <strong>
              <Text of={by} />
            </strong>{' '}
            {ANSWERS[answer]}
            {place < lastEdit && ' an earlier version'}
            {reason && ': '}
            {reason && <Text of={reason} />}{' '}
            <small>
              <Time at={at} />
            </small>
          </span>
        </li>
      ))}
      {needed.map((requirement, place) => (
        <li key={`needed ${place}`} class="wait">
          <Icon name="clock" />
          <Text of={`Still needs ${whoIsNeeded(requirement)}.`} sentence />
        </li>
      ))}
    </ul>
  )
}

/** How the call ended, or how far it is. A call that only waits needs no such notice. */
export function Outcome({
  call: { status, reasons, error, obstacles },
}: {
  readonly call: CallStatus
}): JSX.Element | null {
  const isBlocked = obstacles.length > 0
  if (status === 'waiting' && !isBlocked) return null
  const { tone, icon, long } = STATUSES[status]
  const blocked = status === 'waiting' ? 'Even if you approve, it cannot run now.' : 'Approved, but it cannot run now.'
  return (
    <div class={`notice ${isBlocked ? 'bad' : tone}`}>
      <Icon name={isBlocked ? 'warning' : icon} />
      <div>
        <strong>{isBlocked ? blocked : long}</strong>
        {obstacles.length + reasons.length > 0 && <Sentences of={[...obstacles, ...reasons]} />}
        {error && <Text of={error} lines />}
      </div>
    </div>
  )
}
