// Tells a less-than sign in prose from the start of a tag.

/** `<b)` or `<n+1;`: no tag, address or mailbox goes on in this way. */
const CLOSED = /^[a-z][\w.]*[),;&|?!+*([\]][^\s@:]*(?::?\s|:?$)/i
const OPEN = /^[a-z][\w.]*:?[ \r\n]?$/i
const ATTRIBUTE_NAMES = /^[\w\s.:-]*/

/** Lets `a<b` stay. Only if a later `>` in the paragraph could complete a tag is that sign escaped. */
export class LessThanSigns {
  /** What a tag that began at an admitted `<` would be reading now. After an `=`, nearly any text could be a value. */
  #reading: 'names' | 'values' | undefined
  /** The white space that the text ends in, to notice a blank line. */
  #lastSpace = ''

  /** Whether a `<` between these two may stay. At the start of a line it could open an HTML block. */
  admits(before: string, after: string): boolean {
    if (!/[\w)\]]/.test(before)) return false
    if (!OPEN.test(after)) return CLOSED.test(after)
    this.#reading ??= 'names'
    this.#lastSpace = after.slice(after.trimEnd().length)
    return true
  }

  /** Takes each piece of prose, in order. */
  guard(piece: string): string {
    if (!this.#reading) return piece
    const safe = this.#escape(piece)
    const text = this.#lastSpace + piece
    this.#lastSpace = text.slice(text.trimEnd().length).slice(-4)
    if (/\n\r?\n/.test(this.#lastSpace)) this.#reading = undefined
    return safe
  }

  #escape(piece: string): string {
    if (this.#reading === 'names') {
      const names = ATTRIBUTE_NAMES.exec(piece)?.[0] ?? ''
      const rest = piece.slice(names.length)
      if (rest) this.#reading = rest.startsWith('=') ? 'values' : undefined
      if (/^\/?>/.test(rest)) return `${names}\\${rest}`
    }
    // A backslash would only become part of a value.
    return this.#reading === 'values' ? piece.replaceAll('>', '&gt;') : piece
  }
}
