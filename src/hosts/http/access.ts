// The checks on who may use the API: first Host and Origin, then the token, then the rate limit.
import { hash } from 'node:crypto'
import { isIPv4 } from 'node:net'
import { DoorwardError } from '../../base/error.ts'
import { parseUrl } from '../../base/host.ts'
import { requireKnown, requireName } from '../../base/misuse.ts'
import { quoted } from '../../base/visible.ts'
import { readRoles } from '../../policy/rules/profile.ts'
import { HttpError } from './error.ts'
import type { ApiRole, Caller } from './route.ts'

/** Says who sent a request, or nothing for a stranger. It must not read the body. */
export type Authenticate = (request: Request) => Caller | undefined | PromiseLike<Caller | undefined>

/** The bearer tokens that are known. Each has 24 to 512 letters and digits. */
export interface Tokens {
  /** For the programs that ask for decisions. Give several while you replace one. */
  readonly agents?: readonly string[] | undefined
  /** Each approver's token by name, alone or with their roles. */
  readonly approvers?:
    | Readonly<Record<string, string | { readonly token: string; readonly roles: readonly string[] }>>
    | undefined
}

export interface AccessOptions {
  readonly tokens?: Tokens | undefined
  /** Your own sign-in. It is asked when no token matches. */
  readonly authenticate?: Authenticate | undefined
  /** The names under which it is reached, beside `localhost` and IP addresses. */
  readonly hosts?: readonly string[] | undefined
  /** Requests a second, for each caller. Default: 5,000. */
  readonly rate?: number | undefined
}

const TOKEN = /^[\w.~+/=-]{24,512}$/
const BEARER = /^Bearer +(\S+)$/i
const ANONYMOUS: Caller = { role: 'agent', name: '' }
const ADD_HOST = 'add it with --allow-host, or to `hosts`.'

/** Tokens are looked up by their hashes, so the time that takes says nothing about any token. */
const fingerprint = (token: string): string => hash('sha256', token)

function callersOf(tokens: Tokens): Map<string, Caller> {
  requireKnown(tokens, ['agents', 'approvers'], '`tokens`')
  const callers = new Map<string, Caller>()
  // An error names a token by its position. A token may have been written where the name belongs, so neither is
  // quoted.
  function add(token: string, caller: Caller, place: number): void {
    const bad = (problem: string): DoorwardError =>
      new DoorwardError('bad-token', `The token of ${caller.role} ${place} ${problem} Make one: openssl rand -hex 24`)
    if (typeof token !== 'string' || !TOKEN.test(token)) throw bad('needs 24 to 512 letters and digits.')
    if (callers.has(fingerprint(token))) throw bad("is also someone else's.")
    callers.set(fingerprint(token), caller)
  }
  for (const [i, token] of [...(tokens.agents ?? [])].entries())
    add(token, { role: 'agent', name: `agent ${i + 1}` }, i + 1)
  for (const [i, [name, given]] of Object.entries(tokens.approvers ?? {}).entries()) {
    const { token, roles } = typeof given === 'object' && given ? given : { token: given, roles: [] }
    add(token, { role: 'approver', name: requireName(name, "An approver's name"), roles: readRoles(roles) }, i + 1)
  }
  return callers
}

/** Gives the function that refuses a request from another site. */
export function siteCheck({ hosts = [] }: AccessOptions): (request: Request) => void {
  const own = hosts.map((host) => {
    const url = parseUrl(host.includes('://') ? host : `http://${host}`)
    if (url && !host.includes('*')) return url
    throw new DoorwardError('bad-host', `${quoted(host)} is not a host. Write one name, such as door.example.com.`)
  })
  const names = new Set(['localhost', ...own.map(({ hostname }) => hostname)])
  return (request) => {
    const { host, hostname } = new URL(request.url)
    // Another site can point its own name at this server, but it cannot be the same site as an address.
    if (!names.has(hostname) && !hostname.startsWith('[') && !isIPv4(hostname))
      throw new HttpError(403, 'bad-host', `This server does not go by that name. If it should, ${ADD_HOST}`)
    const origin = request.headers.get('origin')
    if (origin === null) return
    const from = parseUrl(origin)?.host
    if (from !== host && !own.some((url) => url.host === from))
      throw new HttpError(
        403,
        'bad-origin',
        `A page of another site may not use this server. If it is yours, ${ADD_HOST}`,
      )
  }
}

/** Each caller has a count of its own, so a busy agent cannot keep an approver from the kill switch. */
function rateLimit(perSecond: number): (caller: Caller) => boolean {
  const counts = new Map<string, number>()
  let until = 0
  return ({ role, name }) => {
    if (performance.now() >= until) {
      until = performance.now() + 1000
      counts.clear()
    }
    const count = (counts.get(role + name) ?? 0) + 1
    counts.set(role + name, count)
    return count <= perSecond
  }
}

/** Gives the function that says who is calling, and refuses one who may not use a route of this role. */
export function callerCheck(
  options: AccessOptions,
  sessionOf?: Authenticate,
): (request: Request, role: ApiRole) => Promise<Caller> {
  const { tokens, authenticate, rate = 5000 } = options
  const callers = callersOf(tokens ?? {})
  const isInRate = rateLimit(rate)
  return async (request, role) => {
    if (role === 'anyone') return ANONYMOUS
    // Anthropic's clients send their key in a header of its own.
    const { headers } = request
    const token = BEARER.exec(headers.get('authorization') ?? '')?.[1] ?? headers.get('x-api-key') ?? ''
    const caller = callers.get(fingerprint(token)) ?? (await sessionOf?.(request)) ?? (await authenticate?.(request))
    if (caller?.role !== 'agent' && caller?.role !== 'approver')
      throw new HttpError(401, 'unauthenticated', 'Send a known token in the header Authorization: Bearer TOKEN.')
    if (role !== 'either' && role !== caller.role) throw new HttpError(403, 'forbidden', `Only an ${role} may do this.`)
    if (!isInRate(caller)) throw new HttpError(429, 'too-many-requests', `At most ${rate} requests a second are taken.`)
    return caller
  }
}
