// Signs approvers in to the console with OpenID Connect: the code flow with PKCE, on openid-client.
import type { Configuration } from 'openid-client'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { parseUrl } from '../../base/host.ts'
import { isObject } from '../../base/json.ts'
import { requireKnown, requireName } from '../../base/misuse.ts'
import { visible } from '../../base/visible.ts'
import type { Ledger } from '../../door/ledger.ts'
import { readRoles } from '../../policy/rules/profile.ts'
import { type Caller, RouteResponse } from './route.ts'
import { Sessions } from './sessions.ts'

/** An OpenID Connect provider, and which of its people are approvers. */
export interface OidcOptions {
  readonly issuer: string
  readonly clientId: string
  /** Leave it out for a public client. */
  readonly clientSecret?: string | undefined
  /** The groups that may sign in, each with the roles that it gives. Nobody else can. */
  readonly groups: Readonly<Record<string, readonly string[]>>
  /** The claim that holds a person's groups. Dots lead into an object. Default: `groups`. */
  readonly groupsClaim?: string | undefined
  /** The claim that holds their name for the log. Default: `email`. */
  readonly nameClaim?: string | undefined
  /** Default: `openid email profile`. */
  readonly scope?: string | undefined
}

/** Groups are kept in place of roles, so that a change to `groups` also holds for those who are signed in. */
interface SignedIn {
  readonly name: string
  readonly groups: readonly string[]
}

interface SignInAttempt {
  readonly verifier: string
  readonly state: string
  readonly nonce: string
  /** The fragment of the console's address to come back to. */
  readonly view: string
}

type Claims = Readonly<Record<string, unknown>>

const SETTINGS = ['issuer', 'clientId', 'clientSecret', 'groups', 'groupsClaim', 'nameClaim', 'scope'] as const
const SESSION_MS = 8 * 3_600_000
const TIMEOUT_SECONDS = 10
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]']
const VIEW = /^#[\w=&%.+*~-]{1,1000}$/

const redirect = (location: string, cookie: string): RouteResponse =>
  new RouteResponse('text/plain', '', { location, 'set-cookie': cookie }, 303)

/** A person reads this in the browser, so it is no JSON. */
const refusal = (status: number, message: string): RouteResponse =>
  new RouteResponse('text/plain; charset=utf-8', `${message}\n`, {}, status)

function requireEncrypted(address: string, what: string): URL {
  const url = parseUrl(address)
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.includes(url.hostname))) return url
  throw new DoorwardError('bad-url', `For OpenID Connect, ${what} must start with https://, unless it is on localhost.`)
}

/** Some providers let people enter any address, so one counts only if it is verified. */
function claimAt(claims: Claims, name: string): unknown {
  if (name === 'email' && claims.email_verified !== true) return undefined
  if (Object.hasOwn(claims, name)) return claims[name]
  return name.split('.').reduce<unknown>((value, key) => (isObject(value) ? value[key] : undefined), claims)
}

export class OidcSignIn {
  readonly #options: OidcOptions
  readonly #issuer: URL
  readonly #publicUrl: URL
  readonly #roles: ReadonlyMap<string, readonly string[]>
  readonly #sessions: Sessions<SignedIn, SignInAttempt>
  readonly #onError: (message: string) => void
  #provider: Promise<Configuration> | undefined

