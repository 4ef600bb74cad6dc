// People's names: known from the word list, or from a title, an introduction or a field's label.
import { KEYWORD } from './blanks.ts'
import { isBeforeCapital } from './characters.ts'
import { CASELESS, LETTER, LOW, UP } from './letters.ts'
import { EVERYDAY, FAMILY, GIVEN, kindOf, PERSONAL } from './lexicon.ts'
import { ASSIGN, anywhere, ending, here, hereInAnyCase, later, NEWLINE, whole } from './pattern.ts'
import type { RedactionRule } from './rule.ts'
import { anyOf, anyOfCapitalizedToo, wordsOf } from './vocabulary.ts'

const type = 'NAME'
const ESCAPED = String.raw`\\u0[01]\w\w`
const END = String.raw`(?![${LETTER}\d_@]|\(\S|[./][a-z]{2})`
const PART = `[${UP}](?:[${LOW}]|${ESCAPED}){1,24}`
const WORD = `(?:Ma?c|[OD]['’]|D[ei]|L[ae])?${PART}(?:-${PART})?${END}`
/** French forms and letters write the family name so. */
const CAPITALS = `(?:[DLMNO]['’])?[${UP}]{2,24}(?:-[${UP}]{2,24})?${END}`
const NAME_WORD = `(?:${WORD}|${CAPITALS})`
const INITIALS = String.raw`(?:[${UP}]\.?-(?=[${UP}]\.))?(?:[${UP}]\. ?){1,3}`
const ANY_WORD = `[${LETTER}](?:[${LETTER}ª]|${ESCAPED}|['’-](?=[${LETTER}]{2})){0,30}${END}`
const more = (word: string): string =>
  String.raw`(?: (?:[${UP}]\.? ){0,2}(?:${anyOf('nameParticles')} ){0,2}${word}){0,4}`

/** As `split(' ')`, which is several times as slow on a short string. */
function wordsIn(value: string): string[] {
  const words: string[] = []
  let start = 0
  for (let end = value.indexOf(' '); end >= 0; start = end + 1, end = value.indexOf(' ', start))
    words.push(value.slice(start, end))
  words.push(value.slice(start))
  return words
}

