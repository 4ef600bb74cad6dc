// One spelling for each address, account or id, and where they stand in free text.
import { disguisedLinksIn, readingsOf } from '../../base/disguised-links.ts'
import { addresses, isLinked, readAddress } from '../../base/urls.ts'

const EMAIL = /^[^\s@/]+@[^\s@/]+$/
const WORDS = /^[#@]?[\p{L} _-]+$/u
const GROUPED = /^(?:[A-Z]{2}\d{2}[A-Z\d ]{10,40}|(?!-)\+?[\d ().-]{9,24})$/i
const WEB = /^(?:https?:\/\/|[\w-]+(?:\.[\w-]+)+(?:[:/?#]|$))/i

/** A day, a time of day, or both. */
export const DATE_OR_TIME =
  /^(?:\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d{2,4})?(?:(?:^|[T ])\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?)?$/

/** Only ASCII is folded: Unicode's rules turn look-alikes, such as the Kelvin sign, into plain letters. */
export const asciiLower = (text: string): string =>
  /[^ -~]/.test(text) ? text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : text.toLowerCase()

/** Spellings that mean the same place become one. Letter case is kept wherever it may matter: in ids and paths. */
export function normalForm(value: string): string {
  const text = value.trim()
  if (EMAIL.test(text)) return asciiLower(text)
  if (WORDS.test(text)) return asciiLower(text.replace(/^[#@]/, ''))
  if (GROUPED.test(text) && !DATE_OR_TIME.test(text) && !/^\d+\.\d+/.test(text))
    return text.replace(/[ ().-]/g, '').toUpperCase()
  const url = WEB.test(text) && isLinked(text) && readAddress(text)
  if (!url) return text
  // The path stays as written: a parser drops the middle of /secret/../news, and a client may still send it.
  const path = text.replace(/^(?:https?:\/\/)?[^/?#]*\/?/i, '')
  return path ? `${url.host}/${path}` : url.host
}

/** These endings are also top-level domains, or look like them. An outsider can own notes.md. */
export const FILE_NAME =
  /^(?!www\.)[^\s@:/]+\.(?:md|py|sh|rs|pl|pm|ps|tf|mk|ml|so|java|zip|mov|txt|pdf|csv|json|docx?|xlsx?|pptx?|png|jpe?g|log)$/i

const ANY_URL = /^(?:[a-z][a-z\d+.-]*:)?[/\\]{2}\S|^https?:\S/i
/** An application's own name for a thing, such as `file:///notes` or an MCP server's `memo://insights`. It names no public host. */
const OWN_URI = /^([a-z][a-z\d-]*):\/\/(?:[a-z][\w-]*)?(?:\/[^\s:@\\]*)?$/i
/** Under these, one plain word is a machine or somebody's bucket. */
const NETWORK_SCHEME =
  /^(?:https?|[st]?ftps?|wss?|ssh|scp|rsync|git|smb|s3[an]?|gs|gcs|az|abfss?|wasbs?|r2|b2|oss|cos|hf|docker|oci|ip[fn]s|hdfs|nfs|cifs|afp|(?:web)?davs?|svn|gopher|telnet|dict|dns|tcp|udp|ldaps?|smtps?|imaps?|pop3s?|ircs?|rt[ms]ps?|rdp|vnc|grpcs?|mqtts?|amqps?|nats|kafka|rediss?|postgres(?:ql)?|mysql|mssql|mongodb)$/i
const HOST = /^(?:[\p{L}\p{N}_-]+[.。])+([\p{L}\p{N}-]+)\.?(?::\d+)?(?:[/?#]|$)/u
const UNLISTED_ENDING = /^(?:example|test|internal|local|lan|corp|onion|xn--.+)$/i

/** Whether the whole text is a URL, a host or an IP address. One name before a file's ending, as in notes.md, is not. */
export function isNetworkAddress(text: string): boolean {
  const [, scheme] = OWN_URI.exec(text) ?? []
  if (scheme) return NETWORK_SCHEME.test(scheme) || /^file:\/\/(?!\/|localhost\/)/i.test(text)
  if (ANY_URL.test(text)) return true
  const [host = '', ending] = HOST.exec(text) ?? []
  if (!ending || (FILE_NAME.test(text) && text.split('.').length === 2)) return false
  return /^\d+(?:\.\d+){3}(?!\.?\d)/.test(host) || UNLISTED_ENDING.test(ending) || isLinked(host.replace(/\.$/, ''))
}

export interface FoundIdentifier {
  readonly value: string
  readonly link: boolean
}

const MAY_HOLD_IDENTIFIER = /[\d@]|[.。]\S|\/\//
const CANDIDATE_WORD = /(?<!\S)(?=\S*?(?:[\d@]|\.\S|\/\/))\S+/g
/** An address in disguise needs a scheme, a slash or an entity. */
const MAY_BE_DISGUISED = /[:/\\&]/
const ADDRESS = /(?<![\w.+'%-])[\w.+'%-]+@[\w-]+(?:\.[\w-]+)+/g
/** A phone number with its plus, a code of six digits or more, or a long mix of letters and digits such as a key. */
const CODE = /(?<![\w-])(?:\+\d{9,}(?![\w-])|[\w-]*\d{6}[\w-]*|(?=[\w-]*\d[a-z]|[\w-]*[a-z]\d)[\w-]{16,})/gi
/** An account, card or phone number in groups. */
const IN_GROUPS =
  /(?<![\w:./-])(?:[A-Z]{2}\d{2}(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?|\+?\(?\d{1,4}\)?(?:[ -]\d{2,7}){2,5})(?![\w:])/g

/** The numbers that are written in groups, which are one value and not several. */
export function* groupedIn(text: string): Generator<string> {
  for (const [found] of text.matchAll(IN_GROUPS))
    if (found.replace(/\D/g, '').length >= 9 && !/\d{4}-\d\d-\d\d/.test(found)) yield found
}

function identifiersInWord(word: string): FoundIdentifier[] {
  const found: FoundIdentifier[] = []
  const take = (value: string, link = false): string => {
    found.push({ value: normalForm(value), link })
    return ' '
  }
  // In a word that has a scheme, an @ belongs to the link.
  let rest = word.includes('//') ? word : word.replace(ADDRESS, (address) => take(address))
  if (/[./]/.test(rest)) rest = rest.replace(addresses(), (link) => (isLinked(link) ? take(link, true) : link))
  rest.replace(ADDRESS, (address) => take(address)).replace(CODE, (code) => take(code))
  return found
}

function* plainIdentifiersIn(text: string): Generator<FoundIdentifier> {
  if (!MAY_HOLD_IDENTIFIER.test(text)) return
  for (const grouped of groupedIn(text)) yield { value: normalForm(grouped), link: false }
  for (const [word] of text.matchAll(CANDIDATE_WORD)) if (!DATE_OR_TIME.test(word)) yield* identifiersInWord(word)
}

/** The links that show only once the text is read as a browser reads it. */
function* browserLinksIn(text: string): Generator<string> {
  if (!MAY_BE_DISGUISED.test(text)) return
  for (const reading of readingsOf(text)) {
    for (const written of disguisedLinksIn(reading)) yield normalForm(written)
    if (reading !== text) for (const { value, link } of plainIdentifiersIn(reading)) if (link) yield value
  }
}

/** The links, addresses, account numbers and codes in a text. A caller that stops early does not pay for the rest. */
export function* identifiersIn(text: string): Generator<FoundIdentifier> {
  const links = new Set<string>()
  for (const found of plainIdentifiersIn(text)) {
    if (found.link) links.add(found.value)
    yield found
  }
  for (const value of browserLinksIn(text)) {
    if (!links.has(value)) yield { value, link: true }
    links.add(value)
  }
}
