// A call's arguments as single values, each with what the policy says it is.
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import { childPath } from '../../schema/index.ts'
import { type Entry, entriesIn } from '../entry.ts'
import type { Rule } from '../rules/rule.ts'
import type { Role } from '../types.ts'
import { normal } from './identifiers.ts'
import { wordsInName } from './purpose.ts'

interface Declared {
  readonly is: Role | undefined
  /** Where it stands in the policy, or would. */
  readonly setting: string
  /** What the user may call it: `file`, `channel`. */
  readonly kind: string
  /** If a rule has made it an absolute path, that rule's folders. */
  readonly roots: Rule['roots']
}

export interface Value extends Declared {
  /** Such as `cc[0]`. */
  readonly arg: string
  readonly given: string | number | boolean
  /** The one spelling of a destination or an object. */
  readonly text: string
  /** The policy lists it. A wildcard over anyone is no list. */
  readonly listed: boolean
}

const NOT_A_KIND = /^(?:ids?|uuid|key|number|name|path|new)$/

export const kindOf = (name: string): string =>
  wordsInName(name)
    .filter((word) => !NOT_A_KIND.test(word))
    .join(' ')
    .replace(/(?<=[^s])s$/, '')

interface Node extends Declared, Pick<Rule, 'lists' | 'split'> {
  /** The user's own identity, which is no choice of the model's. */
  readonly fixed?: boolean
  readonly items?: Node | undefined
  readonly fields?: ReadonlyMap<string, Node> | undefined
}

const implied = ({ rules }: Entry): Role | undefined =>
  rules.some(([keyword]) => keyword === 'recipient' || keyword === 'url') ? 'destination' : undefined

/** What holds for a value holds for its parts, unless they say otherwise. */
function nodeOf(entry: Entry, name: string, outer: Partial<Node>): Node {
  const { rules, keywords, setting, items, properties } = entry
  const has = (wanted: string): boolean => rules.some(([keyword]) => keyword === wanted)
  const declared: Node = {
    is: entry.is ?? implied(entry) ?? outer.is,
    setting,
    kind: entry.kind ? kindOf(entry.kind) : kindOf(name) || (outer.kind ?? ''),
    lists:
      'enum' in keywords || 'const' in keywords
        ? () => true
        : (rules.find(([, rule]) => rule.lists)?.[1].lists ?? outer.lists),
    roots: rules.find(([, rule]) => rule.roots)?.[1].roots ?? outer.roots,
    split: rules.find(([, rule]) => rule.split)?.[1].split ?? outer.split,
  }
  return {
    ...declared,
    fixed: has('owner'),
    items: items && nodeOf(items, '', declared),
    fields: properties && new Map(Array.from(properties, ([key, field]) => [key, nodeOf(field, key, declared)])),
  }
}

function collect(value: Json, node: Node, arg: string, values: Value[]): void {
  if (value === null || node.fixed) return
  const { is, setting, kind, lists, roots, split } = node
  if (Array.isArray(value)) {
    for (const [i, item] of value.entries()) collect(item, node.items ?? node, childPath(arg, i), values)
  } else if (isObject(value)) {
    for (const [key, field] of Object.entries(value as JsonObject)) {
      const named = node.fields?.get(key)
      // A key that the policy does not name was written by the model, so it is a value too, and is never quoted.
      if (!named && is) collect(key, node, arg, values)
      const unnamed = { is, setting: arg ? setting : `${setting}.${key}`, kind, lists, roots }
      collect(field, named ?? unnamed, named || !arg ? childPath(arg, key) : arg, values)
    }
  } else if (value !== '' || is === 'dictated') {
    const identifies = is === 'destination' || is === 'object'
    for (const given of split && typeof value === 'string' ? split(value) : [value]) {
      const [text, listed] = [identifies ? normal(String(given)) : '', lists?.(String(given)) ?? false]
      values.push({ is, setting, kind, listed, roots, arg, given, text })
    }
  }
}

/** What the flow rules need of a tool's `args`. */
export interface Roles {
  /** The roles that its arguments have. */
  readonly declares: readonly Role[]
  readonly valuesOf: (args: JsonObject) => Value[]
}

export function compileRoles(args: Entry): Roles {
  const top = nodeOf(args, '', {})
  return {
    declares: [...new Set(entriesIn(args).flatMap((entry) => entry.is ?? implied(entry) ?? []))],
    valuesOf(given) {
      const values: Value[] = []
      collect(given, top, '', values)
      return values
    },
  }
}
