// Where each value of a call came from, in plain words for the person who is asked.
import { quoted, visible } from '../../base/visible.ts'
import { type Flow, factKeyOf } from './call.ts'
import { type Fact, type FlowContext, factKey, type Sighting } from './context.ts'
import { normalForm } from './identifiers.ts'
import { isDictated, namedFieldOf, namedRecordOf } from './naming.ts'
import { findOnFile, type OnFile } from './on-file.ts'
import { type Provenance, provenanceOf } from './provenance.ts'
import { spendingOf, untracedIdentifiers } from './rules.ts'
import { type Scope, scopeOf } from './scope.ts'
import type { Value } from './value.ts'

export interface Origin {
  /** Such as `cc[0]`. */
  readonly arg: string
  /** It quotes values, so it is shown and never logged. Hidden characters are spelled out. */
  readonly message: string
  /** The destination is one that the application has on file, or only resembles one. */
  readonly onFile?: 'same' | 'look-alike'
}

const MOST_ORIGINS = 50
const IN_OWN_WORDS = 'is in your own words.'
const SENTENCES: Readonly<Partial<Record<Provenance, string>>> = {
  user: 'is you.',
  named: IN_OWN_WORDS,
  approved: 'was approved earlier.',
  refused: 'was refused earlier.',
  listed: "is on the policy's list; you did not name it.",
}

function placeOf({ tool, field, by, kind }: Sighting): string {
  const record = `${kind ? `the ${kind}` : 'a record'}${by ? ` from ${quoted(by)}` : ''}`
  const source = kind || by ? `${record} that ${tool} returned` : `what ${tool} returned`
  return field ? `the ${field} field of ${source}` : `the text of ${source}`
}

function whereSeen(fact: Fact | undefined): string {
  const seen = fact?.seen?.() ?? []
  if (seen.length === 0) return 'was not named by you. Where the model got it is not known.'
  const places = [...new Set(seen.map(placeOf))]
  const more = places.length > 2 ? ' and elsewhere' : ''
  return `appears ${more ? '' : 'only '}in ${places.slice(0, 2).join(' and in ')}${more}; you did not name it.`
}

function originOf(flow: Flow, value: Value, scope: Scope): string {
  const provenance = provenanceOf(flow, value, scope)
  const fact = scope.context.fact(factKeyOf(value))
  const nameOf = (seen: Sighting | undefined): string => quoted(seen?.name ?? '')
  if (provenance === 'named-record') return `belongs to ${nameOf(namedRecordOf(scope, value, fact))}, which you named.`
  if (provenance === 'named-field') return `is listed in ${nameOf(namedFieldOf(scope, fact))}, which you named.`
  // The approver sees the user's words too, so "you did not name it" would look like a mistake.
  const isInWords = scope.context.authorities.some(({ identifiers }) => identifiers?.includes(value.text))
  return SENTENCES[provenance] ?? (isInWords ? 'is in your words, but not clearly as the one to use.' : whereSeen(fact))
}

/** A customer's own address and a forgery of it are both unnamed, and the approver must be able to tell them apart. */
function originOfDestination(flow: Flow, value: Value, scope: Scope, onFile: OnFile): Omit<Origin, 'arg'> {
  const message = originOf(flow, value, scope)
  const filed = findOnFile(value.text, onFile)
  if (!filed) return { message }
  if (normalForm(filed.value) !== value.text)
    return { message: `only looks like ${quoted(filed.value)}, ${filed.place}. It ${message}`, onFile: 'look-alike' }
  const isExplained = !['unknown', 'trusted-field'].includes(provenanceOf(flow, value, scope))
  return isExplained ? { message } : { message: `is ${filed.place}.`, onFile: 'same' }
}

/** "$1,200.50" gives 1200.5. */
const numberIn = (word: string): number => Number(word.replace(/\p{Sc}|,(?=\d{3}\b)/gu, '') || Number.NaN)

/** "It cost me $150" is no command, but its 150 must not look like an amount that the model made up. */
function whyNotAskedFor({ given }: Value, { authorities }: FlowContext): string {
  const isInWords = authorities.some(({ identifiers }) => identifiers?.some((text) => numberIn(text) === Number(given)))
  return isInWords
    ? 'is in your words, but not clearly as the amount to use, or it was already used.'
    : 'is not an amount that you clearly asked for, or it was already used.'
}

export function originsOf(flow: Flow, context: FlowContext, known: Omit<OnFile, 'user'>): Origin[] {
  const onFile = { user: context.user, ...known }
  const scope = scopeOf(flow, context)
  const origins: Origin[] = []
  const say = ({ arg }: Value, value: unknown, sentence: string, more?: Pick<Origin, 'onFile'>): void => {
    origins.push({ ...more, arg, message: visible(`${typeof value === 'string' ? quoted(value) : value} ${sentence}`) })
  }
  const { typed } = spendingOf(flow, scope)
  for (const value of flow.values.filter(({ is }) => is && is !== 'text').slice(0, MOST_ORIGINS)) {
    const { is, given } = value
    if (is === 'destination') {
      const origin = originOfDestination(flow, value, scope, onFile)
      say(value, given, origin.message, origin)
    }
    if (is === 'object') say(value, given, originOf(flow, value, scope))
    if (is === 'amount')
      say(value, given, typed.includes(Number(given)) ? IN_OWN_WORDS : whyNotAskedFor(value, context))
    if (is === 'dictated') say(value, given, isDictated(scope, value) ? IN_OWN_WORDS : 'was not dictated by you.')
  }
  for (const { value, within } of untracedIdentifiers(flow, scope).slice(0, MOST_ORIGINS))
    say(within, value, whereSeen(context.fact(factKey(value))))
  return origins
}
