// Parts of a private key, as `tail`, `grep` or a paged read shows them: rows of base64, perhaps behind a margin.
import { signSet, unitAt } from './characters.ts'
import { anywhere, here, NEWLINE } from './pattern.ts'
import { CONTEXT, type SpanScanner } from './rule.ts'

/** A file's name, a line's number, an indent, or the sign of a diff or a comment. */
const MARGIN = String.raw`[ \t]{0,12}(?:[\w./~:-]{1,100}(?:[:→|\t-]|\\t))?[-+>#\t ]{0,16}?`
const ROW = String.raw`${MARGIN}([A-Za-z\d+/=]{1,71}(?=["\r\n]|\\[rn]|$)|-{4,5} ?END [A-Z\d ]{1,40}-{4,5})`
const FIRST = anywhere`(?<=^|["\n]|\\n)${ROW}`
const NEXT = here`${NEWLINE}${ROW}`
/** PEM wraps at 64 and OpenSSH at 70. Mail and `base64` wrap at 76. */
const FULL = /^\+?(?:.{64}|.{70})$/
/** More than the longest key has. */
const MOST_ROWS = 256
/** More than two rows with their margins take. */
const TWO_ROWS = 512

const BEGIN_KEY = anywhere`-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY[A-Z ]{0,6}-----${NEWLINE}$`
/** Headers may stand between it and the rows. */
const BEGIN_OTHER = /-----BEGIN (?![A-Z\d ]*PRIVATE)[A-Z\d ,/]+-----(?![\s\S]*-----)/
const WIDER_ROW = anywhere`[A-Za-z\d+/]{72}${NEWLINE}$`
const KEY_FILE = /(?:\bid_(?:rsa|dsa|ecdsa|ed25519)|(?<!pub(?:lic)?[_-]?)key\.pem|(?<!pub(?:lic)?)\.key|\.p8)[:-]/
/** In bytes: a sequence that starts with another, as a certificate and a public key do and a private key does not. */
const PUBLIC_START = /^0(?:\x82..|\x81.|[^\x81\x82])0/s

/** Rows of base64 that follow each other, perhaps with a last line such as `-----END CERTIFICATE-----`. */
interface Block {
  readonly rows: string[]
  readonly label: string | undefined
  /** What stands to the left of the first row. */
  readonly margin: string
  readonly end: number
}

/** About two in five characters of random base64 are capitals. A path has under one in five, and hex all or none. */
const isRandom = (base64: string): boolean =>
  /[a-z]/.test(base64) && base64.replace(/[^A-Z]/g, '').length >= base64.length / 5

/** The middle of a key looks just like the middle of a certificate, so rows that nothing explains count as a key's. */
function isKey({ rows, label, margin }: Block, before: string): boolean {
  const { length } = rows.join('')
  if (label) return label.includes('PRIVATE KEY') && length >= 4
  if (length < 32) return false
  if (BEGIN_KEY.test(before)) return true
  const full = rows.filter((row) => FULL.test(row)).map((row) => row.slice(row.length % 2))
  if (full.length === 0) return false
  if (KEY_FILE.test(margin)) return true
  if (!isRandom(full.join('')) || BEGIN_OTHER.test(before) || WIDER_ROW.test(before)) return false
  if (PUBLIC_START.test(atob(full.join('').replaceAll('=', 'A').slice(0, 8)))) return false
  // One row in quotes or behind a name is more likely a field, such as a checksum.
  return full.length > 1 || !(before.endsWith('"') || /[a-z]{2}/i.test(margin))
}

/** The block that goes on from a first row. Nothing if only more text can tell. */
function readBlock(first: RegExpExecArray, text: string, last: boolean): Block | undefined {
  let row = first[1] as string
  let end = first.index + first[0].length
  const margin = first[0].slice(0, -row.length)
  const rows = [row]
  while (!row.startsWith('-') && rows.length < MOST_ROWS) {
    if (!last && NEXT.undecided(text, end) !== undefined) return undefined
    const [line, following] = NEXT.exec(text, end) ?? []
    if (!line || !following || !(FULL.test(row) || following.startsWith('-'))) break
    row = following
    rows.push(row)
    end += line.length
  }
  const label = row.startsWith('-') ? rows.pop() : undefined
  return { rows, label, margin, end }
}

const BASE64 = signSet('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=')
const isBase64 = (unit: number): boolean => unit < 0x80 && BASE64[unit] === 1

/** A run as long as a full row, with what an escape or a margin may add in front. */
const FULL_RUN = /^[nt]?\+*.{62,71}$/

/** Where the next full row may start. It reads backwards from each 64th character, and so skips most of a text. */
function nextFullRow(text: string, from: number): number {
  let start = from
  while (start + 64 <= text.length) {
    let at = start + 63
    while (at >= start && isBase64(unitAt(text, at))) at--
    if (at < start) {
      at = start + 64
      while (at < text.length && isBase64(unitAt(text, at))) at++
      const mayFit = at - start <= 72 || (at - start < 100 && text[start + 1] === '+')
      if (mayFit && FULL_RUN.test(text.slice(start, at))) return start
    }
    start = at + 1
  }
  return Number.POSITIVE_INFINITY
}

/** For a whole text: moves a place on to shortly before the next full row or label, since only those make a key. */
function skipper(text: string): (at: number) => number {
  let row = -1
  let label = Number.NEGATIVE_INFINITY
  return (at) => {
    if (row < at) row = nextFullRow(text, at)
    // Part of "PRIVATE KEY": a short string with a rare first letter is the quickest to search for.
    if (label < at - TWO_ROWS) label = text.indexOf('VATE K', at - TWO_ROWS)
    if (label === -1) label = Number.POSITIVE_INFINITY
    return Math.max(at, Math.min(row, label) - TWO_ROWS)
  }
}

export function keyScanner(): SpanScanner {
  let settled = 0
  /** Where a block ended that was too long for a key, so that the rest of it is not taken for one. */
  let longEnd = Number.NEGATIVE_INFINITY
  return {
    scan(text, offset, last, spans) {
      const skip = last ? skipper(text) : (at: number): number => at
      /** Where a row may be starting that has not all arrived. */
      let waits = last ? text.length : -1
      for (let at = skip(settled - offset); ; ) {
        if (!last && waits < at) waits = FIRST.undecided(text, at) ?? text.length
        const first = at < waits ? FIRST.exec(text, at) : null
        if (!first || first.index >= waits) break
        const block = readBlock(first, text, last)
        if (!block) {
          waits = first.index
          break
        }
        const [start, end] = [offset + first.index, offset + block.end]
        if (block.rows.length === MOST_ROWS) longEnd = end
        else if (
          start - longEnd > '\\r\\n'.length &&
          isKey(block, text.slice(Math.max(0, first.index - CONTEXT), first.index))
        )
          spans.push({ type: 'SECRET', start: start + block.margin.length, end })
        at = skip(block.end)
      }
      settled = offset + waits
      return settled
    },
  }
}
