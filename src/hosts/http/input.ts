// From a request to a route's input. It is checked against the very schema that the OpenAPI document shows.
import { z } from 'zod'
import type { Json, JsonObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import { readArguments } from '../../reply/index.ts'
import { causeOf } from '../../reply/refusal.ts'
import { coerce, compileJsonSchema } from '../../schema/index.ts'
import { Budget, hasTooManyValues, MEGABYTE, MOST_VALUES } from '../budget.ts'
import { HttpError } from './error.ts'
import type { Route, RouteContext } from './route.ts'

/** Of all the bodies that one kind of caller has under way. */
const MOST_HELD = 64 * MEGABYTE
/** Each piece of a body costs memory, however short it is. */
const MOST_CHUNKS = 100_000

const utf8 = new TextDecoder('utf-8', { fatal: true })

const badRequest = (message: string): HttpError => new HttpError(400, 'bad-request', message)

export function schemaOf({ input = z.object({}) }: Route): JsonObject {
  const { $schema: _, ...schema } = z.toJSONSchema(input)
  return schema as JsonObject
}

/** `hold` is told how many bytes the body needs, and throws if it may not have them. Hono's limit bounds only one body. */
async function bytesOf(request: Request, hold: (size: number) => void): Promise<ArrayBuffer | Uint8Array> {
  const length = request.headers.get('content-length')
  hold(Number(length) || 0)
  // The server holds a client to the length that it declares.
  if (length !== null && !request.headers.has('transfer-encoding')) return request.arrayBuffer()
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of request.body ?? []) {
    size += chunk.length
    hold(size)
    if (chunks.push(chunk) > MOST_CHUNKS) throw badRequest(`A body may come in at most ${MOST_CHUNKS} chunks.`)
  }
  return Buffer.concat(chunks)
}

async function bodyOf(request: Request, hold: (size: number) => void): Promise<JsonObject> {
  // A form on another site cannot send this type, which protects an application that signs in with cookies.
  if (!/^application\/json\s*(?:;|$)/i.test(request.headers.get('content-type') ?? ''))
    throw new HttpError(415, 'not-json', 'Send the header Content-Type: application/json.')
  let text: string
  try {
    text = utf8.decode(await bytesOf(request, hold))
  } catch (error) {
    throw error instanceof HttpError ? error : badRequest('The body is not whole UTF-8 text, or was already read.')
  }
  if (hasTooManyValues(text)) throw new HttpError(413, 'too-large', `A body may hold at most ${MOST_VALUES} values.`)
  const read = readArguments(text)
  if ('value' in read) return read.value
  const { code } = read.refused
  if (['not-an-object', 'invalid-json', 'no-json'].includes(code)) throw badRequest('The body must be one JSON object.')
  throw new HttpError(400, code, `The body ${causeOf(read.refused)}. Correct it and send it again.`)
}

function queryOf(request: Request): JsonObject {
  const query = new Map<string, string>()
  for (const [name, value] of new URL(request.url).searchParams) {
    if (query.has(name)) throw badRequest(`Give ${quoted(name)} once.`)
    query.set(name, value)
  }
  // An empty field of a search form is no filter.
  return Object.fromEntries([...query].filter(([, value]) => value !== ''))
}

/** Reads and checks a request's input, whose body counts as held until `work` has ended. */
type WithInput = <Result>(context: RouteContext, work: (input: Json) => Result) => Promise<Result>

interface BodyLimits {
  readonly budget: Budget
  readonly maxBody: number
}

/** Reads a JSON body, which counts against the `budget` until `work` has ended. */
export const withBody = <Result>(
  request: Request,
  limits: BodyLimits,
  work: (body: JsonObject) => Result,
): Promise<Awaited<Result>> => withBudget(limits, (hold) => bodyOf(request, hold), work)

/** The same for a body of any type. */
export const withBytes = <Result>(
  request: Request,
  limits: BodyLimits,
  work: (body: Uint8Array) => Result,
): Promise<Awaited<Result>> => withBudget(limits, async (hold) => new Uint8Array(await bytesOf(request, hold)), work)

async function withBudget<Body, Result>(
  { budget, maxBody }: BodyLimits,
  read: (hold: (size: number) => void) => Promise<Body>,
  work: (body: Body) => Result,
): Promise<Awaited<Result>> {
  let release: (() => void) | undefined
  const hold = (size: number): void => {
    if (size > maxBody) throw new HttpError(413, 'too-large', `A body may have at most ${maxBody} bytes.`)
    release?.()
    release = budget.take(size)
    if (!release) throw new HttpError(429, 'too-many-requests', 'Too many requests are under way. Try again.')
  }
  try {
    return await work(await read(hold))
  } finally {
    release?.()
  }
}

/** Gives the function that makes the input reader for a route. All the readers share the memory budgets for bodies. */
export function inputReaders(maxBody: number): (route: Route) => WithInput {
  // Agents and approvers have separate budgets, so that busy agents cannot keep an approver from the kill switch.
  const budgets = { agent: new Budget(MOST_HELD), approver: new Budget(MOST_HELD) }
  return (route) => {
    const schema = schemaOf(route)
    const check = compileJsonSchema(schema)
    return async ({ request, caller }, work) => {
      const checked = (input: Json): ReturnType<typeof work> => {
        const problems = check(input)
        if (problems.length > 0) throw badRequest(problems.map(({ path, message }) => `${path} ${message}.`).join(' '))
        return work(input)
      }
      if (route.method === 'get') return checked(coerce(schema, queryOf(request)).value)
      return withBody(request, { budget: budgets[caller.role], maxBody }, checked)
    }
  }
}
