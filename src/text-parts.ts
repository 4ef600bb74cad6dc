// Wires the parts that text passes on its way to a model: the redactors and the guards, built-in and the application's.

import { withTimeout } from './base/deadline.ts'
import { DoorwardError } from './base/error.ts'
import { isObject, type Json } from './base/json.ts'
import { lazy } from './base/lazy.ts'
import { requireKnown } from './base/misuse.ts'
import type { GuardModel } from './base/model.ts'
import type { Moderator } from './base/moderator.ts'
import type { Finder } from './base/span.ts'
import { isScore } from './door/guards.ts'
import type { Guard, Parts, ValueRedactor } from './door/parts.ts'
import { modelsOf } from './models/local/policy-models.ts'
import type { Policy } from './policy/index.ts'
import { createRedactor, type Redactor } from './redact/index.ts'
import { chosenTypes } from './redact/options.ts'
import { isOpaque } from './redact/value.ts'
import { createScanner } from './scan/index.ts'
import { scanInSlices } from './scan/windows.ts'
import { deniedFileRedactor } from './shell/denied-output.ts'

export interface TextOptions {
  /** Values that are masked wherever they stand, such as your own API keys. */
  readonly secrets?: readonly string[] | undefined
  /** The groups and types to mask if the policy has no `redact.only`. Default: all. */
  readonly redactByDefault?: readonly string[] | undefined
  /** Finds names and places that no label gives away. */
  readonly finder?: Finder | undefined
  /** Your own redactor. It runs before the built-in one. */
  readonly redactor?: ValueRedactor | undefined
  /** One more opinion on each text that a model reads. */
  readonly guardModel?: GuardModel | undefined
  /** Scores messages and answers for harm, in place of the model or endpoint that the policy names. */
  readonly moderator?: Moderator | undefined
  /** Your own guards on what a model reads and on what it answers. */
  readonly guards?: { readonly input?: readonly Guard[]; readonly output?: readonly Guard[] } | undefined
}

type TextParts = Pick<
  Parts,
  'redactors' | 'redactForLog' | 'redactForLogWithFinder' | 'maskedTypes' | 'scan' | 'guards'
>

/** For one call of the application's finder or redactor. */
const TIMEOUT_MS = 60_000
/** A shorter value that looks like an image is scanned all the same: that costs little, and it may be words. */
const SHORTEST_MEDIA = 4096

/** JavaScript callers have no types, and a setting of the wrong type would silently protect nothing. */
function checkOptions(options: TextOptions): void {
  for (const name of ['finder', 'redactor', 'moderator'] as const)
    if (options[name] !== undefined && typeof options[name] !== 'function')
      throw new DoorwardError('bad-option', `\`${name}\` must be a function. If a promise gives it, await that first.`)
  for (const name of ['secrets', 'redactByDefault'] as const)
    if (options[name] !== undefined && !Array.isArray(options[name]))
      throw new DoorwardError('bad-option', `\`${name}\` must be a list of strings.`)
  const { guards = {}, guardModel } = options
  requireKnown(guards, ['input', 'output'], '`guards`')
  const { input = [], output = [] } = guards
  const isGuardList = (list: unknown): boolean => Array.isArray(list) && list.every((one) => typeof one === 'function')
  if (!isGuardList(input) || !isGuardList(output) || typeof guards !== 'object')
    throw new DoorwardError('bad-guard', 'Give `guards` as { input: [function], output: [function] }.')
  if (guardModel !== undefined && typeof guardModel !== 'function')
    throw new DoorwardError(
      'bad-guard',
      '`guardModel` must be a function from a text to a probability. Did you await it?',
    )
}

/** The strings that a model reads, keys included. Each counts once, because a result often carries its text twice. */
function textsIn(value: Json, found = new Set<string>()): Set<string> {
  if (typeof value === 'string') found.add(value)
  else if (Array.isArray(value)) for (const item of value) textsIn(item, found)
  else if (isObject(value))
    for (const [key, field] of Object.entries(value)) {
      found.add(key)
      const isMedia = typeof field === 'string' && field.length > SHORTEST_MEDIA && isOpaque(value, key, field)
      if (!isMedia) textsIn(field, found)
    }
  return found
}

/**
 * The built-in injection signal, with each feature's phrases, and the classifier if the policy names its model.
 * It reads a result's strings, which JSON would escape.
 */
function injectionGuard(policy: Policy): Guard {
  const scanners = new Map(
    policy.guards.map(({ feature, input }) => [feature, createScanner({ phrases: input.phrases })]),
  )
  const embed = modelsOf(policy).embedder('injection')
  const classifier =
    embed && lazy(async () => (await import('./scan/classifier/index.ts')).createInjectionClassifier(embed))
  return async (text, { feature, channel: source, value = text, signal }) => {
    const scanner = scanners.get(feature)
    if (!scanner) throw new TypeError('The policy has no such feature')
    const strings = [...textsIn(value)].join('\n')
    const channel = source === 'user' ? 'user' : 'tool'
    const builtIn = await scanInSlices(scanner, strings, channel)
    return classifier ? (await classifier())(strings, builtIn, { channel, signal }) : builtIn
  }
}

export function guardOfModel(model: GuardModel): Guard {
  return async (text, { signal }) => {
    if (!text.trim()) return undefined
    const answer = { score: await model(text, { signal }), signals: ['guard model'] }
    if (!isScore(answer)) throw new TypeError('A guard model gives a number from 0 to 1')
    return answer
  }
}

export function textParts(policy: Policy, options: TextOptions): TextParts {
  checkOptions(options)
  const { secrets = [], redactByDefault, finder, redactor, guards, guardModel } = options
  const { patterns, except, only = redactByDefault && [...redactByDefault, ...Object.keys(patterns)] } = policy.redact
  const settings = { ...(only && { only }), patterns, except, secrets }
  const builtIn = createRedactor(settings)
  const forLog = createRedactor({ patterns, except, secrets })
  const timedFinder: Finder | undefined =
    finder && ((text) => withTimeout(TIMEOUT_MS, ({ signal }) => finder(text, { signal })))
  const withFinder = ({ valueWith }: Redactor): ValueRedactor | undefined =>
    timedFinder && ((value, name) => valueWith(timedFinder, value, name))
  const redact = withFinder(builtIn) ?? builtIn.valueInSlices
  const own: ValueRedactor | undefined =
    redactor && ((value, name) => withTimeout(TIMEOUT_MS, () => redactor(value, name)))
  return {
    // A denied file's lines are looked for first, while no placeholder has changed them.
    redactors: [deniedFileRedactor(policy), own, redact].filter((one) => one !== undefined),
    redactForLog: forLog.value,
    redactForLogWithFinder: withFinder(forLog),
    maskedTypes: new Set(['SECRET', ...chosenTypes(settings)]),
    scan: injectionGuard(policy),
    guards: [...(guards?.input ?? []), ...(guardModel ? [guardOfModel(guardModel)] : [])],
  }
}
