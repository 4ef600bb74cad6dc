// Who may come in: Host and Origin, then the token, then the rate.
import { hash, randomBytes, timingSafeEqual } from 'node:crypto'
import { isIP } from 'node:net'
import { DoorwardError } from '../../base/error.ts'
import { requireKnown, requireName } from '../../base/misuse.ts'
import { quoted } from '../../base/visible.ts'

export interface Caller {
  readonly role: 'agent' | 'approver'
  /** An approver's name goes into the log. */
  readonly name: string
}

/** Says who sent a request, or nothing for a stranger. It must not read the body. */
export type Authenticate = (request: Request) => Caller | undefined | PromiseLike<Caller | undefined>

export interface Tokens {
  /** For the programs that ask for decisions. Give several while you replace one. */
  readonly agents?: readonly string[] | undefined
  /** Each approver's token, by name. */
  readonly approvers?: Readonly<Record<string, string>> | undefined
}

const TOKEN = /^[\w.~+/=-]{24,512}$/

export const newToken = (): string => randomBytes(24).toString('hex')

const fingerprint = (token: string): Buffer => hash('sha256', token, 'buffer')

export function byToken(tokens: Tokens): Authenticate {
  requireKnown(tokens, ['agents', 'approvers'], '`tokens`')
  const given: [string, Caller][] = [
    ...(tokens.agents ?? []).map((token, i): [string, Caller] => [token, { role: 'agent', name: `agent ${i + 1}` }]),
    ...Object.entries(tokens.approvers ?? {}).map(([name, token]): [string, Caller] => [
      token,
      { role: 'approver', name: requireName(name, "An approver's name") },
    ]),
  ]
  const known = given.map(([token, caller], place) => {
    // By its place: a token that was written where the name belongs must not be repeated.
    const nth = given.slice(0, place + 1).filter(([, { role }]) => role === caller.role).length
    const bad = (problem: string): DoorwardError =>
      new DoorwardError('bad-token', `The token of ${caller.role} ${nth} ${problem} Make one: openssl rand -hex 24`)
    if (typeof token !== 'string' || !TOKEN.test(token)) throw bad('needs 24 to 512 letters and digits.')
    if (given.findIndex(([other]) => other === token) < place) throw bad("is also someone else's.")
    return { print: fingerprint(token), caller }
  })
  return (request) => {
    const print = fingerprint(/^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1] ?? '')
    return known.filter((entry) => timingSafeEqual(entry.print, print))[0]?.caller
  }
}

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined)

/** Gives the header that shows a request to come from another site, if one does. */
export function foreignHeader(hosts: readonly string[]): (request: Request) => 'Host' | 'Origin' | undefined {
  const own = hosts.map((host) => {
    const url = urlOf(host.includes('://') ? host : `http://${host}`)
    if (url && !host.includes('*')) return url
    throw new DoorwardError('bad-host', `${quoted(host)} is not a host. Write one name, such as door.example.com.`)
  })
  const names = new Set(['localhost', ...own.map(({ hostname }) => hostname)])
  return (request) => {
    const { host, hostname } = new URL(request.url)
    // Another site can point its own name at this server, but it cannot be the same site as an address.
    if (!names.has(hostname) && !isIP(hostname.replace(/^\[|\]$/g, ''))) return 'Host'
    const origin = request.headers.get('origin')
    if (origin === null) return undefined
    const from = urlOf(origin)?.host
    return from === host || own.some((url) => url.host === from) ? undefined : 'Origin'
  }
}

/** Each caller has a count of its own, so a busy agent cannot keep an approver from the kill switch. */
export function rateLimit(perSecond: number): (caller: Caller) => boolean {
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
