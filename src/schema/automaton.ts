/** Tells, for one text, whether something holds at a position: an anchor, a word edge or a lookaround. */
export type Assertion = (text: string) => (at: number) => boolean

export type Expression =
  | { readonly char: RegExp }
  | { readonly assert: Assertion }
  | { readonly sequence: readonly Expression[] }
  | { readonly choice: readonly Expression[] }
  | { readonly repeat: Expression; readonly min: number; readonly max: number }

/** Is there a match? Given `ends`, it reads on and marks every position at which one ends. */
export type Scan = (text: string, ends?: Uint8Array) => boolean

export interface State {
  readonly id: number
  readonly next: State[]
  readonly char?: RegExp
  /** The bit of the assertion that must hold to pass. */
  readonly needs?: number
}

/** All the states that the scan is in at once, with the moves already worked out from there. */
interface Front {
  readonly states: readonly State[]
  readonly matched: boolean
  readonly moves: Map<number, Front>
}

const MAX_STATES = 25_000
const MAX_ASSERTIONS = 30
const MAX_CACHED = 100_000
const CODE_POINTS = 0x110000

/** Thompson's construction, run as a lazily built DFA: each character is read once, whatever the expression. */
export function automaton(expression: Expression, backward = false): Scan {
  const { start, accept, assertions } = wire(expression, backward)
  const fronts = new Map<string, Front>()
  const outset: Front = { states: [], matched: false, moves: new Map() }
  let cached = 0

  const move = (from: Front, point: number, holding: number): Front => {
    if (cached > MAX_CACHED) {
      for (const front of [outset, ...fronts.values()]) front.moves.clear()
      fronts.clear()
      cached = 0
    }
    const char = String.fromCodePoint(point)
    const reached = new Set([start])
    for (const state of from.states) if (state.char?.test(char)) reached.add(state.next[0] as State)
    for (const state of reached)
      if (!state.char && (!state.needs || state.needs & holding)) for (const next of state.next) reached.add(next)
    const states = [...reached].filter((state) => state.char || state === accept)
    const name = states.map((state) => state.id).join()
    const front = fronts.get(name) ?? { states, matched: reached.has(accept), moves: new Map() }
    cached += fronts.has(name) ? 1 : states.length + 1
    fronts.set(name, front)
    from.moves.set(holding * CODE_POINTS + point, front)
    return front
  }

  return (text, ends) => {
    const tests = assertions.map((assertion) => assertion(text))
    let front = outset
    let point = 0
    for (let at = backward ? text.length : 0; ; at += (point > 0xffff ? 2 : 1) * (backward ? -1 : 1)) {
      let holding = 0
      for (let bit = 0; bit < tests.length; bit++) if (tests[bit]?.(at)) holding |= 1 << bit
      front = front.moves.get(holding * CODE_POINTS + point) ?? move(front, point, holding)
      if (front.matched) {
        if (!ends) return true
        ends[at] = 1
      }
      if (at === (backward ? 0 : text.length)) return ends?.includes(1) ?? false
      point = backward ? pointBefore(text, at) : (text.codePointAt(at) as number)
    }
  }
}

function pointBefore(text: string, at: number): number {
  const pair = text.codePointAt(at - 2) ?? 0
  return pair > 0xffff ? pair : text.charCodeAt(at - 1)
}

export function wire(whole: Expression, backward: boolean): { start: State; accept: State; assertions: Assertion[] } {
  const assertions: Assertion[] = []
  let count = 0
  const state = (next: State[], rest?: Pick<State, 'char' | 'needs'>): State => {
    if (++count > MAX_STATES) throw new RangeError('it repeats too much; use maxLength to bound a length')
    return { id: count, next, char: rest?.char, needs: rest?.needs }
  }
  const before = (next: State, part: Expression): State => {
    if ('char' in part) return state([next], part)
    if ('choice' in part) return state(part.choice.map((option) => before(next, option)))
    if ('sequence' in part) return (backward ? part.sequence : part.sequence.toReversed()).reduce(before, next)
    if ('assert' in part) {
      if (!assertions.includes(part.assert) && assertions.push(part.assert) > MAX_ASSERTIONS)
        throw new RangeError(`it has more than ${MAX_ASSERTIONS} lookarounds`)
      return state([next], { needs: 1 << assertions.indexOf(part.assert) })
    }
    let first = state([next])
    if (part.max === Infinity) first.next.push(before(first, part.repeat))
    else for (let n = part.min; n < part.max; n++) first = state([before(first, part.repeat), next])
    for (let n = 0; n < part.min; n++) first = state([before(first, part.repeat)])
    return first
  }
  const accept = state([])
  return { start: before(accept, whole), accept, assertions }
}
