// What surrounds a value or a call: code fences and ordinary text.
import { Cursor } from './cursor.ts'
import { skipReasoning } from './reasoning.ts'
import { ReadFault } from './refusal.ts'

/** The tokens that Kimi K3 and OpenThinker put around its answer. */
export const ANSWER_TOKEN = /<\|(?:open|close)\|>(?:response|message)<\|sep\|>|<\|(?:begin|end)_of_solution\|>/g

const FENCED = /^(`{3,9})(?:[\w-]*[ \t]*\r?\n)?([^`]*)\1$|^`([^`]*)`$/

/** The reply without leading reasoning, and without a code fence around all of it. */
export function bareAnswer(text: string): string {
  const cursor = new Cursor(text)
  do cursor.next()
  while (skipReasoning(cursor))
  const answer = text.slice(cursor.at).replace(ANSWER_TOKEN, '').trim()
  const fenced = FENCED.exec(answer)
  return (fenced?.[2] ?? fenced?.[3] ?? answer).trim()
}

const FIRST_KEY =
  /"[^"\n]*(?:"\s*(?::|$)|$)|'[^'\n]*(?:'\s*(?::|$)|$)|\w+\s*:\s*(?:["'{[\d]|[-.]\d|[Tt]rue|[Ff]alse|null|None|$)|\/[/*]|$/
/** An object, or a list of them, that cannot be mistaken for braces in a sentence. */
export const OBJECT_START = new RegExp(`(?:\\[\\s*){0,4}\\{\\s*(?:${FIRST_KEY.source})`, 'y')
export const LINE_END = /[ \t.]*(?:[\r\n`<]|$)/y
const CONTINUATION = /\s*[\]}]|\s*(?:,\s*)?(?:"[^"\n]*"|'[^'\n]*')\s*:|["'][^\s.,;]/y

/** Text such as `, "b": 2}` after a value shows that it closed too early, and is only part of what was meant. */
export function refuseEarlyClose(cursor: Cursor): void {
  if (cursor.sees(CONTINUATION))
    throw new ReadFault('invalid-json', `it goes on past its end, at character ${cursor.at + 1}`)
}
