// The description of one route. The server and the OpenAPI document are both made from these descriptions.
import { z } from 'zod'
import type { Door } from '../../chat/door.ts'
import type { Service } from './service.ts'

/** Who sent a request. */
export interface Caller {
  readonly role: 'agent' | 'approver'
  /** An approver's name goes into the log. */
  readonly name: string
  /** An approver's roles, for calls that only some people may approve. */
  readonly roles?: readonly string[] | undefined
}

/** Who may use a route. `either` is any caller who is known. */
export type ApiRole = Caller['role'] | 'either' | 'anyone'

export interface RouteContext {
  /** The door as it is now: a policy may be reloaded while a request waits. */
  readonly door: () => Door
  readonly service: Service
  readonly caller: Caller
  /** Its signal aborts when the client leaves. */
  readonly request: Request
}

export const name = z.string().min(1).max(1000)

const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
}

/** What is sent back. A `Response` would cost more than the decision that it carries. */
export class RouteResponse {
  readonly body: string | Buffer<ArrayBuffer>
  readonly headers: Readonly<Record<string, string>>
  readonly status: number

  constructor(type: string, body: RouteResponse['body'], headers: RouteResponse['headers'] = {}, status = 200) {
    this.body = body
    this.headers = { 'content-type': type, 'content-length': String(Buffer.byteLength(body)), ...HEADERS, ...headers }
    this.status = status
  }
}

type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T

export interface Route<In = unknown, Out = unknown> {
  readonly method: 'get' | 'post'
  readonly path: string
  readonly role: ApiRole
  readonly summary: string
  /** The query of a GET, or the body of a POST. */
  readonly input?: z.ZodType<In>
  /** The JSON that comes back, or another media type. */
  readonly output: z.ZodType<Out> | string
  run(
    input: In,
    context: RouteContext,
  ): NoInfer<Frozen<Out>> | RouteResponse | Promise<NoInfer<Frozen<Out>> | RouteResponse>
}

/**
 * Infers the types of `run` from the route's schemas, so a route cannot answer in another shape than the document
 * says.
 */
export const route = <In, Out>(row: Route<In, Out>): Route => row
