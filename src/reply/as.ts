// Reads a reply against a schema or labels, with a fallback and a default.
import type { ReasonCode } from '../base/codes.ts'
import { withTimeout } from '../base/deadline.ts'
import { DoorwardError } from '../base/error.ts'
import { canonical, type Json } from '../base/json.ts'
import { requireKnown } from '../base/misuse.ts'
import type { Reason } from '../base/reason.ts'
import { visible } from '../base/visible.ts'
import { compileSchema, type Infer, type Schema } from '../schema/index.ts'
import { readJson } from './json.ts'
import { bareAnswer } from './prose.ts'
import { catchFault, type RefusedReply, reasonFor } from './refusal.ts'

/** What a reply must be: a fit for a schema, or one of a closed list of labels. */
export type Shape = Schema | readonly string[]
export type ValueOf<S extends Shape> = S extends readonly string[] ? S[number] : S extends Schema ? Infer<S> : never
export type Source = 'model' | 'fallback' | 'default'

export interface Failure {
  source: Source
  reason: Reason
}

export type TypedReading<T> =
  { source: Source; value: T; failures: Failure[] } | { source: 'none'; failures: Failure[] }

export interface ReadAsOptions {
  /** Called when the reply fails. It answers with a value or with text, which is read like a reply. */
  fallback?: (failed: { text: string; reason: Reason; signal: AbortSignal }) => unknown
  /** The last resort. It is checked like any other answer. */
  default?: unknown
  /** How long the fallback, and each check, may take, in milliseconds. Default: 30 seconds. */
  timeout?: number
}

type Checked = { value: unknown } | { refused: Reason }

interface Reader {
  read(text: string): { value: Json } | RefusedReply
  check(value: Json): Checked | Promise<Checked>
}

const TIMEOUT_MS = 30_000
const PROBLEMS_SHOWN = 5

/**
 * Reads a reply against a schema or labels; failing that, calls the fallback; failing that, takes the default.
 * Where a provider gave no usable text, pass the reason in its place.
 */
export async function readAs<const S extends Shape>(
  reply: string | RefusedReply<ReasonCode>,
  shape: S,
  options: ReadAsOptions = {},
): Promise<TypedReading<ValueOf<S>>> {
  requireKnown(options, ['fallback', 'default', 'timeout'], 'readAs()')
  const { fallback, timeout = TIMEOUT_MS } = options
  const reader = isLabels(shape) ? labelReader(shape) : schemaReader(shape)

  const check = async (value: unknown): Promise<Checked> => {
    try {
      // The value is copied, so that only JSON gets through and no two answers share the default object.
      return await withTimeout(timeout, () => reader.check(JSON.parse(canonical(value))))
    } catch {
      return { refused: reasonFor('check-failed', 'it is not JSON, or the schema threw or timed out') }
    }
  }
  const read = (text: string): Checked | Promise<Checked> => {
    const reading = reader.read(text)
    return 'refused' in reading ? reading : check(reading.value)
  }
  const callFallback = async (reason: Reason): Promise<Checked> => {
    const text = typeof reply === 'string' ? reply : ''
    try {
      const answer = await withTimeout(timeout, ({ signal }) => fallback?.({ text, reason, signal }))
      if (answer === undefined) return { refused: reasonFor('no-answer') }
      return typeof answer === 'string' ? read(answer) : check(answer)
    } catch (error) {
      // Its message may quote the reply or a key, so only the kind of error is kept.
      const kind = error instanceof Error ? error.name : 'a throw'
      return { refused: reasonFor('no-answer', `the fallback failed with ${kind}`) }
    }
  }

  const failures: Failure[] = []
  let source: Source = 'model'
  let outcome = typeof reply === 'object' && reply ? reply : await read(reply)
  if ('refused' in outcome && fallback) {
    failures.push({ source, reason: outcome.refused })
    source = 'fallback'
    outcome = await callFallback(outcome.refused)
  }
  if ('refused' in outcome && options.default !== undefined) {
    failures.push({ source, reason: outcome.refused })
    source = 'default'
    outcome = await check(options.default)
  }
  if ('refused' in outcome) return { source: 'none', failures: [...failures, { source, reason: outcome.refused }] }
  return { source, value: outcome.value as ValueOf<S>, failures }
}

export const isLabels = (shape: Shape | undefined): shape is readonly string[] => Array.isArray(shape)

function labelReader(labels: readonly string[]): Reader {
  if (!labels.length || labels.some((label) => typeof label !== 'string'))
    throw new DoorwardError('invalid-labels', 'Labels must be a list of one or more strings.')
  return {
    read: (text) =>
      catchFault(text, () => {
        const answer = bareAnswer(text)
        return labels.includes(answer) || !/^["']/.test(answer) ? { value: answer } : readJson(answer)
      }),
    check: (value) =>
      labels.includes(value as string) ? { value } : { refused: reasonFor('unknown-label', labels.join(', ')) },
  }
}

function schemaReader(schema: Schema): Reader {
  const validate = compileSchema(schema)
  return {
    read: readJson,
    async check(value) {
      const checked = await validate(value)
      if ('value' in checked) return checked
      const shown = checked.problems.slice(0, PROBLEMS_SHOWN)
      const detail = shown.map(({ path, message }) => `${path || 'it'} ${message}`).join('; ')
      return { refused: reasonFor('schema-mismatch', visible(detail)) }
    },
  }
}
