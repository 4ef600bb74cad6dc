// All that the flow rules may know of a conversation. Facts are looked up by name, so a long one costs no more.
import type { Said } from './said.ts'

/** One place where a value stood in a result. */
export interface Sighting {
  readonly tool: string
  /** The declared field. Without one, it stood in free text. */
  readonly field?: string
  /** No outsider can write that field. */
  readonly trusted?: boolean
  /** The record's first destination, such as a mail's sender. */
  readonly by?: string
  /** The record's name, if no outsider can have chosen it. */
  readonly name?: string
  readonly kind?: string
}

/** Only such a sighting bears on a decision. Any other explains a question. */
export const admits = ({ trusted, name }: Sighting): boolean => Boolean(trusted || name)

export interface Fact {
  /** The tools for which a person approved it. */
  readonly approved?: readonly string[] | undefined
  readonly refused?: boolean | undefined
  /** Each place where it stood. Reading them costs a decryption, and only an explanation needs them. */
  readonly seen?: () => readonly Sighting[]
  /** Those of `seen` that admit something. */
  readonly grounds?: readonly Sighting[]
}

export interface Knowledge {
  readonly user: string
  /** The user's latest messages, oldest first. */
  readonly said: readonly Said[]
  readonly granted: readonly string[]
  /** What is left of the policy's budget. */
  readonly budget: number
  /** What is known under a name from `subjectOf`. */
  fact(subject: string): Fact | undefined
  /** Whether this party may already read everything private that the conversation has read. */
  reads(destination: string): boolean
  /** Whether two records of this kind may bear this name. */
  isShared(kind: string, name: string): boolean
}

/** A conversation of which nothing is known. */
export const NOTHING: Knowledge = {
  user: '',
  said: [],
  granted: [],
  budget: 0,
  fact: () => undefined,
  reads: () => false,
  isShared: () => true,
}

/** Objects are known by kind, so that event 13 never stands for file 13. Destinations have none. */
export const subjectOf = (value: string, kind?: string): string =>
  kind === undefined ? `:${value}` : `${kind}#${value}`
