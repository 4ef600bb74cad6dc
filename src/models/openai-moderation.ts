// A moderator behind OpenAI's `/moderations`, or behind another server with the same API.
import { DoorwardError } from '../base/error.ts'
import { isObject } from '../base/json.ts'
import type { Moderator } from '../base/moderator.ts'
import { checkLength, windows } from './windows.ts'
import { checkSetup, type Endpoint, send } from './wire.ts'

export interface ModerationClient {
  readonly moderations: Endpoint
}

/** A long text goes in overlapping pieces, so that none of it lies beyond what the model reads. */
const PIECE_CHARACTERS = 4000
const PIECES_PER_REQUEST = 8

const badReply = (): DoorwardError =>
  new DoorwardError('bad-guard-reply', 'The moderation endpoint did not give `category_scores` for each text.')

function scoresIn(result: unknown): [string, number][] {
  if (!isObject(result) || !isObject(result.category_scores)) throw badReply()
  // Older models give null for the categories that they do not know.
  const scores = Object.entries(result.category_scores).filter(([, score]) => score !== null)
  if (scores.length === 0 || scores.some(([, score]) => typeof score !== 'number')) throw badReply()
  return scores as [string, number][]
}

/** Each category gets its highest score in any piece of the text. */
export function openaiModerator(
  client: ModerationClient,
  { model = 'omni-moderation-latest' }: { readonly model?: string | undefined } = {},
): Moderator {
  checkSetup('openaiModerator', client?.moderations, { model })
  return async (text, { signal }) => {
    checkLength(text)
    const characters = [...text]
    const pieces = windows(Array(characters.length).fill(1), PIECE_CHARACTERS).map(({ start, end }) =>
      characters.slice(start, end).join(''),
    )
    const highest = new Map<string, number>()
    for (let at = 0; at < pieces.length; at += PIECES_PER_REQUEST) {
      const input = pieces.slice(at, at + PIECES_PER_REQUEST)
      let results: unknown
      for await (const reply of send<{ results?: unknown }>(client.moderations, { model, input }, signal))
        results = reply.results
      if (!Array.isArray(results) || results.length !== input.length) throw badReply()
      for (const [category, score] of results.flatMap(scoresIn))
        highest.set(category, Math.max(score, highest.get(category) ?? score))
    }
    return Object.fromEntries(highest)
  }
}

/** As much of the `openai` client as a moderator uses, so that a policy can name an endpoint with no further install. */
export function moderationClient(url: string | undefined): ModerationClient {
  // An OpenAI key never goes to a server that a policy file names.
  const variable = url === undefined ? 'OPENAI_API_KEY' : 'DOORWARD_MODERATION_KEY'
  const address = `${(url ?? 'https://api.openai.com/v1').replace(/\/$/, '')}/moderations`
  const unavailable = (message: string): DoorwardError => new DoorwardError('model-unavailable', message)

  async function create(body: object, { signal }: { signal: AbortSignal }): Promise<unknown> {
    const key = globalThis.process?.env[variable]?.trim()
    if (!key && url === undefined) throw unavailable(`Moderation needs a key. Set ${variable}.`)
    const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) }
    const request = { method: 'POST', headers, body: JSON.stringify(body), redirect: 'manual', signal } as const
    // The errors of `fetch` and of the JSON parser may quote the key or the text, so they are not passed on.
    const response = await fetch(address, request).catch(() => {
      throw unavailable('The moderation endpoint did not answer. Check the network and `moderation.url`.')
    })
    if (response.ok) return response.json().catch(() => Promise.reject(badReply()))
    await response.body?.cancel()
    throw unavailable(`The moderation endpoint answered ${response.status}. Check \`moderation\` and ${variable}.`)
  }
  return { moderations: { create } }
}
