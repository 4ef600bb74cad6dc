// Reads `moderation`: the provider's endpoint that scores requests and answers for harm.

import { parseUrl } from '../base/host.ts'
import { about, choice, refine, section, text } from './setting.ts'

export interface ModerationEndpoint {
  readonly provider: 'openai'
  readonly model?: string
  readonly url?: string
}

/** The score from which a text is stopped: one for all categories, or one for each category that is checked. */
export type ModerationThresholds = number | 'never' | Readonly<Record<string, number>>

const baseUrl = refine(text, (written, at) => {
  const url = parseUrl(written)
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    at.fail('must be an http or https address with no password or query, such as https://api.example.com/v1.')
  return written
})

export const moderationEndpoint = section(
  {
    provider: about('Whose API the endpoint has. The key is OPENAI_API_KEY.', choice('openai')),
    model: about('The default is omni-moderation-latest.', text),
    url: about('The base address of another server with that API. Its key is DOORWARD_MODERATION_KEY.', baseUrl),
  },
  ['provider'],
)