const JOINS = new Set(wordsOf('nameParticles'))
const isJoin = (word: string): boolean => JOINS.has(word.toLowerCase())
const isInCapitals = (word: string): boolean => /^.['’]?\p{Lu}[^\p{Ll}]*$/u.test(word)
const isInitial = (word: string): boolean => word.length <= 2 && /^\p{Lu}\.?$/u.test(word)
/** No list holds every family name, but many languages end theirs in a few ways. */
const FAMILY_ENDING = anywhere`...${anyOf('familyEndings')}$`

/** German gives every noun a capital, so one may follow a name and look like more of it. */
const NOUN_ENDING = ending`(?:^|....)${anyOf('nounEndings')}`

const kindOfWord = (word: string): number =>
  kindOf(word.includes('-') ? word.slice(0, word.indexOf('-')) : word) || (FAMILY_ENDING.test(word) ? FAMILY : 0)
const isOnlyName = (kind: number): boolean => kind !== 0 && !(kind & EVERYDAY)

const isAbbreviation = (word: string): boolean => word.length < 4 && isInCapitals(word)
const TITLES_AND_ROLES = new Set(wordsOf('titles', 'shortTitles', 'roles').map((word) => word.toLowerCase()))
const isTitleOrRole = (word: string): boolean => TITLES_AND_ROLES.has(word.toLowerCase())

/** How much of a row of words is one name: it ends before the first that is only an everyday word. */
function nameLength(words: readonly string[], allowed = (kind: number): boolean => kind !== EVERYDAY): number {
  let length = (words[0] as string).length
  let reached = length
  for (const word of words.slice(1)) {
    reached += word.length + 1
    if (isInitial(word) || isJoin(word)) continue
    const kind = kindOfWord(word)
    if (!allowed(kind) || (kind === 0 && (isAbbreviation(word) || NOUN_ENDING.test(word))) || isTitleOrRole(word)) break
    length = reached
  }
  return length
}

/** What follows these is a place, a thing or a type. */
const BEFORE_THING = new Set(wordsOf('thingWords'))
const lastWordOf = (before: string): string => /([\wÀ-ɏ]+\.?) $/.exec(before.slice(-12))?.[1] ?? ''

/** After these, a name counts alone even if it could also be a company's or a place's. */
const SPOKEN_OF = anywhere`\b(?:${anyOfCapitalizedToo('speechWords')}|[A-Z]\.) $`

const wordsBeforeComma = (value: string): string[] => wordsIn(value.replace(/,.*/, ''))
const LEADING_INITIALS = here`${INITIALS}`

/** "J. Dupont". A given name is more likely the start of a sentence, as after "plan B." */
function isInitialsAndFamily(value: string, initials: number): boolean | number {
  const words = wordsBeforeComma(value.slice(initials))
  const kind = kindOfWord(words[0] as string)
  return (kind & (FAMILY | EVERYDAY | PERSONAL)) === FAMILY && initials + nameLength(words)
}

/** "DUPONT Jean", and "JEAN DUPONT". */
function isNameInCapitals(value: string): boolean | number {
  const words = value.split(/,? /)
  const kinds = words.map(kindOfWord)
  const given = words.findIndex((word) => !isInCapitals(word))
  const [first = 0, second = 0] = kinds
  if (given < 0) {
    if (isTitleOrRole(words[0] as string)) return isOnlyName(second) && nameLength(wordsBeforeComma(value))
    const isPair = (first & PERSONAL && second & FAMILY) || (first & FAMILY && second & PERSONAL)
    return Boolean(isPair) && isOnlyName(first) && isOnlyName(second) && nameLength(wordsBeforeComma(value))
  }
  const isFamily = (word: string, at: number): boolean =>
    isJoin(word) || ((kinds[at] as number) & FAMILY) !== 0 || (kinds[at] === 0 && word.length > 4)
  // Before a whole name, a word in capitals is something else: "NASDAQ Maria Lopez".
  const restIsGiven = kinds.slice(given).every((kind) => kind & PERSONAL)
  return restIsGiven && words.slice(0, given).every(isFamily)
}

function isListed(value: string, before: string, next: string): boolean | number {
  const initials = LEADING_INITIALS.end(value, 0)
  if (initials) return isInitialsAndFamily(value, initials)
  const [name = '', afterComma] = value.includes(',') ? value.split(', ') : [value]
  const words = wordsIn(name)
  const [word = '', following = ''] = words
  if (isInCapitals(word)) return isNameInCapitals(value)
  const first = kindOfWord(word)
  const length = nameLength(words)
  if (length === word.length) {
    if ((next === '-' && !afterComma) || !isOnlyName(first)) return false
    // "Meier, Hans".
    if (first === FAMILY && word === name && afterComma && kindOfWord(afterComma) & PERSONAL) return length
    return (first & PERSONAL ? !BEFORE_THING.has(lastWordOf(before)) : SPOKEN_OF.test(before.slice(-16))) && length
  }
  if (first === 0 && isTitleOrRole(word)) return false
  if (BEFORE_THING.has(word.includes('-') ? word.slice(word.lastIndexOf('-') + 1) : word)) return false
  if (isInitial(following) || first & PERSONAL) return length
  if (!(first & GIVEN) && BEFORE_THING.has(lastWordOf(before))) return false
  const second = kindOfWord(words.find((other, i) => i > 0 && !JOINS.has(other)) as string)
  if (first & GIVEN) return (isOnlyName(first) || isOnlyName(second) || (second & ~EVERYDAY) === FAMILY) && length
  return !(first & EVERYDAY) && isOnlyName(second) && (second & (FAMILY | PERSONAL) || first & FAMILY) !== 0 && length
}

/**
 * A hint that rules out a lone word that no list knows, such as the name of a class. `between` may part it from the next
 * capital. The hint must read no further than its rule does, or a stream could differ from the whole text.
 */
function unlessLoneAndUnknown(between: string): (text: string, at: number) => boolean {
  const lone = here`[A-Z][A-Za-z]+(?![\w'’\\-]|[^\0-\x7f]|${between}[^\0-@[-\x7f])`
  return (text, at) => {
    if (isBeforeCapital(text, at)) return true
    const end = lone.end(text, at)
    return end === 0 || kindOfWord(text.slice(at, end)) !== 0
  }
}

const LISTED: RedactionRule = {
  type,
  on: ['proper', 'capitals'],
  value: later(
    () => here`(?<![_$@#]|\w[./]|::)(?:${NAME_WORD}|(?<!\b\w\. )${INITIALS}${WORD})${more(NAME_WORD)}(?:, ${WORD})?`,
  ),
  hint: unlessLoneAndUnknown(',? (?:[a-z]{1,6} ){0,2}'),
  check: isListed,
}

const CAPITALIZED = `${WORD}(?: ${WORD}){0,2}`

/** A brand that reads as a name is stepped over: a well-known one, or any that stands as in "the Jane Carver jacket". */
const BRAND: RedactionRule = {
  exceptionTo: type,
  on: ['proper', 'capitals'],
  hint: unlessLoneAndUnknown(' '),
  value: later(
    () => here`${anyOf('brands')}${END}|
    (?<=\b${anyOfCapitalizedToo('determiners')} )${CAPITALIZED}(?=(?: [a-z]{3,10}(?<!s|ed))? ${anyOf('productsAfterBrand')}\b)|
    (?<=\b${anyOfCapitalizedToo('productsBeforeBrand')}(?:"?: "?| ))${CAPITALIZED}`,
  ),
}

const SEVERAL_WORDS = here`.\.|[^ ]{1,64} [^a-z\d]`

/** What follows shows that it is a name: `Ana Pop <ana@example.com>`, "Pop, Ana, born…", or a role on the next line. */
const DESCRIBED: RedactionRule = {
  type,
  on: ['proper', 'capitals'],
  hint: (text, at) => isBeforeCapital(text, at) || SEVERAL_WORDS.test(text, at),
  value: later(
    () => here`(?:${NAME_WORD}(?:,? ${NAME_WORD}){1,3}|${INITIALS}${WORD})
    (?="? <[\w.+-]{1,64}@|,?\s\(?(?:${anyOf('bornWords')}(?![${LETTER}])|\* ?\d\d?\.\d)|(?:,? {0,2}${NEWLINE}|, | \()${anyOf('roles')}(?![${LETTER}:]))`,
  ),
  check: (value) =>
    value.split(/,? /).every((word) => kindOfWord(word) !== EVERYDAY || word.endsWith('.')) &&
    !value.split(/,? /).some((word) => isTitleOrRole(word) || (kindOfWord(word) === 0 && NOUN_ENDING.test(word))),
}

const GREETED = ending`${anyOf('greetings')},? `
const CLOSING_WITHOUT_COMMA = ending`${anyOf('closings')}:? +`

const AFTER_TITLE = ending`(?<![${LETTER}])${anyOf('titles').replaceAll(' ', '[. -]{1,2}')}(?:\. ?| )`
const AFTER_SHORT_TITLE = anywhere`(?<![\w.])${anyOf('shortTitles')}\.? ?$`
const AFTER_CAPITAL_CUE = anywhere`(?<![\w.'’])(?<!\d )${anyOf('capitalCues')}\.? $`
const AFTER_CAPITAL_CUE_IN_ANY_FORM = ending`(?<![${LETTER}])${anyOf('capitalCues').replaceAll('\\.', '')}[.:,]?\s*`
const AFTER_WEAK_CUE = ending`${anyOf('weakNameCues')},? `
const AFTER_SIGN_OFF = ending`${anyOf('signOffs')}\s+`
const BEFORE_FAMILY_NAME = here`${INITIALS}|${anyOf('leadingParticles')} (?=[${UP}])`

/** Whether the cue is written, and set off from the name, as that cue must be. */
function cueCounts(before: string): boolean {
  const end = before.slice(-24)
  if (/(?:\bms|MS|SR|DR|MR)\W+$/.test(end) && !before.endsWith(' ms. ')) return false
  // These close a letter only with a comma.
  if (CLOSING_WITHOUT_COMMA.test(end)) return false
  if (/[^,\s]\s*\n\s*$/.test(end)) return AFTER_SIGN_OFF.test(end)
  if (end.endsWith('.') && !AFTER_TITLE.test(end) && !AFTER_SHORT_TITLE.test(end)) return false
  return !AFTER_CAPITAL_CUE_IN_ANY_FORM.test(end) || AFTER_CAPITAL_CUE.test(end)
}

function isIntroduced(value: string, before: string, next: string): boolean | number {
  if (!cueCounts(before)) return false
  const isTitled = AFTER_TITLE.test(before.slice(-24))
  const hasTitle = isTitled || AFTER_SHORT_TITLE.test(before.slice(-8))
  const lead = BEFORE_FAMILY_NAME.end(value, 0)
  if (lead === value.length) return hasTitle
  if (lead > 0 && !hasTitle && !value.includes('.')) return false
  const words = wordsIn(value.slice(lead))
  const word = words[0] as string
  const first = kindOfWord(word)
  if (isTitleOrRole(word)) return false
  if (isInCapitals(word) && !hasTitle) return false
  if (AFTER_WEAK_CUE.test(before.slice(-16)) && !words.some((one) => isOnlyName(kindOfWord(one)))) return false
  // Programs and products are greeted and thanked too, so an unknown word must close the phrase, as in a letter.
  if (first === 0 && words.length === 1 && GREETED.test(before.slice(-12)) && !/^[,.\r\n\\]?$/.test(next)) return false
  if (!/^\p{Lu}/u.test(word))
    return (isTitled ? isOnlyName(first) : !(first & EVERYDAY)) && nameLength(words, (kind) => !(kind & EVERYDAY))
  const mayBeEveryday =
    isTitled || /\b[MD]rs?\. $/.test(before.slice(-6)) || (hasTitle && (lead > 0 || (isJoin(word) && words.length > 1)))
  if (first === EVERYDAY && !mayBeEveryday) return false
  // After a title, a second word is the family name if it follows a given name or ends the phrase: "Herr Paul Winter".
  const awaitsFamily =
    isTitled && (first & PERSONAL || /[,.;)]/.test(next)) && words.length === 2 && /^\p{Lu}/u.test(words[1] as string)
  return lead + (awaitsFamily ? nameLength(words, () => true) : nameLength(words))
}

