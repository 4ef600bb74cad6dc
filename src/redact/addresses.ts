// Street addresses: a number, a name and a kind of street, with the unit and town that follow.
import { KEYWORD } from './blanks.ts'
import { characterAt, DIGIT } from './characters.ts'
import { CASELESS, LETTER, LOW, UP } from './letters.ts'
import { ALONE, ASSIGN, anywhere, ending, here, later, NEWLINE, WORD_END, whole } from './pattern.ts'
import type { RedactionRule } from './rule.ts'
import { anyOf, anyOfCapitalizedToo, anyOfInAnyCase, wordsOf } from './vocabulary.ts'

const type = 'ADDRESS'

const WORD = `[${LETTER}][${LETTER}'’-]{0,30}(?![${LETTER}])`
const PROPER = `(?=[${UP}])${WORD}`
const PARTICLE = anyOf('placeParticles')
const ELIDED = anyOf('elidedParticles')
const PARTICLES = `(?:${PARTICLE} ){0,2}${ELIDED}?`
const NAME = String.raw`${PROPER}(?:(?:(?<![${LETTER}]{5})\.)? ${PARTICLES}${PROPER}){0,3}`
const HOUSE = String.raw`\d{1,5}(?:[-/]\d{1,4}){0,2}(?:/?[A-Za-z]| [a-h](?=,|${NEWLINE}))?${WORD_END}(?![.,:]\d{2})`
const LEADING = String.raw`(?:\d{1,6}(?:-\d{1,3})?(?:,? ?${anyOfInAnyCase('houseNumberSuffixes')}|[A-Za-z])?,? ){1,2}`

const CERTAIN_UNIT = anyOf('certainUnits')
const UNIT = String.raw`(?:${anyOfInAnyCase('units')}\.? #?|#)(?:\d{1,5}[A-Za-z]?|[A-Z]\d{0,4})${WORD_END}`
/** Floor and door as Spain writes them: `3º B`, `bajo izquierda`. */
const DOOR = String.raw`(?:\d\d?\.?[ºª°] ?[A-Z]?|\d\d? ?[A-Z]|${anyOfInAnyCase('doors')}(?: [A-Z])?)${WORD_END}`
/** Between two parts of an address. A quoted mail starts each line with `>`. */
const BREAK = `(?:,? {0,2}${NEWLINE}>{0,3},? {0,4}|,? )`
const POSTCODE = String.raw`(?:(?:[ADF]-|CH-)?\d{4,6}(?:-\d{3,4})?|[A-Z][A-Z\d]{1,3} \d[A-Z][A-Z\d])${WORD_END}(?![-.:/]\d| \d{3})`
/** Further lines count only if a postcode closes them. A label, as in ", Tel. 030", is left to announce its value. */
const TOWN = `(?:(?:${BREAK}(?:${PARTICLE} )?${PROPER}){0,6}${BREAK}${POSTCODE}(?: ${PROPER}(?![:=]))?|(?:, ${NAME}(?![:=]|\\. \\d{3}|(?: [a-z]+)? \\d{5})){1,3})`
/** A building's name may stand between the street and the unit. */
const BUILDING = String.raw`(?:\.? ${NAME}(?: ${HOUSE})?(?=${BREAK}${CERTAIN_UNIT}\b))?`
/** After a unit, a town and a country need no postcode if each fills the rest of its line or sentence. */
const TOWN_AFTER_UNIT = String.raw`(?<=${CERTAIN_UNIT}\.? \d{1,5})(?:${BREAK}${NAME}(?=\.|${NEWLINE}|$)){1,2}`
const REST = String.raw`${BUILDING}(?:\.?${BREAK}${UNIT}|,? ${DOOR}){0,3}(?:(?:\.(?=,|${NEWLINE}))?${TOWN}|${TOWN_AFTER_UNIT})?`
/** As Europe writes a town. It shows that any name and number before it are a street. Years are no postcodes. */
const THEN_TOWN = String.raw`(?:,? {0,2}${NEWLINE} {0,4}|, | [·•|-] | in )(?:[ADF]-|CH-)?(?:\d{5}|(?!19|20)\d{4}) [${UP}][${LOW}]`

