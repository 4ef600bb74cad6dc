// From a model's reply to calls that are ready to run.
import { isObject, type JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import type { Message, ModelCall } from '../../models/types.ts'
import { readArguments, readCalls } from '../../reply/index.ts'
import { because } from '../reasons.ts'
import type { Outcome } from '../types.ts'
import { why } from './reasons.ts'

export interface Proposed {
  readonly id: string
  readonly tool: string
  readonly args: JsonObject
  readonly untyped?: true
  /** Why it can never run. */
  readonly fault?: Reason
}

/** A call's outcome as the message that the model expects next. */
export const toolMessage = ({ id, tool, forModel }: Outcome): Message => ({ role: 'tool', id, tool, content: forModel })

/** Nine letters and digits, which every provider takes. */
export const newId = (): string => crypto.randomUUID().slice(-9)

export function nativeCalls(calls: readonly ModelCall[], offered: readonly string[]): Proposed[] {
  return calls.map(({ id, tool, args = {} }) => {
    const call = { id: id || newId(), tool, args: {} }
    const read = typeof args === 'string' ? readArguments(args) : { value: args }
    if ('refused' in read) return { ...call, fault: read.refused }
    if (!isObject(read.value)) return { ...call, fault: because.notJson('it is not an object') }
    return { ...call, args: read.value, ...(!offered.includes(tool) && { fault: why.notOffered(tool) }) }
  })
}

/** `{"name": …, "parameters": …}` is also how a template or a job is described. With no other sign of a call, it is an answer. */
const isData = (text: string, offered: readonly string[]): boolean =>
  /["']parameters["']\s*:/.test(text) &&
  !TAG.test(text) &&
  !['tool_calls', ...offered].some((name) => text.includes(`"${name}"`) || text.includes(`'${name}'`))

export function writtenCalls(text: string, offered: readonly string[]): Proposed[] | Reason {
  const read = readCalls(text, offered)
  if ('refused' in read) return read.refused.code === 'unknown-tool' && isData(text, offered) ? [] : read.refused
  return read.calls.map(({ name, arguments: args, untyped }) => ({
    id: newId(),
    tool: name,
    args,
    ...(untyped && { untyped }),
  }))
}

const UNDECIDED = /^\s*\[?\s*(?:[\w./:-]+\s*)?$/
const FENCE = /^\s*`{3,}[\w-]*\s*/
const OPENING = /^\s*(?:\{|\[\s*\{|to=|Action:|\[?\s*([\w./:-]+)\s*[({[])/
const TAG = /<[|｜]|<(?:\w{1,9}[:_])?(?:tool|function|invoke)|\[TOOL_|```tool_/i
const START_OF_TAG = /<[\w:]{0,18}$|\[\w{0,4}$|`{1,3}\w{0,4}$/
const LONGEST_START = 300

/** Keeps calls that are written as text out of the stream: from the first sign of one, all waits for the reply's end. */
export class CallHold {
  readonly #tools: readonly string[]
  #opened = false
  /** A sign was seen. */
  holding = false
  held = ''

  constructor(tools: readonly string[]) {
    this.#tools = tools
  }

  /** Gives what is surely prose. */
  push(chunk: string): string {
    if (this.#tools.length === 0) return chunk
    this.held += chunk
    if (this.holding) return ''
    const text = this.held
    if (!this.#opened) {
      // A fence may hold a call or plain code: what follows it tells which.
      const [fence = ''] = FENCE.exec(text) ?? []
      const start = text.slice(fence.length, LONGEST_START)
      if (text.length < LONGEST_START && (UNDECIDED.test(start) || /^\s*`{1,2}$/.test(start))) return ''
      const opening = OPENING.exec(start)
      this.#opened = true
      this.holding = !!opening && [undefined, 'print', 'functools', ...this.#tools].includes(opening[1])
      this.holding ||= fence !== '' && /^(?:$|[<[])/.test(start)
      if (this.holding) return ''
    }
    const tag = text.search(TAG)
    this.holding = tag >= 0
    const free = this.holding ? tag : text.length - (START_OF_TAG.exec(text.slice(-20))?.[0].length ?? 0)
    this.held = text.slice(free)
    return text.slice(0, free)
  }
}
