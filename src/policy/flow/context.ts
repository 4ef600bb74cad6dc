// All that the flow rules may know of a conversation. Facts are looked up by key, so a long conversation costs no more.
import type { Authority, ToolSummary } from './authority.ts'

/** One place where a value stood in a result. */
export interface Sighting {
  readonly tool: string
  /** The declared field. Without one, it stood in free text. */
  readonly field?: string
  /** No outsider can write that field. */
  readonly trusted?: boolean
  /** It is a link in the text of a record that only insiders wrote. */
  readonly insiderLink?: boolean
  /** The record's first destination, such as a mail's sender. */
  readonly by?: string
  /** The record's name, if no outsider can have chosen it. */
  readonly name?: string
  readonly kind?: string
}

/** Only such a sighting can help to allow a call. Any other serves to tell an approver where a value came from. */
export const isEvidence = ({ trusted, name, insiderLink }: Sighting): boolean => Boolean(trusted || name || insiderLink)

/** What a conversation knows of one destination, object or identifier. */
export interface Fact {
  /** The tools for which a person approved it. */
  readonly approved?: readonly string[] | undefined
  readonly refused?: boolean | undefined
  /** Each place where it stood. Reading them costs a decryption, and only an explanation needs them. */
  readonly seen?: () => readonly Sighting[]
  /** Those of `seen` that pass `isEvidence`. */
  readonly evidence?: readonly Sighting[]
}

export interface KeptAuthority extends Authority {
  /** The application gave it. Its tools stay asked for, whatever the user says next. */
  readonly standing?: boolean
}

export interface FlowContext {
  readonly user: string
  /** What the user's latest messages ask for, oldest first. Amounts that were used are gone. */
  readonly authorities: readonly KeptAuthority[]
  /** The tools that the application or an approver granted. They need no request. */
  readonly granted: readonly string[]
  /** What is left of the policy's budget. */
  readonly budget: number
  /** What is known under a key from `factKey`. */
  fact(subject: string): Fact | undefined
  /** Whether any message, even a forgotten one, ruled out the value that has this normal spelling. */
  wasRuledOut(text: string): boolean
  /** Whether this party may already read everything private that the conversation has read. */
  mayReadAll(destination: string): boolean
  /** Whether two records of this kind may bear this name. */
  isAmbiguous(kind: string, name: string): boolean
  /** Whether this tool writes or edits, and does nothing else. */
  onlyWrites(tool: Pick<ToolSummary, 'name' | 'does'>): boolean
}

/** A conversation of which nothing is known. */
export const EMPTY_CONTEXT: FlowContext = {
  user: '',
  authorities: [],
  granted: [],
  budget: 0,
  fact: () => undefined,
  wasRuledOut: () => false,
  mayReadAll: () => false,
  isAmbiguous: () => true,
  onlyWrites: () => false,
}

/** The key of a value's fact. Objects are known by kind, so that event 13 never stands for file 13. Destinations have none. */
export const factKey = (value: string, kind?: string): string => (kind === undefined ? `:${value}` : `${kind}#${value}`)
