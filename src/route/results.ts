// What the router gives back.
import { DoorwardError } from '../base/error.ts'
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { inLanguages, SLOT } from '../base/routes.ts'
import { routePacks } from '../lang/generated/route.ts'
import { packFor } from '../lang/language.ts'
import type { RouteQuestions } from '../lang/topics/route.ts'
import type { CompiledRoute } from './compile.ts'
import type { Values } from './slots.ts'

/** A request that takes a route. */
export interface Match {
  readonly step: 'stop' | 'shortcut' | 'catalog' | 'intent'
  readonly route: string
  readonly tool?: string
  /** The route's fixed arguments and its slots' values. */
  readonly args: JsonObject
  readonly language: string
  /** The route's template in that language. `answerOf` fills it. */
  readonly answer?: string
}

/** What a question was about. Pass it as `after`, and "yes" or "the red one" completes the request. */
export interface Open {
  readonly route: string
  readonly values: Values
  readonly language: string
  /** The slot that was asked for. Without one, the question was "did you mean". */
  readonly slot?: string
}

/** A request that takes no route. */
export interface Miss {
  readonly step: 'none'
  readonly reason: Reason<keyof typeof MISSES>
  /** To put to the person, when the request was near. */
  readonly question?: string
  readonly open?: Open
}

export type Routed = Match | Miss

const MISSES = {
  'no-match': 'No route matches the request.',
  negation: 'The request holds a negation, so it does not take the fast path.',
  'unknown-language': 'The request is in a language that the router cannot read.',
  'risk-word': 'The request holds a risk word, so it does not take the fast path.',
  compound: 'The request has several parts or a condition, so it does not take the fast path.',
  'unknown-slot': 'The request names no known value for a slot.',
  unexplained: 'The request has words that the nearest route does not explain.',
  unsure: 'The request is near a route, but not surely that one.',
  ambiguous: 'The request fits more than one route.',
  'router-failed': "The router's model could not be used, so the request does not take the fast path.",
  vague: 'The request names something, but not what to do with it.',
}

const MOST_CHOICES = 10

export function miss(code: keyof typeof MISSES, more: Pick<Miss, 'question' | 'open'> = {}): Miss {
  return { step: 'none', reason: { code, message: MISSES[code], forModel: MISSES[code] }, ...more }
}

/** The cause is for the application alone, and only an error of Doorward's own is known to hold no request. */
export function modelFailed(error: unknown): Miss {
  const { reason } = miss('router-failed')
  const cause = error instanceof DoorwardError ? ` ${error.message}` : ''
  return { step: 'none', reason: { ...reason, message: reason.message + cause } }
}

export function question(kind: keyof RouteQuestions, language: string, about = ''): string {
  return packFor(routePacks, language).questions[kind].replace('%', () => about)
}

/** A match or, while a slot lacks its value, the question for it. */
export function resultOf(step: Match['step'], route: CompiledRoute, values: Values, language: string): Routed {
  const { tool, args: fixed, answer } = route.input
  const args = { ...fixed, ...values }
  for (const [slot, { input, choices }] of route.slots) {
    if (input.optional || Object.hasOwn(args, slot)) continue
    if (choices.length === 0 && !input.type) return miss('unknown-slot')
    const listed = choices.slice(0, MOST_CHOICES).join(', ') + (choices.length > MOST_CHOICES ? ', …' : '')
    return miss('unknown-slot', {
      question: question(listed ? 'which' : 'number', language, listed),
      open: { route: route.name, values, language, slot },
    })
  }
  const answers = inLanguages(answer)
  const [, template] = answers.find(([own]) => own === language) ?? answers[0] ?? []
  return { step, route: route.name, args, language, ...(tool && { tool }), ...(template && { answer: template }) }
}

function spell(value: Json): string {
  if (Array.isArray(value) && !value.some(isObject)) return value.map(spell).join(', ')
  if (value === null) return ''
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** Fills a match's template. With none, or if the result lacks a field that it names, the answer is the result. */
export function answerOf({ answer = '{result}', args }: Pick<Match, 'answer' | 'args'>, result: Json = null): string {
  const field = (value: Json | undefined, key: string): Json | undefined =>
    typeof value === 'object' && value && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined
  let whole = true
  const filled = answer.replace(SLOT, (_, path: string) => {
    const value = path.split('.').reduce(field, { ...args, result })
    whole &&= value !== undefined
    return spell(value ?? null)
  })
  return whole ? filled : spell(result)
}
