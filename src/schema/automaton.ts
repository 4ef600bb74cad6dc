// Matches a parsed pattern in time linear in the text.
/** Tells, for one text, whether something holds at a position: an anchor, a word edge or a lookaround. */
export type Assertion = (text: string) => (at: number) => boolean

export const AT_START: Assertion = () => (at) => at === 0
export const AT_END: Assertion = (text) => (at) => at === text.length

export type Expression =
  | { readonly char: RegExp }
  /** `body` is what a lookaround holds. */
  | { readonly assert: Assertion; readonly body?: Expression }
  | { readonly sequence: readonly Expression[] }
  | { readonly choice: readonly Expression[] }
  | { readonly repeat: Expression; readonly min: number; readonly max: number }

/** Is there a match? Given `ends`, it reads on and marks every position at which one ends. */
export type AutomatonSearch = (text: string, ends?: Uint8Array) => boolean

export interface AutomatonState {
  readonly id: number
  readonly next: AutomatonState[]
  readonly char?: RegExp
  /** The bit of the assertion that must hold to pass. */
  readonly needs?: number
}

interface Wired {
  readonly start: AutomatonState
  readonly accept: AutomatonState
  readonly assertions: readonly Assertion[]
}

/** All the states that the scan is in at once, with the moves already worked out from there. */
interface Front {
  readonly states: readonly AutomatonState[]
  readonly matched: boolean
  readonly moves: Map<number, Front>
}

const MAX_CACHED = 100_000
/** About a second. Only a pattern whose moves do not fit the cache comes near it, and only on a long text. */
const MAX_STEPS = 10_000_000
const CODE_POINTS = 0x110000

/** The automaton run as a lazily built DFA: each character is read once, whatever the expression. */
export function automaton(expression: Expression, backward = false): AutomatonSearch {
  let built: Fronts | undefined
  return (text, ends) => {
    built ??= new Fronts(wire(expression, backward))
    const { startBit, endBit, others } = built
    const tests = others.length > 0 ? others.map(({ assertion, bit }) => ({ holds: assertion(text), bit })) : undefined
    let front = built.outset
    let point = 0
    let steps = 0
    for (let at = backward ? text.length : 0; ; at += (point > 0xffff ? 2 : 1) * (backward ? -1 : 1)) {
      let holding = (at === 0 ? startBit : 0) | (at === text.length ? endBit : 0)
      if (tests) for (const { holds, bit } of tests) if (holds(at)) holding |= bit
      const known = front.moves.get(holding * CODE_POINTS + point)
      if (!known) steps += front.states.length
      if (steps > MAX_STEPS) throw new RangeError('The pattern takes too long on this text. Anchor it, or repeat less.')
      front = known ?? built.move(front, point, holding)
      if (front.matched) {
        if (!ends) return true
        ends[at] = 1
      }
      if (at === (backward ? 0 : text.length)) return ends?.includes(1) ?? false
      point = backward ? pointBefore(text, at) : (text.codePointAt(at) as number)
    }
  }
}

/** The fronts that scans have reached so far. They are dropped when they take too much room. */
class Fronts {
  readonly outset: Front = { states: [], matched: false, moves: new Map() }
  /** The bits of `^` and `$`, or 0. Most patterns have no other assertion, and a scan tests these two without a call. */
  readonly startBit: number
  readonly endBit: number
  readonly others: readonly { readonly assertion: Assertion; readonly bit: number }[]
  readonly #wired: Wired
  readonly #known = new Map<string, Front>()
  #cached = 0

  constructor(wired: Wired) {
    this.#wired = wired
    const all = wired.assertions.map((assertion, index) => ({ assertion, bit: 1 << index }))
    this.startBit = all.find(({ assertion }) => assertion === AT_START)?.bit ?? 0
    this.endBit = all.find(({ assertion }) => assertion === AT_END)?.bit ?? 0
    this.others = all.filter(({ assertion }) => assertion !== AT_START && assertion !== AT_END)
  }

  /** Reads one code point. `holding` has a bit for each assertion that holds after it. */
  move(from: Front, point: number, holding: number): Front {
    if (this.#cached > MAX_CACHED) this.#forget()
    const { start, accept } = this.#wired
    const char = String.fromCodePoint(point)
    const reached = new Set([start])
    for (const state of from.states) if (state.char?.test(char)) reached.add(state.next[0] as AutomatonState)
    for (const state of reached)
      if (!state.char && (!state.needs || state.needs & holding)) for (const next of state.next) reached.add(next)
    const states = [...reached].filter((state) => state.char || state === accept)
    const name = states.map((state) => state.id).join()
    const front = this.#known.get(name) ?? { states, matched: reached.has(accept), moves: new Map() }
    this.#cached += this.#known.has(name) ? 1 : states.length + 1
    this.#known.set(name, front)
    from.moves.set(holding * CODE_POINTS + point, front)
    return front
  }

  #forget(): void {
    for (const front of [this.outset, ...this.#known.values()]) front.moves.clear()
    this.#known.clear()
    this.#cached = 0
  }
}

function pointBefore(text: string, at: number): number {
  const pair = text.codePointAt(at - 2) ?? 0
  return pair > 0xffff ? pair : text.charCodeAt(at - 1)
}

/** How many states `wire` would make, with those of the lookarounds. */
export function sizeOf(part: Expression): number {
  if ('char' in part) return 1
  if ('assert' in part) return part.body ? 1 + sizeOf(part.body) : 1
  if ('repeat' in part) return 1 + (part.max === Infinity ? part.min + 1 : part.max) * (1 + sizeOf(part.repeat))
  return ('choice' in part ? part.choice : part.sequence).reduce((sum, inner) => sum + sizeOf(inner), 1)
}

/** Thompson's construction. */
export function wire(whole: Expression, backward: boolean): Wired {
  const assertions: Assertion[] = []
  let count = 0
  const state = (next: AutomatonState[], rest?: Pick<AutomatonState, 'char' | 'needs'>): AutomatonState => ({
    id: ++count,
    next,
    char: rest?.char,
    needs: rest?.needs,
  })
  const before = (next: AutomatonState, part: Expression): AutomatonState => {
    if ('char' in part) return state([next], part)
    if ('choice' in part) return state(part.choice.map((option) => before(next, option)))
    if ('sequence' in part) return (backward ? part.sequence : part.sequence.toReversed()).reduce(before, next)
    if ('assert' in part) {
      if (!assertions.includes(part.assert)) assertions.push(part.assert)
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
