import { parseUrl } from '../host.ts'

// Renderers take nearly any character into a host name, and browsers then drop the invisible ones.
const LETTER = String.raw`[^\p{Z}\p{P}\p{Cc}$+<=>^\x60|~｜]`
const LABEL = `${LETTER}(?:${LETTER}|-)*`
const PATH_PART = String.raw`(?:[\p{L}\p{N}_.~:/?#&=%+@,;$!-]|\([\w,.%-]*\))`
// Ends on a character that is not the sentence's own punctuation.
const PATH = String.raw`(?:[/?#]${PATH_PART}{0,4096}(?<![.,:;!?_~])|\/)?`
const HOST = String.raw`(?:${LETTER}|[._-]){0,253}(?<![._])(?::\d{1,5})?`

/** An address with a scheme, or one that borrows the page's. */
export const ABSOLUTE = String.raw`(?:https?:|ftp:|(?<=[a-z\d]\\?):|(?<![a-z\d/]))\\?\/\\?\/${HOST}${PATH}`
/** A dotted name, which may or may not be an address: see `isLinked`. */
export const DOTTED = String.raw`(?=${LETTER})(?<!${LETTER}-*)${LABEL}(?:\\?\.${LABEL})+(?::\d{1,5})?${PATH}`

const GENERIC =
  'aero|app|asia|biz|blog|click|cloud|club|com|coop|dev|edu|gov|icu|info|link|live|museum|name|net|online|org|page|pro|shop|site|store|tech|top|web|xxx|xyz|рф'
// Any two letters may be a country, except for some file endings that are not.
const ENDING = new RegExp(String.raw`\.(?:${GENERIC}|xn--[\w-]+|(?!js|ts|rb|go|cs|db|kt)[a-z]{2})-*(?:\\|$)`, 'iu')
const ADDRESSES = new RegExp(`${ABSOLUTE}|${DOTTED}`, 'giu')

const hasScheme = (written: string): boolean => /^[a-z]*:?\\?\/\\?\//i.test(written)

/** Whether a renderer may turn this match of `ABSOLUTE` or `DOTTED` into a link. */
export function isLinked(written: string): boolean {
  if (hasScheme(written)) return !written.startsWith('/') || /^[\\/]+[^/]+\./.test(written)
  return /www\\?\./i.test(written) || ENDING.test(written.split(/[:/?#]/, 1)[0] ?? '')
}

/** The address as a browser reads it. Nothing for one that two readers may read differently. */
export function readAddress(written: string): URL | undefined {
  const full = hasScheme(written) ? written.replace(/^\/\//, 'https://') : `https://${written}`
  const plain = /^https?:\/\/[\p{L}\p{N}]+(?:(?:\.|-+)[\p{L}\p{N}]+)*(?::\d+)?(?:[/?#]|$)/iu.test(full)
  return plain ? parseUrl(full) : undefined
}

/** The web addresses in a text, each once, in the form that `known` is asked about. A bare one is read as https. */
export function urlsIn(text: string): string[] {
  const urls = new Set<string>()
  for (const { 0: written, index } of text.matchAll(ADDRESSES)) {
    const inEmail = text[index - 1] === '@' || text[index + written.length] === '@'
    const url = !inEmail && isLinked(written) ? readAddress(written) : undefined
    if (url) urls.add(url.href)
  }
  return [...urls]
}
