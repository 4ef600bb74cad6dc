// Positions in a policy that is being read, and the problems found at them.
import { DoorwardError, messageOf } from '../base/error.ts'
import { visible } from '../base/visible.ts'

export type SettingKey = string | number

/** Where a policy came from. */
export interface PolicySource {
  /** The absolute path of its file. */
  readonly file?: string
  /** The `file:line` of a setting. */
  readonly locate?: (keys: readonly SettingKey[]) => string
}

const MOST_SHOWN = 50

/** Thrown to stop reading a setting once its problems are on the list. It never leaves this file. */
const NOTED = Symbol('noted')

/** All that is wrong with a policy, or with another file that is read like one. */
export class Problems extends DoorwardError {
  readonly #problems: readonly string[]

  constructor(code: string, subject: string, problems: readonly string[]) {
    const lines = problems.slice(0, MOST_SHOWN).map((problem) => `\n  ${visible(problem)}`)
    if (problems.length > MOST_SHOWN) lines.push(`\n  and ${problems.length - MOST_SHOWN} more`)
    const count = problems.length === 1 ? 'a problem' : `${problems.length} problems`
    super(code, `${subject} has ${count}:${lines.join('')}`)
    this.#problems = problems
  }

  get problems(): readonly string[] {
    return this.#problems
  }
}

export const invalidPolicy = (problems: readonly string[]): Problems =>
  new Problems('invalid-policy', 'The policy', problems)

/** A position in the policy being read. Problems are gathered, so that one load reports them all. */
export class SettingPath {
  readonly source: PolicySource
  readonly #keys: readonly SettingKey[]
  readonly #problems: string[]

  private constructor(source: PolicySource, keys: readonly SettingKey[], problems: string[]) {
    this.source = source
    this.#keys = keys
    this.#problems = problems
  }

  /** Reads a whole policy, or throws one error that lists its problems. */
  static read<T>(source: PolicySource, read: (top: SettingPath) => T): T {
    const top = new SettingPath(source, [], [])
    const result = top.#attempt(() => read(top))
    if (result === NOTED) throw invalidPolicy(top.#problems)
    return result
  }

  /** Such as `tools.refund.limits[0]`. */
  get name(): string {
    return this.#keys.map((key, i) => (typeof key === 'number' ? `[${key}]` : i ? `.${key}` : key)).join('')
  }

  get key(): SettingKey | undefined {
    return this.#keys.at(-1)
  }

  child(...keys: SettingKey[]): SettingPath {
    return new SettingPath(this.source, [...this.#keys, ...keys], this.#problems)
  }

  fail(problem: string): never {
    // Finding a line takes a search, so it is done only for the problems that will be shown.
    const line = this.#problems.length < MOST_SHOWN && this.source.locate?.(this.#keys)
    this.#problems.push([line, this.name, problem].filter(Boolean).join(': '))
    throw NOTED
  }

  /** Reads every item, going on past those that fail, and then fails if any did. */
  each<Item, T>(items: readonly Item[], read: (item: Item, index: number) => T): T[] {
    const results = items.map((item, index) => this.#attempt(() => read(item, index)))
    if (results.includes(NOTED)) throw NOTED
    return results as T[]
  }

  /** Runs `work`, and reports what it throws as a problem with this setting. */
  orFail<T>(work: () => T): T {
    try {
      return work()
    } catch (error) {
      const isTooDeep = error instanceof RangeError && error.message.includes('call stack')
      return this.fail(
        isTooDeep ? 'is nested too deeply, or chains too many operators. Split it up.' : messageOf(error),
      )
    }
  }

  #attempt<T>(read: () => T): T | typeof NOTED {
    try {
      return read()
    } catch (error) {
      if (error === NOTED) return NOTED
      throw error
    }
  }
}

export const QUOTE_IN_BRACES = 'Inside { braces }, put quotes around a value that holds a comma or a bracket.'
