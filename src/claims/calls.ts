// Guesses what a tool does from its name and description, and so which claims a call of it supports.

import { type ActionKind, fold, RELATED_KINDS, verbForms } from '../lang/verbs.ts'
import type { Claim } from './find.ts'
import { matches, sourceOf } from './patterns.ts'

/** A call of a tool. */
export interface CallDescription {
  readonly name: string
  readonly description?: string | undefined
  /** More verbs for the tool. */
  readonly does?: readonly string[] | undefined
  /** The call's arguments and result. */
  readonly about?: string | undefined
}

const OPENING_BREAK = new RegExp(`,| (?:${sourceOf('and')}|${sourceOf('or')}) `)

/** These cannot be taken back, so only a tool that is known to do them supports them. */
export const IRREVERSIBLE: readonly Claim['kind'][] = ['delete', 'send', 'pay', 'publish']

export const wordsIn = (text: string): string[] =>
  fold(text.replace(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' ')).match(/[a-z]+/g) ?? []

function kindsIn(words: readonly string[]): ActionKind[] {
  const { plain, noun } = verbForms()
  return words.flatMap((word) => plain.get(word) ?? noun.get(word) ?? [])
}

function kindsOf({ name, description = '', does = [] }: CallDescription): ActionKind[] {
  const words = wordsIn(name)
  if (words.some((word) => matches('doesAnything', word))) return [...RELATED_KINDS.read]
  const verbs = kindsIn(words.filter((word) => !matches('alsoNoun', word)))
  // The verbs that open a description, as in "Creates or replaces a note".
  const opening = (description.split(/[.;]/)[0] ?? '').split(OPENING_BREAK).flatMap((part, at) => {
    const [word = ''] = wordsIn(part)
    return at > 0 && matches('alsoNoun', word) ? [] : kindsIn([word])
  })
  const named = verbs[0] === 'read' ? verbs.slice(0, 1) : verbs
  const reads = [...named, ...opening].includes('read')
  const things = reads ? [] : kindsIn(named.length > 0 ? words.slice(0, 1) : words)
  // create_payment pays, and delete_email sends nothing.
  const made = named[0] === 'write' ? kindsIn(words.filter((word) => !matches('draftable', word))) : []
  return [...named, ...opening, ...things, ...made, ...kindsIn(does.flatMap(wordsIn))]
}

/** A call with its words read once, since every sentence of an answer is compared with it. */
export class CallMeaning {
  readonly name: string
  readonly #call: CallDescription
  readonly #kinds: readonly ActionKind[]
  readonly #named = new Map<string, boolean>()
  #about: string | undefined

  constructor(call: CallDescription) {
    this.name = call.name
    this.#call = call
    this.#kinds = kindsOf(call)
  }

  /** It may change something. That is assumed if nothing says what it does. */
  get mayAct(): boolean {
    return this.#kinds.length === 0 || this.#kinds.some((kind) => kind !== 'read')
  }

  /** It may look something up, so an answer may be built on its result. */
  get mayRead(): boolean {
    return this.#kinds.length === 0 || this.#kinds.includes('read')
  }

  supports(kind: Claim['kind'], sentence: string): boolean {
    if (kind === 'read') return true
    if (kind === 'any' || kind === 'other') return this.mayAct
    if (this.#kinds.length > 0) return this.#kinds.some((own) => own === kind || RELATED_KINDS[kind].includes(own))
    // Nothing says what this tool does, so it supports a mild claim about its own subject.
    return !IRREVERSIBLE.includes(kind) && wordsIn(this.name).some((word) => sentence.includes(word))
  }

  /** Whether its arguments or its result hold this word. */
  mentions(thing: string): boolean {
    this.#about ??= fold(this.#call.about ?? '')
    const named = this.#named.get(thing) ?? hasWord(this.#about, thing)
    this.#named.set(thing, named)
    return named
  }
}

export const hasWord = (text: string, word: string): boolean =>
  text.includes(word) && new RegExp(`(?<![a-z\\d])${word.replaceAll('.', '\\.')}(?![a-z\\d])`).test(text)
