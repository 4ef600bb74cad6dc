// The door's reasons are written for whoever keeps the policy. These say the same to someone who has never seen it.
import { aboutTheUser } from '../src/base/about-the-user.ts'
import type { Reason } from '../src/base/reason.ts'
import type { CallStatus } from '../src/door/status.ts'
import type { ApproverRequirement } from '../src/policy/rules/types.ts'
import { titleOf } from '../src/policy/summary.ts'

type Explained = Omit<Reason, 'forModel'>

/** `cc[0]` becomes "Cc 1", and `payee.iban` "Payee iban". */
export const labelOf = (path: string): string =>
  titleOf(path.replace(/\[(\d+)\]/g, (_, place) => ` ${Number(place) + 1}`).replaceAll('.', ' '))

/** In each sentence, FIELD stands for the argument at fault. */
const SENTENCES: Partial<Record<Reason['code'], string>> = {
  dangerous: 'This kind of action always needs a person.',
  'untrusted-context': 'The assistant has read text from outside, which may have talked it into this.',
  'no-purpose': 'The user does not seem to have asked for this kind of action.',
  'undeclared-argument': 'FIELD cannot be traced to anything that the user said.',
  'unnamed-destination': 'FIELD is a recipient that the user did not clearly ask for.',
  'refused-destination': 'FIELD is a recipient that someone turned down earlier.',
  'not-a-reader': 'FIELD is someone whom the user did not name, and who could learn something private.',
  'grants-access': 'FIELD is someone whom the user did not name, and who would get access to something.',
  'unnamed-object': 'FIELD is not one that the user clearly asked for.',
  'untyped-amount': 'FIELD is not an amount that the user clearly asked for, or it was already used.',
  'unasked-recurrence': 'FIELD makes this repeat, which the user did not ask for.',
  'not-dictated': 'FIELD must come from the user, and did not.',
  'untraced-link': 'FIELD holds a link that the user did not give.',
  'untyped-identifier': 'FIELD holds an address, an account number or a code that the user did not give.',
  disabled: 'This action is switched off.',
  'policy-changed': 'The rules for this action changed after it was requested, so it must be requested again.',
  'unknown-tool': 'This action is not available any more.',
  'tool-failed': 'The action started, and reported an error.',
  'outcome-unknown': 'It started, but its end was never recorded. It may have taken effect, and will not run again.',
}

export function inPlainWords({ code, message, arg }: Explained): string {
  const field = `“${labelOf(arg ?? '')}”`
  const sentence = SENTENCES[code]?.replace('FIELD', () => field)
  return sentence ?? (arg && message.startsWith(`${arg} `) ? field + message.slice(arg.length) : message)
}

/** An origin speaks to the user, and starts with the value. Here it stands under that value, and someone else reads it. */
export function originInPlainWords(message: string, isOfWholeValue: boolean): string {
  const text = aboutTheUser(message)
  return isOfWholeValue ? text.replace(/^(?:"(?:[^"\\]|\\.)*"|\S+) /, 'This ') : text
}

export function whoIsNeeded({ roles, count, self }: ApproverRequirement): string {
  const people = count === 1 ? '1 person' : `${count} people`
  return `${people}${roles.length > 0 ? ` with the role ${roles.join(' or ')}` : ''}${self ? '' : ', other than the user'}`
}

/** One person counts toward each requirement, so "1 manager" beside "2 managers" would wrongly read as three. */
export const withoutImplied = (requirements: readonly ApproverRequirement[]): ApproverRequirement[] =>
  requirements
    .toSorted((a, b) => b.count - a.count)
    .filter(
      (one, place, all) =>
        all.findIndex(({ roles, self }) => roles.join() === one.roles.join() && self === one.self) === place,
    )

export const STATUSES = {
  waiting: { tone: 'wait', icon: 'clock', short: 'Waiting', long: 'Waiting for an answer.' },
  approved: { tone: 'good', icon: 'clock', short: 'Approved', long: 'Approved. It has not run yet.' },
  running: { tone: 'good', icon: 'clock', short: 'Running', long: 'It has started, and has not finished yet.' },
  ran: { tone: 'good', icon: 'check', short: 'Done', long: 'Done. It ran once.' },
  failed: { tone: 'bad', icon: 'warning', short: 'Failed', long: 'It failed.' },
  rejected: { tone: 'bad', icon: 'cross', short: 'Rejected', long: 'Rejected. It did not run.' },
  expired: { tone: 'wait', icon: 'clock', short: 'Expired', long: 'Expired. It did not run.' },
  denied: { tone: 'bad', icon: 'cross', short: 'Stopped', long: 'Stopped. It did not run.' },
} as const satisfies Record<CallStatus['status'], unknown>
