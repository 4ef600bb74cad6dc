// Takes each request through the same steps: site, caller, role, rate, input, route.
import type { IncomingMessage, ServerResponse } from 'node:http'
import { pipeline, Readable } from 'node:stream'
import { getRequestListener } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { type Context, Hono } from 'hono'
import { DoorwardError } from '../../base/error.ts'
import { requireKnown } from '../../base/misuse.ts'
import { Budget, MEGABYTE } from '../budget.ts'
import type { GatewayResponse } from '../gateway/client-reply.ts'
import { ModelGateway, type ModelGatewayOptions } from '../gateway/gateway.ts'
import { type AccessOptions, callerCheck, siteCheck } from './access.ts'
import { type ApproverOptions, approverAccess, readPublicUrl } from './approver-ways.ts'
import { HttpError } from './error.ts'
import { inputReaders, withBody } from './input.ts'
import { pageAt } from './page.ts'
import { RouteResponse } from './route.ts'
import { ROUTES } from './routes.ts'
import { Service, type ServiceOptions } from './service.ts'

/** What `createApi` takes. It needs `door`, and `tokens`, `authenticate`, `oidc` or `slack`. */
export interface ApiOptions extends ServiceOptions, AccessOptions, ApproverOptions {
  /** In bytes. Default: 16 MiB. */
  readonly maxBody?: number | undefined
  /** Also serves the providers' own APIs, under `/openai/v1` and `/anthropic`. */
  readonly gateway?: ModelGatewayOptions | undefined
  /** Hears why a request failed on this side. The client is told only that it did. */
  readonly onError?: ((message: string) => void) | undefined
}

/** The API and the console, ready to be mounted. */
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
  'publicUrl',
  'oidc',
  'signInUrl',
  'slack',
  'maxBody',
  'rate',
  'gateway',
  'onError',
] as const
/** Of the gateway's requests under way. Each holds a whole history for as long as a model takes. */
const MOST_HELD_BY_GATEWAY = 256 * MEGABYTE
const HEADERS_FOR: Record<number, RouteResponse['headers']> = {
  401: { 'www-authenticate': 'Bearer' },
  429: { 'retry-after': '1' },
}
/** What the door throws at what a client sent. Anything else is this side's fault. */
const MISUSE = /^(?:bad-(?:name|date|query|ask|request|schema)|unknown-(?:tool|feature|setting))$/

type ApiResponse = RouteResponse | GatewayResponse

const json = (value: unknown, status = 200): RouteResponse =>
  new RouteResponse('application/json', JSON.stringify(value), HEADERS_FOR[status], status)

const failure = (status: number, code: string, message: string): RouteResponse =>
  json({ error: { code, message } }, status)

const notFound = (): RouteResponse =>
  failure(404, 'not-found', 'There is no such route, with this method. See /openapi.json.')

function httpErrorOf(error: unknown, service: Service, onError: (message: string) => void): HttpError {
  if (error instanceof HttpError) return error
  if (error instanceof DoorwardError && MISUSE.test(error.code)) return new HttpError(400, error.code, error.message)
  onError(`A request failed: ${service.causeOf(error)}`)
  return new HttpError(503, 'unavailable', 'The server could not do this. Its own output says why.')
}

/** Under Node's own server, the answer is written straight to it. */
function send({ body, status, headers }: ApiResponse, outgoing: ServerResponse | undefined): Response {
  if (!outgoing)
    return new Response(body instanceof Readable ? (Readable.toWeb(body) as ReadableStream) : body, { status, headers })
  outgoing.writeHead(status, headers)
  // If either side breaks off, the other is closed, which is all that is left to do.
  if (body instanceof Readable) pipeline(body, outgoing, () => {})
  else outgoing.end(body)
  return RESPONSE_ALREADY_SENT
}

/** The HTTP API and the console, around your own door. */
export function createApi(options: ApiOptions): Api {
  requireKnown(options, OPTIONS, 'The API')
  const { maxBody = 16 * MEGABYTE, metrics, onError = console.error } = options
  if (!(maxBody >= 1 && (options.rate ?? 1) >= 1))
    throw new DoorwardError('bad-limit', '`maxBody` and `rate` must be numbers of at least 1.')
  if (!(options.tokens || options.authenticate || options.oidc || options.slack))
    throw new DoorwardError('no-tokens', 'The API needs `tokens` or `authenticate`, or else `oidc` or `slack`.')
  const service = new Service(options)
  const readerFor = inputReaders(maxBody)
  const publicUrl = readPublicUrl(options.publicUrl)
  const checkSite = siteCheck({ hosts: [...(options.hosts ?? []), ...(publicUrl ? [publicUrl.origin] : [])] })
  const checkCaller = callerCheck(options, (request) => approvers.authenticate?.(request))

  function handler(
    label: string,
    work: (request: Request) => ApiResponse | Promise<ApiResponse>,
  ): (context: Context) => Promise<Response> {
    return async ({ req, env }) => {
      const start = performance.now()
      let answer: ApiResponse
      try {
        checkSite(req.raw)
        answer = await work(req.raw)
      } catch (error) {
        const { status, code, message } = httpErrorOf(error, service, onError)
        answer = failure(status, code, message)
      }
      metrics?.onRequest(label, answer.status, (performance.now() - start) / 1000)
      return send(answer, env?.outgoing)
    }
  }

  const app = new Hono()
  for (const route of Object.values(ROUTES)) {
    const withInput = readerFor(route)
    const follow = async (request: Request): Promise<RouteResponse> => {
      const context = { door: service.door, service, caller: await checkCaller(request, route.role), request }
      const result = await withInput(context, (input) => service.run(() => route.run(input, context)))
      return result instanceof RouteResponse ? result : json(result)
    }
    app.on(route.method, route.path, handler(route.path, follow))
  }
  const budget = new Budget(MOST_HELD_BY_GATEWAY)
  const gateway = new ModelGateway(options.gateway ?? {}, {
    service,
    admit: (request) => checkCaller(request, 'agent'),
    withBody: (request, work) => withBody(request, { budget, maxBody }, work),
    errorOf: (error) => httpErrorOf(error, service, onError),
    warn: onError,
  })
  for (const path of ['/openai', '/anthropic'])
    app.all(
      `${path}/*`,
      handler(path, (request) => gateway.answer(request)),
    )
  // Last, because it starts work that a mistake in another option would leave running.
  const approvers = approverAccess(options, service, onError)
  for (const [method, path, work] of approvers.routes) app.on(method, path, handler(path, work))
  const page = handler('/console', async ({ url }) => (await pageAt(new URL(url).pathname)) ?? notFound())
  app.on('get', ['/', '/console/*'], page)
  app.notFound(handler('(unknown)', notFound))
  return {
    fetch: async (request) => app.fetch(request),
    listener: getRequestListener(app.fetch, { overrideGlobalObjects: false }),
    async close() {
      await Promise.all([service.close(), approvers.close()])
    },
  }
}
