// Reads `redact`, `guards` and `features`: what is masked, and what the guards on a model call refuse.

import { readHost } from '../base/host.ts'
import { isObject, type JsonObject } from '../base/json.ts'
import { suggest } from '../base/suggest.ts'
import { compileJsonSchema } from '../schema/index.ts'
import type { PolicyParts } from './parts.ts'
import {
  about,
  choice,
  count,
  duration,
  either,
  list,
  mapping,
  oneOrMore,
  plain,
  record,
  refine,
  type SettingValue,
  section,
  text,
} from './setting.ts'
import type { SettingPath } from './setting-path.ts'
import { topic } from './topic.ts'
import type { Guards, Redaction } from './types.ts'

export const DEFAULT_FEATURE = 'default'
const EXPIRE = 30 * 86_400_000
const LONGEST_INPUT = 1_000_000

const score = plain<number>(
  { type: 'number', exclusiveMinimum: 0, maximum: 1 },
  'a number above 0, and at most 1',
  (value) => typeof value === 'number' && value > 0 && value <= 1,
)

const scoreOrNever = refine(
  either((value) => value === 'never', choice('never'), score),
  (value) => (value === 'never' ? Number.POSITIVE_INFINITY : value),
)

const scoresByCategory = refine(record(score), (written, at) =>
  Object.keys(written).length > 0 ? written : at.fail('names no category. To turn moderation off, write never.'),
)

const moderation = about(
  'The score at which moderation stops a text, a score for each category to check, or never. With a moderator, the default is 0.5.',
  either(
    isObject,
    scoresByCategory,
    either((value) => value === 'never', choice('never'), score),
  ),
)

const host = refine(text, (written, at) => {
  readHost(written, at, 'a host such as example.com or *.example.com')
  return written
})

const schema = refine(mapping, (written, at): JsonObject => {
  at.orFail(() => compileJsonSchema(written))
  return written
})

export const redact = section({
  only: about('The groups and types to mask. The default is all. The log always masks all.', oneOrMore(text)),
  patterns: about('Your own types, each with its regular expression.', record(text)),
  except: about('Values to leave as they are. * stands for any text.', list(text)),
  expire: about('How long a placeholder can be restored after its last use. The default is 30d.', duration),
})

export function guardsSetting({ checkPhrase, injectionThresholds }: PolicyParts) {
  const phrase = refine(text, (written, at) => {
    at.orFail(() => checkPhrase(written))
    return written
  })
  return section({
    input: section({
      maxLength: about("The most characters in a user's message. The default is 1000000.", count),
      phrases: about('A text that holds one of these is refused.', list(phrase)),
      refuse: about(
        `The injection score at which a text is refused, or never. The default is ${injectionThresholds.refuse}.`,
        scoreOrNever,
      ),
      log: about(`The injection score at which a text is logged. The default is ${injectionThresholds.log}.`, score),
      moderation,
      topic,
    }),
    output: section({
      hosts: about('The hosts that links and images in an answer may point at.', list(host)),
      maxLength: about('The most characters in an answer.', count),
      prefix: about('What an answer must start with.', text),
      labels: about('An answer must be one of these.', oneOrMore(text)),
      schema: about('An answer must be JSON that fits this.', schema),
      redact: about('The groups and types that stay masked in answers, beside secrets.', list(text)),
      moderation,
    }),
  })
}

export function redactionOf(read: SettingValue<typeof redact> = {}, parts: PolicyParts, at: SettingPath): Redaction {
  const { only, patterns = {}, except = [], expire = EXPIRE } = read
  at.each(Object.entries(patterns), ([type, source]) =>
    at.child('patterns', type).orFail(() => parts.checkPattern(type, source)),
  )
  at.child('only').orFail(() => parts.maskedTypes({ only, patterns }))
  return { ...(only && { only }), patterns, except, expire }
}

/** Fails unless `type` is built in or one of the policy's patterns. */
export function requireType(type: string, { patterns }: Redaction, parts: PolicyParts, at: SettingPath): void {
  const types = [...parts.maskedTypes({}), ...Object.keys(patterns)]
  if (!types.includes(type)) at.fail(`names a type that is never masked. ${suggest(type, types)}`)
}

type WrittenGuards = SettingValue<ReturnType<typeof guardsSetting>>

/** The general settings, and then each feature's. `at` is the top of the policy. */
export function allGuards(
  { guards: general = {}, features = new Map() }: { guards?: WrittenGuards; features?: Map<string, WrittenGuards> },
  redaction: Redaction,
  parts: PolicyParts,
  at: SettingPath,
): Guards[] {
  return [
    guardsOf(DEFAULT_FEATURE, {}, general, redaction, parts, at.child('guards')),
    ...at.each([...features], ([name, own]) => {
      const place = at.child('features', name)
      if (name === DEFAULT_FEATURE) place.fail('is the name of the general settings. Write those under guards.')
      return guardsOf(name, general, own, redaction, parts, place)
    }),
  ]
}

/** Each setting that a feature writes replaces the general one. It inherits the rest. */
function guardsOf(
  feature: string,
  general: WrittenGuards,
  own: WrittenGuards,
  redaction: Redaction,
  parts: PolicyParts,
  at: SettingPath,
): Guards {
  const { maxLength = LONGEST_INPUT, phrases = [], moderation, topic, ...scores } = { ...general.input, ...own.input }
  const defaults = parts.injectionThresholds
  const { refuse = defaults.refuse, log = Math.min(defaults.log, refuse) } = scores
  if (refuse > 1 && phrases.length > 0) at.child('input').fail('has phrases, which refuse: never would let through.')
  if (log > refuse) at.child('input').fail('has log above refuse, so nothing would only be logged. Lower log.')
  if (own.output?.labels && own.output.schema) at.child('output').fail('takes labels or a schema, not both.')
  const { labels, schema, hosts = [], redact = [], ...output } = { ...general.output, ...own.output }
  const shape = own.output?.labels ?? own.output?.schema ?? labels ?? schema
  const types = at
    .child('output', 'redact')
    .orFail(() => parts.maskedTypes({ only: redact, patterns: redaction.patterns }))
  return {
    feature,
    input: { maxLength, phrases, refuse, log, ...(moderation && { moderation }), ...(topic && { topic }) },
    output: { ...output, hosts, redact: [...new Set(['SECRET', ...types])], ...(shape && { shape }) },
  }
}
