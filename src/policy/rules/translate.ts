// Checks a condition's names and types, and rewrites it into CEL that calls the functions of functions.ts.
import type { ASTNode } from '@marcbachmann/cel-js'
import { messageOf } from '../../base/error.ts'
import { suggest } from '../../base/suggest.ts'
import { quoted } from '../../base/visible.ts'
import { type LinearPattern, linearPattern } from '../../schema/pattern.ts'
import { FAMILIAR_NAMES } from './habits.ts'
import { call, codeAs, numberCode, type Term, translateCall, translateOperator } from './operations.ts'
import {
  ANY,
  BOOLEAN,
  commonShape,
  isTemporal,
  listOf,
  mappingOf,
  NUMBER,
  TEXT,
  TIME,
  type ValueShape,
} from './shape.ts'
import type { RecordSource } from './types.ts'

/** The names that one tool's conditions may use. */
export interface Names {
  readonly args: ValueShape
  /** The shape of each tool's arguments. */
  readonly calls: ReadonlyMap<string, ValueShape>
  readonly seen: ReadonlyMap<string, readonly RecordSource[]>
  readonly lookup: ReadonlyMap<string, readonly RecordSource[]>
  /** The expressions under `define`. */
  readonly defined: ReadonlyMap<string, ASTNode>
}

interface Translated extends Term {
  /** Set on `seen`, `seen.order` and `seen.order[id]`, and likewise for `lookup` and `calls`. */
  readonly source?: { readonly root: 'seen' | 'lookup' | 'calls'; readonly kind?: string; readonly isRecord?: true }
}

type Variables = ReadonlyMap<string, ValueShape>

export const LOOPS = ['all', 'exists', 'exists_one', 'filter', 'map']
const ROOTS = ['args', 'user', 'session', 'seen', 'calls', 'lookup', 'now']
const USER = mappingOf({ id: TEXT, roles: listOf(TEXT) }, false)
const STATUS: ValueShape = { ...TEXT, choices: ['ran', 'failed', 'unknown'] }
/** The limit on a condition's syntax nodes, with every defined name expanded. */
const MOST_PARTS = 5000
const HOW_TO_DECLARE = {
  seen: "Give a tool's result a kind and an id.",
  lookup: 'Declare it under lookups.',
  calls: 'List it under tools.',
}

const text = (value: string): string => JSON.stringify(value)
const sourceText = ({ input, start, end }: ASTNode): string => input.slice(start, end).replace(/\s+/g, ' ')

export const isReserved = (name: string): boolean => ROOTS.includes(name) || name.startsWith('_') || name === 'cel'

/** One condition's translation. Each method throws a sentence for the policy's author. */
export class Translation {
  readonly patterns: LinearPattern[] = []
  readonly reads = { seen: new Set<string>(), lookup: new Set<string>(), calls: new Set<string>() }
  readonly code: string
  readonly #names: Names
  readonly #expanding: string[] = []
  /** The optional arguments that are read, and those that `has()` or `in` tests. */
  readonly #optional = new Set<string>()
  readonly #tested = new Set<string>()
  /** Each tool that follows `calls.`, in the order of reading. */
  readonly #toolsNamed: string[] = []
  #parts = 0

