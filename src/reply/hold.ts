// Keeps calls that are written as text out of a stream. From the first sign of a call, everything is held until the
// reply ends.
import { anyOf } from './cursor.ts'
import { REASONING_END } from './reasoning.ts'

/** What shows a call wherever it stands. It is looser than the formats, so that a broken call is held too. */
const TAG =
  /<[|｜]|\]<\]minimax|<(?:\w{1,9}[:_])?(?:tool|function|invoke)|\[TOOL_|```tool_|\nAction:[^\n]{1,256}\n\s{0,16}Action Input:/i
const SIGN = anyOf([TAG, REASONING_END], 'i')
const START_OF_SIGN =
  /<\/?[\w:|]{0,24}$|\](?:<(?:\]\w{0,6})?)?$|\[\/?\w{0,5}$|`{1,3}\w{0,4}$|◁\/?\w{0,5}$|\n(?:A\w{0,5}|Action:[^\n]*(?:\n[\s\w]{0,28})?)?$/i
/** What shows a call where the answer opens. The name, if it has one, must be a tool's. */
const OPENING = /^\s*(?:\{|\[\s*\{|to=|Action:|\[?\s*([\w./:-]+)\s*[({[])/
const UNDECIDED = /^\s*\[?\s*(?:[\w./:-]+\s*)?$|^\s*`{1,2}$/
const FENCE = /^\s*`{3,}[\w-]*\s*/
/** How far the text is searched for the start of a call. */
const REACH = 300

export const hasCallTag = (text: string): boolean => TAG.test(text)

export class CallHold {
  /** A sign was seen. */
  holding = false
  held = ''
  readonly #tools: readonly string[]
  #atOpening = true

  constructor(tools: readonly string[]) {
    this.#tools = tools
  }

  /** Gives what is surely prose. */
  push(chunk: string): string {
    if (this.#tools.length === 0) return chunk
    this.held += chunk
    let prose = ''
    while (!this.holding && (!this.#atOpening || this.#passOpening())) {
      const sign = SIGN.exec(this.held)
      if (!sign) {
        const unsure = START_OF_SIGN.exec(this.held.slice(-REACH))?.[0] ?? ''
        return prose + this.#release(this.held.length - unsure.length)
      }
      // After reasoning, the answer opens anew.
      this.holding = TAG.test(sign[0])
      this.#atOpening = true
      prose += this.#release(sign.index + (this.holding ? 0 : sign[0].length))
    }
    return prose
  }

  /** Whether the answer is known to open with prose. */
  #passOpening(): boolean {
    const head = this.held.slice(0, REACH)
    // A fence may hold a call or plain code: what follows it tells which.
    const [fence = ''] = FENCE.exec(head) ?? []
    const start = head.slice(fence.length)
    if (head.length < REACH && UNDECIDED.test(start)) return false
    const opening = OPENING.exec(start)
    const named = opening && [undefined, 'print', 'functools', ...this.#tools].includes(opening[1])
    this.holding = named || (fence !== '' && /^(?:$|[<[])/.test(start))
    this.#atOpening = false
    return !this.holding
  }

  #release(length: number): string {
    const prose = this.held.slice(0, length)
    this.held = this.held.slice(length)
    return prose
  }
}
