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
const SENTENCES = {
  user: 'is you.',
  typed: 'is in your own words.',
  approved: 'was approved earlier.',
  refused: 'was refused earlier.',
  listed: "is on the policy's list; you did not name it.",
}

function placeOf({ tool, field, by, kind }: Sighting): string {
  const record = `${kind ? `the ${kind}` : 'a record'}${by ? ` from ${quoted(by)}` : ''}`
  const source = kind || by ? `${record} that ${tool} returned` : `what ${tool} returned`
  return field ? `the ${field} field of ${source}` : `the text of ${source}`
}

function unnamed(fact: Fact | undefined): string {
  const seen = fact?.seen?.() ?? []
  if (seen.length === 0) return 'was not named by you. Where the model got it is not known.'
  const places = [...new Set(seen.map(placeOf))]
  const more = places.length > 2 ? ' and elsewhere' : ''
  return `appears ${more ? '' : 'only '}in ${places.slice(0, 2).join(' and in ')}${more}; you did not name it.`
}

function originOf(flow: Flow, value: Value, known: Knowledge): string {
  const standing = standingOf(flow.tool, value, known)
  const fact = known.fact(subjectFor(value))
  const nameOf = (seen: Sighting | undefined): string => quoted(seen?.name ?? '')
  if (standing === 'record') return `belongs to ${nameOf(recordNamed(known, value, fact))}, which you named.`
  if (standing === 'pointed') return `is listed in ${nameOf(recordPointedTo(known, fact))}, which you named.`
  return standing === 'field' || standing === 'unknown' ? unnamed(fact) : SENTENCES[standing]
}

export function originsOf(flow: Flow, known: Knowledge): Origin[] {
  const origins: Origin[] = []
  const say = ({ arg }: Value, value: unknown, sentence: string): void => {
    origins.push({ arg, message: visible(`${typeof value === 'string' ? quoted(value) : value} ${sentence}`) })
  }
  const { typed } = spendingOf(flow, known)
  const notTyped = 'is not an amount that you typed and have not yet used.'
  for (const value of flow.values.filter(({ is }) => is && is !== 'text').slice(0, MOST_ORIGINS)) {
    const { is, given } = value
    if (identifies(value)) say(value, given, originOf(flow, value, known))
    if (is === 'amount') say(value, given, typed.includes(Number(given)) ? SENTENCES.typed : notTyped)
    if (is === 'dictated')
      say(value, given, isDictated(known.said, value) ? SENTENCES.typed : 'was not dictated by you.')
  }
  for (const { value, within } of untraced(flow, known).slice(0, MOST_ORIGINS))
    say(within, value, unnamed(known.fact(subjectOf(value))))
  return origins
}
