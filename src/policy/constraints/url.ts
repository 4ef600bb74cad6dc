// The `url` constraint: a URL must name a listed host, or a public one.
import ipaddr from 'ipaddr.js'
import { coversStrangers, hostOf, isDomain, matchesHost, parseUrl, readHost } from '../../base/host.ts'
import { about, oneOrMore, refine, type Setting, type SettingValue, text } from '../setting.ts'
import { type Constraint, Violation } from './constraint.ts'

const MALFORMED = new Violation(
  'invalid-url',
  'must be one whole http or https URL, with no spaces, user name or password.',
)
const NOT_PUBLIC = new Violation(
  'url-not-public',
  'points to a local or private address.',
  'To allow that host, list it exactly.',
)
const NOT_LISTED = new Violation('url-not-allowed', 'points to a host that is not allowed.', 'To allow it, list it.')

// Parsers disagree about backslashes, user names and missing slashes, so only the plain form gets through.
const PLAIN = /^(https?:\/\/)([^/\\?#@:[\]]+|\[[\da-f:.]+\])(?::\d+)?(?:[/?#]|$)/i
const UNPRINTED = /[\s\p{Cc}]/u
const LONGEST_HOST = 253
const PRIVATE_NAME =
  /^[^.]*$|\.(?:localhost|localdomain|local|internal|intranet|private|corp|home|lan|svc|consul|test|arpa|onion)$/

function isPublic(host: string): boolean {
  if (host.startsWith('[')) {
    const address = ipaddr.IPv6.parse(host.slice(1, -1))
    // Only 2000::/3 is routed. Outside it are the forms that wrap an IPv4 address.
    return address.range() === 'unicast' && (address.parts[0] ?? 0) >> 13 === 1
  }
  return /\.\d+$/.test(host) ? ipaddr.IPv4.parse(host).range() === 'unicast' : !PRIVATE_NAME.test(host)
}

const site = refine(text, (pattern, at) => {
  const [, name = pattern, port] = /^(.*):(\d{1,5})$/.exec(pattern) ?? []
  const expected = 'a host with no scheme or path, such as example.com, *.example.com, localhost:3000 or *'
  const host = name === '*' ? name : readHost(name, at, expected)
  if (host.startsWith('.') && (/\.\d+$/.test(host) || PRIVATE_NAME.test(host)))
    at.fail('is a wildcard over hosts that are not public. List each of them exactly.')
  if (Number(port) > 65_535) at.fail('has a port above 65535.')
  return { host, port: port === undefined ? undefined : Number(port), trusted: !coversStrangers(host) }
})

/** The sites that are open on a URL's port. */
function sitesFor(sites: readonly SettingValue<typeof site>[], url: URL): SettingValue<typeof site>[] {
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80))
  return sites.filter((site) => (site.port ?? port) === port)
}

export const url: Setting<Constraint> = about(
  'The hosts that an http or https URL may name: example.com, *.example.com, or * for any public host.',
  refine(
    oneOrMore(site),
    (sites): Constraint => ({
      types: ['string'],
      isListed(value) {
        const parsed = parseUrl(value)
        return Boolean(
          parsed && sitesFor(sites, parsed).some(({ host, trusted }) => trusted && matchesHost(host, hostOf(parsed))),
        )
      },
      judge(given: string) {
        // People and models leave the scheme off such an address. The tool is given it in full.
        const value = /^www\./i.test(given) ? `https://${given}` : given
        const [, scheme = '', written = ''] = PLAIN.exec(value) ?? []
        const parsed = written && written.length <= LONGEST_HOST && !UNPRINTED.test(value) && parseUrl(value)
        if (!parsed) return MALFORMED
        const host = hostOf(parsed)
        if (!isDomain(host) && !host.startsWith('[')) return MALFORMED
        const open = sitesFor(sites, parsed)
        if (!open.some((site) => site.host === host)) {
          if (!isPublic(host)) return NOT_PUBLIC
          if (!open.some((site) => site.host === '*' || matchesHost(site.host, host))) return NOT_LISTED
        }
        if (written === parsed.hostname) return value
        // A host in Unicode, hex or escapes could mean another one to the tool's parser: spell out the one judged.
        if (written.replace(/[A-Z]/g, (capital) => capital.toLowerCase()) === parsed.hostname) return value
        return scheme + parsed.hostname + value.slice(scheme.length + written.length)
      },
    }),
  ),
)
