// From a request to a route's input. It is checked against the very schema that the OpenAPI document shows.
import { z } from 'zod'
import type { Json, JsonObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import { readArguments } from '../../reply/index.ts'
import { causeOf } from '../../reply/refusal.ts'
import { coerce, compileJsonSchema } from '../../schema/index.ts'
import { Refusal, type Route } from './route.ts'

const utf8 = new TextDecoder('utf-8', { fatal: true })

const bad = (message: string): Refusal => new Refusal(400, 'bad-request', message)

export function schemaOf({ input = z.object({}) }: Route): JsonObject {
  const { $schema: _, ...schema } = z.toJSONSchema(input)
  return schema as JsonObject
}

async function bytesOf(request: Request, most: number): Promise<ArrayBuffer | Uint8Array> {
  const tooLarge = (): Refusal => new Refusal(413, 'too-large', `A body may have at most ${most} bytes.`)
  const length = request.headers.get('content-length')
  if (Number(length) > most) throw tooLarge()
  // The server holds a client to the length that it declares.
  if (length !== null && !request.headers.has('transfer-encoding')) return request.arrayBuffer()
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of request.body ?? []) {
    size += chunk.length
    if (size > most) throw tooLarge()
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

async function bodyOf(request: Request, most: number): Promise<Json> {
  // A form on another site cannot send this type, which protects an application that signs in with cookies.
  if (!/^application\/json\s*(?:;|$)/i.test(request.headers.get('content-type') ?? ''))
    throw new Refusal(415, 'not-json', 'Send the header Content-Type: application/json.')
  const text = await bytesOf(request, most)
    .then((bytes) => utf8.decode(bytes))
    .catch((error) => {
      throw error instanceof Refusal ? error : bad('The body is not whole UTF-8 text, or was already read.')
    })
  const read = readArguments(text)
  if ('value' in read) return read.value
  const { code } = read.refused
  if (['not-an-object', 'invalid-json', 'no-json'].includes(code)) throw bad('The body must be one JSON object.')
  throw new Refusal(400, code, `The body ${causeOf(read.refused)}. Correct it and send it again.`)
}

function queryOf(request: Request): JsonObject {
  const query = new URL(request.url).searchParams
  for (const name of query.keys()) if (query.getAll(name).length > 1) throw bad(`Give ${quoted(name)} once.`)
  // An empty field of a search form is no filter.
  return Object.fromEntries([...query].filter(([, value]) => value !== ''))
}

export function inputReader(route: Route, maxBody: number): (request: Request) => Promise<Json> {
  const schema = schemaOf(route)
  const check = compileJsonSchema(schema)
  return async (request) => {
    const input = route.method === 'get' ? coerce(schema, queryOf(request)).value : await bodyOf(request, maxBody)
    const problems = check(input)
    if (problems.length > 0) throw bad(problems.map(({ path, message }) => `${path} ${message}.`).join(' '))
    return input
  }
}