const KIND_LAST = anyOf('streetsAfterName')
const LOWER_CASE_KIND = anyOf('lowerCaseStreets')
const KIND_FIRST = String.raw`(?:${anyOfInAnyCase('streetsBeforeName')}\.? |
  ${anyOf('weakStreetsBeforeName')}(?: |(?<=/))(?=[${UP}]|${PARTICLE} ))`
const KIND_JOINED = anyOf('streetsBeforeNumber')
const ORDINAL = String.raw`\d{1,3}${anyOf('ordinalEndings')}`
const NUMBER_SIGN = String.raw`(?:[Nn]\.?[º°o]\.?|${anyOf('houseNumberWords')}|#)`
const NO_NUMBER = anyOf('noHouseNumber')

const DETERMINER = anyOfCapitalizedToo('determiners')
const OPENER = anyOf('streetOpeners')
const CERTAIN_LAST = `(?: ${anyOf('certainStreets')}|-${anyOf('certainStreets')}|${anyOf('certainJoinedStreets')})${WORD_END}`
const CERTAIN_FIRST = anyOf('certainStreetsBeforeName')
const KIND_AFTER_NUMBER = anyOf('streetsAfterNumber')
/** What follows the kind of street: a name, a day as in "rue du 8 Mai 1945", or lower case with a particle or a postcode. */
const NAME_AFTER_KIND = String.raw`(?:${PARTICLES}${NAME}|${PARTICLE} \d\d?(?:er)? ${WORD}(?: 1\d{3}\b)?|
  ${WORD}(?: ${WORD}){0,3}(?=,? \d{5}\b)|(?=${PARTICLE} |${ELIDED})${PARTICLES}${WORD})`

const NO_STREET = `(?:${anyOf('notStreetWords')} |${anyOf('notStreets')})`
const STATE_AND_ZIP = String.raw`[A-Z]{2} \d{5}\b`
const STREET = String.raw`(?:
  ${LEADING}(?:[NSEW]\.? )?(?:(?!${NO_STREET})(?:${PROPER}\.?|${ORDINAL}) ){1,4}${KIND_LAST}${WORD_END}(?: [NS][EW]\b)?|
  ${LEADING}(?:(?!${NO_STREET})[a-z]{2,15} ){1,2}${LOWER_CASE_KIND}${WORD_END}|
  ${LEADING}(?:${KIND_FIRST}|${KIND_AFTER_NUMBER.toLowerCase()} (?!${NO_STREET})|${anyOfInAnyCase('streetsAfterNumber')} (?=${anyOfInAnyCase('placeParticles')} |${ELIDED}|${NAME},? \d{5}\b))
    ${NAME_AFTER_KIND}(?:,? (?!\d{5})${HOUSE}(?! ${PROPER} ${KIND_LAST}| ${KIND_AFTER_NUMBER}))?|
  (?:${LEADING})?(?:
    ${KIND_FIRST}(?:\d{1,3} )?(?:${PARTICLES}${NAME}|(?<= \d\d? )${PARTICLE} ${WORD}|${PARTICLE} \d{1,2} ${PARTICLE} ${WORD}|(?<=\d )#? ?\d{1,3}[A-Z]? ?-(?=\d)),? ?(?:${NUMBER_SIGN} ?)?(?:${HOUSE}|${NO_NUMBER})|
    (?:(?!${NO_STREET})${PROPER} ){0,2}(?!${NO_STREET})(?:[${UP}][a-z]{1,3}\.-)?[${UP}][${LETTER}-]{2,30}(?: |(?=[${LETTER}]{3}))${KIND_JOINED}(?:\. ?| )(?:${NUMBER_SIGN} ?)?${HOUSE}|
    (?:${OPENER} )?${NAME}\.? ${HOUSE}(?=\.?${BREAK}${CERTAIN_UNIT}\b|${THEN_TOWN}))|
  ${CERTAIN_FIRST} ${PARTICLES}${NAME}|
  (?:(?!${NO_STREET}|${DETERMINER} )${PROPER} )?(?!${NO_STREET}|${DETERMINER} )[${UP}][${LETTER}'’-]{2,30}${CERTAIN_LAST}(?! [${UP}][${LOW}])(?:,? (?!\d{4})${HOUSE})?|
  ${LEADING}${NAME}(?=${BREAK}(?:${CERTAIN_UNIT}\b|${NAME},? ${STATE_AND_ZIP})))`
