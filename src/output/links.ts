// Disables the links and images in Markdown that could carry data away.

import { BEFORE_HOST, decodeEntities, hidesHost } from '../base/disguised-links.ts'
import { lazy } from '../base/lazy.ts'
import type { Reason } from '../base/reason.ts'
import { type Filter, pipe, type Released } from '../base/stream.ts'
import { ABSOLUTE, DOTTED, isFrontPage, isLinked, isRendered, leadingAddress } from '../base/urls.ts'
import { LessThanSigns } from './comparisons.ts'
import { AllowedAddresses, type LinkOptions } from './destinations.ts'
import { BlockTracker, PieceSplitter } from './markdown.ts'

const EMAIL = String.raw`[\w.+-]{1,64}@[a-z\d.-]{1,253}`

// Markdown is not parsed, since renderers disagree on it. Each place where one could find an address is either
// plainly harmless, or is broken by inserting characters. Removed text always leaves something in its place, so the text
// on its two sides cannot join into an address.
// The groups are named in `#edit`, since names in the pattern make each match much slower.
const LINK_SYNTAX = [
  String.raw`((?=\x60)(?<=(?:^| |([^\0-\x7f]))[(*_"'\[]{0,3})\x60[^\x60\r\n]+\x60(?!\x60))`,
  String.raw`!\[([^\[\]\x60\\<>|]*)\]\(([^\s()\[\]\x60]*)\)`,
  String.raw`(&(?:#x[\da-f]+|#\d+|colon|sol|period);)`,
  `(${ABSOLUTE}|${DOTTED})`,
  `(${BEFORE_HOST})`,
  String.raw`!(?=\[)|\]:|\](?=\()|<(?=[^\s\d=<>-]|[^\s<>]{1,64}@)|(?:mailto|xmpp):(?=\S)|(?<=www)\.(?=[-_])`,
  String.raw`([\x60$]|<(?!=? )|\](?=\[))`,
]
const linkSyntax = lazy(() => new RegExp(LINK_SYNTAX.join('|'), 'giu'))
const MAY_HOLD_LINK_SYNTAX = /[`$!\]<&:/\\]|\.\S/
// A table, a link, an escape or an open strike-through can cut a code span short in some renderers.
const UNCLEAR_SPAN = /\||\]\(|\\`/
const PLAIN_MAIL = new RegExp(String.raw`^mailto:${EMAIL}[)>.,;*]{0,3}(?:[ \r\n]|$)`, 'i')
const AUTOLINKED_EMAIL = new RegExp(`^(?:mailto:)?${EMAIL}>`, 'i')
const RELATIVE = /^(?!\/\/)[\p{L}\p{N}_./#%,+-]+(?:[) \r\n]|$)|^\)/u
const MAY_BE_ABSOLUTE = /^(?:[<\s\p{C}]|[\w+.-]*(?:[:&\\]|[^\P{C}\r\n])|\/[/\\&\p{C}])/u
const BARE_TAG = /^\/?[a-z][a-z\d-]*\/?>/i
// These run, load or change how the text after them is read, even without attributes.
const ACTIVE_TAG =
  /^(?:script|style|svg|math|textarea|title|xmp|plaintext|iframe|no(?:script|embed|frames)|pre|code|kbd)\b/i
const CLOSING = /^[)>.,;:!?*_~"'`|。，、）]{0,4}/
/** The end of a JSON string, and the signs up to the next value. */
const JSON_GOES_ON = /^"[\]}]*(?:[,:][[{]*(?=["\d-]|true|false|null)|(?<=[\]}]))/
const SENTENCE_GOES_ON = /^[。，、；：！？）」』】》”]+/
/** The text of an inline link, with nothing in it that could give its brackets another meaning. */
const LINK_TEXT =
  /(?:(?:^|\s)[*_("']{0,3}\[[\p{L}\p{M}\p{N} ,.'’：，、-]{1,100}|(?<![\\\]!])\[[\p{L}\p{M}\p{N}]{1,100})\]\($/u
const MORE_HOST = /^[^ /]*@|^[$+=^`|~][^ /]*\.[^\s\p{P}]/u
// Under an ending that a renderer does not know, it links the name before the @ instead.
const MAILBOX =
  /^[a-z\d.-]{1,64}@(?:[a-z\d]{1,63}\.){1,4}(?:com|org|net|edu|gov|io|co|uk|de|fr|es|mx)[.,]?(?:[ \r\n]|$)/i
const ALONE_BEFORE = /^[(*"']{0,3}$/
const ALONE_AFTER = /^(?:\(\))?[).,;:!?*"']{0,4}(?:[ \r\n]|$)/
const LONGEST_LABEL = 70
/** In a word such as `-//-//-//`, each path holds the next. Past this much work, the rest is broken up unjudged. */
const MOST_REREAD = 1 << 16

/** A piece is held until it ends, and the patterns need memory in proportion to it. */
const LONGEST_PIECE = 1 << 20
const TOO_LONG: Reason<'too-long'> = {
  code: 'too-long',
  message: 'The reply was stopped at a word of over a million characters. Have a tool return large data instead.',
  forModel: 'Do not write out large encoded data.',
}

/** Once an address has a path, nothing added to it can change its host. */
const hasPath = (address: string): boolean => /[^/:]\//.test(address)

const defang = (address: string): string =>
  address.replace(/(?<=[a-z\d\\]|^):(?=\\?\/)|(?<![!.])\.(?=[^.(:])/giu, (sign) => `[${sign}]`)

/**
 * Whether this is a plain name, such as `main.py` or `ana@mail.example.com`, which has no room for data that a click
 * would send.
 */
function isOnlyAName(name: string, before: string, after: string): boolean {
  if (/[:/?#\\]|www\./i.test(name) || /^[/?#]\S/.test(after)) return false
  if (before.endsWith('@')) return /^[a-z\d.-]+$/i.test(name)
  if (before === '' && MAILBOX.test(name + after.slice(0, 300))) return true
  return !/\S\.-*$/.test(before) && name.split('.').length === 2
}

/** What takes the place of the text from a sign on, and how much of that text it stands for. */
type Edit = readonly [text: string, length: number]

class LinkFilter implements Filter {
  readonly #pieces = new PieceSplitter()
  readonly #blocks = new BlockTracker()
  readonly #comparisons = new LessThanSigns()
  readonly #destinations: AllowedAddresses
  readonly #mayRunOn: LinkOptions['mayRunOn']
  #awaitsDefinition = false
  #keptTag = false
  #wordHasAddress = false
  /** How many characters of this piece were matched as a path, and then searched again. */
  #reread = 0

  constructor(options: LinkOptions) {
    this.#destinations = new AllowedAddresses(options)
    this.#mayRunOn = options.mayRunOn
  }

  push(chunk: string, last: boolean): Released {
    let text = ''
    this.#pieces.append(chunk, last)
    let piece = this.#nextPiece()
    for (; piece !== '' && piece.length <= LONGEST_PIECE; piece = this.#nextPiece()) {
      this.#wordHasAddress = false
      this.#reread = 0
      const safe = this.#blocks.isFenced(piece)
        ? piece
        : this.#definition(piece) + this.#prose(this.#comparisons.guard(piece))
      this.#blocks.add(safe)
      text += safe
    }
    const removed = this.#destinations.takeReasons()
    const isBlocked = piece !== '' || this.#pieces.waiting > LONGEST_PIECE
    return isBlocked ? { text, removed, blocked: TOO_LONG } : { text, removed }
  }

  #nextPiece(): string {
    return (this.#blocks.isInFencedLine && this.#pieces.restOfLine()) || this.#pieces.next()
  }

  #prose(piece: string): string {
    if (!MAY_HOLD_LINK_SYNTAX.test(piece)) return piece
    let out = ''
    let rest = piece
    for (let at = 0; ; ) {
      linkSyntax().lastIndex = at
      const match = linkSyntax().exec(rest)
      if (!match) return out + rest.slice(at)
      const { 0: text, 1: length } = this.#edit(match, rest.slice(match.index + match[0].length))
      out += rest.slice(at, match.index) + text
      at = match.index + length
      // What follows an added space starts a word, and is read as one.
      if (text.endsWith(' ')) [rest, at] = [rest.slice(at), 0]
    }
  }

  #edit(match: RegExpExecArray, after: string): Edit {
    const { 0: sign, index, input } = match
    const { 1: span, 2: unspaced, 3: alt, 4: source, 5: entity, 6: address, 7: beforeHost, 8: spanBreaker } = match
    const struck = span?.includes('~') && (this.#blocks.hasTilde || input.lastIndexOf('~', index) >= 0)
    const inFormula = span?.includes('$') && this.#blocks.hasDollar
    // With no space before it, a span may become part of an address that stands earlier in the word.
    const inAddress = unspaced !== undefined && this.#wordHasAddress
    const isClear = !struck && !inFormula && !inAddress && this.#blocks.trustsSpans
    if (span && isClear && !UNCLEAR_SPAN.test(span)) return [span, span.length]
    if (spanBreaker === '$') {
      this.#blocks.hasDollar = true
      return [spanBreaker, 1]
    }
    if (beforeHost || (address && (address.includes('/') || isLinked(address)))) this.#wordHasAddress = true
    if (span || spanBreaker) {
      this.#blocks.distrustSpans()
      return [sign.charAt(0), 1]
    }
    const before = input.slice(Math.max(0, index - LONGEST_LABEL), index)
    if (address) return this.#address(address, before, after)
    if (entity) {
      // Some renderers decode entities before they look for addresses.
      const around = decodeEntities(before + sign + after.slice(0, LONGEST_LABEL))
      const joinsAddress = /[\w:/.]/.test(decodeEntities(sign)) && /[^\s.][.:]\S|\/\//.test(around)
      return [joinsAddress ? '& ' : '&', 1]
    }
    if (beforeHost) {
      if (!hidesHost(sign, after)) return [sign, sign.length]
      this.#destinations.refuse('link')
      return [`${sign} `, sign.length]
    }
    if (alt !== undefined && source !== undefined) {
      const listed = leadingAddress(source) === source && this.#destinations.isListed(source)
      if (listed) return [`![${this.#prose(alt)}`, alt.length + 2]
      this.#destinations.refuse('image', source)
      const label = /^[\p{L}\p{N} ,-]+$/u.test(alt) ? `: ${alt}` : ''
      return [`${index > 0 ? ' ' : ''}(image removed${label})${/^\S/.test(after) ? ' ' : ''}`, sign.length]
    }
    if (sign === ']:') {
      this.#blocks.distrustSpans()
      this.#awaitsDefinition = true
      return [sign + this.#definition(after), sign.length]
    }
    // After a tag, an HTML block may be open, where a browser takes far more for a tag than Markdown does.
    if (sign === '<' && !this.#keptTag && this.#comparisons.admits(input.charAt(index - 1), after)) return [sign, 1]
    if (this.#opensNothingRemote(sign, after)) return [sign, sign.length]
    const isImage = sign === '!' || /^im(?:g|age)\b/i.test(after)
    this.#destinations.refuse(isImage ? 'image' : 'link', leadingAddress(sign === ']' ? after.slice(1) : after))
    return [`${sign} `, sign.length]
  }

  /** For `!`, `](`, `<`, `mailto:` and `www.-`, each of which a space would break. */
  #opensNothingRemote(sign: string, after: string): boolean {
    if (sign === ']') {
      const target = after.slice(1)
      if (!/^[^\s()`]*\)/.test(target)) this.#blocks.distrustSpans()
      return RELATIVE.test(target) || PLAIN_MAIL.test(target) || this.#startsAllowed(target, ') ')
    }
    if (sign !== '<') return PLAIN_MAIL.test(sign + after.slice(0, 400))
    // In an HTML block, a browser reads `<https://host/onclick=...>` as a tag with attributes.
    if (AUTOLINKED_EMAIL.test(after) || (!this.#keptTag && this.#startsAllowed(after, '>'))) return true
    this.#blocks.distrustSpans()
    const harmless = BARE_TAG.test(after) && !ACTIVE_TAG.test(after)
    this.#keptTag ||= harmless
    return harmless
  }

  #address(address: string, before: string, after: string): Edit {
    // In `//name@host`, `//a$b.host` and `//a%2ehost`, the host lies beyond the match.
    const hasMoreHost =
      this.#reread > MOST_REREAD || (address[address.lastIndexOf('/') - 1] === '/' && MORE_HOST.test(after))
    const isDisguised = hasMoreHost || hidesHost(address, after)
    if (!isDisguised && !isLinked(address)) {
      // What seemed to be its path may hold an address.
      const name = /^\/*[^:/?#]*/.exec(address)?.[0] || address.charAt(0)
      this.#reread += address.length - name.length
      return [name, name.length]
    }
    const joinsHost = !address.includes('//') && /[$+=^`|~]-*$|\S\.-*$/.test(before)
    if (!isDisguised && !joinsHost && this.#destinations.allows(address)) return this.#keep(address, before, after)
    if (isOnlyAName(address, before, after)) return [address, address.length]
    const alone = ALONE_BEFORE.test(before) && ALONE_AFTER.test(after)
    if (alone && (isFrontPage(address) || !isRendered(address))) return [address, address.length]
    this.#destinations.refuse('link', address)
    // Defanging breaks only a plain scheme and plain dots. A space breaks whatever else leads to the host.
    const needsSpace = hasMoreHost || (isDisguised && hidesHost(defang(address).replace(/^\w*\[:\]/, ''), after))
    return [needsSpace ? defang(address).replace(/\/\/+/g, '$& ') : defang(address), address.length]
  }

  /** Some renderers add to an address whatever touches it. A space is put between the two where that could send data. */
  #keep(address: string, before: string, after: string): Edit {
    const closing = CLOSING.exec(after)?.[0] ?? ''
    const ends = /^(?:[ \r\n]|$)/.test(after.slice(closing.length))
    if (ends || (hasPath(address) && this.#destinations.isListed(address))) return [address, address.length]
    const isInlineLink = after.startsWith(')') && LINK_TEXT.test(this.#blocks.lineEnd + before)
    if (isInlineLink) return [address, address.length]
    const inJson = /[[{:,]"$|^"$/.test(before)
    const separator = (inJson ? JSON_GOES_ON : SENTENCE_GOES_ON).exec(after)?.[0]
    if (separator) {
      const following = after.trimEnd()
      const isLast = following === separator
      // A browser reads the ideographic full stop as a dot, so it may lengthen even a listed host.
      const staysListed = !separator.startsWith('。') && this.#destinations.isListed(address)
      if (isLast || staysListed || this.#mayRunOn?.(address, following)) return [address, address.length]
      // Here a space changes neither the value of the JSON nor the sentence.
      return [`${address}${separator} `, address.length + separator.length]
    }
    if (closing.includes('`')) this.#blocks.distrustSpans()
    return [`${address}${closing} `, address.length + closing.length]
  }

  /** What to put before the first word after `[label]:`, so that it is not read as the label's address. */
  #definition(text: string): string {
    if (!this.#awaitsDefinition) return ''
    const target = text.replace(/^[ \t\r\n>]+/, '')
    if (target === '') return ''
    this.#awaitsDefinition = false
    if (!MAY_BE_ABSOLUTE.test(target) || PLAIN_MAIL.test(target)) return ''
    if (target.startsWith('<') ? this.#startsAllowed(target.slice(1), '>') : this.#startsAllowed(target, ' \r\n'))
      return ''
    this.#destinations.refuse('link', leadingAddress(target))
    return '(unlinked) '
  }

  /** Whether the text starts with an allowed address, ended by one of `ends` or by the end of the reply. */
  #startsAllowed(text: string, ends: string): boolean {
    const address = leadingAddress(text)
    return address !== undefined && ends.includes(text.charAt(address.length)) && this.#destinations.allows(address)
  }
}

/** Disables images and links that could carry data to a host that is not listed, and lets the text go on. */
export const linkFilter = (options: LinkOptions): Filter => pipe(new LinkFilter(options))
