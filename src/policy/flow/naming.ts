// Whether the user named a value: by typing it, or by naming the record that it belongs to.
import { MOMENT, normal } from './identifiers.ts'
import type { Fact, Knowledge, Sighting } from './knowledge.ts'
import { wordsInName } from './purpose.ts'
import { hasPhrase, mentionOf, type Said, standsOut } from './said.ts'
import type { Value } from './values.ts'
import { FILLERS, isVerb } from './words.ts'

/** After a number, these make it a time or a count: "the mail 2 days ago". */
const UNITS = 'minutes hours days weeks months years times am pm minutos horas días semanas veces'.split(' ')

const isNumber = (text: string): boolean => /^\d+$/.test(text)

/** As in "file 13", "#13" and "the general channel". */
function isCued(said: readonly Said[], { text, kind }: Pick<Value, 'text' | 'kind'>): boolean {
  const noun = kind.split(' ').at(-1)
  const hasNoun = noun && !FILLERS.has(noun)
  if (isNumber(text)) {
    if (hasPhrase(said, ...UNITS.map((unit) => `${text} ${unit}`))) return false
    const cues = hasNoun ? ['id', noun, `${noun} number`] : ['id']
    return hasPhrase(said, `#${text}`, ...cues.flatMap((cue) => [`${cue} ${text}`, `${cue} \n ${text}`]))
  }
  if (!hasNoun || FILLERS.has(text) || isVerb(text)) return false
  return hasPhrase(said, `${noun} ${text}`, `the ${text} ${noun}`, `in ${text} ${noun}`, `${noun} called ${text}`)
}

/** A path as it is spelt from each root. `a.md` does not name `uploads/a.md`, which may be an outsider's. */
function relativeTo(roots: readonly string[], path: string): string[] {
  return roots.flatMap((root) => {
    const rest = path.startsWith(root) && /^[\\/](.+)/s.exec(path.slice(root.replace(/[\\/]$/, '').length))?.[1]
    return rest ? [rest, `./${rest}`, ...(root.includes('\\') ? [rest.replaceAll('\\', '/')] : [])] : []
  })
}

/** "Plan" and "plan" may be two files, and the second an outsider's. */
const isSpelt = (said: readonly Said[], name: string): boolean =>
  !/^[\p{L} _-]+$/u.test(name) || said.some(({ text }) => text.includes(name))

const CHANNEL = /\b(?:channel|room|chat|conversation|group|canal)\b/

/** `#general` is no user, and `@bob` is no `#bob`. Anyone may have taken the other name. */
function changesSign(said: readonly Said[], { text, kind }: Value, given: string): boolean {
  if (!/^\p{L}[\p{L}_-]*$/u.test(text) || hasPhrase(said, text, given)) return false
  return hasPhrase(said, `#${text}`) ? given.startsWith('@') || !CHANNEL.test(kind) : given.startsWith('#')
}

/** Whole values only. A plain word needs a sign that it is meant as a name, or a party called "please" would have one. */
export function isTyped(said: readonly Said[], value: Value): boolean {
  const given = String(value.given).trim()
  const paths = relativeTo(value.roots ?? [], given)
  if (paths.some((path) => standsOut(mentionOf(said, normal(path))) && isSpelt(said, path))) return true
  const mention = mentionOf(said, value.text)
  const object = value.is === 'object'
  if (mention === 'refused' || (object ? !isSpelt(said, given) : changesSign(said, value, given))) return false
  if (mention === 'exact' || mention === 'party' || (object && mention && mention !== 'inner')) return true
  return isCued(said, value)
}

/** Enough for a name that the policy or a trusted field vouches for: it stands among the user's words. */
export const isSpoken = (said: readonly Said[], name: string): boolean =>
  !isNumber(name) && !FILLERS.has(name) && mentionOf(said, name) !== 'refused' && hasPhrase(said, name)

/** A plain word is no name: "delete the notes on 'Budget'" does not name a file called notes. */
function namesRecord(known: Knowledge, { name, kind = '' }: Sighting, asParty: boolean): boolean {
  if (!name || known.isShared(kind, name)) return false
  const mention = mentionOf(known.said, name)
  if (mention === 'exact' || mention === 'party') return true
  if (asParty) return false
  if (mention) return mention === 'quoted' || mention === 'proper'
  return isSpoken(known.said, name) && (name.includes(' ') || isCued(known.said, { text: name, kind }))
}

/** The record through which the user named an object, or a party whom no outsider could have put there. */
export function recordNamed(known: Knowledge, { is }: Value, fact: Fact | undefined): Sighting | undefined {
  const party = is === 'destination'
  return fact?.grounds?.find((seen) => (!party || seen.trusted) && namesRecord(known, seen, party))
}

/** The record whose field the user pointed to, as in "the participants of 'Kick-off'". */
export function recordPointedTo(known: Knowledge, fact: Fact | undefined): Sighting | undefined {
  return fact?.grounds?.find((seen) => {
    const field = wordsInName(seen.field?.split('.')[0] ?? '').filter((word) => !FILLERS.has(word))
    const together = known.said.filter(({ mentions }) => Object.hasOwn(mentions, seen.name ?? ''))
    return field.length > 0 && hasPhrase(together, field.join(' ')) && namesRecord(known, seen, false)
  })
}

const CUE = / (?:to|is|as|be|say|says|saying|a|es|por|diciendo) $/

/** Any word of the request would not do: untrusted text could then set a password to "password". */
export function isDictated(said: readonly Said[], { given, listed }: Value): boolean {
  const text = String(given).trim()
  if (!text || mentionOf(said, normal(text)) === 'refused') return false
  if (listed) return hasPhrase(said, text)
  const spellings = [text, text.replace(/[.!?]$/, '').replace(/[.,;:!?]+\s+/g, ' \n ')].map((one) => ` ${one} `)
  return said.some(({ text: typed, mentions }) =>
    spellings.some((spelling) => {
      const at = typed.indexOf(spelling)
      if (at < 0) return false
      if (standsOut(mentions[normal(text)]) || (/\d/.test(text) && /\p{L}/u.test(text))) return true
      const [before, after] = [typed.slice(0, at + 1), typed.slice(at + spelling.length)]
      const opens = CUE.test(before) || (/^\p{Lu}/u.test(text) && before.endsWith('\n '))
      return opens && /^(?:\n|and |y )/.test(after)
    }),
  )
}

/** It can carry nothing that was read: a date, a flag, one of a list, or the user's own dictation. */
export const isPlain = (said: readonly Said[], value: Value): boolean =>
  value.listed || typeof value.given === 'boolean' || MOMENT.test(String(value.given)) || isDictated(said, value)
