/** What tells a follow-up from a new request: lower case, without accents or apostrophes, separated by commas. */
export interface ConversationPack {
  /** Single words that keep a conversation going and name no subject, beside the router's courtesy and function words. */
  readonly talk: string
  /** Single words that point at something said before. */
  readonly pointers: string
  /** Single words that open a question or an order, beside the router's question words. */
  readonly openers: string
  /** Single words that may stand between two requests, or before one. */
  readonly links: string
}
