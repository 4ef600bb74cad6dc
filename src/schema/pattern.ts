// Parses a regular expression for the linear matcher.
import { DoorwardError, messageOf } from '../base/error.ts'
import { quoted } from '../base/visible.ts'
import { type Assertion, AT_END, AT_START, automaton, type Expression, sizeOf } from './automaton.ts'

export interface LinearPattern {
  /** Whether the pattern matches anywhere in the text. Throws if finding out would take more than about a second. */
  test(text: string): boolean
}

const MAX_SOURCE = 10_000
const MAX_STATES = 25_000
/** With the four anchors, each needs a bit of a small integer. */
const MAX_LOOKAROUNDS = 26
const LOOKAROUND = /^\(\?<?[=!]$/
const CLASS = String.raw`\[(?:\\.|[^\]\\])*\]`
const ESCAPE = String.raw`\\(?:[pPu]\{[^}]*\}|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|u\w{4}|x\w\w|c\w|.)`
const OPENING = String.raw`\((?:\?(?:<?[=!]|<[^>]*>|[\w-]*:))?`
const QUANTIFIER = String.raw`(?:[*+?]|\{\d+(?:,\d*)?\})\??`
const TOKEN = new RegExp(`${CLASS}|${ESCAPE}|${OPENING}|${QUANTIFIER}|.`, 'gsu')
const SHORT_COUNTS: Record<string, string> = { '*': '{0,}', '+': '{1,}', '?': '{0,1}' }

const atEdge = (text: string, at: number): boolean => /\w/.test(text.charAt(at - 1)) !== /\w/.test(text.charAt(at))
const ANCHORS: Record<string, Assertion> = {
  '^': AT_START,
  $: AT_END,
  '\\b': (text) => (at) => atEdge(text, at),
  '\\B': (text) => (at) => !atEdge(text, at),
}

/**
 * An ECMAScript pattern (as with the `u` flag) that runs in time linear in the text. Throws on a backreference.
 * RE2 would not do: tool schemas carry lookaheads, and its narrower `\s` and wider `.` would let values slip by.
 */
export function linearPattern(source: string): LinearPattern {
  const scan = compiled(source, automaton)
  return { test: (text) => scan(text) }
}

/** What `build` makes of the pattern. A fault in either step becomes an error that names the pattern. */
export function compiled<Built>(source: string, build: (expression: Expression) => Built): Built {
  try {
    if (source.length > MAX_SOURCE) throw new RangeError(`it is longer than ${MAX_SOURCE} characters`)
    const tokens = (source.match(TOKEN) ?? []).map(strictSpelling)
    // Never run: the engine only vouches for the syntax.
    new RegExp(tokens.join(''), 'u')
    if (tokens.filter((token) => LOOKAROUND.test(token)).length > MAX_LOOKAROUNDS)
      throw new RangeError(`it has more than ${MAX_LOOKAROUNDS} lookarounds`)
    const expression = parse(tokens.reverse())
    // Negated, so that a count too large for a number is refused too.
    if (!(sizeOf(expression) <= MAX_STATES))
      throw new RangeError('it repeats too much; use maxLength to bound a length')
    return build(expression)
  } catch (error) {
    const cause = messageOf(error).replace(/^Invalid regular expression.*: /s, '')
    throw new DoorwardError('bad-pattern', `The pattern ${quoted(source)} cannot be used: ${cause}.`)
  }
}

/** Respells what has one plain meaning but is an error under the `u` flag: `\_`, `[\w-.]`, a lone brace. */
function strictSpelling(token: string): string {
  if (/^[{}\]]$/.test(token)) return `\\${token}`
  return token.replace(/(\\[dsw])-|\\(.)/gis, (whole, set?: string, char?: string) => {
    if (set) return `${set}\\-`
    return char && /[^a-z\d\x80-\uffff]/i.test(char) ? `\\u{${char.charCodeAt(0).toString(16)}}` : whole
  })
}

/** Pops tokens up to and including the group's closing bracket. */
function parse(tokens: string[]): Expression {
  let sequence: Expression[] = []
  const choice = [{ sequence }]
  for (let token = tokens.pop(); token && token !== ')'; token = tokens.pop()) {
    const counts = /^\{(\d+)(,?)(\d*)/.exec(SHORT_COUNTS[token.charAt(0)] ?? token)
    if (counts) {
      const min = Number(counts[1])
      sequence.push({ repeat: sequence.pop() as Expression, min, max: counts[2] ? Number(counts[3] || Infinity) : min })
    } else if (token === '|') {
      sequence = []
      choice.push({ sequence })
    } else sequence.push(token.startsWith('(') ? group(token, parse(tokens)) : atom(token))
  }
  return { choice }
}

function atom(token: string): Expression {
  if (/^\\[1-9k]/.test(token)) throw new SyntaxError('a backreference cannot be checked in linear time')
  const assert = ANCHORS[token]
  return assert ? { assert } : { char: new RegExp(token, 'u') }
}

/** A lookaround is answered for every position in one pass, from the far end for a lookahead. */
function group(opening: string, body: Expression): Expression {
  if (/^\(\?[\w-]+:/.test(opening)) throw new SyntaxError('inline flags are not supported')
  if (!LOOKAROUND.test(opening)) return body
  const scan = automaton(body, !opening.includes('<'))
  const wanted = opening.endsWith('=') ? 1 : 0
  return {
    body,
    assert: (text) => {
      const ends = new Uint8Array(text.length + 1)
      scan(text, ends)
      return (at) => ends[at] === wanted
    },
  }
}
