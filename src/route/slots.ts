// Finds a slot's values in a request: one of a closed list, or a number.
import type { SlotInput, SlotValue } from '../base/routes.ts'
import { Phrases, split } from './words.ts'

/** A value in a request, and how many words it takes. */
export interface Mention {
  readonly length: number
  readonly value: SlotValue
}

export interface Slot {
  /** What it can be right now. Empty for a number. */
  readonly choices: readonly SlotValue[]
  /** The values that start at a word, longest first. */
  at(words: readonly string[], at: number): Mention[]
}

const NUMERALS = [
  'zero one two three four five six seven eight nine ten eleven twelve',
  'cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce',
].map((words) => words.split(' '))
/** 1,000 and 1.000 are a thousand to some and one to others, so neither is read. */
const NUMBER = /^-?\d{1,15}(?:[.,]\d{1,2})?$/

function numberOf(word = ''): number {
  if (NUMBER.test(word)) return Number(word.replace(',', '.'))
  return NUMERALS.map((words) => words.indexOf(word)).find((value) => value >= 0) ?? Number.NaN
}

export function slotOf({ values = [], type, in: list }: SlotInput, live: readonly SlotValue[] = []): Slot {
  if (type) {
    const fits = type === 'integer' ? Number.isInteger : Number.isFinite
    return {
      choices: [],
      at: (words, at) => [{ length: 1, value: numberOf(words[at]) }].filter(({ value }) => fits(value)),
    }
  }
  const synonyms = new Map<string, readonly string[]>(Array.isArray(values) ? [] : Object.entries(values))
  const choices = list ? live : Array.isArray(values) ? values : [...synonyms.keys()]
  const names = new Phrases<SlotValue>()
  for (const value of choices)
    for (const name of [String(value), ...(synonyms.get(String(value)) ?? [])]) names.add(split(name), value)
  return {
    choices,
    // A name that two values share names neither.
    at: (words, at) =>
      names
        .at(words, at)
        .flatMap(({ length, values: [value, other] }) =>
          value === undefined || other !== undefined ? [] : { length, value },
        ),
  }
}
