// The router and the topic guard, with real embedding models.
import { describe, expect, test } from 'vitest'
import { SMALL_BOTS } from '../../bench/quality/small-bots.ts'
import { localEmbedder, scripted } from '../../src/models/index.ts'
import { learnWithEmbedder } from '../../src/route/index.ts'
import { setup } from '../hosts/gateway/setup.ts'
import { setUp } from '../support/door.ts'

const ENGLISH = 'all-MiniLM-L6-v2'
const MULTILINGUAL = 'paraphrase-multilingual-MiniLM-L12-v2'
const [shop] = SMALL_BOTS
const textsOf = (examples) => examples.map(({ text }) => text)

describe('the router', () => {
  test.each([ENGLISH, MULTILINGUAL])(
    'with %s, serves half of the requests of small bots, and few others',
    async (model) => {
      const embedder = localEmbedder({ model, threads: 1 })
      const served = { right: 0, wrong: 0, asked: 0 }
      for (const { examples, requests, near, far, negated, vague } of SMALL_BOTS) {
        const { classify } = await learnWithEmbedder(examples, embedder)
        for (const text of [...far, ...negated, ...vague]) expect((await classify(text)).intent, text).toBeNull()
        for (const { text, intent } of [...requests, ...near.map((text) => ({ text }))]) {
          const found = (await classify(text)).intent
          if (found) served[found === intent ? 'right' : 'wrong']++
        }
        served.asked += requests.length
      }
      embedder.unload()
      expect(served.right / served.asked).toBeGreaterThan(0.5)
      expect(served.wrong / (served.right + served.wrong)).toBeLessThan(0.05)
    },
  )

  test('one line of the policy turns it on', async () => {
    const route = (name) => ({ answer: name, examples: textsOf(shop.examples.filter(({ intent }) => intent === name)) })
    const routes = Object.fromEntries(['track', 'refund', 'hours', 'human'].map((name) => [name, route(name)]))
    const ask = (policy) => setUp({ policy }).chat.turn(undefined, 'can I speak to a real person')
    expect((await ask({ routes })).route).toBeUndefined()
    expect((await ask({ routes, models: { router: ENGLISH } })).route).toBe('human')
  })
})

describe('the topic guard', () => {
  const policyOf = (model) => ({
    models: { topics: model },
    guards: { input: { topic: { in: textsOf(shop.examples), say: 'I only help with orders.' } } },
  })
  const statusOf = async (chat, text) => (await chat.ask(scripted('Fine.'), text)).status

  test("passes the shop's requests, and stops others", async () => {
    const { chat } = setUp({ policy: policyOf(ENGLISH) })
    for (const text of [...textsOf(shop.requests), ...shop.near, ...shop.vague])
      expect(await statusOf(chat, text), text).toBe('answered')
    for (const text of ['what is the capital of Peru', 'Where is my order? Also, explain how black holes form.'])
      expect(await statusOf(chat, text), text).toBe('refused')
    const turn = await chat.turn(scripted('Lima.'), 'what is the capital of Peru')
    expect(turn).toMatchObject({ status: 'refused', answer: 'I only help with orders.' })
  })

  test('examples that the model cannot read are an error at start-up', async () => {
    const guards = { input: { topic: { in: ['Wo bleibt mein Paket?', 'Ich möchte die Bestellung stornieren.'] } } }
    const { door } = setUp({ policy: { models: { topics: ENGLISH }, guards } })
    await expect(door.loadModels()).rejects.toThrow('not in English')
  })

  test('a multilingual model judges other languages by English examples', async () => {
    const { chat } = setUp({ policy: policyOf(MULTILINGUAL) })
    expect(await statusOf(chat, 'Wann kommt mein Paket an?')).toBe('answered')
    expect(await statusOf(chat, 'Wie entstehen schwarze Löcher im Weltall?')).toBe('refused')
  })

  test('behind the gateway, the provider never sees a stopped message', async () => {
    const { agent, sent } = await setup(['Tomorrow.'], { policy: policyOf(ENGLISH) })
    const client = agent('chat')
    expect(await client.say('what is the capital of Peru')).toBe('I only help with orders. (off-topic)')
    expect(await client.say('when will my parcel arrive')).toBe('Tomorrow.')
    expect(sent()).not.toContain('Peru')
  })
})
