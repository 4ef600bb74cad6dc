/** What a turn itself says to the person. Most are named after the status that they end a turn with. */
export interface SentencesPack {
  readonly answered: string
  readonly pending: string
  readonly denied: string
  readonly failed: string
  readonly unmatched: string
  readonly stopped: string
  readonly refused: string
  /** For a message that the topic guard stopped. */
  readonly 'off-topic': string
  readonly declined: string
  readonly 'out-of-steps': string
  readonly 'false-claim': string
  readonly 'nothing-ran': string
  /** It comes before the names of the tools that ran. */
  readonly ran: string
  /** For an answer that was withheld, empty or cut off. */
  readonly unusable: string
}
