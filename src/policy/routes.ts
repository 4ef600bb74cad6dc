// Checks routes against the tools. The router, on this same floor, gives them their meaning.
import { builtin } from '../base/builtin.ts'
import { isObject, type JsonObject } from '../base/json.ts'
import { inLanguages, type RouteInput, type Routing, SLOT, type SlotInput, STOP } from '../base/routes.ts'
import { suggest } from '../base/suggest.ts'
import type { Place, Source } from './place.ts'
import { about, choice, flag, list, mapping, named, plain, refine, type Setting, section, text } from './setting.ts'
import type { ToolPolicy } from './types.ts'

const record = <T>(item: Setting<T>): Setting<Record<string, T>> =>
  refine(named(item), (all) => Object.fromEntries(all))

/** One setting for a mapping, and another for anything else. */
function either<A, B>(other: Setting<A>, mapped: Setting<B>): Setting<A | B> {
  return {
    schema: { anyOf: [other.schema, mapped.schema] },
    read: (value, at) => (isObject(value) ? mapped : other).read(value, at),
  }
}

const words = list(text)
const phrases = either(words, record(words))
const values = list(
  plain<string | number>({ type: ['string', 'number'] }, 'text or a number', (value) =>
    ['string', 'number'].includes(typeof value),
  ),
)

const slot = section({
  values: about('A closed list, or each value with the other words for it.', either(values, record(words))),
  in: about('The name of a live list from the application.', text),
  type: choice('number', 'integer'),
  optional: about('The request may leave it out.', flag),
})

export const routes = named(
  section({
    tool: about('The tool to call.', text),
    args: about('Fixed arguments.', mapping),
    say: about('Shortcuts: whole requests.', phrases),
    patterns: about('Whole requests with {slots}, (one|other) and [optional] words.', phrases),
    examples: about('Sentences that the classifier learns from.', phrases),
    slots: about(
      "What fills each slot. The default is the tool's argument of that name.",
      record(either(values, slot)),
    ),
    answer: about('May hold {result}, {result.field} and {slot}.', either(text, record(text))),
  }),
)

export const routing = section({
  stop: about('More ways to say stop.', words),
  negations: about('More negations. A request with one never takes the fast path.', words),
  risk: about('More risk words. A request with one never takes the fast path.', words),
  joiners: about('More words that join two requests.', words),
  courtesy: about('More words that do not matter.', words),
  cache: about('A file that keeps what the classifier learned.', text),
})

const slotsIn = (texts: readonly string[]): string[] =>
  texts.flatMap((one) => Array.from(one.matchAll(SLOT), ([, name = '']) => name))

/** What an argument's own entry says of its values. */
function slotFor(argument: unknown): SlotInput {
  if (!isObject(argument)) return {}
  if (typeof argument.in === 'string') return { in: argument.in }
  if (Array.isArray(argument.enum)) return { values: argument.enum }
  return argument.type === 'number' || argument.type === 'integer' ? { type: argument.type } : {}
}

/** The route with every slot spelled out. `written` is the policy's `tools`. */
export function routeOf(
  route: RouteInput,
  tools: ReadonlyMap<string, ToolPolicy>,
  written: JsonObject,
  at: Place,
): RouteInput {
  const tool = tools.get(route.tool ?? '')
  if (route.tool && !tool) at.child('tool').fail(`is not a listed tool. ${suggest(route.tool, [...tools.keys()])}`)
  if (!tool && !route.answer && at.key !== STOP) at.fail('needs a "tool" to call or an "answer" to give.')
  const args = (tool && (written[tool.name] as { args?: JsonObject }).args) ?? {}
  const required = ((tool?.schema as JsonObject | undefined)?.required ?? []) as string[]

  const said = [route.say, route.patterns, route.examples].flatMap((one) => inLanguages(one).flatMap(([, all]) => all))
  const names = [...new Set([...Object.keys(route.slots ?? {}), ...slotsIn(said)])]
  const slots = at.each(names, (name): [string, SlotInput] => {
    const given = route.slots?.[name] ?? {}
    const own = (Array.isArray(given) ? { values: given } : given) as SlotInput
    const inherited = slotFor(args[name])
    const kept = own.in || own.type || Array.isArray(own.values) ? {} : inherited
    const whole = { optional: name in args && !required.includes(name), ...kept, ...own }
    const place = at.child('slots', name)
    if (!whole.in && !whole.type && Object.keys(whole.values ?? []).length === 0)
      place.fail('has nothing to be filled from. Give it a list of values, a live list ("in") or a number "type".')
    if (whole.type && (whole.in || whole.values)) place.fail('takes a "type" or a list, but not both.')
    if (Array.isArray(inherited.values) && !Array.isArray(whole.values ?? []))
      return [
        name,
        { ...whole, values: { ...Object.fromEntries(inherited.values.map((one) => [one, []])), ...whole.values } },
      ]
    return [name, whole]
  })

  const filled = [...names, ...Object.keys(route.args ?? {})]
  const unfilled = required.find((name) => !filled.includes(name))
  if (unfilled) at.fail(`gives the tool no "${unfilled}". Put {${unfilled}} in a pattern, or a value under args.`)
  if (at.key === STOP && names.length > 0) at.fail('waits for nothing, so it takes no slots.')
  const known = [...filled, ...(tool ? ['result'] : [])]
  for (const path of slotsIn(inLanguages(route.answer).map(([, answer]) => answer)))
    if (!known.includes(path.split('.')[0] ?? ''))
      at.child('answer').fail(
        `has no {${path}} to fill in. ${tool ? `A field is written {result.${path}}.` : ''}`.trim(),
      )
  return { ...route, slots: Object.fromEntries(slots) }
}

/** The cache is beside the policy's file, as a path rule's root is. */
export function routingOf(given: Routing = {}, { file }: Source): Routing {
  return file && given.cache ? { ...given, cache: builtin('node:path').resolve(file, '..', given.cache) } : given
}
