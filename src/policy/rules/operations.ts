// The operators and functions of a condition: which types each takes and gives, and the CEL that evaluates it.
import { withoutNoise } from '../../base/decimal.ts'
import { suggest } from '../../base/suggest.ts'
import { quoted } from '../../base/visible.ts'
import { type FunctionName, timeIn } from './functions.ts'
import { FAMILIAR_NAMES } from './habits.ts'
import {
  ANY,
  BOOLEAN,
  commonShape,
  DURATION,
  isTemporal,
  listOf,
  NUMBER,
  TEXT,
  TIME,
  TYPE_WORDS,
  type ValueShape,
  type ValueType,
} from './shape.ts'

/** A part of a condition, translated. */
export interface Term {
  readonly code: string
  readonly shape: ValueShape
  /** Its value, if it is written out. */
  readonly literal?: unknown
}

const UNITS: Readonly<Record<string, number>> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 }

export const call = (name: FunctionName, ...codes: readonly string[]): string => `_${name}(${codes.join(', ')})`

export const numberCode = (value: number): string => (/^-?\d+$/.test(String(value)) ? `${value}.0` : String(value))

/** The term's code. It throws if the term is known to be of none of these types. */
export function codeAs({ code, shape: { type } }: Term, place: string, ...types: readonly ValueType[]): string {
  if (type === 'any' || types.includes(type)) return code
  throw new Error(`${place} takes ${types.map((one) => TYPE_WORDS[one]).join(' or ')}, but gets ${TYPE_WORDS[type]}.`)
}

/** Data holds times as text, so text beside a time is read as one. */
function asTime(term: Term): Term {
  if (term.shape.type === 'time') return term
  if (term.literal === undefined) return { code: call('time', codeAs(term, 'A time', 'string', 'number')), shape: TIME }
  try {
    return { code: numberCode(timeIn(term.literal)), shape: TIME }
  } catch {
    throw new Error(`${quoted(String(term.literal))} is not a time such as 2030-01-31 or 2030-01-31T09:00:00Z.`)
  }
}

function durationOf({ literal }: Term): Term {
  const parts = typeof literal === 'string' ? [...literal.matchAll(/(\d+(?:\.\d+)?)(ms|[dhms])/gy)] : []
  if (parts.length === 0 || parts.map(([part]) => part).join('') !== literal)
    throw new Error(
      "duration() takes text such as '30d' or '1h30m'. For a computed one, use days(), hours() or minutes().",
    )
  const ms = parts.reduce((total, [, amount, unit = '']) => total + Number(amount) * (UNITS[unit] ?? 0), 0)
  return { code: numberCode(withoutNoise(ms)), shape: DURATION }
}

/** The codes of two terms that are compared. It throws if no values of their types could be equal. */
function comparable(left: Term, right: Term, operator: string): [string, string] {
  const hasTime = [left, right].some(({ shape }) => shape.type === 'time')
  const [a, b] = hasTime ? [asTime(left), asTime(right)] : [left, right]
  const types = [a.shape.type, b.shape.type]
  const isOpen = (types.includes('any') && !types.includes('duration')) || types.includes('null')
  if (!isOpen && a.shape.type !== b.shape.type)
    throw new Error(`${operator} compares ${TYPE_WORDS[a.shape.type]} with ${TYPE_WORDS[b.shape.type]}.`)
  return [a.code, b.code]
}

/** A misspelt value would never be equal, and the rule would never apply. */
function checkChoice({ shape: { choices } }: Term, written: unknown): void {
  for (const value of [written].flat())
    if (choices && typeof value === 'string' && !choices.includes(value))
      throw new Error(`${quoted(value)} is not a value that it can have. ${suggest(value, choices.map(String))}`)
}

