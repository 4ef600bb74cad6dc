// Checks what an `allow` condition reads, and finds which arguments it constrains. It runs on conditions that
// translate.ts accepts.
import type { ASTNode } from '@marcbachmann/cel-js'
import { LOOPS, type Names } from './translate.ts'
import type { ConstrainedArgument } from './types.ts'

/** Where a value lies in the data. A list's items have the path of the list, and `*` is a key that is computed. */
interface DataPath {
  readonly root: string
  readonly keys: readonly string[]
}

/** What a part of a condition comes from. */
interface Derivation {
  /** Set if it is a piece of the data as it stands, rather than something computed. */
  readonly path?: DataPath | undefined
  /** The model or an outsider can choose its value. To choose which record is read is not to choose what it holds. */
  readonly fromModel: boolean
  /** The model chose which items this list has, though not what each is. Joined or added up, they can spell anything. */
  readonly arranged?: boolean | undefined
  /** The arguments that are constrained whenever it is true. */
  readonly constrains?: readonly Restriction[]
  /** The arguments that are constrained whenever it is false, as one is by `has(args.cc)`. */
  readonly constrainsIfFalse?: readonly Restriction[]
}

interface Restriction extends ConstrainedArgument {
  /** The argument is left out, so none of its fields has a value either. */
  readonly absent?: boolean
}

type Bindings = ReadonlyMap<string, Derivation>

const EMAIL_DOMAIN = /^@[^\s@]+$/
const SITE = /^https?:\/\/[^\s/@]+\//

const isRecordPath = (path: DataPath | undefined): path is DataPath => path?.root === 'seen' || path?.root === 'lookup'

const startsWith = (keys: readonly string[], prefix: readonly string[]): boolean =>
  prefix.every((key, at) => keys[at] === key)

/** `asList` is for a loop over it, which shows how many items there are and nothing that is in them. */
function requireTrusted({ path }: Derivation, names: Names, asList = false): void {
  if (!isRecordPath(path)) return
  const [kind = '', id, ...fields] = path.keys
  for (const { name, trusted, id: idField } of names[path.root as 'seen' | 'lookup'].get(kind) ?? []) {
    const covers = (field: string): boolean =>
      startsWith(fields, field.split('.')) || (asList && startsWith(field.split('.'), fields))
    if (trusted === true || (id === undefined ? asList : [...trusted, idField ?? []].flat().some(covers))) continue
    const what = fields.length > 0 ? `the field ${fields.join('.')}` : 'the whole record'
    throw new Error(
      `An allow may read only trusted fields, and ${name} does not list ${what} of ${kind} under trusted. List it only if no outsider can write it. Otherwise test it in a rule that denies or asks.`,
    )
  }
}

/** An allow may read a record's id, but an id that is not trusted admits nothing: a stranger's address can be one. */
function isUntrustedId({ root, keys: [kind = '', ...rest] }: DataPath, names: Names): boolean {
  const sources = (root === 'seen' && names.seen.get(kind)) || []
  return sources.some(({ id = '', trusted }) => {
    const isId = rest.length === 0 || startsWith(rest.slice(1), id.split('.'))
    return isId && trusted !== true && !trusted.some((field) => startsWith(id.split('.'), field.split('.')))
  })
}

const constraintOn = ({ path }: Derivation, to: Derivation, partly = false): ConstrainedArgument[] =>
  path?.root === 'args' && !to.fromModel && !path.keys.includes('*') ? [{ path: path.keys, partly }] : []

/**
 * If either of two conditions may be the true one, only the arguments that both constrain are certain to be
 * constrained.
 */
function inBoth(left: readonly Restriction[] = [], right: readonly Restriction[] = []): Restriction[] {
  const shared = (one: Restriction, other: Restriction): Restriction[] => {
    if (one.absent && startsWith(other.path, one.path)) return [other]
    if (other.absent && startsWith(one.path, other.path)) return [one]
    return one.path.join() === other.path.join() ? [{ path: one.path, partly: one.partly || other.partly }] : []
  }
  const all = left.flatMap((one) => right.flatMap((other) => shared(one, other)))
  // Repeats would multiply with every further alternative.
  return [...new Map(all.map((one) => [JSON.stringify(one), one])).values()]
}

