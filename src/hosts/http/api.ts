// Takes each request through the same steps: site, caller, role, rate, input, route.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { Hono } from 'hono'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { requireKnown } from '../../base/misuse.ts'
import { type Authenticate, byToken, type Caller, foreignHeader, rateLimit, type Tokens } from './access.ts'
import { inputReader } from './input.ts'
import { doorstep, pageFile } from './page.ts'
import { Refusal, type Route } from './route.ts'
import { ROUTES } from './routes.ts'
import { Service, type ServiceOptions } from './service.ts'

export interface ApiOptions extends ServiceOptions {
  readonly tokens?: Tokens | undefined
  /** Your own sign-in. It is asked when no token matches. */
  readonly authenticate?: Authenticate | undefined
  /** The names under which it is reached, beside `localhost` and IP addresses. */
  readonly hosts?: readonly string[] | undefined
  /** In bytes. Default: 16 MiB. */
  readonly maxBody?: number | undefined
  /** Requests a second, for each caller. Default: 5,000. */
  readonly rate?: number | undefined
  /** Hears why a request failed on this side. The client is told only that it did. */
  readonly onError?: ((message: string) => void) | undefined
}

export interface Api {
  /** For Hono's `app.mount`, and whatever else speaks `Request` and `Response`. */
  readonly fetch: (request: Request) => Promise<Response>
  /** For Express's `app.use`, and `node:http`. */
  readonly listener: (request: IncomingMessage, response: ServerResponse) => Promise<void>
  /** Takes no more requests, ends waits, and lets the rest finish. The door stays open. */
  readonly close: () => Promise<void>
}

const OPTIONS = [
  'door',
  'policyError',
  'metrics',
  'tokens',
  'authenticate',
  'hosts',
  'maxBody',
  'rate',
  'onError',
] as const
const NOBODY: Caller = { role: 'agent', name: '' }
const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
}
const EXTRA: Record<number, object> = { 401: { 'www-authenticate': 'Bearer' }, 429: { 'retry-after': '1' } }
const FOREIGN = {
  Host: 'This server does not go by that name. Add it with --allow-host, or to `hosts`.',
  Origin:
    'A page of another site may not use this server. If it is this site, add it with --allow-host, or to `hosts`.',
}
/** What the door throws at what a client sent. Anything else is this side's fault. */
const MISUSE = /^(?:bad-(?:name|date|query|ask|request|schema)|unknown-(?:tool|feature))$/

const json = (value: unknown, status = 200): Response =>
  new Response(JSON.stringify(value), {
    status,
    headers: { 'content-type': 'application/json', ...HEADERS, ...EXTRA[status] },
  })

function secured(response: Response): Response {
  for (const [name, value] of Object.entries(HEADERS)) response.headers.set(name, value)
  return response
}

function gate({ tokens, authenticate, rate = 5000 }: ApiOptions): (request: Request, route: Route) => Promise<Caller> {
  if (!tokens && !authenticate) throw new DoorwardError('no-tokens', 'The API needs `tokens` or `authenticate`.')
  const [holder, admits] = [byToken(tokens ?? {}), rateLimit(rate)]
  return async (request, { role }) => {
    if (role === 'anyone') return NOBODY
    const caller = (await holder(request)) ?? (await authenticate?.(request))
    if (caller?.role !== 'agent' && caller?.role !== 'approver')
      throw new Refusal(401, 'unauthenticated', 'Send a known token in the header Authorization: Bearer TOKEN.')
    if (role !== 'either' && role !== caller.role) throw new Refusal(403, 'forbidden', `Only an ${role} may do this.`)
    if (!admits(caller)) throw new Refusal(429, 'too-many-requests', `At most ${rate} requests a second are taken.`)
    return caller
  }
}

/** The HTTP API and the console, around your own door. */
export function createApi(options: ApiOptions): Api {
  requireKnown(options, OPTIONS, 'The API')
  const { hosts = [], maxBody = 16 * 1024 * 1024, metrics, onError = console.error } = options
  if (!(maxBody >= 1 && (options.rate ?? 1) >= 1))
    throw new DoorwardError('bad-limit', '`maxBody` and `rate` must be numbers of at least 1.')
  const [service, admit, foreign] = [new Service(options), gate(options), foreignHeader(hosts)]
  const underWay = new Set<Promise<Response>>()

  function refuse(error: unknown): Response {
    const misuse = error instanceof DoorwardError && MISUSE.test(error.code)
    if (error instanceof Refusal || misuse)
      return json({ error: { code: error.code, message: error.message } }, 'status' in error ? error.status : 400)
    onError(`A request failed: ${messageOf(error)}`)
    return refuse(new Refusal(503, 'unavailable', 'The server could not do this. Its own output says why.'))
  }

  function handler(path: string, work: (request: Request) => Promise<Response>) {
    const checked = async (request: Request): Promise<Response> => {
      const header = foreign(request)
      if (header) throw new Refusal(403, `bad-${header.toLowerCase()}`, FOREIGN[header])
      if (service.stopping.signal.aborted) throw new Refusal(503, 'stopping', 'The server is stopping. Try again.')
      return work(request)
    }
    return async ({ req }: { req: { raw: Request } }): Promise<Response> => {
      const start = performance.now()
      const answering = checked(req.raw).catch(refuse)
      underWay.add(answering)
      const response = await answering.finally(() => underWay.delete(answering))
      metrics?.onRequest(path, response.status, (performance.now() - start) / 1000)
      return response
    }
  }

  const app = new Hono()
  for (const route of Object.values(ROUTES)) {
    const read = inputReader(route, maxBody)
    const answer = handler(route.path, async (request) => {
      const caller = await admit(request, route)
      const result = await route.run(await read(request), { door: service.door, service, caller, request })
      return result instanceof Response ? secured(result) : json(result)
    })
    app.on(route.method, route.path, answer)
  }
  const missing = new Refusal(404, 'not-found', 'There is no such route, with this method. See /openapi.json.')
  const page = handler('/console', async ({ url }) => {
    const { pathname } = new URL(url)
    if (pathname === '/') return secured(doorstep())
    // Relative, so that it holds under whatever path the API is mounted.
    if (pathname === '/console') return new Response(null, { status: 302, headers: { location: 'console/' } })
    const file = await pageFile(pathname.slice('/console/'.length) || 'index.html')
    return file ? secured(file) : refuse(missing)
  })
  app.on('get', ['/', '/console/*'], page)
  app.notFound(handler('(unknown)', async () => refuse(missing)))

  const fetch = async (request: Request): Promise<Response> => app.fetch(request)
  return {
    fetch,
    listener: getRequestListener(fetch, { overrideGlobalObjects: false }),
    async close() {
      service.stopping.abort()
      await Promise.allSettled(underWay)
      await service.exchanges.settle()
    },
  }
}
