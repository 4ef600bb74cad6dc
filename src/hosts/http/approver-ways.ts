// The ways in for approvers that need no token: a sign-in for the console, and Slack.
import { DoorwardError } from '../../base/error.ts'
import { coreOf } from '../../chat/door.ts'
import { Budget, MEGABYTE } from '../budget.ts'
import { SlackApprovals, type SlackOptions } from '../slack/slack.ts'
import type { Authenticate } from './access.ts'
import { HttpError } from './error.ts'
import { withBytes } from './input.ts'
import { type OidcOptions, OidcSignIn } from './oidc.ts'
import { RouteResponse } from './route.ts'
import type { Service } from './service.ts'

export interface ApproverOptions {
  /** The address at which browsers and Slack reach the API, such as `https://admin.example.com/door`. */
  readonly publicUrl?: string | undefined
  /** Signs approvers in to the console. */
  readonly oidc?: OidcOptions | undefined
  /** Your own sign-in page, for the console to link to. `authenticate` then says who has signed in. */
  readonly signInUrl?: string | undefined
  /** Posts each waiting call to a channel, with buttons. */
  readonly slack?: SlackOptions | undefined
}

/** A route that checks its caller in its own way, and is not part of the OpenAPI document. */
type OpenRoute = readonly [
  method: 'get' | 'post',
  path: string,
  work: (request: Request) => RouteResponse | Promise<RouteResponse>,
]

export interface ApproverAccess {
  readonly routes: readonly OpenRoute[]
  /** Says whose session a request belongs to. */
  readonly authenticate: Authenticate | undefined
  readonly close: () => Promise<void>
}

/** Gives the address with a slash at its end, so that a path can be added. */
export function readPublicUrl(address: string | undefined): URL | undefined {
  if (address === undefined) return undefined
  if (/^https?:\/\/[^/@?#]+(?:\/[^?#]*)?$/i.test(address) && URL.canParse(address))
    return new URL(address.replace(/\/?$/, '/'))
  throw new DoorwardError('bad-url', "Write the server's public address like this: https://door.example.com")
}

function slackRoute(slack: SlackApprovals, service: Service): OpenRoute {
  // Anyone can send to this route, so its bodies have room of their own.
  const limits = { budget: new Budget(16 * MEGABYTE), maxBody: MEGABYTE / 4 }
  const receive = (request: Request): Promise<RouteResponse> =>
    withBytes(request, limits, (body) => {
      if (!slack.isSigned(request.headers, body))
        throw new HttpError(401, 'unauthenticated', 'The request has no valid and recent signature from Slack.')
      service.requireRunning()
      // Slack wants a response within three seconds, and a lookup may take longer.
      void service.run(() => slack.receive(body))
      return new RouteResponse('text/plain', '')
    })
  return ['post', '/slack/actions', receive]
}

const oidcRoutes = (oidc: OidcSignIn): OpenRoute[] => [
  ['get', '/auth/sign-in', (request) => oidc.begin(request)],
  ['get', '/auth/callback', (request) => oidc.finish(request)],
  ['post', '/auth/sign-out', (request) => oidc.signOut(request)],
]

export function approverAccess(
  options: ApproverOptions,
  service: Service,
  onError: (text: string) => void,
): ApproverAccess {
  const { door } = service
  const publicUrl = readPublicUrl(options.publicUrl)
  const oidc = options.oidc && new OidcSignIn(options.oidc, publicUrl, () => coreOf(door()).ledger, onError)
  const slack = options.slack && new SlackApprovals(options.slack, { door, publicUrl, onError })
  // The cookie of a sign-in belongs to the public address, under whatever name the console was opened.
  const links = oidc
    ? { signIn: `${publicUrl}auth/sign-in`, signOut: '../auth/sign-out' }
    : { signIn: options.signInUrl }
  return {
    routes: [
      ['get', '/v1/sign-in', () => new RouteResponse('application/json', JSON.stringify(links))],
      ...(oidc ? oidcRoutes(oidc) : []),
      ...(slack ? [slackRoute(slack, service)] : []),
    ],
    authenticate: oidc && ((request) => oidc.callerOf(request)),
    close: async () => slack?.close(),
  }
}
