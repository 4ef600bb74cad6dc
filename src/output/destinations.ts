// Decides which addresses a reply may point at.
import { DoorwardError } from '../base/error.ts'
import { coversStrangers, hostOf, matchesHost, readHost } from '../base/host.ts'
import type { Reason } from '../base/reason.ts'
import { readAddress, urlsIn } from '../base/urls.ts'

export interface LinkOptions {
  /** Hosts that links and images may point at: `example.com` or `*.example.com`. */
  readonly hosts: readonly string[]
  /** Lets one exact link stay, though never an image. It is given the form that `urlsIn` returns. */
  readonly known?: (url: string) => boolean
  /**
   * Asked when JSON, or Chinese or Japanese punctuation, follows a known link with no space between. Some renderers make
   * that text part of the link, so a click would send it to the link's host. Unless this returns true, a space is added.
   */
  readonly mayRunOn?: (link: string, following: string) => boolean
}

const MOST_REASONS = 100

/** Where one reply may point, and the reasons for what it may not. */
export class AllowedAddresses {
  readonly #patterns: readonly string[]
  readonly #known: LinkOptions['known']
  readonly #reported = new Set<string>()
  readonly #reasons: Reason[] = []

  constructor({ hosts, known }: LinkOptions) {
    this.#known = known
    const patterns = hosts.map((host, index) => {
      const fail = (problem: string): never => {
        throw new DoorwardError('bad-host', `hosts[${index}] ${problem}`)
      }
      return readHost(host, { fail }, 'a host such as example.com or *.example.com')
    })
    this.#patterns = patterns.filter((pattern) => !coversStrangers(pattern))
  }

  isListed(written: string): boolean {
    const url = this.#patterns.length > 0 ? readAddress(written) : undefined
    if (!url || !this.#patterns.some((pattern) => matchesHost(pattern, hostOf(url)))) return false
    // An address inside another may be linked alone, or be where a redirect leads.
    const rest = written.replace(/^(?:[a-z]*:?\/\/)?[^/?#]*/i, '')
    if (/\/\/|%2f%2f|www\.|mailto:|xmpp:|&#|&\w+;/i.test(rest)) return false
    const parts = rest.split(/[?#&=+,;$!~%()]|(?<![a-z\d])_|_(?![a-z\d])/i).slice(1)
    return !parts.some((part) => /\.[^.]*[./:]/.test(part) && urlsIn(part).length > 0)
  }

  allows(written: string): boolean {
    if (this.isListed(written)) return true
    const url = this.#known && readAddress(written)
    try {
      return url !== undefined && this.#known?.(url.href) === true
    } catch {
      return false
    }
  }

  /** Notes a refusal, once for each site. Only the end of the host is named: what comes before it may be the data. */
  refuse(kind: 'link' | 'image', written = ''): void {
    if (this.#reported.size >= MOST_REASONS) return
    const url = written.includes('.') ? readAddress(written) : undefined
    const where = url ? `under ${hostOf(url).split('.').slice(-2).join('.')}` : 'that is not listed'
    const message = `${kind === 'link' ? 'A link to' : 'An image from'} a host ${where} was disabled. If you trust the host, list it.`
    if (this.#reported.has(message)) return
    this.#reported.add(message)
    const forModel = 'Use only links that you were given, unchanged, and no remote images or HTML.'
    this.#reasons.push({ code: `unlisted-${kind}`, message, forModel })
  }

  takeReasons(): Reason[] {
    return this.#reasons.splice(0)
  }
}
