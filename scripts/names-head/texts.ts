// Makes labelled texts by filling the slots of sentences.txt from Faker's locales.
import { readFileSync } from 'node:fs'
import { allFakers, type Faker } from '@faker-js/faker'
import type { Span } from '../../src/base/span.ts'

type Locale = keyof typeof allFakers

export interface LabelledText {
  readonly text: string
  readonly spans: readonly Span[]
}

const LATIN: readonly Locale[] = ['en', 'de', 'fr', 'es', 'it', 'pt_BR', 'nl', 'pl', 'tr']
/** People move, so a sentence in the Latin script may hold a name or an address from any of these. */
const ABROAD: readonly Locale[] = [...LATIN, 'sv', 'fi', 'cs_CZ', 'hu', 'ro', 'hr', 'vi', 'id_ID', 'en_IN', 'en_NG']
const FAMILY_NAME_FIRST: readonly Locale[] = ['zh_CN', 'ja', 'ko']
/** A tool's result is read one string at a time, so the head must also know keys and values that stand alone. */
const LONE_VALUES = ['{name}', '{first}', '{city}', '{street}', '{word}', '{color}', '{term}', '{term}', '{term}']
const TERMS =
  `ok yes no hi hello thanks bye done true false null none error success pending active paid shipped admin user
  name email title body text type value data items total amount price currency EUR USD GET POST url path json pdf min sum
  created_at userId first_name order_id to from cc subject sender city address ja nein danke oui merci hola gracias ciao`.split(
    /\s+/,
  )
const random = allFakers.base

/** The lines under each `[heading]` of a file beside this one. */
function sectionsOf(file: string): [heading: string, lines: string[]][] {
  const [, ...sections] = readFileSync(new URL(file, import.meta.url), 'utf8').split(/^\[/m)
  return sections.map((section) => {
    const [heading = '', ...lines] = section.trim().split('\n')
    return [heading.slice(0, -1), lines.map((line) => line.replaceAll('\\n', '\n'))]
  })
}

const SENTENCES = sectionsOf('sentences.txt') as [Locale, string[]][]
const WORDS = new Map(sectionsOf('words.txt').map(([list, lines]) => [list, lines.join(' ').split(', ')]))

function listedWord(list: string, locale: Locale): string {
  return random.helpers.arrayElement(WORDS.get(`${list} ${locale}`) ?? WORDS.get(list) ?? [])
}

function fullName({ person }: Faker, locale: Locale): string {
  const [first, last] = [person.firstName(), person.lastName()]
  if (FAMILY_NAME_FIRST.includes(locale)) return last + first
  return random.helpers.weightedArrayElement([
    { weight: 12, value: `${first} ${last}` },
    { weight: 2, value: `${first} ${person.firstName()} ${last}` },
    { weight: 1, value: `${last}, ${first}` },
    { weight: 1, value: `${last.toUpperCase()} ${first}` },
    { weight: 1, value: `${first} ${last.toUpperCase()}` },
    { weight: 1, value: `${first}-${person.firstName()} ${last}-${person.lastName()}` },
    { weight: LATIN.includes(locale) ? 2 : 0.01, value: `${first} ${listedWord('particle', locale)} ${last}` },
  ])
}

/** Most of Faker's cities are invented. A list of towns and the names of time zones add real ones. */
function placeName({ location }: Faker, locale: Locale): string {
  if (!LATIN.includes(locale) || random.datatype.boolean(0.45)) return location.city()
  if (random.datatype.boolean(0.6)) return listedWord('town', locale)
  return (location.timeZone().split('/').at(-1) as string).replaceAll('_', ' ')
}

const SLOTS: Record<string, { type?: string; fill: (faker: Faker, locale: Locale) => string }> = {
  name: { type: 'PER', fill: fullName },
  first: { type: 'PER', fill: ({ person }) => person.firstName() },
  last: { type: 'PER', fill: ({ person }) => person.lastName() },
  initial: { type: 'PER', fill: ({ person }) => `${person.firstName()[0]}. ${person.lastName()}` },
  city: { type: 'LOC', fill: placeName },
  country: { type: 'LOC', fill: ({ location }) => location.country() },
  street: { type: 'ADDRESS', fill: ({ location }) => location.streetAddress() },
  zip: { type: 'ADDRESS', fill: ({ location }) => location.zipCode() },
  date: {
    fill: (_, locale) =>
      random.date.between({ from: '1950-01-01', to: '2030-01-01' }).toLocaleDateString(locale.slice(0, 2), {
        dateStyle: random.helpers.arrayElement(['short', 'medium', 'long'] as const),
        timeZone: 'UTC',
      }),
  },
  number: { fill: () => String(random.number.int(10 ** random.number.int({ min: 1, max: 4 }))) },
  code: { fill: () => random.string.alphanumeric({ length: 7, casing: 'upper' }) },
  phone: { fill: ({ phone }) => phone.number() },
  email: { fill: ({ word }) => `info@${word.noun()}.example` },
  url: { fill: ({ word }) => `https://example.com/${word.noun()}` },
  word: { fill: ({ word }) => word.noun() },
  term: {
    fill() {
      const term = random.helpers.arrayElement([random.helpers.arrayElement(TERMS), allFakers.en.word.sample()])
      return random.datatype.boolean(0.25) ? term.charAt(0).toUpperCase() + term.slice(1) : term
    },
  },
  job: { fill: ({ person }) => person.jobTitle() },
  product: { fill: ({ commerce }) => commerce.productName() },
  color: { fill: ({ color }) => color.human() },
}

function filled(template: string, locale: Locale): LabelledText {
  let text = ''
  const spans: Span[] = []
  for (const [at, piece] of template.split(/\{(\w+)\}/).entries()) {
    const slot = at % 2 ? (SLOTS[piece] ?? { fill: () => listedWord(piece, locale) }) : undefined
    const isForeign = slot?.type && LATIN.includes(locale) && random.datatype.boolean(0.35)
    const from = isForeign ? random.helpers.arrayElement(ABROAD) : locale
    const value = slot ? slot.fill(allFakers[from], from) : piece
    if (slot?.type) spans.push({ type: slot.type, start: text.length, end: text.length + value.length })
    text += value
  }
  return { text, spans }
}

/** Chat has no capitals, and headings have them everywhere. */
function recased(text: string): string {
  const changed = random.helpers.weightedArrayElement([
    { weight: 16, value: text },
    { weight: 2, value: text.toLowerCase() },
    { weight: 2, value: text.replace(/(?<=^|\s)\p{Ll}/gu, (letter) => letter.toUpperCase()) },
  ])
  return changed.length === text.length ? changed : text
}

/** Each round uses every sentence once, in texts of one to six sentences. */
export function* labelledTexts(rounds: number): Generator<LabelledText> {
  for (const [seed, faker] of Object.values(allFakers).entries()) faker.seed(seed)
  for (let round = 0; round < rounds; round++)
    for (const [locale, sentences] of SENTENCES) {
      for (const value of LONE_VALUES) yield filled(value, locale)
      const left = random.helpers.shuffle(sentences)
      while (left.length > 0) {
        const some = left.splice(0, random.helpers.arrayElement([1, 1, 1, 2, 3, 6]))
        const { text, spans } = filled(some.join(' '), locale)
        yield { text: recased(text), spans }
      }
    }
}