  constructor(options: OidcOptions, publicUrl: URL | undefined, ledger: () => Ledger, onError: (text: string) => void) {
    requireKnown(options, SETTINGS, '`oidc`')
    if (!publicUrl)
      throw new DoorwardError('bad-url', "OpenID Connect needs this server's address: --public-url, or `publicUrl`.")
    this.#roles = new Map(Object.entries(options.groups ?? {}).map(([group, roles]) => [group, readRoles(roles)]))
    if (this.#roles.size === 0)
      throw new DoorwardError(
        'bad-option',
        'Name the `groups` that may sign in, or anyone with an account could approve.',
      )
    this.#options = options
    this.#issuer = requireEncrypted(options.issuer, 'the issuer')
    this.#publicUrl = requireEncrypted(publicUrl.href, "this server's address")
    this.#sessions = new Sessions(ledger, publicUrl, `${this.#issuer} ${requireName(options.clientId, '`clientId`')}`)
    this.#onError = onError
  }

  async callerOf(request: Request): Promise<Caller | undefined> {
    const person = await this.#sessions.personOf(request)
    const groups = person?.groups.filter((group) => this.#roles.has(group)) ?? []
    if (!person || groups.length === 0) return undefined
    const roles = new Set(groups.flatMap((group) => this.#roles.get(group) ?? []))
    return { role: 'approver', name: person.name, roles: [...roles] }
  }

  /** Sends the browser to the provider. */
  begin(request: Request): Promise<RouteResponse> {
    return this.#withProvider(async (client, provider) => {
      const view = new URL(request.url).searchParams.get('view') ?? ''
      const [verifier, state, nonce] = [client.randomPKCECodeVerifier(), client.randomState(), client.randomNonce()]
      const url = client.buildAuthorizationUrl(provider, {
        redirect_uri: `${this.#publicUrl}auth/callback`,
        scope: this.#options.scope ?? 'openid email profile',
        code_challenge: await client.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
        state,
        nonce,
      })
      return redirect(
        url.href,
        this.#sessions.beginAttempt({ verifier, state, nonce, view: VIEW.test(view) ? view : '' }),
      )
    })
  }

  /** Takes the browser back from the provider, and opens its session. */
  async finish(request: Request): Promise<RouteResponse> {
    const { search, searchParams } = new URL(request.url)
    const attempt = this.#sessions.attemptOf(request)
    if (!attempt || attempt.state !== searchParams.get('state'))
      return refusal(400, `This sign-in is too old, or began elsewhere. Start again at ${this.#publicUrl}console/`)
    const { nameClaim = 'email', groupsClaim = 'groups' } = this.#options
    return this.#withProvider(async (client, provider) => {
      // Behind a proxy, the request's own address is not the one that the provider was given.
      const tokens = await client.authorizationCodeGrant(provider, new URL(`auth/callback${search}`, this.#publicUrl), {
        pkceCodeVerifier: attempt.verifier,
        expectedState: attempt.state,
        expectedNonce: attempt.nonce,
      })
      const identity: Claims = tokens.claims() ?? {}
      // Some providers put the claims into the ID token, and others give them only when asked.
      const isPartial = [nameClaim, groupsClaim].some((claim) => claimAt(identity, claim) === undefined)
      const canAsk = isPartial && provider.serverMetadata().userinfo_endpoint
      const more = canAsk ? await client.fetchUserInfo(provider, tokens.access_token, String(identity.sub)) : {}
      const [name, held] = [nameClaim, groupsClaim].map((claim) => claimAt(identity, claim) ?? claimAt(more, claim))
      if (typeof name !== 'string' || !name.trim())
        return refusal(403, `The provider gave no verified "${nameClaim}" for you. Tell whoever runs Doorward.`)
      const groups = [held].flat().filter((group): group is string => this.#roles.has(group as string))
      if (groups.length === 0)
        return refusal(403, `${visible(name)} is in no group that may approve, going by the claim "${groupsClaim}".`)
      const cookie = await this.#sessions.open({ name, groups }, SESSION_MS)
      return redirect(`${this.#publicUrl}console/${attempt.view}`, cookie)
    })
  }

  async signOut(request: Request): Promise<RouteResponse> {
    return new RouteResponse('application/json', '{}', { 'set-cookie': await this.#sessions.end(request) })
  }

  /** The provider is first asked when someone signs in, so its outage keeps no server from starting. */
  async #withProvider(
    work: (client: typeof import('openid-client'), provider: Configuration) => Promise<RouteResponse>,
  ): Promise<RouteResponse> {
    const client = await import('openid-client')
    const { clientId, clientSecret } = this.#options
    const execute = this.#issuer.protocol === 'http:' ? [client.allowInsecureRequests] : []
    this.#provider ??= client.discovery(this.#issuer, clientId, clientSecret, undefined, {
      execute,
      timeout: TIMEOUT_SECONDS,
    })
    try {
      return await work(client, await this.#provider)
    } catch (error) {
      this.#provider = undefined
      // The library puts the provider's own code, such as invalid_client, beside the message.
      const { error: code } = error as { error?: string }
      this.#onError(visible(`A sign-in failed: ${messageOf(error)}${code ? ` (${code.slice(0, 100)})` : ''}`))
      return refusal(
        502,
        `The sign-in failed, and the server's output says why. Try again at ${this.#publicUrl}console/`,
      )
    }
  }
}
