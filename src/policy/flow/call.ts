// A call as the flow rules see it. It is worked out before the store is asked, and says which facts to fetch.
import type { Json, JsonObject } from '../../base/json.ts'
import type { ToolPolicy } from '../types.ts'
import { factKey } from './context.ts'
import { type FoundIdentifier, identifiersIn, isNetworkAddress, normalForm } from './identifiers.ts'
import type { Role, Value } from './value.ts'

export interface Flow {
  readonly tool: ToolPolicy
  readonly values: readonly Value[]
  /** The links, addresses and codes in its free text. */
  readonly identifiers: readonly (FoundIdentifier & { readonly within: Value })[]
  /**
   * Set if one of the owner's rules allows the call. It lists the arguments whose values the rule's condition
   * constrains, such as `to`.
   */
  readonly allowed?: readonly string[] | undefined
}

/** Past this many values or identifiers, the rest are not looked up, and so count as unknown. */
export const MOST_LOOKUPS = 500

export function flowOf(tool: ToolPolicy, args: JsonObject): Flow {
  if (tool.risk !== 'safe') {
    const values = tool.valuesOf(args)
    return { tool, values, identifiers: identifiersInText(values) }
  }
  // Most calls are lookups that send nothing.
  const maySend = tool.declares.includes('destination') || mayHoldAddress(args)
  return { tool, values: maySend ? withUndeclaredDestinations(tool.valuesOf(args)) : [], identifiers: [] }
}

const mayHoldAddress = (value: Json): boolean =>
  typeof value === 'string'
    ? isNetworkAddress(value.trim())
    : typeof value === 'object' && value !== null && Object.values(value).some(mayHoldAddress)

/** In these, `user.name` is more likely code or a file than a host. */
const LOCAL_ARGUMENT = /pattern|glob|regex|file|path/i

/** A URL or host in an argument that the policy says nothing of is a destination: `get_feed(source)` fetches it. */
function withUndeclaredDestinations(values: readonly Value[]): readonly Value[] {
  // A tool that works on local files takes any text as their content.
  if (values.some(({ roots }) => roots)) return values
  return values.map((value) => {
    const text = String(value.given).trim()
    const isFree =
      !value.is && !value.ruled && !value.listed && (text.includes('//') || !LOCAL_ARGUMENT.test(value.arg))
    return isFree && isNetworkAddress(text) ? { ...value, is: 'destination', text: normalForm(text) } : value
  })
}

/**
 * The distinct identifiers in the call's free text. It stops one past `MOST_LOOKUPS`, so that rule 6 can tell that
 * there were too many.
 */
function identifiersInText(values: readonly Value[]): Flow['identifiers'] {
  const identifiers = new Map<string, Flow['identifiers'][number]>()
  for (const within of values) {
    if (within.is !== 'text' || within.listed) continue
    for (const found of identifiersIn(String(within.given))) {
      identifiers.set(`${within.setting} ${found.link} ${found.value}`, { ...found, within })
      if (identifiers.size > MOST_LOOKUPS) return [...identifiers.values()]
    }
  }
  return [...identifiers.values()]
}

export const hasRole = ({ values }: Flow, role: Role): boolean => values.some(({ is }) => is === role)

export const isDestinationOrObject = ({ is }: Value): boolean => is === 'destination' || is === 'object'

export const factKeyOf = ({ is, text, kind }: Value): string => factKey(text, is === 'object' ? kind : undefined)

/** The fact keys of the call's destinations and objects. A person's approval or rejection is remembered under these. */
export const approvalFactKeys = ({ values }: Flow): string[] =>
  [...new Set(values.filter(isDestinationOrObject).map(factKeyOf))].slice(0, MOST_LOOKUPS)

/** The keys of all the facts that the flow rules may ask for. */
export function allFactKeys(flow: Flow): string[] {
  const subjects = [...approvalFactKeys(flow), ...flow.identifiers.map(({ value }) => factKey(value))]
  return [...new Set(subjects)].slice(0, MOST_LOOKUPS)
}