/** After a title or an introduction, any word that is not an everyday one is a name. */
const INTRODUCED: RedactionRule = {
  type,
  on: ['any'],
  cue: {
    phrases: () => wordsOf('nameCues', 'titles'),
    gap: whole`\.? |\.|: +|,\s+| ?(?:\r?\n){1,4} {0,8}`,
    words: 0,
  },
  value: later(
    () => here`(?:${INITIALS}|${anyOf('leadingParticles')} )?${NAME_WORD}${more(NAME_WORD)}|${INITIALS}(?<! )|
    (?<=(?:${anyOf('introductions', 'titles')}|\b[md]rs?\.) )${ANY_WORD}${more(ANY_WORD)}`,
  ),
  check: isIntroduced,
}

const CASELESS_WORD = `[${CASELESS}]{1,16}(?![${CASELESS}:])`
const FIELD = here`${CASELESS_WORD}(?: ${CASELESS_WORD}){0,3}|
  (?:[${UP}]{2,24}, (?=[${UP}]{2}))?${ANY_WORD}(?:\.?  ?${ANY_WORD}){0,6}(?![:=]| :)`
const NAMES_A_FIELD = hereInAnyCase`.*?${anyOf('nameWords', 'surnameWords')}`
const LABELLED = whole`${ASSIGN}|\? | {1,40}\| `

