import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { IntentWords } from '../../src/route/doubts.ts'
import { createRouter, learn, learnCached, learnWithEmbedder } from '../../src/route/index.ts'
import { scratch } from '../cli/run.ts'
import { toyEmbedder } from '../support/embedder.ts'
import { SHOP, WORLD } from './classifier/bot.ts'

const answersOf = ({ classify }) => Promise.all(['reset my passcode', 'track it', 'who are you'].map(classify))

test('a synonym that no example has is served', async () => {
  const { classify } = await learnWithEmbedder(SHOP, toyEmbedder())
  expect(learn(SHOP).classify('I forgot my passcode again').intent).toBeNull()
  expect(await classify('reset my passcode')).toMatchObject({ intent: 'password' })
  expect(await classify('who won the cup')).toMatchObject({ intent: null, suggestions: [] })
  expect(await classify("don't reset my password")).toMatchObject({ intent: null, best: 'password' })
})

test('the order of the examples and their other spellings change nothing', async () => {
  const shouted = SHOP.map(({ text, intent }) => ({ text: text.toUpperCase(), intent }))
  const [one, other] = [toyEmbedder(), toyEmbedder()]
  const answers = await answersOf(await learnWithEmbedder([...SHOP, ...shouted], one))
  expect(await answersOf(await learnWithEmbedder([...SHOP, ...shouted].reverse(), other))).toEqual(answers)
  expect(one.texts).toEqual(other.texts)
})

test.each([
  [['cancel my order'], "please don't cancel my order", 'negation'],
  [['I want a refund', 'money back', 'refund me', "it didn't fit"], 'I do not want a refund', 'negation'],
  [['my card is not working', 'the card broke'], 'my card does not work', undefined],
  [['bitte Bestellung stornieren'], 'Bestellung nicht stornieren', 'negation'],
  [['lock the door'], 'unlock the door', 'opposite'],
  [['unsubscribe me from the news'], 'subscribe me to the news', 'opposite'],
  [['turn up the heating'], 'turn down the heating', 'opposite'],
  [['turn it up', 'turn it down'], 'turn the sound down', undefined],
  [['book an appointment'], 'cancel my appointment', 'opposite'],
  [['cancel my appointment'], 'delete my appointment', undefined],
  [['where is my order'], 'my order please', 'vague'],
  [['balance'], 'funds', undefined],
  [['включи свет'], 'перестань свет', 'unknown-language'],
  [['включи свет в комнате'], 'включи свет', undefined],
])('beside %j, the doubt about "%s" is %s', (examples, request, doubt) => {
  expect(new IntentWords(examples).doubtAbout(request)).toBe(doubt)
})

test('a model that reads only English is not asked about other languages', async () => {
  const embedder = Object.assign(toyEmbedder(), { englishOnly: true })
  const { classify } = await learnWithEmbedder(WORLD, embedder)
  embedder.texts.length = 0
  expect(await classify('明天天气')).toEqual(learn(WORLD).classify('明天天气'))
  expect(embedder.texts).toEqual([])
})

test.each([
  ['finds all sentences alike', async (texts) => texts.map(() => Float32Array.of(1, 0))],
  ['gives no numbers', async (texts) => texts.map(() => Float32Array.of(Number.NaN))],
  ['is no function', undefined],
])('an embedder that %s is refused', async (_, embedder) => {
  await expect(learnWithEmbedder(SHOP, embedder)).rejects.toMatchObject({ code: 'bad-model' })
})

describe('the cache', () => {
  const learnAgain = async (cache, embedder = toyEmbedder()) => ({
    answers: await answersOf(await learnWithEmbedder(SHOP, embedder, { cache })),
    embedded: embedder.texts.includes(SHOP[0].text),
  })

  test('spares embedding the examples, and gives the very same answers', async () => {
    const cache = join(scratch(), 'intents')
    const first = await learnAgain(cache)
    expect(first.embedded).toBe(true)
    expect(await learnAgain(cache)).toEqual({ ...first, embedded: false })
    expect(readFileSync(cache, 'utf8')).not.toContain('parcel')
  })

  test('is learned again for another model, or for none', async () => {
    const cache = join(scratch(), 'intents')
    learnCached(SHOP, cache)
    expect((await learnAgain(cache)).embedded).toBe(true)
    expect((await learnAgain(cache, toyEmbedder('other'))).embedded).toBe(true)
    expect(await answersOf(learnCached(SHOP, cache))).toEqual(await answersOf(learn(SHOP)))
  })
})

describe('in the router', () => {
  const examplesOf = (name) => SHOP.filter(({ intent }) => intent === name).map(({ text }) => text)
  const routes = {
    track: { tool: 'track', examples: examplesOf('track') },
    refund: { answer: 'Use the form.', examples: examplesOf('refund') },
    hours: { answer: 'Nine to five.', say: ['hours'], examples: examplesOf('hours') },
  }

  test('meaning is enough for an answer, but a tool is only offered', async () => {
    const router = createRouter({ routes }, { embedder: toyEmbedder() })
    expect(await router.route('how do I get a reimbursement')).toMatchObject({ step: 'intent', route: 'refund' })
    const asked = await router.route('when will my shipment arrive')
    expect(asked).toMatchObject({ step: 'none', question: 'Did you mean "when will my parcel arrive"?' })
    expect(await router.route('yes', { after: asked.open })).toMatchObject({ tool: 'track' })
    expect((await router.route('I want no reimbursement')).reason.code).toBe('negation')
  })

  test('a model that fails serves no free wording, and is tried again', async () => {
    const working = toyEmbedder()
    let isDown = true
    const router = createRouter(
      { routes },
      { embedder: (texts) => (isDown ? Promise.reject(new Error('secret')) : working(texts)) },
    )
    const { reason } = await router.route('how do I get a reimbursement')
    expect(reason.code).toBe('router-failed')
    expect(reason.message).not.toContain('secret')
    expect((await router.route('hours')).step).toBe('shortcut')
    isDown = false
    expect((await router.route('how do I get a reimbursement')).route).toBe('refund')
  })

  test("a policy's model is never silently left out", () => {
    expect(() => createRouter({ routes, models: { router: 'all-MiniLM-L6-v2' } })).toThrow(/Pass \{ embedder/)
  })
})
