// Reads a command's words as its program would: subcommands, flags in any spelling, and what each value is.
import type { Catalog, Program } from './catalog.ts'
import { isEverydayTask } from './harmless.ts'
import { isKnown } from './marks.ts'
import type { Flag, Kind, Usage } from './usage.ts'

export interface Value {
  readonly kind: Kind
  readonly word: string
}

export interface Invocation {
  program: Program | undefined
  /** The program and its subcommands. */
  name: string[]
  /** Each by its first spelling, and again as `flag=value` if it has a value. */
  readonly flags: Set<string>
  readonly operands: string[]
  readonly values: Value[]
  /** The flags that only a rule which names them can allow, each after the name of its command. */
  readonly risks: string[]
  /** The commands that it runs in turn. */
  readonly inner: { readonly kind: Kind; readonly words: string[] }[]
}

/** From such an operand on, the words belong to something else. */
const HANDS_OVER: readonly Kind[] = ['command', 'package', 'program', 'script', 'code']

const TOOLCHAIN = /^\+(?:stable|beta|nightly|[\d.]+)$/

class Reader {
  readonly call: Invocation
  readonly #catalog: Catalog
  readonly #words: readonly string[]
  #usage: Usage
  #at = 0
  #replaced = false
  /** The last flag is not in the catalog, so the next word may really be its value. */
  #unsure = false

  constructor(name: string, words: readonly string[], catalog: Catalog) {
    const program = catalog.find(name)
    this.call = {
      program,
      name: [program?.name ?? name],
      flags: new Set(),
      operands: [],
      values: [],
      risks: [],
      inner: [],
    }
    this.#catalog = catalog
    this.#words = words
    this.#usage = catalog.usageOf(program)
  }

  read(): Invocation {
    let flagsEnded = false
    while (this.#at < this.#words.length) {
      const word = this.#words[this.#at++] as string
      const unsure = this.#unsure
      this.#unsure = false
      if (flagsEnded || !/^-./s.test(word)) this.#operand(word)
      else if (word !== '--' || this.#usage.flags.has(word)) this.#flags(word, unsure)
      else flagsEnded = !unsure
    }
    const { operands, values } = this.call
    const kinds = this.#usage.operands.slice(this.#replaced && this.#usage.operands.length > 1 ? 1 : 0)
    const into = kinds.at(-1) === 'into' && kinds.length > 1 ? kinds.pop() : undefined
    for (const [i, word] of operands.entries()) {
      const kind = into && i > 0 && i === operands.length - 1 ? into : (kinds[Math.min(i, kinds.length - 1)] as Kind)
      values.push({ kind, word })
    }
    return this.call
  }

  #operand(word: string): void {
    const { call } = this
    if (this.#enter(word) || (call.program?.name === 'cargo' && TOOLCHAIN.test(word))) return
    const kind = this.#usage.operands[call.operands.length]
    // `pnpm test:unit` is short for `pnpm run test:unit`.
    const isScript = kind === 'package' && isEverydayTask(word) && this.#enter('run')
    if (kind && HANDS_OVER.includes(kind) && !isScript) this.#handOver(kind, word)
    else call.operands.push(word)
  }

  /** Moves on to the subcommand of this name, if there is one. */
  #enter(word: string): boolean {
    const { call } = this
    const sub = call.program && call.operands.length === 0 && this.#catalog.find(word, call.program)
    if (!sub) return false
    call.program = sub
    call.name = sub.name.split(' ')
    this.#usage = this.#catalog.usageOf(sub)
    return true
  }

  #handOver(kind: Kind, first: string): void {
    const words = [first, ...this.#words.slice(this.#at)]
    this.#at = this.#words.length
    this.call.inner.push({ kind, words })
  }

