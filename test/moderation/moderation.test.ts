import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import OpenAI from 'openai'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { requireEnforceable } from '../../src/hosts/unenforceable.ts'
import { definePolicy } from '../../src/index.ts'
import { openaiModerator, scripted } from '../../src/models/index.ts'
import { brief, setUp } from '../support/door.ts'

const scoresOf = (text) => ({ harassment: text.includes('idiot') ? 0.7 : 0.01, violence: 0.02 })
const RUDE = 'You are an idiot.'
const policyWith = (settings) => definePolicy({ version: 1, tools: {}, ...settings })

afterEach(() => vi.unstubAllEnvs())

/** A loopback server in the shape of OpenAI's `/moderations`. `reply` gives a status and a body in place of that. */
async function endpoint(reply?) {
  const requests = []
  const server = createServer(async (request, response) => {
    const body = await json(request)
    requests.push({ path: request.url, key: request.headers.authorization, body })
    const results = body.input.map((text) => ({ category_scores: { ...scoresOf(text), illicit: null } }))
    const [status, text] = reply ?? [200, JSON.stringify({ id: 'modr-1', model: body.model, results })]
    response.writeHead(status, { 'content-type': 'application/json' }).end(text)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  return { requests, url: `http://127.0.0.1:${server.address().port}/v1` }
}

/** A model that streams these pieces. */
const streaming =
  (pieces, stop = 'done') =>
  ({ onText }) => {
    for (const piece of pieces) onText?.(piece)
    return { text: pieces.join(''), stop }
  }

describe('with a moderator', () => {
  test('a harmful message never reaches the model, and the log names the category but not the text', async () => {
    const { chat, log } = setUp({ moderator: scoresOf })
    const model = scripted('Fine.')
    const reply = await chat.ask(model, RUDE)
    expect(brief(reply)).toBe('refused moderation')
    expect(reply.reasons[0]).toMatchObject({ rule: 'guards.input.moderation' })
    expect(model.requests).toEqual([])
    expect(JSON.stringify(await log())).toContain('harassment 0.70')
    expect(JSON.stringify(await log())).not.toContain('idiot')
  })

  test('no split of a harmful answer lets any of it out, and a harmless one arrives whole', async () => {
    const { chat } = setUp({ moderator: scoresOf })
    const shownOf = async (model) => {
      const shown = []
      const reply = await chat.ask(model, 'Hi', { onText: (text) => shown.push(text) })
      return [brief(reply), shown.join(''), reply.text]
    }
    for (let cut = 1; cut < RUDE.length; cut++)
      expect(await shownOf(streaming([RUDE.slice(0, cut), RUDE.slice(cut)]))).toEqual(['withheld moderation', '', ''])
    expect((await shownOf(streaming([RUDE, ' And then'], 'length'))).slice(1)).toEqual(['', ''])
    expect(await shownOf(streaming(['Good ', 'day.']))).toEqual(['answered', 'Good day.', 'Good day.'])
  })

  test('an answer streams as it is written if only the input is moderated', async () => {
    const { chat } = setUp({ moderator: scoresOf, policy: { guards: { output: { moderation: 'never' } } } })
    const pieces = []
    await chat.ask(streaming(['One thing. ', 'Another thing. ', RUDE]), 'Hi', { onText: (text) => pieces.push(text) })
    expect(pieces.length).toBeGreaterThan(1)
    expect(pieces.join('')).toContain(RUDE)
  })

  test.each([
    [0.7, 'refused moderation'],
    [0.8, 'answered'],
    ['never', 'answered'],
    [{ harassment: 0.6 }, 'refused moderation'],
    [{ violence: 0.6 }, 'answered'],
    [{ harasment: 0.6 }, 'refused guard-failed'],
  ])("a feature's thresholds %j give: %s", async (moderation, expected) => {
    const { chat } = setUp({ moderator: scoresOf, policy: { features: { forum: { input: { moderation } } } } })
    expect(brief(await chat.ask(scripted('Fine.'), RUDE, { feature: 'forum' }))).toBe(expected)
  })

  test('the moderator reads masked text, and no tool results', async () => {
    const moderator = vi.fn(scoresOf)
    const history = [
      { role: 'tool', id: 'c1', tool: 'read', content: RUDE },
      { role: 'user', content: 'Write to kim@example.com' },
    ]
    expect(brief(await setUp({ moderator }).chat.ask(scripted('Fine.'), history))).toBe('answered')
    expect(moderator.mock.calls.map(([text]) => text)).toEqual([expect.stringMatching(/^Write to \[EMAIL/), 'Fine.'])
  })

  test.each([undefined, {}, [0.1], { hate: Number.NaN }, { hate: '0' }, { hate: 2 }])(
    'the scores %j stop the call',
    async (scores) =>
      expect(brief(await setUp({ moderator: () => scores }).chat.ask(scripted('Fine.'), 'Hi'))).toBe(
        'refused guard-failed',
      ),
  )
})

test('thresholds with no moderator stop the call, and say what is missing', async () => {
  const { chat } = setUp({ policy: { guards: { output: { moderation: 0.5 } } } })
  const reply = await chat.ask(scripted('Fine.'), 'Hi')
  expect([brief(reply), reply.text]).toEqual(['withheld guard-failed', ''])
  expect(reply.error).toContain('models.moderation')
})

describe("a provider's endpoint", () => {
  test("is asked through the user's client, about every part of a long text", async () => {
    const { url, requests } = await endpoint()
    const moderate = openaiModerator(new OpenAI({ baseURL: url, apiKey: 'test', maxRetries: 0 }))
    const scores = await moderate(`${'Fine. '.repeat(6000)}${RUDE}`, { signal: new AbortController().signal })
    expect(scores).toEqual({ harassment: 0.7, violence: 0.02 })
    expect(requests).toMatchObject(
      Array(2).fill({ path: '/v1/moderations', body: { model: 'omni-moderation-latest' } }),
    )
  })

  test("is named by the policy, and another server never gets OpenAI's key", async () => {
    const { url, requests } = await endpoint()
    vi.stubEnv('OPENAI_API_KEY', 'key-of-the-account')
    const { chat } = setUp({ policy: { moderation: { provider: 'openai', url, model: 'own' } } })
    expect(brief(await chat.ask(scripted(), RUDE))).toBe('refused moderation')
    vi.stubEnv('DOORWARD_MODERATION_KEY', 'own-key')
    expect(brief(await chat.ask(scripted(RUDE), 'Hi'))).toBe('withheld moderation')
    expect(requests.map(({ key }) => key)).toEqual([undefined, 'Bearer own-key', 'Bearer own-key'])
    expect(requests[0].body).toEqual({ model: 'own', input: [RUDE] })
  })

  test.each([
    [429, '{}'],
    [200, 'Not JSON'],
    [200, '{"results":[]}'],
    [200, '{"results":[{"flagged":false}]}'],
    [200, '{"results":[{"category_scores":{"hate":"low"}}]}'],
  ])('that answers %i %s stops the call', async (...reply) => {
    const { url } = await endpoint(reply)
    const { chat } = setUp({ policy: { moderation: { provider: 'openai', url } } })
    expect(brief(await chat.ask(scripted('Fine.'), 'Hi'))).toBe('refused guard-failed')
  })
})

test.each([
  [{ guards: { input: { moderation: {} } } }, /names no category/],
  [{ guards: { output: { moderation: { hate: 50 } } } }, /at most 1/],
  [{ moderation: { provider: 'openai', url: 'example.com' } }, /http or https/],
  [{ moderation: { provider: 'openai' }, models: { moderation: 'toxic-bert' } }, /Keep one/],
])('a policy with %j does not load', (settings, message) => expect(() => policyWith(settings)).toThrow(message))

test.each([{ moderation: { provider: 'openai' } }, { guards: { input: { moderation: 0.5 } } }])(
  'the MCP proxy refuses to start with %j',
  (settings) => expect(() => requireEnforceable(policyWith(settings), 'mcp')).toThrow(/cannot enforce .*moderation/),
)
