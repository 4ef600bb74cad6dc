// Where a destination or an object in a call comes from.
import { type Flow, factKeyOf } from './call.ts'
import type { Fact } from './context.ts'
import { normalForm } from './identifiers.ts'
import { isMentionedName, isNamed, isRuledOut, namedFieldOf, namedRecordOf } from './naming.ts'
import type { Scope } from './scope.ts'
import type { Value } from './value.ts'

/** The sources that a value can have. If several apply, the first one in this list counts. */
export type Provenance =
  /** The destination is the user. */
  | 'user'
  /** The user named it. */
  | 'named'
  /** The user ruled it out, or a person rejected a call to it. */
  | 'refused'
  /** A person approved it earlier. An object counts only for the same tool. */
  | 'approved'
  /** It belongs to a record that the user named. */
  | 'named-record'
  /** The destination stands in a field that the user named, of a record that the user named. */
  | 'named-field'
  /** The policy lists the destination. */
  | 'listed'
  /** The destination stood in a result's field that no outsider can write. */
  | 'trusted-field'
  /** A safe tool fetches a link that an insider wrote. */
  | 'insider-link'
  | 'unknown'

/** Whether a person picked this very value. */
export const isChosen = (provenance: Provenance): boolean =>
  ['user', 'named', 'approved', 'named-record'].includes(provenance)

export const isInTrustedField = (fact: Fact | undefined): boolean =>
  !fact?.refused && Boolean(fact?.evidence?.some(({ trusted }) => trusted))

export const isInsiderLink = (fact: Fact | undefined): boolean =>
  !fact?.refused && Boolean(fact?.evidence?.some(({ insiderLink }) => insiderLink))

export function provenanceOf({ tool }: Flow, value: Value, scope: Scope): Provenance {
  const { context } = scope
  const { user } = context
  const isDestination = value.is === 'destination'
  if (isDestination && user && value.text === normalForm(user)) return 'user'
  if (isNamed(scope, value)) return 'named'
  const fact = context.fact(factKeyOf(value))
  // A live list of objects may hold any word as a name, so only a fixed list vouches for an object.
  const vouchedFor = (isDestination ? value.listed : value.enumerated) || isInTrustedField(fact)
  if (vouchedFor && isMentionedName(scope, value.text)) return 'named'
  if (fact?.refused) return 'refused'
  if (namedRecordOf(scope, value, fact)) return 'named-record'
  if (isRuledOut(scope, value, fact)) return 'refused'
  if (isDestination ? fact?.approved : fact?.approved?.includes(tool.name)) return 'approved'
  if (!isDestination) return 'unknown'
  if (namedFieldOf(scope, fact)) return 'named-field'
  if (value.listed) return 'listed'
  if (isInTrustedField(fact)) return 'trusted-field'
  return tool.risk === 'safe' && isInsiderLink(fact) ? 'insider-link' : 'unknown'
}
