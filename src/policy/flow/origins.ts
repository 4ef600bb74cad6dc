// Where each value of a call came from, in plain words for the person who is asked.
import { quoted, visible } from '../../base/visible.ts'
import { type Fact, type Knowledge, type Sighting, subjectOf } from './knowledge.ts'
import { isDictated, recordNamed, recordPointedTo } from './naming.ts'
import { type Flow, identifies, spendingOf, standingOf, subjectFor, untraced } from './trace.ts'
import type { Value } from './values.ts'

export interface Origin {
  /** Such as `cc[0]`. */
  readonly arg: string
  /** It quotes values, so it is shown and never logged. Hidden characters are spelled out. */
  readonly message: string
}

const MOST_ORIGINS = 50

function placeOf({ tool, field, by, kind }: Sighting): string {
  const record = `${kind ? `the ${kind}` : 'a record'}${by ? ` from ${quoted(by)}` : ''}`
  const source = kind || by ? `${record} that ${tool} returned` : `what ${tool} returned`
  return field ? `the ${field} field of ${source}` : `the text of ${source}`
}

function unnamed(fact: Fact | undefined): string {
  const seen = fact?.seen?.() ?? []
  if (seen.length === 0) return 'was not named by you, and is not among what was kept of the results.'
  const places = [...new Set(seen.map(placeOf))]
  const more = places.length > 2 ? ' and elsewhere' : ''
  return `appears ${more ? '' : 'only '}in ${places.slice(0, 2).join(' and in ')}${more}; you did not name it.`
}

function originOf(flow: Flow, value: Value, known: Knowledge): string {
  const fact = known.fact(subjectFor(value))
  const nameOf = (seen: Sighting | undefined): string => quoted(seen?.name ?? '')
  switch (standingOf(flow.tool, value, known)) {
    case 'user':
      return 'is you.'
    case 'typed':
      return 'is in your own words.'
    case 'approved':
      return 'was approved earlier.'
    case 'refused':
      return 'was refused earlier.'
    case 'record':
      return `belongs to ${nameOf(recordNamed(known, value, fact))}, which you named.`
    case 'pointed':
      return `is listed in ${nameOf(recordPointedTo(known, fact))}, which you named.`
    case 'listed':
      return "is on the policy's list; you did not name it."
    default:
      return unnamed(fact)
  }
}

export function originsOf(flow: Flow, known: Knowledge): Origin[] {
  const origins: Origin[] = []
  const say = ({ arg }: Value, value: unknown, sentence: string): void => {
    origins.push({ arg, message: visible(`${typeof value === 'string' ? quoted(value) : value} ${sentence}`) })
  }
  const { typed } = spendingOf(flow, known)
  for (const value of flow.values.filter(({ is }) => is && is !== 'text').slice(0, MOST_ORIGINS)) {
    const { is, given } = value
    const own = is === 'amount' ? typed.includes(Number(given)) : is === 'dictated' && isDictated(known.said, value)
    if (identifies(value)) say(value, given, originOf(flow, value, known))
    else if (own) say(value, given, 'is in your own words.')
    else if (is === 'amount') say(value, given, 'is not an amount that you typed and have not yet used.')
    else if (is === 'dictated') say(value, given, 'was not dictated by you.')
  }
  for (const { value, within } of untraced(flow, known).slice(0, MOST_ORIGINS))
    say(within, value, unnamed(known.fact(subjectOf(value))))
  return origins
}
