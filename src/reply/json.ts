import { canonical, type Json, type JsonObject, MAX_DEPTH } from '../base/json.ts'
import { Cursor } from './cursor.ts'
import { anyOf, LINE_END, OBJECT_START, pastDrafts, REASONING, refuseSpill, skipReasoning, unwrap } from './prose.ts'
import { attempt, Fault, type Refused } from './refusal.ts'
import { readValue, readWhole, toArguments } from './value.ts'

export type JsonReading = { value: Json; repairs: string[] } | Refused

const LANDMARK = anyOf([/`<\/?\w+>`/, REASONING, /[{}[\]()]/], 'g')
const STRING_LIST = /\[[\s[]*(?:"[^"\n]*(?:"\s*(?:[,"]|\](?!\()|$)|$)|'[^'\n]*'\s*(?:,|\](?!\()|$))/y
/** Sentences hold these too (`[1]`, `{}`), so they count only at the start of a line or after a colon or tag. */
const SET_APART =
  /(?<=(?:^|[\n:：>`]|`json)\s*)(?:\{\s*["'}]|\[[\s[]*(?:["'{\]]|$|(?:-?\d[\d.]*(?:[eE][+-]?\d*)?|true|false|null|True|False|None)\s*(?:[,\]]|$)|-?\d+\s+\d))/y
const SCALAR = /^(?:"|'[^']*'$|-?\d[\d.eE+-]*$|(?:true|false|null|True|False|None)$)/
const CUT_AT_BRACKET = /\[\s*$/y

/** Finds the one JSON value in a reply: alone, in chat, in a code fence or after reasoning. */
export function readJson(text: string): JsonReading {
  return attempt(text, () => {
    // Brackets inside a reply that is one string are not values.
    const string = text.trimEnd().endsWith('"') && attempt(text, (whole) => readScalar(whole, false))
    return string && 'value' in string ? string : pastDrafts(new Cursor(text), findJson)
  })
}

/** Reads the `arguments` string of a provider's native tool call: one object, or nothing at all. */
export function readArguments(text: string): { value: JsonObject } | Refused {
  return attempt(text, () => ({ value: toArguments(text) }))
}

function findJson(cursor: Cursor): JsonReading {
  let values: Json[] = []
  let answerStart = 0
  let spanned = 0
  /** Brackets that the text has opened. A value inside them is a piece of something unreadable. */
  let open = 0
  let inside = false
  for (cursor.next(); !cursor.done; cursor.next()) {
    const mark = cursor.text[cursor.at] === '{' ? '{' : cursor.seek(LANDMARK)
    if (!mark) break
    const start = cursor.at
    if (mark.length > 1) {
      const reasoning = skipReasoning(cursor)
      if (!reasoning) cursor.at += mark.length
      if (reasoning !== 'before') continue
      ;[values, open, inside, answerStart, cursor.repairs] = [[], 0, false, start, []]
    } else if (mark === '{' || mark === '[') {
      const sure = cursor.sees(OBJECT_START) || cursor.sees(STRING_LIST) || cursor.sees(CUT_AT_BRACKET)
      if (sure || (!open && cursor.sees(SET_APART))) {
        const value = readValue(cursor)
        if (!sure && !cursor.sees(LINE_END)) continue
        if (open) inside = true
        else if (!cursor.done) refuseSpill(cursor)
        values.push(value)
        spanned = cursor.at - start
      } else if (++open > MAX_DEPTH) throw new Fault('too-deep')
      else cursor.at++
    } else {
      if (open) open += mark === '(' ? 1 : -1
      cursor.at++
    }
  }
  if (inside) throw new Fault(open ? 'truncated' : 'invalid-json')
  const [value] = values
  if (value === undefined) return readScalar(cursor.text.slice(answerStart), open > 0)
  if (values.length > 1) {
    const spelling = canonical(value)
    if (values.some((other) => canonical(other) !== spelling)) throw new Fault('conflicting-objects')
  }
  if (spanned < cursor.text.trim().length) cursor.repair('surrounding-text')
  return { value, repairs: cursor.repairs }
}

/** A string, number or boolean counts only as the whole answer. */
function readScalar(text: string, leftOpen: boolean): JsonReading {
  const answer = unwrap(text)
  if (!SCALAR.test(answer)) throw new Fault(leftOpen ? 'truncated' : 'no-json')
  const cursor = new Cursor(text)
  if (answer !== text.trim()) cursor.repair('surrounding-text')
  return { value: readWhole(answer, cursor), repairs: cursor.repairs }
}