function arithmetic(operator: string, left: Term, right: Term): Term {
  const name = ({ '+': 'add', '-': 'subtract', '*': 'multiply', '/': 'divide' } as const)[operator] ?? 'remainder'
  const result = (a: Term, b: Term, shape: ValueShape): Term => ({ code: call(name, a.code, b.code), shape })
  const isDuration = ({ shape }: Term): boolean => shape.type === 'duration'
  const isNumber = ({ shape }: Term): boolean => shape.type === 'number' || shape.type === 'any'
  if (isDuration(left) && isDuration(right) && operator !== '*')
    return result(left, right, operator === '/' ? NUMBER : DURATION)
  if (operator === '+' || operator === '-') {
    if (isDuration(right) && left.shape.type !== 'number') return result(asTime(left), right, TIME)
    if (isDuration(left) && operator === '+' && right.shape.type !== 'number') return result(left, asTime(right), TIME)
    if ([left, right].some(({ shape }) => shape.type === 'time')) {
      if (operator === '-' && right.shape.type !== 'number') return result(asTime(left), asTime(right), DURATION)
      throw new Error(`${operator} on a time takes a duration, such as days(30).`)
    }
  } else if (isDuration(left) ? isNumber(right) : isDuration(right) && isNumber(left) && operator === '*')
    return result(left, right, DURATION)
  const types: ValueType[] = operator === '+' ? ['number', 'string', 'array'] : ['number']
  for (const term of [left, right]) codeAs(term, operator, ...types)
  const known = [left.shape, right.shape].filter(({ type }) => type !== 'any')
  if (known.some(({ type }) => type !== known[0]?.type)) throw new Error('+ takes two values of the same type.')
  if (known[0]?.type === 'array') return result(left, right, listOf(commonShape([left.shape, right.shape]).items))
  return result(left, right, operator === '+' ? commonShape(known) : NUMBER)
}

export function translateOperator(operator: string, left: Term, right: Term): Term {
  const test = (code: string): Term => ({ code, shape: BOOLEAN })
  switch (operator) {
    case '&&':
    case '||':
      return test(`(${codeAs(left, operator, 'boolean')} ${operator} ${codeAs(right, operator, 'boolean')})`)
    case '==':
    case '!=':
      checkChoice(left, right.literal)
      checkChoice(right, left.literal)
      return test((operator === '!=' ? '!' : '') + call('equal', ...comparable(left, right, operator)))
    case '<':
    case '>':
    case '<=':
    case '>=': {
      for (const term of [left, right]) codeAs(term, operator, 'number', 'string', 'time', 'duration')
      const [a, b] = comparable(left, right, operator)
      const less = operator === '<' || operator === '>=' ? call('less', a, b) : call('less', b, a)
      return test(operator.endsWith('=') ? `!${less}` : less)
    }
    case 'in': {
      const all = codeAs(right, 'in', 'array', 'object')
      const items = right.shape.items ?? ANY
      checkChoice(left, right.literal)
      commonShape(isTemporal(items) || isTemporal(left.shape) ? [left.shape, items] : [])
      comparable(left, { code: '', shape: items }, 'in')
      return test(call('contains', all, left.code))
    }
    default:
      return arithmetic(operator, left, right)
  }
}

/** Takes the receiver first, so `sum(list)` and `list.sum()` are the same. */
interface Helper {
  readonly takes: readonly [least: number, most: number]
  readonly make: (name: string, first: Term, ...rest: Term[]) => Term
}

const unary = (name: FunctionName, types: readonly ValueType[], gives: (shape: ValueShape) => ValueShape): Helper => ({
  takes: [1, 1],
  make: (shown, term) => ({ code: call(name, codeAs(term, shown, ...types)), shape: gives(term.shape) }),
})

/** One of CEL's own methods on text, which takes `count` more texts. */
const textMethod = (count: number, shape: ValueShape): Helper => ({
  takes: [count + 1, count + 1],
  make(shown, ...terms) {
    const [receiver, ...rest] = terms.map((term) => call('text', codeAs(term, shown, 'string')))
    return { code: `${receiver}.${shown.slice(0, -2)}(${rest.join(', ')})`, shape }
  },
})

/** A method on text that takes one value of this type, and may take a position after it. */
const positionMethod = (name: FunctionName, type: ValueType, shape: ValueShape): Helper => ({
  takes: [2, 3],
  make(shown, whole, first = whole, position) {
    const last = position ? codeAs(position, shown, 'number') : 'null'
    return { code: call(name, codeAs(whole, shown, 'string'), codeAs(first, shown, type), last), shape }
  },
})

/** One of CEL's own methods on a time, with an optional time zone. On a duration it counts whole units. */
const timePart = (unit?: string): Helper => ({
  takes: [1, 2],
  make(shown, term, zone = { code: '"UTC"', shape: TEXT }) {
    if (term.shape.type === 'duration' && unit)
      return { code: call('truncate', call('divide', term.code, numberCode(UNITS[unit] ?? 1))), shape: NUMBER }
    if (typeof zone.literal === 'string') new Intl.DateTimeFormat('en', { timeZone: zone.literal })
    const date = call('date', asTime(term).code, codeAs(zone, shown, 'string'))
    return { code: `double(${date}.${shown})`, shape: NUMBER }
  },
})

const durationHelper = (unit: string): Helper => ({
  takes: [1, 1],
  make: (shown, term) => ({
    code: call('multiply', codeAs(term, shown, 'number'), numberCode(UNITS[unit] ?? 1)),
    shape: DURATION,
  }),
})