/** The forms with PSC, Unit and APO are those of the United States' military mail. */
const BOX = String.raw`(?:${anyOf('postBoxes')}|(?:PSC|Unit) \d{1,5},? Box|${CERTAIN_UNIT}\.?) \d{1,6}[A-Z]?${WORD_END}|(?:US(?:S|NS|NV|CGC) ${PROPER}${BREAK})?[AFD]PO A[AEP] \d{5}`

const ANY_WORD = `[${LETTER}]+(?![${LETTER}])(?:['’./-][${LETTER}]*(?![${LETTER}])){0,6}`
// Nearly every street has a number beside a name, and a word for its kind. These patterns are small, and the whole pattern is not.
const NUMBER_FIRST = here`${ALONE}${LEADING}(?:[${UP}]|${ORDINAL}|${anyOf('weakStreetsBeforeName')}|(?:[${LOW}]+\.? ){1,3}(?:[${UP}]|${LOWER_CASE_KIND})|
    ${anyOf('streetsBeforeName', 'streetsAfterNumber').toLowerCase()}\.? )`
const NAME_FIRST = here`(?:${CERTAIN_FIRST} |US[SNC]|${ANY_WORD}(?: (?:${PARTICLE} |de[mn] ){0,2}(?=[${UP}]|${ELIDED})${ANY_WORD}){0,8}
    (?:(?<=\.)\d|(?<=${CERTAIN_LAST})|,? (?:[\d#]|${NUMBER_SIGN} ?\d|${NO_NUMBER}|${KIND_JOINED}\.? ?\d)))`
const TOKEN = String.raw`[${LETTER}\d.'’/#º°·•|-]{1,64}`
/** It looks only at the starts and ends of the next few words, which is far quicker than a search. */
const STREET_WORD = here`(?:${TOKEN}(?:[,\s>]|\\[rn]){1,9}(?![,\s>])){0,14}?(?:
  ${KIND_LAST}(?![a-z])|${KIND_FIRST}|${anyOfInAnyCase('streetsAfterNumber')} |${LOWER_CASE_KIND}\b|${CERTAIN_UNIT}|
  ${anyOf('postBoxes')}|Box|[AFD]PO A|${STATE_AND_ZIP}|\d[\w/-]{0,12}(?: [a-h])?${THEN_TOWN}|
  (?=[${UP}])[${LETTER}'’.-]{3,64}(?:(?<=${KIND_JOINED}\.?)(?= ?\d| ${NUMBER_SIGN})|(?<=${CERTAIN_LAST}))|${KIND_JOINED}\.? ?\d)`

const NOT_POSTAL = /(?:ip(?:v\d)?|mail|mac|web|memory|server|wallet|bind|listen)[ _-]?address\W+$/i
/** In code, `street` is often followed by a type, so it counts only as a form or quoted data has it. */
const STREET_LABEL = ending`${anyOf('streetLabels')}\W+|(?:^|\W)street(?:[ _]?(?:name|address))?(?:["']?: ?["']|>|\**:\** )|street\w*["']: ?["']`