function derive(node: ASTNode, bindings: Bindings, names: Names): Derivation {
  const inner = (part: ASTNode, within = bindings): Derivation => derive(part, within, names)
  /** A part whose value goes into the result. */
  const used = (part: ASTNode, within = bindings): Derivation => {
    const derivation = inner(part, within)
    requireTrusted(derivation, names)
    return derivation
  }
  const computed = (...parts: readonly Derivation[]): Derivation => ({
    fromModel: parts.some((one) => one.fromModel || one.arranged),
  })

  switch (node.op) {
    case 'value':
      return computed()
    case 'id': {
      if (node.args === 'calls')
        throw new Error(
          'An allow may not read calls, since the model chose their arguments. Test them in a rule that denies or asks.',
        )
      const definition = names.defined.get(node.args)
      if (definition) return inner(definition, new Map())
      return bindings.get(node.args) ?? { path: { root: node.args, keys: [] }, fromModel: node.args === 'args' }
    }
    case '.':
    case '[]': {
      const [{ path, fromModel, arranged }, key] = [inner(node.args[0]), node.args[1]]
      const written = typeof key === 'string' ? key : key.op === 'value' ? key.args : used(key) && '*'
      const isId = isRecordPath(path) && path.keys.length === 1
      // One item of a list of arguments says nothing about the others, so its place is kept.
      const step = typeof written === 'string' ? [written] : isId || path?.root === 'args' ? ['*'] : []
      const reached = path && { root: path.root, keys: [...path.keys, ...step] }
      return { path: reached, fromModel: isRecordPath(reached) ? isUntrustedId(reached, names) : fromModel, arranged }
    }
    case 'list':
      return computed(...node.args.map((item) => used(item)))
    case 'map':
      return computed(...node.args.flat().map((item) => used(item)))
    case '!_': {
      const negated = used(node.args)
      return {
        ...computed(negated),
        constrains: negated.constrainsIfFalse ?? [],
        constrainsIfFalse: negated.constrains ?? [],
      }
    }
    case '-_':
      return computed(used(node.args))
    case '?:': {
      const [test, yes, no] = node.args.map((part) => used(part)) as [Derivation, Derivation, Derivation]
      return {
        ...computed(yes, no),
        constrains: inBoth(
          [...(test.constrains ?? []), ...(yes.constrains ?? [])],
          [...(test.constrainsIfFalse ?? []), ...(no.constrains ?? [])],
        ),
      }
    }
    case 'call':
    case 'rcall': {
      const name = node.args[0]
      const [first, ...rest] = node.op === 'call' ? node.args[1] : [node.args[1], ...node.args[2]]
      const [variable, ...bodies] = rest
      const binding = (value: Derivation): Bindings => new Map(bindings).set(String(variable?.args), value)
      if (name === 'bind') return inner(bodies[1] as ASTNode, binding(inner(bodies[0] as ASTNode)))
      const receiver = inner(first as ASTNode)
      requireTrusted(receiver, names, LOOPS.includes(name) || name === 'size')
      if (LOOPS.includes(name)) {
        // A loop over seen.KIND gives ids, which are not fields.
        const item = isRecordPath(receiver.path) && receiver.path.keys.length === 1 ? computed(receiver) : receiver
        const parts = bodies.map((body) => used(body, binding(item)))
        const arranged = computed(receiver, ...parts).fromModel
        if (name === 'filter') return { ...receiver, path: isRecordPath(item.path) ? item.path : undefined, arranged }
        if (name === 'map') return { fromModel: parts.at(-1)?.fromModel ?? true, arranged }
        // `all` is true of an empty list, so it constrains its own items and no other argument.
        const isOwn = ({ path }: ConstrainedArgument): boolean =>
          receiver.path?.root === 'args' && startsWith(path, receiver.path.keys)
        const constrains = parts[0]?.constrains?.filter(
          (one) => isOwn(one) === (name === 'all') && (name === 'all' || receiver.path?.root !== 'args'),
        )
        return { ...computed(receiver, ...parts), constrains: constrains ?? [] }
      }
      if (name === 'has') {
        const absent = constraintOn(receiver, computed()).map((one) => ({ ...one, absent: true }))
        return { ...computed(receiver), constrainsIfFalse: absent }
      }
      const affix = variable?.op === 'value' ? String(variable.args) : ''
      const ties = (name === 'endsWith' && EMAIL_DOMAIN.test(affix)) || (name === 'startsWith' && SITE.test(affix))
      return {
        ...computed(receiver, ...rest.map((part) => used(part))),
        constrains: ties ? constraintOn(receiver, computed(), true) : [],
      }
    }
    default: {
      const [leftNode, rightNode] = node.args as [ASTNode, ASTNode]
      const [left, right] = [used(leftNode), inner(rightNode)]
      // `id in seen.KIND` reads no field.
      requireTrusted(right, names, node.op === 'in' && right.path?.keys.length === 1)
      const constrains = {
        '&&': [...(left.constrains ?? []), ...(right.constrains ?? [])],
        '||': inBoth(left.constrains, right.constrains),
        '==': [...constraintOn(left, right), ...constraintOn(right, left)],
        in: constraintOn(left, right),
      }[node.op as string]
      return { ...computed(left, right), constrains: constrains ?? [] }
    }
  }
}

/**
 * Throws if the condition reads anything that an outsider can write. Otherwise it returns the arguments that it
 * constrains.
 */
export function checkAllowCondition(condition: ASTNode, names: Names): readonly ConstrainedArgument[] {
  const whole = derive(condition, new Map(), names)
  requireTrusted(whole, names)
  return whole.constrains ?? []
}
