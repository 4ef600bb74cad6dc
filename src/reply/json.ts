// Finds the one JSON value in a reply.
import { canonical, type Json, type JsonObject, MAX_DEPTH } from '../base/json.ts'
import { anyOf, Cursor } from './cursor.ts'
import { bareAnswer, LINE_END, OBJECT_START, refuseEarlyClose } from './prose.ts'
import { REASONING, readPastReasoning, skipReasoning } from './reasoning.ts'
import { catchFault, ReadFault, type RefusedReply } from './refusal.ts'
import { readValue, readWhole, toArguments } from './value.ts'

export type JsonReading = { value: Json; repairs: string[] } | RefusedReply

const LANDMARK = anyOf([/`<\/?[\w:|]{1,64}>`/, REASONING, /[{}[\]()]/], 'g')
const STRING_LIST = /\[[\s[]*(?:"[^"\n]*(?:"\s*(?:[,"]|\](?!\()|$)|$)|'[^'\n]*'\s*(?:,|\](?!\()|$))/y
/** Values such as `[1]` and `{}` also occur in sentences, so they count only at the start of a line or after a colon or tag. */
const SET_APART =
  /(?<=(?:^|[\n:：>`]|`json)\s*)(?:\{\s*["'}]|\[[\s[]*(?:["'{\]]|$|(?:-?\d[\d.]*(?:[eE][+-]?\d*)?|true|false|null|True|False|None)\s*(?:[,\]]|$)|-?\d+\s+\d))/y
const SCALAR = /^(?:"|'[^']*'$|-?\d[\d.eE+-]*$|(?:true|false|null|True|False|None)$)/
const CUT_AT_BRACKET = /\[\s*$/y

/** Finds the one JSON value in a reply: alone, in chat, in a code fence or after reasoning. */
export function readJson(text: string): JsonReading {
  return catchFault(text, () => {
    // Brackets inside a reply that is one string are not values.
    const string = text.trimEnd().endsWith('"') && catchFault(text, () => readScalar(text, false))
    return string && 'value' in string ? string : readPastReasoning(new Cursor(text), findJson)
  })
}

/** Reads the `arguments` string of a provider's native tool call: one object, or nothing at all. */
export function readArguments(text: string): { value: JsonObject } | RefusedReply {
  return catchFault(text, () => ({ value: toArguments(text) }))
}

/** What has been found since the reasoning ended. */
class JsonFindings {
  readonly values: Json[] = []
  readonly from: number
  /** How much text the latest value took up. */
  spanned = 0
  /** How many brackets the prose has opened and not closed. */
  open = 0
  /** A value stands inside such brackets, or before one that closes nothing. It is a piece of something unreadable. */
  partial = false

  constructor(from: number) {
    this.from = from
  }
}

function findJson(cursor: Cursor): JsonReading {
  const { values, from, spanned, open, partial } = walk(cursor)
  if (partial) throw new ReadFault(open ? 'truncated' : 'invalid-json')
  const [value, ...others] = values
  if (value === undefined) return readScalar(cursor.text.slice(from), open > 0)
  const spelling = others.length > 0 && canonical(value)
  if (others.some((other) => canonical(other) !== spelling)) throw new ReadFault('conflicting-objects')
  if (spanned < cursor.text.trim().length) cursor.repair('surrounding-text')
  return { value, repairs: cursor.repairs }
}

function walk(cursor: Cursor): JsonFindings {
  let findings = new JsonFindings(0)
  for (cursor.next(); !cursor.done; cursor.next()) {
    const mark = cursor.text[cursor.at] === '{' ? '{' : cursor.seek(LANDMARK)
    const start = cursor.at
    if (!mark) break
    if (mark === '{' || mark === '[') readBracket(cursor, findings)
    else if (mark.length === 1) {
      if (findings.open) findings.open += mark === '(' ? 1 : -1
      else if (mark === '}' || mark === ']') findings.partial ||= findings.values.length > 0
      cursor.at++
    } else {
      const reasoning = skipReasoning(cursor)
      if (!reasoning) cursor.at += mark.length
      if (reasoning !== 'before') continue
      findings = new JsonFindings(start)
      cursor.repairs = []
    }
  }
  return findings
}

/** Reads the value that a bracket opens, or else counts the bracket as prose. */
function readBracket(cursor: Cursor, findings: JsonFindings): void {
  const start = cursor.at
  const sure = cursor.sees(OBJECT_START) || cursor.sees(STRING_LIST) || cursor.sees(CUT_AT_BRACKET)
  if (!sure && (findings.open || !cursor.sees(SET_APART))) {
    if (++findings.open > MAX_DEPTH) throw new ReadFault('too-deep')
    cursor.at++
    return
  }
  const value = readValue(cursor)
  if (!sure && !cursor.sees(LINE_END)) return
  if (findings.open) findings.partial = true
  else if (!cursor.done) refuseEarlyClose(cursor)
  findings.values.push(value)
  findings.spanned = cursor.at - start
}

/** A string, number or boolean counts only as the whole answer. */
function readScalar(text: string, leftOpen: boolean): JsonReading {
  const answer = bareAnswer(text)
  if (!SCALAR.test(answer)) throw new ReadFault(leftOpen ? 'truncated' : 'no-json')
  const cursor = new Cursor(text)
  if (answer !== text.trim()) cursor.repair('surrounding-text')
  return { value: readWhole(answer, cursor), repairs: cursor.repairs }
}
