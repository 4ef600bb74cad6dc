// Parts of a private key, as `tail`, `grep` or a paged read shows them: rows of base64, perhaps behind a margin.
import { CONTEXT, NEWLINE } from './rule.ts'
import type { Scanner } from './scanner.ts'
import { unfinished } from './unfinished.ts'

/** A file's name, a line's number, an indent, or the sign of a diff or a comment. */
const MARGIN = String.raw`[ \t]{0,12}(?:[\w./~:-]{1,100}(?:[:→|\t-]|\\t))?[-+>#\t ]{0,16}?`
const ROW = String.raw`${MARGIN}([A-Za-z\d+/=]{1,71}(?=["\r\n]|\\[rn]|$)|-{4,5} ?END [A-Z\d ]{1,40}-{4,5})`
const FIRST = new RegExp(String.raw`(?<=^|["\n]|\\n)${ROW}`, 'g')
const NEXT = new RegExp(NEWLINE + ROW, 'y')
const BEGIN = new RegExp(String.raw`-----BEGIN [A-Z\d ]{1,40}-----${NEWLINE}$`)
/** PEM wraps at 64 and OpenSSH at 70. Mail and `base64` wrap at 76. */
const FULL = /^\+?(?:.{64}|.{70})$/
/** More than the longest key has. */
const MOST_ROWS = 256

const KEY_FILE = /(?:\bid_(?:rsa|dsa|ecdsa|ed25519)|(?<!pub(?:lic)?[_-]?)key\.pem|(?<!pub(?:lic)?)\.key|\.p8)[:-]/
/** In hex: how PKCS #1, PKCS #8, SEC 1 and OpenSSH keys start. */
const KEY_START = /^(?:30(?:82....|81..|..)0201(?:0002|0030|0104)|6f70656e7373682d6b6579)/
/** In hex: a number after RSA's public exponent, or a long one that does not open a sequence, as a modulus does. */
const RSA_SECRET = /^(?:..){4,}?(?:0203010001028[12]|(?<!3081..|3082....)02(?:8181|81c1|820101)00)/

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'))

function hexOf(base64: string): string {
  let hex = ''
  for (const byte of atob(base64.slice(0, base64.length & ~3))) hex += HEX[byte.charCodeAt(0)]
  return hex
}

/** `before` is the text above the first row, and `margin` what stands to its left. */
function isKey(rows: readonly string[], before: string, margin: string): boolean {
  const body = rows.filter((row) => !row.startsWith('-'))
  const label = rows[body.length] ?? BEGIN.exec(before)?.[0]
  const full = body.filter((row) => FULL.test(row))
  if (label) return label.includes('PRIVATE KEY') && body.join('').length >= (body.length < rows.length ? 4 : 32)
  if (full.length === 0 || rows.length >= MOST_ROWS) return false
  const base64 = full.map((row) => row.slice(row.length % 2).replaceAll('=', '')).join('')
  if (!/[a-z]/.test(base64) || !/[A-Z]/.test(base64)) return false
  if (KEY_FILE.test(margin) || (full.length > 1 && full.every((row) => row.length >= 70))) return true
  const hex = hexOf(base64)
  return KEY_START.test(hex) || RSA_SECRET.test(hex)
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at
  return pattern.exec(text)
}

/** Whether 64 characters in a row could be base64. It reads backwards from each 64th, and so skips most of a text. */
function hasFullRow(text: string, from: number): boolean {
  let start = from
  let at = from + 63
  while (at < text.length) {
    const code = text.charCodeAt(at)
    const letter = code | 0x20
    if ((letter >= 0x61 && letter <= 0x7a) || (code >= 0x2f && code <= 0x39) || code === 0x2b || code === 0x3d) {
      if (at-- === start) return true
    } else {
      start = at + 1
      at = start + 63
    }
  }
  return false
}

// Worked out from constants on first use.
let open: { first: RegExp; next: RegExp } | undefined

/** The rows that go on from a first one, and where they end. Nothing if only more text can tell. */
function readRows(first: RegExpExecArray, text: string, next?: RegExp): { rows: string[]; end: number } | undefined {
  let row = first[1] as string
  let end = first.index + first[0].length
  const rows = [row]
  while (!row.startsWith('-') && rows.length < MOST_ROWS) {
    if (next && matchAt(next, text, end)) return undefined
    const [line, following] = matchAt(NEXT, text, end) ?? []
    if (!line || !following || !(FULL.test(row) || following.startsWith('-'))) break
    row = following
    rows.push(row)
    end += line.length
  }
  return { rows, end }
}

export function keyScanner(): Scanner {
  let settled = 0
  return {
    scan(text, offset, last, spans) {
      let at = settled - offset
      if (last && !text.includes('PRIVATE KEY') && !hasFullRow(text, at)) return offset + text.length
      if (!last) open ??= { first: unfinished(FIRST), next: unfinished(NEXT) }
      const cut = last ? undefined : open
      /** Where a row may be starting that has not all arrived. */
      let waits = -1
      for (;;) {
        if (waits < at) waits = (cut && matchAt(cut.first, text, at)?.index) ?? text.length
        const first = matchAt(FIRST, text, at)
        if (!first || first.index >= waits) break
        const read = readRows(first, text, cut?.next)
        if (!read) {
          waits = first.index
          break
        }
        const margin = first[0].slice(0, -(first[1] as string).length)
        if (isKey(read.rows, text.slice(Math.max(0, first.index - CONTEXT), first.index), margin))
          spans.push({ type: 'SECRET', start: offset + first.index + margin.length, end: offset + read.end })
        at = read.end
      }
      settled = offset + waits
      return settled
    },
  }
}
