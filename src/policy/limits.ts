// Reads rate limits and budgets. The door counts them.
import { suggest } from '../base/suggest.ts'
import type { ArgumentSpec } from './argument-spec.ts'
import { typesOf } from './keywords.ts'
import { about, choice, count, duration, list, plain, refine, type Setting, section, text } from './setting.ts'
import type { SettingPath } from './setting-path.ts'
import type { Limit } from './types.ts'

export const amount = plain<number>(
  { type: 'number', exclusiveMinimum: 0 },
  'a number above zero',
  (value) => typeof value === 'number' && value > 0,
)

const fields = {
  max: about('The most calls, or the largest sum.', amount),
  per: about('The sliding window. Without it, the limit never refills.', duration),
  by: about('Whose calls count together. The default is user.', choice('user', 'conversation', 'everyone')),
  then: about('The answer to a call that would go over the limit. The default is deny.', choice('ask', 'deny')),
}

type WrittenLimit = Partial<Limit> & Pick<Limit, 'max'> & { readonly then?: Limit['answer'] }

function toLimit({ then: answer = 'deny', ...limit }: WrittenLimit, at: SettingPath): Limit {
  if (limit.sum === undefined) count.read(limit.max, at.child('max'))
  return { by: 'user', ...limit, answer, rule: at.name }
}

function toSharedLimit(limit: WrittenLimit, at: SettingPath): Limit {
  if (limit.sum && limit.then === 'ask')
    at.child('then').fail('cannot be ask for tokens, since a model call cannot wait for a person. Remove it.')
  return toLimit(limit, at)
}

const tokens = about("Write tokens to add up a model's tokens. Without it, tool calls are counted.", choice('tokens'))

export const sharedLimits: Setting<Limit[]> = list(refine(section({ ...fields, sum: tokens }, ['max']), toSharedLimit))

export const toolLimits: Setting<Limit[]> = list(
  refine(section({ ...fields, sum: about('The numeric argument to add up.', text) }, ['max']), toLimit),
)

/** Narrows the argument that a budget adds up to a number that is present and cannot refill the budget. */
export function summedArgument(args: ReadonlyMap<string, ArgumentSpec>, name: string, at: SettingPath): ArgumentSpec {
  const entry = args.get(name) ?? at.fail(`names no argument under args. ${suggest(name, [...args.keys()])}`)
  const { keywords } = entry
  if (keywords.nullable || typesOf(keywords).some((type) => type !== 'number'))
    at.fail('must name an argument of type number or integer.')
  if (entry.optional)
    at.fail("names an optional argument, so the tool's default would dodge the budget. Remove optional.")
  if (typeof keywords.minimum === 'number' && keywords.minimum < 0)
    at.fail('names an argument with a negative minimum, which would refill the budget.')
  return { ...entry, needsValue: true, keywords: { type: 'number', minimum: 0, ...keywords } }
}
