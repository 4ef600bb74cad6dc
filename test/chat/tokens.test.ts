import { expect, test, vi } from 'vitest'
import { parse } from 'yaml'
import { definePolicy } from '../../src/index.ts'
import { anthropic, openaiChat, openaiResponses } from '../../src/models/index.ts'
import { brief, never, setUp, skip } from '../support/door.ts'

const limited = (more = {}) => setUp({ policy: { limits: [{ max: 1000, sum: 'tokens', per: '1h' }], ...more } })
const using = (usage, text = 'Hi.') => vi.fn(() => ({ text, stop: 'done', usage }))
const ask = (chat, model, options = {}) => chat.ask(model, 'Hello', { tools: [], ...options })

test("the provider's count replaces the estimate, for each user and period", async () => {
  const { chat, door, log } = limited()
  const small = using({ input: 1, output: 1 })
  for (let i = 0; i < 15; i++) expect(brief(await ask(chat, small))).toBe('answered')
  const large = using({ input: 500, output: 470 })
  expect(brief(await ask(chat, large))).toBe('answered')
  expect(brief(await ask(door.conversation({ id: 'other', user: 'ana' }), large))).toBe('refused token-budget')
  expect(await chat.turn(large, 'Hello')).toMatchObject({ status: 'refused' })
  expect(large).toHaveBeenCalledTimes(1)
  expect(await log({ code: 'token-budget' })).toMatchObject([{ reasons: [{ rule: 'limits[0]' }] }, {}])
  expect(brief(await ask(door.conversation({ id: 'chat', user: 'bo' }), large))).toBe('answered')
  skip(3601)
  expect(brief(await ask(chat, large))).toBe('answered')
})

test.each([undefined, { input: 0, output: 0 }, { input: -5, output: Number.NaN }, { input: 3 }, 'none'])(
  'a usage of %o does not dodge the limit',
  async (usage) => {
    const { chat } = limited()
    const model = using(usage, 'word '.repeat(600))
    expect(brief(await ask(chat, model))).toBe('answered')
    expect(brief(await ask(chat, model))).toBe('refused token-budget')
  },
)

test('a stream that is cancelled counts as far as it got', async () => {
  const { chat } = limited()
  const controller = new AbortController()
  const model = ({ onText }) => {
    onText('word '.repeat(600))
    controller.abort()
    return never()
  }
  expect((await ask(chat, model, { onText() {}, signal: controller.signal })).status).toBe('cancelled')
  expect(brief(await ask(chat, using()))).toBe('refused token-budget')
})

test('prompts at the same moment see each other', async () => {
  const { chat } = limited()
  const replies = await Promise.all([1, 2].map(() => chat.ask(using(), 'word '.repeat(350), { tools: [] })))
  expect(replies.map(({ status }) => status).sort()).toEqual(['answered', 'refused'])
})

test('observe mode counts, and only logs the refusal', async () => {
  const { chat, log } = limited({ mode: 'observe' })
  const model = using({ input: 900, output: 100 })
  await ask(chat, model)
  expect((await ask(chat, model)).status).toBe('answered')
  expect((await log({ code: 'token-budget' })).map(brief)).toEqual(['flagged would-block token-budget'])
})

test('a limit on tokens cannot ask', () => {
  const policy = parse('{ version: 1, tools: {}, limits: [{ max: 5, sum: tokens, then: ask }] }')
  expect(() => definePolicy(policy)).toThrow(/cannot wait for a person/)
})

const streaming = (...events) => ({
  create: vi.fn(async function* (_body) {
    yield* events
  }),
})
const request = { messages: [], signal: new AbortController().signal, onText() {} }

test("the provider adapters read each API's figures", async () => {
  const completions = streaming({ choices: [], usage: { prompt_tokens: 7, completion_tokens: 2, total_tokens: 12 } })
  const chat = openaiChat({ chat: { completions } }, { model: 'm' })
  expect((await chat({ ...request, wantsUsage: true })).usage).toEqual({ input: 7, output: 5 })
  await chat(request)
  expect(completions.create.mock.calls.map(([body]) => body.stream_options)).toEqual([
    { include_usage: true },
    undefined,
  ])

  const responses = streaming({
    type: 'response.completed',
    response: { usage: { input_tokens: 7, output_tokens: 5 } },
  })
  expect((await openaiResponses({ responses }, { model: 'm' })(request)).usage).toEqual({ input: 7, output: 5 })

  const messages = streaming(
    { type: 'message_start', message: { usage: { input_tokens: 3, cache_read_input_tokens: 4, output_tokens: 1 } } },
    { type: 'message_delta', delta: {}, usage: { input_tokens: null, output_tokens: 5 } },
  )
  expect((await anthropic({ messages }, { model: 'm' })(request)).usage).toEqual({ input: 7, output: 5 })
})

test('a correction takes back only its own estimate, and a clean-up then forgets nothing', async () => {
  const { chat, door } = limited()
  const meanwhile = (seconds, usage) => async () => {
    skip(seconds)
    await ask(chat, using(usage))
    return { text: 'Hi.', stop: 'done', usage: { input: 1, output: 1 } }
  }
  const long = 'word '.repeat(100)
  // The second estimate has left the window by the time that its call ends.
  for (const seconds of [0, 3601]) {
    skip(3601)
    expect(brief(await chat.ask(meanwhile(seconds, { input: 900, output: 90 }), long, { tools: [] }))).toBe('answered')
    skip(5)
    await door.approvals()
    expect(brief(await chat.ask(using(), 'word '.repeat(10), { tools: [] }))).toBe('refused token-budget')
  }
})