/** The first word of each address that does not start with a number. An abbreviation may have a dot. */
const FIRST_WORDS = wordsOf('streetsBeforeName', 'weakStreetsBeforeName', 'postBoxes', 'certainUnits')
  .map((phrase) => phrase.split(' ')[0])
  .map((word) => `${word} ${word}.`)
  .join(' ')

const isNumberedAddress = (value: string, before: string): boolean =>
  /\d/.test(value) &&
  /\p{L}{3}.* | \p{L}{3}/u.test(value) &&
  /^\p{Lu}|^\d+\w?,? |^\D{3,40} \d+\b/u.test(value) &&
  !NOT_POSTAL.test(before.slice(-24))

const HOUSE_LABEL = ending`${anyOf('houseLabels').replaceAll(' ', '[ _]?')}\W+`
const CASELESS_LETTER = anywhere`[${CASELESS}]`

const isStreetName = (value: string, before: string): boolean =>
  /^\p{Lu}/u.test(value) && STREET_LABEL.test(before) && !KEYWORD.test(value) && !/^street$/i.test(value)

export const ADDRESSES: readonly RedactionRule[] = [
  {
    type,
    on: ['house', 'proper', 'beforeCapital'],
    prefixes: () => `${FIRST_WORDS} PSC Unit APO FPO DPO`,
    capitalPrefixes: () =>
      `${wordsOf('streetOpeners')
        .map((opener) => opener.split(' ')[0])
        .join(' ')} USS USNS USCGC`,
    hint: (text, at) =>
      (characterAt(text, at) & DIGIT ? NUMBER_FIRST : NAME_FIRST).test(text, at) && STREET_WORD.test(text, at),
    // No address starts with "The", so a stream need not hold such a word back.
    value: later(() => here`${ALONE}(?:(?=${OPENER} )|(?!${DETERMINER}${WORD_END}))(?:${STREET}|${BOX})${REST}`),
  },
  {
    type,
    // After a cue, less is needed to show that it is a street.
    on: ['numbered', 'capital'],
    cue: {
      phrases: () => wordsOf('addressCues'),
      gap: later(() => whole`(?: ${anyOf('addressLinks')}){0,2} ?:?(?: |${NEWLINE}){1,3}`),
      words: 2,
    },
    value: later(
      () => here`(?:${LEADING}${NAME}(?: ${HOUSE})?|
      ${NAME}(?<=${KIND_LAST}|${KIND_JOINED})(?:\.?,? ${HOUSE})?|
      ${LEADING}(?:[a-z]{2,15} ){1,3}${KIND_LAST.toLowerCase()}\b|${OPENER} ${NAME} ${HOUSE}|
      ${NAME},? ${HOUSE}(?=,|${NEWLINE}))${REST}`,
    ),
    check: (value) => /[a-zß-ÿ]{2}/.test(value),
  },
  {
    type,
    on: ['any'],
    // A labelled field holds an address whatever its form.
    cue: {
      phrases: () => wordsOf('addressFieldCues'),
      gap: later(() => whole`(?![ \t]*=[^"'])${ASSIGN}(?:${NEWLINE}{1,2})?|(?=[${CASELESS}])${anyOf('isWords')} ?`),
      words: 0,
    },
    value: later(
      () => here`[${LETTER}${CASELESS}\d〒](?:[${LETTER}${CASELESS}\d ,،./ºª°#’´-]|'(?=[${LETTER}])|\\u00\w\w){2,120}(?<![ ,.])(?![\w(@:=${CASELESS}])|
      \d{1,5}[A-Za-z]?${WORD_END}`,
    ),
    check: (value, before) =>
      CASELESS_LETTER.test(value)
        ? /\d/.test(value) && !/\d\.\d|[a-z]\.[a-z]/.test(value)
        : isNumberedAddress(value, before) ||
          isStreetName(value, before) ||
          (/^\d/.test(value) && HOUSE_LABEL.test(before)),
  },
]
