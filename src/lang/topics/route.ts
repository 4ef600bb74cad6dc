/** The lists that the router reads a request with: lower case, without accents or apostrophes, separated by commas. */
export interface RouteWordLists {
  /** Whole requests that mean stop. */
  readonly stop?: string
  /** Exclamations that may come before a stop, set off by punctuation: "wait, stop". */
  readonly alarms?: string
  /** A request with one of these never takes the fast path. */
  readonly risk?: string
  /** They join two requests, or add a condition. */
  readonly joiners?: string
  /** They do not change what is asked. */
  readonly courtesy?: string
  /** With one of these, a question mark still leaves an order: "could you stop?". */
  readonly polite?: string
  /** Single words that a request for any route may have left over. */
  readonly filler?: string
  /** Single words that a request may have left over if its route is a question. */
  readonly questionFiller?: string
  /** Single words that open a question. */
  readonly questionWords?: string
  /** Single words that turn an order into a question or a remark: "is the door open", "the door is open". */
  readonly stateVerbs?: string
  /** Other single words that say nothing about the subject. */
  readonly functionWords?: string
  /** Single words that agree to "did you mean". */
  readonly yes?: string
  /** Single words that stand for the thing that was asked about: "the red one". */
  readonly standIns?: string
  /** Verbs of wanting. A negation reaches past them: "I don't want a refund" negates the refund. */
  readonly wishes?: string
  /** Single words that undo what a request is about: "cancel my appointment" is no booking. */
  readonly undoing?: string
  /** The beginnings that reverse a word: "unlock". */
  readonly undoingPrefixes?: string
  /** Pairs of single words, each written as `one/other`. */
  readonly opposites?: string
  /** The numbers from zero upwards, in order. A hyphen stands for one that means something else in English. */
  readonly numerals?: string
}

/** What the router asks when a request is near a route. `%` stands for the subject. */
export type RouteQuestions = Readonly<Record<'mean' | 'which' | 'number' | 'vague', string>>

export interface RoutePack extends RouteWordLists {
  /** Whole requests that look like a stop and are not. */
  readonly notStop?: RegExp
  readonly questions: RouteQuestions
}
