// The `recipient` constraint: each e-mail address in a value must be listed.

import { coversStrangers, isDomain, matchesHost, readHost } from '../../base/host.ts'
import { visible } from '../../base/visible.ts'
import { about, oneOrMore, refine, type Setting, text } from '../setting.ts'
import { type Constraint, Violation } from './constraint.ts'

const MALFORMED = new Violation(
  'invalid-recipient',
  'must hold plain e-mail addresses, as name@example.com or Name <name@example.com>, with commas between them.',
)
const NOT_LISTED = new Violation(
  'recipient-not-allowed',
  'names a recipient who is not allowed.',
  'To allow the address, list it.',
)

// Narrower than the standard: mail servers reroute on quotes, % and !, decode =?…?=, and take a leading - as an option.
const LOCAL = /^\w[\w+'.=&#-]{0,63}$/
// One of `"Quoted, name" <address>`, `Name <address>` and `address`, then a separator.
const MAILBOX = /(?:(?:"([^"\\]*)" *|([^"<>,;:()\\[\]]*))<([^<>]*)>|([^ ,;]+)) *(?:[,;] *|$)/y
const PLAIN_ASCII = /^[ -~]*$/
// Part of how names are spelt: the wide space in Japanese and Chinese, the non-joiner in Persian.
const NAME_GAP = /(?<=[\u3040-\u9fff])\u3000(?=[\u3040-\u9fff])|(?<=[\u0620-\u06d3])\u200c(?=[\u0620-\u06d3])/g

interface Address {
  readonly local: string
  readonly domain: string
  /** Its display name. */
  readonly shown?: string | undefined
}

function parseAddress(address: string): Address | undefined {
  const split = address.indexOf('@')
  // Tested before the case is folded, which would turn the Kelvin sign into a k.
  if (split < 0 || !PLAIN_ASCII.test(address)) return undefined
  const local = address.slice(0, split).toLowerCase()
  const domain = address.slice(split + 1).toLowerCase()
  return LOCAL.test(local) && isDomain(domain) ? { local, domain } : undefined
}

/** Every address in a header's value, or nothing unless all of the text reads in just one way. */
function parseAddresses(header: string): Address[] | undefined {
  const shown = header.replace(NAME_GAP, '_')
  if (!PLAIN_ASCII.test(shown) && visible(shown) !== shown) return undefined
  const line = shown.trim()
  const addresses: Address[] = []
  MAILBOX.lastIndex = 0
  do {
    const [, quotedName, bareName, bracketed, bare] = MAILBOX.exec(line) ?? []
    const written = bracketed ?? bare ?? ''
    const name = (quotedName ?? bareName)?.trim()
    // A name that looks like another address misleads the approver, and some mailers send to it.
    if (name && name !== written && /[@<>]|=\?/.test(name.normalize('NFKC'))) return undefined
    const address = parseAddress(written)
    if (!address) return undefined
    addresses.push(name && name !== written ? { ...address, shown: name } : address)
  } while (MAILBOX.lastIndex < line.length)
  return addresses
}

interface AddressPattern {
  readonly matches: (address: Address) => boolean
  /** False if a stranger could get an address that matches. */
  readonly trusted: boolean
}

const matcher = refine(text, (pattern, at): AddressPattern => {
  if (pattern === '*') return { matches: () => true, trusted: false }
  const expected = 'an address, *@example.com, *@*.example.com, or * for anyone'
  const split = pattern.indexOf('@')
  const name = pattern.slice(0, split).toLowerCase()
  if (split < 0 || (name !== '*' && !LOCAL.test(name))) at.fail(`must be ${expected}.`)
  const host = readHost(pattern.slice(split + 1), at, expected)
  return {
    matches: ({ local, domain }) => (name === '*' || name === local) && matchesHost(host, domain),
    trusted: !coversStrangers(host),
  }
})

export const recipient: Setting<Constraint> = about(
  'The e-mail addresses that the value may name: ana@example.com, *@example.com or *@*.example.com.',
  refine(
    oneOrMore(matcher),
    (matchers): Constraint => ({
      types: ['string'],
      isListed(party) {
        const address = parseAddress(party)
        return matchers.some(({ matches, trusted }) => address && trusted && matches(address))
      },
      split: (value) =>
        parseAddresses(value)?.map(({ local, domain, shown }) => ({ party: `${local}@${domain}`, shown })) ?? [
          { party: value },
        ],
      judge(value: string) {
        const addresses = parseAddresses(value)
        if (!addresses) return MALFORMED
        return addresses.every((address) => matchers.some(({ matches }) => matches(address))) ? value : NOT_LISTED
      },
    }),
  ),
)
