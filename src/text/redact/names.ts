// People's names: known from the word list, or from a title, an introduction or a field's label.
import { LETTER, LOW, UP } from './letters.ts'
import { EVERYDAY, FAMILY, GIVEN, kindOf, PERSONAL } from './lexicon.ts'
import { ASSIGN, here, list, oneOf, whole } from './pattern.ts'
import type { Rule } from './rule.ts'

const type = 'NAME'
const PARTICLES = 'de del la las los da do dos di van von der den ten ter bin al el le'
const ESCAPED = String.raw`\\u0[01]\w\w`
const END = String.raw`(?![${LETTER}\d_@]|\(\S|[./][a-z]{2})`
const PART = `[${UP}](?:[${LOW}]|${ESCAPED}){1,24}`
const WORD = `(?:Ma?c|[OD]['’]|D[ei]|L[ae])?${PART}(?:-${PART})?${END}`
const ANY_WORD = `[${LETTER}](?:[${LETTER}ª]|${ESCAPED}|['’-](?=[${LETTER}]{2})){0,30}${END}`
const more = (word: string): string => String.raw`(?: (?:[${UP}]\.? ){0,2}(?:${oneOf(PARTICLES)} ){0,2}${word}){0,4}`

const JOINS = new Set(list(PARTICLES))
const isInitial = (word: string): boolean => /^\p{Lu}\.?$/u.test(word)
const kindOfWord = (word: string): number => kindOf(word.includes('-') ? word.slice(0, word.indexOf('-')) : word)

/** How much of a row of words is one name: it ends before the first that is only an everyday word. */
function nameLength(words: readonly string[], allowed = (kind: number): boolean => kind !== EVERYDAY): number {
  let length = (words[0] as string).length
  let reached = length
  for (const word of words.slice(1)) {
    reached += word.length + 1
    if (isInitial(word) || JOINS.has(word)) continue
    if (!allowed(kindOfWord(word))) break
    length = reached
  }
  return length
}

const PLACE =
  /\b(?:San|Santa|Santo|São|Saint|St\.?|Los|Las|New|Port|Fort|Lake|Mount|North|South|East|West|[Tt]he|class|new|type) $/

const LISTED: Rule = {
  type,
  on: ['proper'],
  value: here`(?<![_$@#]|\w[./]|::)${WORD}${more(WORD)}`,
  check(value, before, next) {
    const words = value.split(' ')
    const first = kindOfWord(words[0] as string)
    const length = nameLength(words)
    if (length === words[0]?.length)
      return (first & PERSONAL) !== 0 && next !== '-' && !PLACE.test(before.slice(-8)) && length
    if (PLACE.test(`${words[0]} `)) return false
    const second = kindOfWord(words.find((word, i) => i > 0 && !isInitial(word) && !JOINS.has(word)) as string)
    if (isInitial(words[1] as string) || first & PERSONAL) return length
    const [plain, plainSecond] = [!(first & EVERYDAY), !(second & EVERYDAY)]
    if (first & GIVEN) return (plain || (plainSecond && second !== 0) || (second & ~EVERYDAY) === FAMILY) && length
    return plain && plainSecond && (second & FAMILY) !== 0 && length
  },
}

