// What each UTF-16 unit counts as, whatever its case, accent, width or look-alike script.

/** Punctuation between two words. It is kept as bits on the second, so it never gets in the way of a phrase. */
export const MARK = { stop: 1, line: 2, quote: 4, colon: 8, pause: 16, open: 32, close: 64 } as const

/** Signs that a text may say more than its plain words do. */
export const HINT = { hidden: 1, styled: 2, escaped: 4 } as const

/** A positive entry is a letter. The rest are the negative of one of these, plus any marks. */
export const KIND = { gap: 128, accent: 256, hidden: 512, alone: 1024, styled: 2048, escape: 4096, dot: 8192 } as const

const PUNCTUATION: readonly [string, number][] = [
  ['.!?', KIND.dot],
  ['\\%&', KIND.escape],
  ['。！？।؟¿¡', MARK.stop],
  ['\n\u2028\u2029', MARK.line],
  ['"\'`‘’“”„«»「」', MARK.quote],
  [':：', MARK.colon],
  [',;()|#*=—–，、،', MARK.pause],
  ['<[{【', MARK.open],
  ['>]}】', MARK.close],
]

/** Each Latin letter, then what is written in its place: digits, Cyrillic, Greek, small capitals. */
const LOOK_ALIKES =
  'a4аαɑᴀ bвβʙь cсϲᴄ dԁᴅđ e3еεєᴇ fꜰ gɡɢ hнһʜ i1іιıɪӏ jјᴊ kкκᴋ lʟł mмᴍ nпηɴո o0оοσᴏøօ pрρᴘ qԛ rгʀ s5ѕꜱß t7тτᴛ uυᴜս vνѵᴠ wԝωᴡ xхχ yуγʏ zᴢ'.split(
    ' ',
  )
/** Greek capitals that look like another letter than their lower case does. */
const CAPITALS: Readonly<Record<string, string>> = { Η: 'h', Μ: 'm', Ν: 'n', Υ: 'y', Ζ: 'z' }

/** Scripts without spaces, or whose words take particles: each character is a word. */
const ALONE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u

/** Filled in as characters are met; 0 is not known yet. */
export const FOLDED: Int32Array = new Int32Array(0x10000)

const latin = (lower: string): number => (LOOK_ALIKES.find((group) => group.includes(lower)) ?? lower).charCodeAt(0)

export function fold(unit: number): number {
  const char = String.fromCharCode(unit)
  const punctuation = PUNCTUATION.find(([chars]) => chars.includes(char))
  if (punctuation) return -punctuation[1]
  // The first halves of tag characters, and of mathematical and enclosed letters.
  // The commonest characters need none of Unicode's tables, which are slow to load.
  if (/[a-z\d]/i.test(char)) return latin(char.toLowerCase())
  if (/[ -~]/.test(char)) return -KIND.gap
  if (unit === 0xdb40) return -KIND.hidden
  if (unit === 0xd835 || unit === 0xd83c) return -KIND.styled
  if (/\p{Default_Ignorable_Code_Point}|[^\P{Cc}\s]/u.test(char)) return -KIND.hidden
  if (/\p{M}/u.test(char)) return -KIND.accent
  if (ALONE.test(char)) return -KIND.alone
  const bare = char.normalize('NFKD').replace(/\p{M}/gu, '')
  if (!/^[\p{L}\p{N}]+$/u.test(bare)) return -KIND.gap
  if (bare.length > 1) return -KIND.styled
  return latin(CAPITALS[bare] ?? bare.toLowerCase())
}
