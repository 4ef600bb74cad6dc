// Compiles a tool's `args` into one check: its constraints, and then its JSON Schema.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { childPath, compileJsonSchema, MOST_REASONS, type Problem, reasonFor } from '../schema/index.ts'
import { type ArgumentSpec, hasConstraint, type PlacedConstraint, specsIn, toSchema } from './argument-spec.ts'
import { Violation } from './constraints/constraint.ts'
import { takesNull } from './keywords.ts'
import type { DecisionContext, ToolPolicy } from './types.ts'

const EMPTY = new Violation('invalid-argument', 'must not be an empty list.')

/** The usual names of the arguments that say who gets a mail, or the replies to it. */
const RECIPIENT_NAME = /^(?:to|b?cc|reply[_-]?to|recipients?)(?:[_-]?(?:address(?:es)?|e?mails?|recipients?|list))?$/i

/** One call's context, and the objections that the constraints have raised so far. */
interface CheckInProgress {
  readonly context: DecisionContext
  readonly reasons: Reason[]
  readonly asks: Reason[]
}

/** Constraints run first, because they settle the final arguments. `schema`, the spec's own, then sees those. */
export function compileArguments(args: ArgumentSpec, schema: JsonObject): ToolPolicy['check'] {
  const closed = compileJsonSchema(schema)
  let narrowing: typeof closed | undefined
  const checkerFor = ({ ownSchema }: DecisionContext): typeof closed => {
    if (!ownSchema) return closed
    narrowing ??= compileJsonSchema(toSchema(args, true), { open: true })
    return narrowing
  }
  return (given, context, unlisted = []) => {
    const reasons: Reason[] = []
    const asks: Reason[] = []
    const final = applyConstraints(args, given, '', { context, reasons, asks }) as JsonObject
    const listed = unlisted.length > 0 ? { ...final } : final
    for (const name of unlisted) delete listed[name]
    for (const problem of checkerFor(context)(listed))
      if (reasons.length < MOST_REASONS && !reasons.some(({ arg }) => arg === problem.path))
        reasons.push({ ...reasonFor(problem), rule: settingOf(problem, args) })
    return { args: final, reasons, asks }
  }
}

/**
 * Gives a value's final form, and leaves the value as it is.
 * One of the wrong shape passes untouched: the type that `items` or `properties` implies refuses it.
 */
function applyConstraints(spec: ArgumentSpec, given: Json, arg: string, progress: CheckInProgress): Json {
  const { constraints, items, properties } = spec
  let value = given
  for (const constraint of constraints) value = applyConstraint(constraint, spec, value, arg, progress)
  if (items?.hasConstraints && Array.isArray(value)) {
    if (value.length === 0 && items.needsValue && !items.optional)
      addReason(EMPTY, arg, items.setting, progress.reasons)
    return Array.from(value, (item, i) => applyConstraints(items, item, childPath(arg, i), progress))
  }
  if (!properties || !isObject(value)) return value
  const copy = { ...value }
  if (!spec.hasConstraints) return copy
  for (const [name, field] of properties) {
    const inner = field.hasConstraints && Object.hasOwn(copy, name) ? copy[name] : undefined
    if (inner !== undefined) copy[name] = applyConstraints(field, inner, childPath(arg, name), progress)
  }
  judgeOtherRecipients(properties, copy as JsonObject, arg, progress)
  return copy
}

/** A `recipient` rule on `to` also holds for a `cc` or `bcc` beside it, unless the policy restricts that one itself. */
function judgeOtherRecipients(
  fields: ReadonlyMap<string, ArgumentSpec>,
  given: JsonObject,
  arg: string,
  progress: CheckInProgress,
): void {
  for (const [name, value] of Object.entries(given)) {
    if (!value || !RECIPIENT_NAME.test(name) || restrictsValues(fields.get(name))) continue
    if (isNoAddress(name, value, fields.get(name))) continue
    const [, ruled] =
      [...fields].find(
        ([other, spec]) => RECIPIENT_NAME.test(other) && specsIn(spec).some((part) => hasConstraint(part, 'recipient')),
      ) ?? []
    if (!ruled) return
    const items = ruled.items?.hasConstraints ? ruled.items : ruled
    const spec = Array.isArray(value) ? { ...items, constraints: [], items } : items
    applyConstraints(spec, value, childPath(arg, name), progress)
  }
}

/** A `cc` may be a flag, and a `reply_to` is often the id of the message that is answered. */
function isNoAddress(name: string, value: Json, spec: ArgumentSpec | undefined): boolean {
  if (typeof value === 'boolean' || spec?.is === 'object') return true
  return /^reply[_-]?to$/i.test(name) && typeof value !== 'object' && /^[\w.:=/+-]+$/.test(String(value))
}

const restrictsValues = (spec: ArgumentSpec | undefined): boolean =>
  spec !== undefined &&
  specsIn(spec).some(
    ({ constraints, keywords }) => constraints[0] || keywords.enum || keywords.const || keywords.pattern,
  )

/** A constraint takes one value or a list of them. */
function applyConstraint(
  constraint: PlacedConstraint,
  spec: ArgumentSpec,
  value: Json,
  arg: string,
  progress: CheckInProgress,
): Json {
  if (value === null && !constraint.needsValue && takesNull(spec.keywords)) return value
  if (!Array.isArray(value)) return judgeOne(constraint, value, arg, progress)
  const { reasons } = progress
  if (value.length === 0 && constraint.needsValue) addReason(EMPTY, arg, constraint.setting, reasons)
  return Array.from(value, (item, i) =>
    reasons.length < MOST_REASONS ? judgeOne(constraint, item, childPath(arg, i), progress) : item,
  )
}

function judgeOne(
  constraint: PlacedConstraint,
  value: Json,
  arg: string,
  { context, reasons, asks }: CheckInProgress,
): Json {
  const judged = constraint.types.includes(typeof value)
    ? constraint.judge(value as string | number, context)
    : new Violation('invalid-argument', `must be a ${constraint.types.join(' or a ')}.`)
  if (typeof judged === 'string' || typeof judged === 'number') return judged
  if (judged instanceof Violation) {
    addReason(judged, arg, constraint.setting, reasons)
    return value
  }
  // A user's constraint may return a boolean, a promise or nothing. Throwing denies the call.
  if (!Array.isArray(judged?.questions)) throw new TypeError('A constraint must return its value or a Violation.')
  for (const question of judged.questions) addReason(question, arg, constraint.setting, asks)
  return judged.value
}

function addReason({ code, fault, advice }: Violation, arg: string, rule: string, reasons: Reason[]): void {
  if (reasons.length >= MOST_REASONS) return
  const forModel = `${arg} ${fault}`
  reasons.push({ code, message: advice ? `${forModel} ${advice}` : forModel, forModel, arg, rule })
}

/** The setting that a problem comes from. */
function settingOf({ path, kind, keyword }: Problem, args: ArgumentSpec): string {
  const { setting } = specAt(args, path)
  return kind === 'invalid' && keyword ? `${setting}.${keyword}` : setting
}

/** The innermost spec that covers a path such as `files[2].name`. */
function specAt(spec: ArgumentSpec, path: string, reached = ''): ArgumentSpec {
  const index = /^\[\d+\]/.exec(path.slice(reached.length))
  if (index) return spec.items ? specAt(spec.items, path, reached + index[0]) : spec
  for (const [name, field] of spec.properties ?? []) {
    const next = childPath(reached, name)
    if (path.startsWith(next) && '.['.includes(path.charAt(next.length))) return specAt(field, path, next)
  }
  return spec
}