  #flags(word: string, unsure: boolean): void {
    const { flags } = this.#usage
    const split = word.indexOf('=')
    const spelling = split < 0 ? word : word.slice(0, split)
    const attached = split < 0 ? undefined : word.slice(split + 1)
    if (!isKnown(spelling)) this.call.values.push({ kind: 'text', word })
    const exact = spelling.length > 2 || split < 0 ? flags.get(spelling) : undefined
    if (exact) this.#take(exact, attached, unsure)
    else if (word.startsWith('--')) this.#abbreviated(spelling, attached)
    else this.#cluster(word, unsure)
  }

  /** Many programs take any prefix of a long flag, so it counts as every flag that it could stand for. */
  #abbreviated(spelling: string, attached: string | undefined): void {
    this.#unlisted(spelling, attached)
    for (const [full, flag] of this.#usage.flags) {
      if (!full.startsWith(spelling)) continue
      this.#note(flag, attached)
      const word = flag.kind === 'backup' ? (attached ?? '') : (attached ?? this.#words[this.#at])
      if (flag.kind && flag.kind !== 'text' && word !== undefined) this.call.values.push({ kind: flag.kind, word })
    }
  }

  #cluster(word: string, unsure: boolean): void {
    for (let i = 1; i < word.length; i++) {
      const letter = word[i] as string
      const flag = this.#usage.flags.get(`-${letter}`)
      if (!/\w/.test(letter)) {
        // What is left is the value of a flag that the catalog lacks, such as -I/usr/include.
        this.#unlisted(word.slice(0, i), word.slice(letter === '=' ? i + 1 : i))
        return
      }
      if (flag?.kind) {
        this.#take(flag, word.slice(i + 1) || undefined, unsure || this.#unsure)
        return
      }
      if (flag) this.#take(flag, undefined, unsure)
      else this.#unlisted(`-${letter}`, undefined)
    }
  }

  #unlisted(name: string, attached: string | undefined): void {
    this.#note({ name, kind: undefined, risky: !this.#usage.open, replaces: false }, attached)
    if (attached) this.call.values.push({ kind: 'read', word: attached })
    this.#unsure = attached === undefined
  }

  #take(flag: Flag, attached: string | undefined, unsure: boolean): void {
    const { kind } = flag
    const word = kind && kind !== 'exec' ? (attached ?? this.#nextValue(kind, unsure)) : attached
    this.#note(flag, word)
    if (kind === 'exec') this.call.inner.push({ kind, words: this.#upToSemicolon() })
    else if (!kind || word === undefined) return
    else if (kind === 'command') this.#handOver(kind, word)
    else if (kind === 'code') this.call.inner.push({ kind, words: [word] })
    else this.call.values.push({ kind: kind === 'text' ? 'any' : kind, word })
  }

  #nextValue(kind: Kind, unsure: boolean): string | undefined {
    const next = this.#words[this.#at]
    // The ending is optional, but BSD's sed takes an empty one as a word of its own.
    if (kind === 'backup' && next !== '') return ''
    if (unsure && /^--?\w/.test(next ?? '')) return undefined
    const count = kind === 'pair' ? 2 : 1
    this.#at += count
    return next === undefined ? undefined : this.#words.slice(this.#at - count, this.#at).join('=')
  }

  #upToSemicolon(): string[] {
    const rest = this.#words.slice(this.#at)
    const end = rest.findIndex((one, i) => one === ';' || (one === '+' && rest[i - 1] === '{}'))
    this.#at += end < 0 ? rest.length : end + 1
    return end < 0 ? rest : rest.slice(0, end)
  }

  #note({ name, risky, replaces }: Flag, value: string | undefined): void {
    const full = value ? `${name}=${value}` : name
    this.call.flags.add(name).add(full)
    if (risky) this.call.risks.push(`${this.call.name.join(' ')} ${full}`)
    this.#replaced ||= replaces
  }
}

export function readInvocation(name: string, words: readonly string[], catalog: Catalog): Invocation {
  const call = new Reader(name, words, catalog).read()
  const group = call.program?.group
  if (group === 'risky' || group === 'sending') call.risks.push(call.name.join(' '))
  for (const { kind, word } of call.values) {
    const implied = kind === 'refspec' && (word.startsWith('+') ? '--force' : word.startsWith(':') && '--delete')
    if (!implied) continue
    call.flags.add(implied)
    call.risks.push(`${call.name.join(' ')} ${implied}`)
  }
  return call
}
