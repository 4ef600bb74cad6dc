import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { learn } from '../../../src/route/classifier/index.ts'
import { chanceOf, fitLogistic } from '../../../src/route/classifier/logistic.ts'
import { SHOP, WORLD } from './bot.ts'

const shop = learn(SHOP)
const OUTSIDERS = [
  'what is the capital of Peru',
  'I want to speak to a manager',
  'how do I change my address',
  'where is the nearest station',
  'do you sell gift cards',
  'asdf qwer',
  '',
  '?!',
]

describe('a small bot', () => {
  test.each([
    ['Where is my ORDER?!', 'track'],
    ['please track my parcel', 'track'],
    ['i forgot my pasword', 'password'],
    ['what are the opening hours', 'hours'],
    ['can I get a refund', 'refund'],
  ])('serves "%s"', (text, intent) => {
    expect(shop.classify(text)).toMatchObject({ intent, best: intent, suggestions: [] })
  })

  test.each(OUTSIDERS)('abstains on "%s"', (text) => {
    expect(shop.classify(text).intent).toBeNull()
  })

  test.each([[['track']], [['track', 'refund']]])('abstains with only the intents %j', (kept) => {
    const { classify } = learn(SHOP.filter(({ intent }) => kept.includes(intent)))
    expect(OUTSIDERS.filter((text) => classify(text).intent)).toEqual([])
    expect(classify('please track my order').intent).toBe('track')
  })

  test('works from one example', () => {
    const { classify } = learn([{ text: 'what time is it', intent: 'time' }])
    expect(['What time is it?', 'what day is it', 'play a song'].map((text) => classify(text).intent)).toEqual([
      'time',
      null,
      null,
    ])
  })

  test('suggests when a request is near, and not when it is far', () => {
    expect(shop.classify('I forgot my username')).toMatchObject({ intent: null, suggestions: ['password'] })
    expect(shop.classify('play some jazz').suggestions).toEqual([])
  })
})

test.each([
  ['PON UNA CANCION', 'música'],
  ['今天的天气怎么样', '天气'],
  ['поставь будильник на утро', 'будильник'],
  ['นี่ราคาเท่าไหร่', 'ราคา'],
  ['我想买一张火车票', null],
])('reads "%s"', (text, intent) => {
  expect(learn(WORLD).classify(text).intent).toBe(intent)
})

test('a sentence listed under two intents gets a question', () => {
  const { classify } = learn([...SHOP, { text: 'Where is my order?', intent: 'refund' }])
  expect(classify('where is my order')).toMatchObject({ intent: null, suggestions: ['refund', 'track'] })
})

test('an out-of-scope example keeps its like out, and is never the best guess', () => {
  const { classify } = learn([...SHOP, { text: 'track my order of medals', intent: null }])
  expect(classify('track my order of medals')).toEqual({ intent: null, best: 'track', confidence: 0, suggestions: [] })
  expect(classify('please track my order of medals').intent).toBeNull()
})

test('a request too long to read whole is never served', () => {
  expect(shop.classify(`track my order${' '.repeat(1e6)}and close my account`).intent).toBeNull()
})

test('the order of the examples and repeats change nothing', () => {
  const other = learn([...SHOP, ...SHOP].reverse())
  for (const text of [...OUTSIDERS, 'track it']) expect(other.classify(text)).toEqual(shop.classify(text))
})

test('any examples and any text give a well-formed answer', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'é', '天', ' ', '?') }).map((rest) => `a${rest}`)
  const examples = fc.array(fc.record({ text, intent: fc.constantFrom('x', 'y', '__proto__', null) }))
  fc.assert(
    fc.property(examples, fc.string({ unit: 'binary' }), (more, request) => {
      const { classify, threshold } = learn([{ text: 'b', intent: 'x' }, ...more])
      const { intent, best, confidence } = classify(request)
      expect(['x', 'y', '__proto__']).toContain(best)
      expect(confidence >= 0 && confidence <= 1).toBe(true)
      expect(intent).toBe(confidence >= threshold ? best : null)
    }),
  )
})

test.each([
  [[], /No example has an intent/],
  [[{ text: 'hi' }], /Example 1 needs "intent"/],
  [[SHOP[0], { text: ' ', intent: 'a' }], /Example 2 needs "text"/],
  [[{ text: '\u200b', intent: 'a' }], /Example 1 has no word/],
  [[{ text: 'a'.repeat(2001), intent: 'a' }], /longer than 2000/],
  [Array(2001).fill({ text: 'a'.repeat(2000), intent: 'a' }), /characters in all/],
])('refuses bad examples (%#)', (examples, message) => {
  expect(() => learn(examples)).toThrow(message)
})

test('takes a threshold, if it is a chance', () => {
  expect(learn(SHOP, { threshold: 1 }).classify('please track my parcel').intent).toBeNull()
  for (const threshold of [0, 90, Number.NaN]) expect(() => learn(SHOP, { threshold })).toThrow(/threshold/)
  expect(() => learn(SHOP, { treshold: 0.99 })).toThrow(/Did you mean "threshold"/)
})

test('the regression finds the true rate from a start that is far off', () => {
  const outcomes = [true, true, true, false].map((right) => ({ signals: [1], right, weight: 1000 }))
  expect(chanceOf(fitLogistic(outcomes, [-12], [0.01]), [1])).toBeCloseTo(0.75, 3)
})

test('a large set with wrong labels abstains where a clean one answers', () => {
  const topicOf = (intent) => String.fromCharCode(97 + intent).repeat(5)
  const examplesWith = (wrongEvery) =>
    Array.from({ length: 1200 }, (_, at) => ({
      text: `please ${topicOf(at % 20)} number ${at}`,
      intent: `intent${(at % 20) + (at % wrongEvery === 0 ? 1 : 0)}`,
    }))
  const [clean, noisy] = [Infinity, 3].map((every) =>
    learn(examplesWith(every)).classify(`please ${topicOf(7)} number 1207`),
  )
  expect([clean.intent, noisy.intent]).toEqual(['intent7', null])
})
