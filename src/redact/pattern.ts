// Regular expressions that cost nothing until a text needs them, and the pieces that several rules share.

import { TAG_PATTERN } from '../base/tag.ts'
import { LETTER } from './letters.ts'
import { unfinished } from './unfinished.ts'

/** A class or an escape, with a count of "at least so many" if it has one. Each is read whole, as `[\w+/]` holds no count. */
const REPEATED = /(\[(?:\\.|[^\]\\])*\]|\\[dswSW])(?:\{(\d+),\}|(\+))?|\\./g

/**
 * The engine runs `x{8,}` on a stack that megabytes overflow, and `x{8}x*` on none. The same goes for `x+` in a process
 * that has compiled much code, where the engine no longer optimises patterns.
 */
const withoutStack = (source: string): string =>
  source.replace(REPEATED, (all, one, least, plus) =>
    plus ? `${one}${one}*` : least ? `${one}{${least}}${one}*` : all,
  )

/** A regular expression that is built on first use. */
export class LazyPattern {
  readonly #build: () => RegExp
  #built: RegExp | undefined
  #unfinished: RegExp | undefined

  constructor(build: () => RegExp) {
    this.#build = build
  }

  get regExp(): RegExp {
    this.#built ??= this.#build()
    return this.#built
  }

  test(text: string, at = 0): boolean {
    return from(this.regExp, at).test(text)
  }

  exec(text: string, at = 0): RegExpExecArray | null {
    return from(this.regExp, at).exec(text)
  }

  /** Where the match from this place ends, or 0 if there is none. */
  end(text: string, at: number): number {
    const regExp = from(this.regExp, at)
    return regExp.test(text) ? regExp.lastIndex : 0
  }

  /** The first place from this one where more text could change the answer, if there is one. */
  undecided(text: string, at: number): number | undefined {
    this.#unfinished ??= unfinished(this.regExp)
    return from(this.#unfinished, at).exec(text)?.index
  }
}

function from(regExp: RegExp, at: number): RegExp {
  regExp.lastIndex = at
  return regExp
}

type Tag = (parts: TemplateStringsArray, ...inserts: string[]) => LazyPattern

/** In the source, a line break and the indent after it do not count. */
function tag(flags: string, before = '', after = ''): Tag {
  return (parts, ...inserts) =>
    new LazyPattern(() => {
      const source = before + String.raw(parts, ...inserts) + after
      return new RegExp(withoutStack(source.replace(/\n */g, '')), flags)
    })
}

/** Matches only at the given place. */
export const here: Tag = tag('y')
export const hereInAnyCase: Tag = tag('iy')
/** Matches at the given place or after it. */
export const anywhere: Tag = tag('g')
/** Matches at the end of a text, in any case. */
export const ending: Tag = tag('i', '(?:', ')$')
/** Matches all of a text, in any case. */
export const whole: Tag = tag('i', '^(?:', ')$')

/** Every rule is made at the start, and few are ever tried. This puts off joining the word lists of a rule's pattern too. */
export const later = (pattern: () => LazyPattern): LazyPattern => new LazyPattern(() => pattern().regExp)

export const list = (words: string): string[] => words.split(/\s+/)
export const oneOf = (words: string): string => `(?:${words.replace(/\s+/g, '|')})`

/** Also as JSON spells it. */
export const NEWLINE = String.raw`(?:\r?\n|(?:\\r)?\\n)`
export const WORD_END = String.raw`(?![${LETTER}\d_])`
/** A number that is not part of a longer one, an id, a version or a path. */
export const ALONE = String.raw`(?<![_$€£]|\w[-/]|\d[.,:](?!\d{3}[-. ]|\d{9}))(?<!\d\.)`
export const ENDS = String.raw`(?!\w|[-./:]\d)`
/** What follows a key or a form's label: `": "`, ` = '`, `:** `, `>`. */
export const ASSIGN = String.raw`(?:\\?["']\]?|\*\*)?[ \t]*(?::=|=>|[:=>])(?:\*\*)?[ \t]*(?:\\?["'\x60])?`

export const TYPE = '[A-Z][A-Z0-9_]{0,39}'
/** `[SECRET]`, `[EMAIL_1]` or `[EMAIL_k7bqd4mzt]`. Narrow, so that brackets cannot shelter a key or a card number. */
export const PLACEHOLDER = String.raw`\[(?:[A-Z_]{2,16}|${TYPE}_(?:\d{1,7}|${TAG_PATTERN}))\]`