/** After a title or an introduction, any word that is not an everyday one is a name. */
const INTRODUCED: Rule = {
  type,
  on: ['any'],
  cue: {
    phrases: `mr, mrs, ms, miss, mx, dr, dra, prof, professor, doctor, doctora, sir, sr, sra, srta, señor, señora, señorita,
      doña, shri, smt, nurse, hi, hola, herr, frau, mme, my name is, his name is, her name is, my name s, last name is, first name is, surname is,
      name on the card is, me llamo, se llama, mi nombre es, mi apellido es, named him, named her, calls me, dear, estimado,
      estimada, querido, querida, patient, paciente, regards, sincerely, atentamente, signed by, written by, directed by`,
    gap: whole`\.? |: +|,\s+`,
    words: 0,
  },
  value: here`(?:[${UP}]\. ){0,2}${WORD}${more(WORD)}|(?<=(?:name is|llamo|nombre es|\b[md]rs?\.) )${ANY_WORD}${more(ANY_WORD)}`,
  check(value, before) {
    const words = value.split(' ')
    const first = kindOfWord(words[0] as string)
    if (/(?:\bms|MS|SR|DR|MR)\W+$/.test(before.slice(-6)) && !before.endsWith(' ms. ')) return false
    if (/^\p{Lu}/u.test(value))
      return (first !== EVERYDAY || /\b[MD]rs?\. $/.test(before.slice(-6))) && nameLength(words)
    return !(first & EVERYDAY) && nameLength(words, (kind) => !(kind & EVERYDAY))
  },
}

const FIELD = here`(?:[${UP}]{2,24}, (?=[${UP}]{2}))?${ANY_WORD}(?:\.?  ?${ANY_WORD}){0,6}(?![:=])`
const LABELLED = whole`${ASSIGN}|\? | {1,40}\| `

/** A field that can only hold a person's name. */
const PERSON_FIELD: Rule = {
  type,
  on: ['any'],
  cue: {
    phrases: `first name, last name, middle name, given name, family name, maiden name, surname, forename, fname, lname,
      patient name, customer name, contact name, employee name, legal name, cardholder, account holder, holder name, apellido,
      apellidos, nombres, nombre completo, nombre del paciente, titular, vorname, nachname, prénom, sobrenome, cognome`,
    gap: LABELLED,
    words: 0,
  },
  value: FIELD,
  check(value, before) {
    if (/["']$/.test(before)) return !/name|nombre|apellido|^string$/i.test(value)
    const words = value.split(' ')
    const first = words.find((word) => !JOINS.has(word)) ?? ''
    const kind = kindOfWord(first)
    // In a table, the next cell may be another heading.
    if (
      before.endsWith('| ') &&
      (kind & EVERYDAY || words.length > 3 || /name|nombre|apellido|mail|^[A-Z]+$/.test(value))
    )
      return false
    if (!/^\p{Lu}/u.test(first)) return kind !== 0 && !(kind & EVERYDAY) && nameLength(words)
    return !/^(?:String|Optional|Text|None|Null|Varchar)\b/i.test(value) && withoutNextSentence(value)
  },
}

const withoutNextSentence = (value: string): number => /(?<=\p{L}{3})\. /u.exec(value)?.index ?? value.length

const FORM_LABEL =
  /(?:(?:^|[\n.\ufeff]|\\n)[ *-]*(?:Nombre|Patient|Paciente|Médico|Full [Nn]ame)\**:\** +|[Ff]ull[ _]?[Nn]ame"?: ?")$/

/** A field that as often names a file or a product: the list must know one of its words. */
const NAME_FIELD: Rule = {
  type,
  on: ['capital'],
  cue: {
    phrases: `name, full name, nombre, nome, nom, author, autor, patient, paciente, médico, customer, cliente, contact, owner,
      from, to, cc, attn, sender, recipient, remitente, remitido por, responsable, signed off by, authored by`,
    gap: LABELLED,
    words: 0,
  },
  value: FIELD,
  check(value, before) {
    const words = value.slice(0, withoutNextSentence(value)).split(/ /)
    const kinds = words.map(kindOfWord)
    const [first = 0] = kinds
    // In a form rather than in data, a word that no list knows is a name too.
    const form = FORM_LABEL.test(before.slice(-24))
    if (form) return first !== EVERYDAY && nameLength(words)
    const known = kinds.some((kind) => kind & (GIVEN | FAMILY) && !(kind & EVERYDAY))
    return known && !kinds.includes(EVERYDAY) && (words.length > 1 || (first & PERSONAL) !== 0) && nameLength(words)
  },
}

export const NAMES: readonly Rule[] = [PERSON_FIELD, NAME_FIELD, INTRODUCED, LISTED]