const CASELESS_START = here`[${CASELESS}]`
/** The word for "name" after another word, as in "file name". */
const NAME_OF_THING = ending`[${CASELESS}] ?${anyOf('nameWords')}\W+`

/** A field that can only hold a person's name. */
const PERSON_FIELD: RedactionRule = {
  type,
  on: ['any'],
  cue: {
    phrases: () => wordsOf('personFieldCues'),
    gap: later(() => LABELLED),
    words: 0,
  },
  value: later(() => FIELD),
  check(value, before) {
    if (CASELESS_START.test(value)) return !NAME_OF_THING.test(before.slice(-16)) && !before.endsWith('| ')
    if (/["']$/.test(before)) return !(NAMES_A_FIELD.test(value) || /^string$/i.test(value))
    const words = wordsIn(value)
    const first = words.find((word) => !JOINS.has(word)) ?? ''
    const kind = kindOfWord(first)
    // In a table, the next cell may be another heading.
    if (
      before.endsWith('| ') &&
      (kind & EVERYDAY || words.length > 3 || NAMES_A_FIELD.test(value) || /mail|^[A-Z]+$/.test(value))
    )
      return false
    if (!/^\p{Lu}/u.test(first)) return isOnlyName(kind) && nameLength(words)
    return !KEYWORD.test(first) && withoutNextSentence(value)
  },
}

const withoutNextSentence = (value: string): number => /(?<=\p{L}{3})\. /u.exec(value)?.index ?? value.length

const FORM_LABEL = anywhere`(?:(?:^|[\n.]|\\n)[ *-]*${anyOf('formLabels')}\** ?:\** +|[Ff]ull[ _]?[Nn]ame"?: ?")$`

/** A field that as often names a file or a product: the list must know one of its words. */
const NAME_FIELD: RedactionRule = {
  type,
  on: ['capital'],
  cue: {
    phrases: () => wordsOf('nameFieldCues'),
    gap: later(() => LABELLED),
    words: 0,
  },
  value: later(() => FIELD),
  check(value, before) {
    const words = wordsIn(value.slice(0, withoutNextSentence(value)))
    const kinds = words.map(kindOfWord)
    const [first = 0] = kinds
    // In a form rather than in data, a word that no list knows is a name too.
    const form = FORM_LABEL.test(before.slice(-24))
    if (form) return first !== EVERYDAY && nameLength(words)
    const known =
      kinds.some(isOnlyName) || (/(?:^|\n)Name: +$/.test(before) && /^(?:\p{Lu}\p{Ll}+ ?){2,3}$/u.test(value))
    return known && !kinds.includes(EVERYDAY) && (words.length > 1 || (first & PERSONAL) !== 0) && nameLength(words)
  },
}

export const NAMES: readonly RedactionRule[] = [PERSON_FIELD, NAME_FIELD, INTRODUCED, DESCRIBED, BRAND, LISTED]
