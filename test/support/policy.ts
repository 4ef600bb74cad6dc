/** One tool of each risk. */
export const TOOLS = {
  read: { risk: 'safe', args: { text: { type: 'string', optional: true } } },
  post: { risk: 'sensitive' },
  pay: {
    risk: 'dangerous',
    args: { amount: { type: 'number', maximum: 200 }, to: { type: 'string', optional: true } },
  },
}
