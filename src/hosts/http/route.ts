// What a row of the route table is. The server and the OpenAPI document are both made from those rows.
import type { z } from 'zod'
import type { Door } from '../../door/door.ts'
import type { Caller } from './access.ts'
import type { Service } from './service.ts'

export interface Context {
  /** The door as it is now: a policy may be reloaded while a request waits. */
  readonly door: () => Door
  readonly service: Service
  readonly caller: Caller
  /** Aborts when the client leaves. */
  readonly request: Request
}

type Frozen<T> = T extends object ? { readonly [Key in keyof T]: Frozen<T[Key]> } : T

export interface Route<In = unknown, Out = unknown> {
  readonly method: 'get' | 'post'
  readonly path: string
  /** `either` is any caller who is known. */
  readonly role: Caller['role'] | 'either' | 'anyone'
  readonly summary: string
  /** The query of a GET, or the body of a POST. */
  readonly input?: z.ZodType<In>
  /** The JSON that comes back, or another media type. */
  readonly output: z.ZodType<Out> | string
  run(input: In, context: Context): NoInfer<Frozen<Out>> | Response | Promise<NoInfer<Frozen<Out>> | Response>
}

/** Types `run` by the row's schemas, so a route cannot answer other than the document says. */
export const route = <In, Out>(row: Route<In, Out>): Route => row

export const STATUSES = {
  400: 'The request cannot be used.',
  401: 'No known token.',
  403: 'The wrong kind of token, Host or Origin.',
  404: 'Nothing waits under that id.',
  413: 'The body is too large.',
  415: 'The body is not marked as JSON.',
  429: 'Too many requests.',
  503: 'The store is away, or the server is stopping.',
} as const

/** Ends a request that the door never decided on. */
export class Refusal extends Error {
  readonly status: keyof typeof STATUSES
  readonly code: string

  constructor(status: Refusal['status'], code: string, message: string) {
    super(message)
    this.status = status
    this.code = code
  }
}