const extreme = (name: 'min' | 'max'): Helper => ({
  takes: [1, Number.POSITIVE_INFINITY],
  make(shown, first, ...rest) {
    const terms = [first, ...rest]
    if (rest.length === 0) return { code: call(name, codeAs(first, shown, 'array')), shape: first.shape.items ?? ANY }
    return {
      code: call(name, `[${terms.map(({ code }) => code)}]`),
      shape: commonShape(terms.map(({ shape }) => shape)),
    }
  },
})

const toNumber = unary('double', ['number', 'string'], () => NUMBER)

const HELPERS: Readonly<Record<string, Helper>> = {
  size: unary('size', ['string', 'array', 'object'], () => NUMBER),
  sum: unary('sum', ['array'], ({ items }) => (items?.type === 'duration' ? DURATION : NUMBER)),
  min: extreme('min'),
  max: extreme('max'),
  indices: unary('indices', ['array'], () => listOf(NUMBER)),
  distinct: unary('distinct', ['array'], ({ items }) => listOf(items)),
  flatten: unary('flatten', ['array'], ({ items }) => listOf(items?.items)),
  keys: unary('keys', ['object'], () => listOf(TEXT)),
  values: unary('values', ['object'], () => listOf()),

  abs: unary('abs', ['number', 'duration'], (shape) => (shape.type === 'duration' ? DURATION : NUMBER)),
  floor: unary('floor', ['number'], () => NUMBER),
  ceil: unary('ceil', ['number'], () => NUMBER),
  round: {
    takes: [1, 2],
    make: (shown, value, places = { code: '0.0', shape: NUMBER }) => ({
      code: call('round', codeAs(value, shown, 'number'), codeAs(places, shown, 'number')),
      shape: NUMBER,
    }),
  },
  double: toNumber,
  int: {
    takes: [1, 1],
    make: (shown, term) => ({ code: call('truncate', toNumber.make(shown, term).code), shape: NUMBER }),
  },
  string: unary('string', ['string', 'number', 'boolean'], () => TEXT),

  startsWith: textMethod(1, BOOLEAN),
  endsWith: textMethod(1, BOOLEAN),
  contains: {
    takes: [2, 2],
    make(shown, whole, part = whole) {
      if (whole.shape.type === 'array') return translateOperator('in', part, whole)
      const sought =
        whole.shape.type === 'string' ? codeAs(part, shown, 'string') : codeAs(part, shown, 'string', 'number')
      return { code: call('includes', codeAs(whole, shown, 'string', 'array'), sought), shape: BOOLEAN }
    },
  },
  lowerAscii: textMethod(0, TEXT),
  upperAscii: textMethod(0, TEXT),
  trim: textMethod(0, TEXT),
  indexOf: positionMethod('indexOf', 'string', NUMBER),
  substring: positionMethod('substring', 'number', TEXT),
  split: textMethod(1, listOf(TEXT)),
  join: {
    takes: [1, 2],
    make: (shown, list, separator = { code: '""', shape: TEXT }) => ({
      code: call('join', codeAs(list, shown, 'array'), codeAs(separator, shown, 'string')),
      shape: TEXT,
    }),
  },

  timestamp: { takes: [1, 1], make: (_, term) => asTime(term) },
  duration: { takes: [1, 1], make: (_, term) => durationOf(term) },
  days: durationHelper('d'),
  hours: durationHelper('h'),
  minutes: durationHelper('m'),
  getFullYear: timePart(),
  getMonth: timePart(),
  getDate: timePart(),
  getDayOfWeek: timePart(),
  getHours: timePart('h'),
  getMinutes: timePart('m'),
  getSeconds: timePart('s'),
}

/** The functions that translate.ts handles itself, because they do not evaluate their arguments first. */
const SPECIAL = ['has', 'matches', 'all', 'exists', 'exists_one', 'filter', 'map', 'last']

/** `termsOf` is called once the name is known to exist, since an unknown function is the better thing to report. */
export function translateCall(name: string, termsOf: () => readonly Term[]): Term {
  const found = Object.hasOwn(HELPERS, name) ? HELPERS[name] : undefined
  if (!found)
    throw new Error(
      `There is no function ${name}(). ${FAMILIAR_NAMES.get(name) ?? suggest(name, [...Object.keys(HELPERS), ...SPECIAL])}`,
    )
  const [least, most] = found.takes
  const terms = termsOf()
  const [first, ...rest] = terms
  if (!first || terms.length < least || terms.length > most)
    throw new Error(
      `${name}() takes ${least === most ? least : `${least} or more`} values, counting the one before its dot.`,
    )
  return found.make(`${name}()`, first, ...rest)
}
