// A call's arguments as single values, each with what the policy says it is.
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import { childPath } from '../../schema/index.ts'
import { type ArgumentSpec, hasConstraint } from '../argument-spec.ts'
import type { Constraint } from '../constraints/constraint.ts'
import { normalForm } from './identifiers.ts'
import type { ArgumentKind, Declared, Role, Value } from './value.ts'

/** A call with more values than this is not traced. */
export const MOST_VALUES = 10_000

/** The words of a name in code, such as `fileId` or `send_email`. */
export const wordsInName = (name: string): string[] =>
  name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean)

/** The policy's naming convention. Stored facts are keyed by kind, so it must not change. */
const NOT_A_KIND = /^(?:ids?|uuid|key|number|name|path|new)$/

/** What a name says that its value is: `file_ids` holds a `file`. */
export const kindOf = (name: string): string =>
  wordsInName(name)
    .filter((word) => !NOT_A_KIND.test(word))
    .join(' ')
    .replace(/(?<=[^s])s$/, '')

interface Node extends Declared, Pick<Constraint, 'isListed' | 'split'> {
  /** The user's own identity, which is no choice of the model's. */
  readonly isUser?: boolean
  readonly items?: Node | undefined
  readonly fields?: ReadonlyMap<string, Node> | undefined
}

export const roleOf = (entry: ArgumentSpec): Role | undefined =>
  entry.is ?? (hasConstraint(entry, 'recipient') || hasConstraint(entry, 'url') ? 'destination' : undefined)

/** What holds for a value holds for its parts, unless they say otherwise. */
function nodeOf(entry: ArgumentSpec, name: string, outer: Partial<Node>): Node {
  const { constraints, keywords, setting, items, properties } = entry
  const enumerated = 'enum' in keywords || 'const' in keywords
  const declared: Node = {
    enumerated,
    ruled: constraints.length > 0 || outer.ruled,
    is: roleOf(entry) ?? outer.is,
    setting,
    kind: entry.kind ? kindOf(entry.kind) : kindOf(name) || (outer.kind ?? ''),
    isListed: enumerated ? () => true : (constraints.find((rule) => rule.isListed) ?? outer).isListed,
    roots: (constraints.find((rule) => rule.roots) ?? outer).roots,
    split: (constraints.find((rule) => rule.split) ?? outer).split,
  }
  return {
    ...declared,
    isUser: hasConstraint(entry, 'owner'),
    items: items && nodeOf(items, '', declared),
    fields: properties && new Map(Array.from(properties, ([key, field]) => [key, nodeOf(field, key, declared)])),
  }
}

function collect(value: Json, node: Node, arg: string, values: Value[]): void {
  if (value === null || node.isUser) return
  const { is, setting, kind, isListed, roots } = node
  if (Array.isArray(value)) {
    for (const [i, item] of value.entries()) collect(item, node.items ?? node, childPath(arg, i), values)
  } else if (isObject(value)) {
    for (const [key, field] of Object.entries(value as JsonObject)) {
      const named = node.fields?.get(key)
      // A key that the policy does not name was written by the model, so it is a value too, and is never quoted.
      if (!named && is) collect(key, node, arg, values)
      const unnamed = { is, setting: arg ? setting : `${setting}.${key}`, kind, isListed, roots }
      collect(field, named ?? unnamed, named || !arg ? childPath(arg, key) : arg, values)
    }
  } else if (value !== '' || is === 'dictated') collectOne(value, node, arg, values)
}

function collectOne(value: Value['given'], node: Node, arg: string, values: Value[]): void {
  const { is, setting, kind, isListed, roots, enumerated, ruled, split } = node
  // Such a call asks in any case. If it is approved, it must still use up its amounts.
  if (values.length > MOST_VALUES && is !== 'amount') return
  const parts = split && typeof value === 'string' ? split(value) : [{ party: value, shown: undefined }]
  for (const { party: given, shown } of parts) {
    const text = is === 'destination' || is === 'object' ? normalForm(String(given)) : ''
    values.push({
      is,
      setting,
      kind,
      listed: isListed?.(String(given)) ?? false,
      roots,
      enumerated,
      ruled,
      arg,
      given,
      text,
    })
    // A display name is the model's own text, and the recipients read it.
    if (shown) values.push({ is: 'text', setting, kind, listed: false, roots, arg, given: shown, text: '' })
  }
}

function kindsIn({ is, kind, items, fields }: Node): ArgumentKind[] {
  const parts = [...(items ? [items] : []), ...(fields?.values() ?? [])]
  return [...(is ? [{ is, kind }] : []), ...parts.flatMap(kindsIn)]
}

/** The role and kind of each argument that has a role, and of each of its parts. */
export const argumentKindsOf = (args: ArgumentSpec): ArgumentKind[] => kindsIn(nodeOf(args, '', {}))

/** The tree is built on first use: most calls are never traced. */
export function compileValues(args: ArgumentSpec): (given: JsonObject) => Value[] {
  let top: Node | undefined
  return (given) => {
    const values: Value[] = []
    top ??= nodeOf(args, '', {})
    collect(given, top, '', values)
    return values
  }
}
