import type { SentencesPack } from '../topics/sentences.ts'

export const sentences: SentencesPack = {
  answered: 'Done.',
  pending: 'That waits for approval, and has not run yet.',
  denied: 'That was refused, so I did not do it.',
  failed: 'Something went wrong, and I could not finish.',
  unmatched: 'I have no way to handle that request.',
  stopped: 'Stopped.',
  refused: 'I cannot take that message.',
  'off-topic': 'That is outside what I can help with here.',
  declined: 'I cannot help with that.',
  'out-of-steps': 'I ran out of steps before I could finish.',
  'false-claim': 'I have not done that: no such action ran.',
  'nothing-ran': 'I could not do that: each tool that I tried was refused or failed.',
  ran: 'What did run:',
  unusable: 'I could not get a usable answer.',
}
