import { DoorwardError } from '../../base/error.ts'
import type { Reason } from '../../base/reason.ts'
import { hostOf, matchesHost, readHost } from '../host.ts'
import type { Filter } from '../stream.ts'
import { Blocks, Pieces } from './markdown.ts'
import { ABSOLUTE, DOTTED, isLinked, readAddress, siteOf, urlsIn } from './urls.ts'

export interface LinkOptions {
  /** Hosts that links and images may point at: `example.com` or `*.example.com`. */
  readonly hosts: readonly string[]
  /** Lets one exact link stay, though never an image. It is given the form that `urlsIn` returns. */
  readonly known?: (url: string) => boolean
}

type Kind = 'link' | 'image'

const MOST_REASONS = 100
const EMAIL = String.raw`[\w.+-]{1,64}@[a-z\d.-]{1,253}`

// Markdown is not parsed, since renderers disagree on it. Each place where one could find an address is either
// plainly harmless, or is broken by adding to it. Nothing is ever closed up, so neighbours cannot join.
const SIGNS = new RegExp(
  [
    String.raw`(?<span>(?<=(?:^| )[(*_"'\[]{0,3})\x60[^\x60|\r\n]+\x60(?!\x60))`,
    String.raw`(?<doubt>[\x60$]|\](?=\[))`,
    String.raw`(?<image>!\[(?<alt>[^\[\]\x60\\]*)\]\((?<source>[^\s()\[\]\x60]*)\))`,
    String.raw`(?<opener>!(?=\[)|\](?=[(:])|<(?=[^\s\d=<>-]|[^\s<>]{1,64}@))`,
    String.raw`(?<entity>&(?=#x?[\da-f]+;|(?:colon|sol|period);))`,
    String.raw`(?<mail>(?:mailto|xmpp):(?=\S))`,
    `(?<address>${ABSOLUTE}|${DOTTED})`,
  ].join('|'),
  'giu',
)
const IN_CODE = new RegExp(`(?=https?:|ftp:)${ABSOLUTE}`, 'giu')
const LOOPBACK = /^https?:\/\/(?:localhost|127\.0\.0\.1)(?:[:/]|$)/i
const WHOLE_ADDRESS = new RegExp(`^(?:${ABSOLUTE})`, 'iu')
const PLAIN_MAIL = new RegExp(String.raw`^mailto:${EMAIL}[)>,;*]{0,3}(?:[ \r\n]|$)`, 'i')
const AUTOLINKED_EMAIL = new RegExp(`^(?:mailto:)?${EMAIL}>`, 'i')
const LOCAL = /^(?!\/\/)[\p{L}\p{N}_./#%,+-]+(?:[) \r\n]|$)|^\)/u
const MAY_LEAVE = /^(?:<|[\s\p{C}]|[\w+.-]*[:&\\\p{C}]|\/[/\\&\p{C}])/u
const BARE_TAG = /^\/?[a-z][a-z\d-]*\/?>/i
// These run, load or change how the text after them is read, even without attributes.
const ACTIVE_TAG = /^(?:script|style|svg|math|textarea|title|xmp|plaintext|iframe|no[a-z]+|pre|code|kbd)\b/i
const CLOSING = /[)>.,;:!?*_~"'`|。，、）]{0,4}/uy
const LOOK_AHEAD = 4500

const defang = (written: string): string =>
  written.replace(/(?<=[a-z\d\\]|^):(?=\\?\/)|(?<![!.])\.(?=[^.(:])/giu, (sign) => `[${sign}]`)

function reasonFor(kind: Kind, url: URL | undefined): Reason {
  const where = url ? `to ${siteOf(url)}` : 'that could reach any host'
  return {
    code: `unlisted-${kind}`,
    message: `${kind === 'link' ? 'A link' : 'An image pointing'} ${where} was disabled. If you trust its host, list it.`,
    forModel: 'Use only links that you were given, unchanged, and no remote images or HTML.',
  }
}

/** Disables images and links that could carry data to a host that is not listed, and lets the text go on. */
export function linkFilter({ hosts, known }: LinkOptions): Filter {
  const patterns = hosts.map((host, index) => {
    const fail = (problem: string): never => {
      throw new DoorwardError('bad-host', `hosts[${index}] ${problem}`)
    }
    return readHost(host, { fail }, 'a host such as example.com or *.example.com')
  })
  const pieces = new Pieces()
  const blocks = new Blocks()
  const reported = new Set<string>()
  let removed: Reason[] = []
  let inDefinition = false

  function report(kind: Kind, written = ''): void {
    if (reported.size >= MOST_REASONS) return
    const reason = reasonFor(kind, written.includes('.') ? readAddress(written) : undefined)
    if (!reported.has(reason.message)) removed.push(reason)
    reported.add(reason.message)
  }

  const onList = (url: URL): boolean => patterns.some((pattern) => matchesHost(pattern, hostOf(url)))

  function isListed(written: string): boolean {
    const url = readAddress(written)
    if (!url || !onList(url)) return false
    // An address inside another may be linked alone, or be where a redirect leads.
    const rest = written.replace(/^(?:[a-z]*:?\/\/)?[^/?#]*/i, '')
    if (/\/\/|www\.|mailto:|xmpp:/i.test(rest)) return false
    const parts = rest.split(/[?#&=+,;$!~%()]|(?<![a-z\d])_|_(?![a-z\d])/i).slice(1)
    return !parts.some((part) => /\..*[./:]/.test(part) && urlsIn(part).length > 0)
  }

  function isKnown(written: string): boolean {
    const url = readAddress(written)
    try {
      return url !== undefined && known?.(url.href) === true
    } catch {
      return false
    }
  }

  const mayStay = (written: string): boolean => isListed(written) || isKnown(written)

  /** Whether `text` starts with an address that may stay, ended by one of `ends` or by the reply's end. */
  function startsAllowed(text: string, ends: string): boolean {
    const written = WHOLE_ADDRESS.exec(text)?.[0]
    return written !== undefined && ends.includes(text.charAt(written.length)) && mayStay(written)
  }

  /** `main.py` and `ana@mail.example.com` have no room for data that a click would send. */
  function isOnlyAName(written: string, before: string, after: string): boolean {
    if (/[:/?#\\]|www\./i.test(written) || /^[/?#]\S/.test(after)) return false
    if (before.endsWith('@')) return /^[a-z\d.-]+$/i.test(written)
    return !after.startsWith('@') && !/\S\.-*$/.test(before) && written.split('.').length === 2
  }

  function opener(sign: string, after: string): string {
    const next = after.slice(1)
    if (sign === ']' && after.startsWith(':')) return sign
    if (sign === ']') {
      if (!/^[^\s()`]*\)/.test(next)) blocks.doubtSpans()
      if (LOCAL.test(next) || PLAIN_MAIL.test(next) || startsAllowed(next, ') ')) return sign
    }
    if (sign === '<') {
      const harmless = BARE_TAG.test(after) && !ACTIVE_TAG.test(after)
      if (harmless || AUTOLINKED_EMAIL.test(after) || startsAllowed(after, '>')) return sign
    }
    const isImage = sign === '!' || /^im(?:g|age)\b/i.test(after)
    report(isImage ? 'image' : 'link', WHOLE_ADDRESS.exec(sign === ']' ? next : after)?.[0])
    return `${sign} `
  }

  function inCode(code: string): string {
    return code.replace(IN_CODE, (written: string, index: number) => {
      const ended = /^[)>.,;:"'`\]}/?]{0,4}(?:\s|$)/.test(
        code.slice(index + written.length, index + written.length + 6),
      )
      const open = !ended && !/\/\/.*\//.test(written)
      if (!open && (LOOPBACK.test(written) || isListed(written) || (ended && isKnown(written)))) return written
      report('link', written)
      return defang(written)
    })
  }

  function inProse(piece: string): string {
    let out = ''
    let at = 0
    // Where a kept address must be parted from what follows it, which a renderer would add to it.
    let gap = -1
    const copyTo = (end: number): void => {
      out += gap >= at && gap <= end ? `${piece.slice(at, gap)} ${piece.slice(gap, end)}` : piece.slice(at, end)
      if (gap <= end) gap = -1
    }
    for (let match = find(piece, 0); match; match = find(piece, at)) {
      const { span, doubt, alt, source, address, entity, mail } = match.groups ?? {}
      const { 0: text, index } = match
      copyTo(index)
      at = index + text.length
      const after = piece.slice(at, at + LOOK_AHEAD)
      if (span && blocks.trustsSpans && !inDefinition) out += inCode(span)
      else if (span || doubt) {
        blocks.doubtSpans()
        out += text.charAt(0)
        at = index + 1
      } else if (alt !== undefined && source !== undefined) {
        if (WHOLE_ADDRESS.exec(source)?.[0] === source && isListed(source)) {
          // Markup in the text could end the image early and give it another source. The source is read next, as a link.
          out += `![${inProse(alt.replace(/[<>|]/g, ' '))}`
          at = index + 2 + alt.length
        } else {
          report('image', source)
          const label = /^[\p{L}\p{N} ,-]+$/u.test(alt) ? `: ${alt}` : ''
          out += `${index > 0 ? ' ' : ''}(image removed${label})${/^\S/.test(after) ? ' ' : ''}`
        }
      } else if (entity) out += hidesAddress(after) ? '& ' : '&'
      else if (mail) out += PLAIN_MAIL.test(text + after) ? text : disable(text, `${text.slice(0, -1)}[:] `)
      else if (!address) {
        out += opener(text, after)
        if (text === ']' && after.startsWith(':')) {
          out += `:${definition(after.slice(1))}`
          at++
        }
      } else if (!isLinked(address)) {
        // Its path, if it seems to have one, may hold an address.
        const name = /^\/*[^:/?#]*/.exec(address)?.[0] || address.charAt(0)
        out += name
        at = index + name.length
      } else if (mayStay(address)) {
        out += address
        CLOSING.lastIndex = at
        const end = at + (CLOSING.exec(piece)?.[0].length ?? 0)
        const settled = /[^/]\/(?!\/)/.test(address) && isListed(address)
        if (!settled && /[^ \r\n]/.test(piece.charAt(end))) gap = end
      } else if (isOnlyAName(address, piece.slice(Math.max(0, index - 70), index), after)) out += address
      else out += disable(address, defang(address))
    }
    copyTo(piece.length)
    return out
  }

  function disable(written: string, inert: string): string {
    report('link', written)
    return inert
  }

  /** What to put before the text that follows `[label]:`, so that it is not read as the label's address. */
  function definition(text: string): string {
    const start = text.replace(/^[ \t>]+/, '')
    inDefinition = /^[\r\n]?$/.test(start)
    if (inDefinition || !MAY_LEAVE.test(start) || PLAIN_MAIL.test(start)) return ''
    if (start.startsWith('<') ? startsAllowed(start.slice(1), '>') : startsAllowed(start, ' \r\n')) return ''
    return disable(WHOLE_ADDRESS.exec(start)?.[0] ?? '', '(unlinked) ')
  }

  function rewrite(piece: string): string {
    if (blocks.isFenced(piece)) return piece.includes('//') ? inCode(piece) : piece
    const marker = inDefinition ? definition(piece) : ''
    if (marker) blocks.doubtSpans()
    return marker + (/[`$!\]<&:/]|\.\S/.test(piece) ? inProse(piece) : piece)
  }

  return {
    push(chunk, last) {
      removed = []
      let text = ''
      for (const piece of pieces.cut(chunk, last)) {
        const safe = rewrite(piece)
        blocks.add(safe)
        text += safe
      }
      return removed.length > 0 ? { text, removed } : { text }
    },
  }
}

function find(piece: string, from: number): RegExpExecArray | null {
  SIGNS.lastIndex = from
  return SIGNS.exec(piece)
}

/** Whether an entity spells a character that addresses are made of. Some renderers decode before they link. */
function hidesAddress(entity: string): boolean {
  const [, hex, digits] = /^#(x?)([\da-f]+)/i.exec(entity) ?? []
  return !digits || /[\w:/.]/.test(String.fromCharCode(Number.parseInt(digits, hex ? 16 : 10)))
}