  constructor(condition: ASTNode, names: Names) {
    this.#names = names
    try {
      this.code = codeAs(this.#value(condition, new Map()), 'A condition', 'boolean')
    } catch (error) {
      // The error is shown at the rule's line, and the mistake may be in a definition that the rule uses.
      const inside = this.#expanding.at(-1)
      throw inside ? new Error(`In the definition of ${inside}: ${messageOf(error)}`) : error
    }
    const [untested] = [...this.#optional].filter((name) => !this.#tested.has(name))
    if (untested) throw new Error(`args.${untested} may be left out. Test it first: has(args.${untested}) && ...`)
  }

  /** A term that stands for a value. `seen`, `calls` and `lookup` do so only with a name after them. */
  #value(node: ASTNode, variables: Variables): Translated {
    const term = this.#term(node, variables)
    if (term.code) return term
    throw new Error(`${sourceText(node)} is incomplete. Write seen.KIND[id], lookup.KIND[id] or calls.TOOL.`)
  }

  #term(node: ASTNode, variables: Variables): Translated {
    if (++this.#parts > MOST_PARTS)
      throw new Error(`It has more than ${MOST_PARTS} parts. Split it into several rules.`)
    const value = (inner: ASTNode): Translated => this.#value(inner, variables)
    switch (node.op) {
      case 'value':
        return literal(node.args)
      case 'id':
        return this.#name(node.args, variables)
      case '.':
        return this.#member(this.#term(node.args[0], variables), literal(node.args[1]), node)
      case '[]':
        return this.#member(this.#term(node.args[0], variables), value(node.args[1]), node)
      case 'call':
        return this.#call(node.args[0], node.args[1], variables)
      case 'rcall':
        return this.#call(node.args[0], [node.args[1], ...node.args[2]], variables)
      case 'list': {
        const items = node.args.map(value)
        const shape = listOf(commonShape(items.map((item) => item.shape)))
        return { code: `[${items.map(({ code }) => code)}]`, shape, literal: items.map((item) => item.literal) }
      }
      case 'map': {
        const entries = node.args.map((entry) => entry.map(value))
        if (entries.flat().some(({ shape }) => isTemporal(shape)))
          throw new Error('A mapping cannot hold a time or a duration. Keep a number in it, as in days({...}[key]).')
        return {
          code: `{${entries.map((entry) => entry.map(({ code }) => code).join(': '))}}`,
          shape: mappingOf({}, false),
        }
      }
      case '?:': {
        const [test, ...branches] = node.args.map(value) as [Term, Term, Term]
        const code = `(${codeAs(test, '?', 'boolean')} ? ${branches.map((one) => `dyn(${one.code})`).join(' : ')})`
        return { code, shape: commonShape(branches.map(({ shape }) => shape)) }
      }
      case '!_':
        return { code: `!${codeAs(value(node.args), '!', 'boolean')}`, shape: BOOLEAN }
      case '-_':
        return translateOperator('*', literal(-1), value(node.args))
      case 'in':
        return this.#membership(value(node.args[0]), node.args[1], variables)
      case '.?':
      case '[?]':
        throw new Error('Optional fields are tested with has().')
      default:
        return translateOperator(node.op, value(node.args[0]), value(node.args[1]))
    }
  }

  #name(name: string, variables: Variables): Translated {
    const { args, defined } = this.#names
    const [variable, definition] = [variables.get(name), defined.get(name)]
    if (variable) return { code: name, shape: variable }
    if (name === 'seen' || name === 'lookup' || name === 'calls')
      return { code: '', shape: ANY, source: { root: name } }
    if (ROOTS.includes(name))
      return { code: call('data', text(name)), shape: { args, user: USER, now: TIME }[name] ?? mappingOf({}, false) }
    if (!definition)
      throw new Error(
        `There is no ${name}. ${suggest(name, [...ROOTS, ...defined.keys(), ...variables.keys()])} Text goes in quotes.`,
      )
    if (this.#expanding.includes(name)) throw new Error(`${name} is defined in terms of itself.`)
    this.#expanding.push(name)
    const term = this.#term(definition, new Map())
    this.#expanding.pop()
    return term
  }

  #member(from: Translated, key: Term, node: ASTNode): Translated {
    const { source, shape } = from
    const name = typeof key.literal === 'string' ? key.literal : undefined
    if (source && source.kind === undefined) return this.#kind(source.root, name)
    if (source?.kind && !source.isRecord) {
      const code = call('record', text(source.root), text(source.kind), codeAs(key, 'An id', 'string', 'number'))
      return { code, shape: ANY, source: { ...source, isRecord: true } }
    }
    if (source?.kind && source.root === 'seen' && name && (this.#names.seen.get(source.kind)?.length ?? 0) > 1)
      return { code: call('recordField', from.code, key.code, text(source.kind)), shape: ANY }

    const advice = name && (shape.type === 'array' || shape.type === 'string') && FAMILIAR_NAMES.get(name)
    if (advice) throw new Error(`${sourceText(node)} is not a field. ${advice}`)
    codeAs(from, name ? `.${name}` : '[...]', ...(name ? (['object'] as const) : (['array', 'object'] as const)))
    const field = name === undefined ? (shape.type === 'array' ? shape.items : undefined) : this.#field(shape, name)
    if (name && field?.optional && shape === this.#names.args) this.#optional.add(name)
    return { code: call('get', from.code, key.code, text(sourceText(node))), shape: field ?? ANY }
  }

  #field(shape: ValueShape, name: string): ValueShape | undefined {
    const field = shape.fields?.get(name)
    if (field || !shape.closed) return field
    const near = suggest(name, [...(shape.fields?.keys() ?? [])])
    const isArgument = shape === this.#names.args
    throw new Error(
      isArgument
        ? `The tool has no argument ${quoted(name)} under args. ${near}`
        : `There is no field ${quoted(name)}. ${near}`,
    )
  }

  /** `seen.order`, `lookup.order` or `calls.refund`. */
  #kind(root: 'seen' | 'lookup' | 'calls', kind: string | undefined): Translated {
    if (kind === undefined) throw new Error(`The name after ${root} must be written out.`)
    const known = [...this.#names[root].keys()]
    if (!known.includes(kind))
      throw new Error(`There is no ${root}.${kind}. ${suggest(kind, known)} ${HOW_TO_DECLARE[root]}`)
    this.reads[root].add(kind)
    if (root === 'calls') this.#toolsNamed.push(kind)
    const args = root === 'calls' && this.#names.calls.get(kind)
    // A copy, since the arguments of an earlier call are not this call's.
    if (args)
      return {
        code: call('calls', text(kind)),
        shape: listOf(mappingOf({ args: { ...args }, result: ANY, status: STATUS }, true)),
      }
    return {
      code: root === 'seen' ? call('allRecords', text(kind)) : '',
      shape: mappingOf({}, false),
      source: { root, kind },
    }
  }

  #membership(item: Term, node: ASTNode, variables: Variables): Term {
    const { source, shape } = this.#term(node, variables)
    if (source?.kind && !source.isRecord)
      return { code: call('hasRecord', text(source.root), text(source.kind), item.code), shape: BOOLEAN }
    if (shape === this.#names.args) this.#tested.add(String(item.literal))
    return translateOperator('in', item, this.#value(node, variables))
  }

  /** A method's receiver comes first in `nodes`. */
  #call(name: string, nodes: readonly ASTNode[], variables: Variables): Term {
    const [first, second, ...rest] = nodes
    if (name === 'has') {
      if (first?.op !== '.' || second)
        throw new Error('has() takes one field, as in has(args.note). For a record or a key, write id in seen.order.')
      const from = this.#value(first.args[0], variables)
      this.#field(from.shape, first.args[1])
      if (from.shape === this.#names.args) this.#tested.add(first.args[1])
      return { code: call('has', codeAs(from, 'has()', 'object'), text(first.args[1])), shape: BOOLEAN }
    }
    if (name === 'matches') {
      const pattern = second && this.#value(second, variables).literal
      if (!first || typeof pattern !== 'string')
        throw new Error("matches() takes a pattern that is written out, as in matches('^a+$').")
      const place = numberCode(this.patterns.push(linearPattern(pattern)) - 1)
      return {
        code: call('matches', codeAs(this.#value(first, variables), 'matches()', 'string'), place),
        shape: BOOLEAN,
      }
    }
    if (first && (LOOPS.includes(name) || name === 'bind' || name === 'last')) {
      if (name === 'last' && !second) return this.#lastCall(first, '_call', [], variables)
      if (second?.op !== 'id' || isReserved(second.args) || this.#names.defined.has(second.args))
        throw new Error(`${name}() starts with a new name of your own, as in list.all(item, item.price < 50).`)
      if (name === 'last') return this.#lastCall(first, second.args, rest, variables)
      return name === 'bind'
        ? this.#bind(second.args, rest, variables)
        : this.#loop(name, first, second.args, rest, variables)
    }
    return translateCall(name, () => nodes.map((node) => this.#value(node, variables)))
  }

  #bind(variable: string, [bound, body]: readonly ASTNode[], variables: Variables): Term {
    if (!bound || !body) throw new Error('cel.bind() takes a name, its value, and what uses it.')
    const value = this.#value(bound, variables)
    const { code, shape } = this.#value(body, new Map(variables).set(variable, value.shape))
    return { code: `cel.bind(${variable}, ${value.code}, ${code})`, shape }
  }

  /** The last of these calls that ran and meets the test. With none, the model is sent to make one. */
  #lastCall(over: ASTNode, variable: string, tests: readonly ASTNode[], variables: Variables): Term {
    const [namedBefore, partsBefore] = [this.#toolsNamed.length, this.#parts]
    const all = this.#value(over, variables)
    const tools = [...new Set(this.#toolsNamed.slice(namedBefore))]
    if (tools.length === 0 || tests.length > 1)
      throw new Error('last() finds an earlier call, as in calls.verify.last(c, c.args.id == args.id).')
    const shape = all.shape.items ?? ANY
    const ran = call('equal', call('get', variable, text('status'), text('status')), text('ran'))
    const own = tests.map((test) =>
      codeAs(this.#value(test, new Map(variables).set(variable, shape)), 'last()', 'boolean'),
    )
    const items = call('loop', codeAs(all, 'last()', 'array'), numberCode(this.#parts - partsBefore))
    const matching = `${items}.filter(${variable}, ${[ran, ...own].join(' && ')})`
    return { code: call('lastCall', matching, text(tools.join(' or '))), shape }
  }

  #loop(name: string, over: ASTNode, variable: string, bodies: readonly ASTNode[], variables: Variables): Term {
    const all = this.#value(over, variables)
    const item = all.shape.type === 'object' ? TEXT : all.shape.type === 'array' ? (all.shape.items ?? ANY) : ANY
    const partsBefore = this.#parts
    const terms = bodies.map((body) => this.#value(body, new Map(variables).set(variable, item)))
    const mapped = name === 'map' ? terms.pop() : undefined
    const codes = [
      variable,
      ...terms.map((test) => codeAs(test, `${name}()`, 'boolean')),
      ...(mapped ? [mapped.code] : []),
    ]
    const items = call('loop', codeAs(all, `${name}()`, 'array', 'object'), numberCode(this.#parts - partsBefore))
    const shape = mapped ? listOf(mapped.shape) : name === 'filter' ? listOf(item) : BOOLEAN
    return { code: `${items}.${name}(${codes.join(', ')})`, shape }
  }
}

/** Whole and fractional numbers are one type here, so that `args.amount * 2` needs no conversion. */
function literal(value: unknown): Term {
  if (typeof value === 'string') return { code: text(value), shape: TEXT, literal: value }
  if (value === null || typeof value === 'boolean')
    return { code: String(value), shape: value === null ? { type: 'null' } : BOOLEAN }
  const number = typeof value === 'number' || typeof value === 'bigint' ? Number(value) : Number.NaN
  if (!(Math.abs(number) <= Number.MAX_SAFE_INTEGER))
    throw new Error('It holds bytes, an unsigned number or a number of over 15 digits. Write a long id as text.')
  return { code: numberCode(number), shape: NUMBER, literal: number }
}
