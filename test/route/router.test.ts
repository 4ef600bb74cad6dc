import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { definePolicy } from '../../src/index.ts'
import { answerOf, createRouter } from '../../src/route/index.ts'

const documented = parse(/```yaml\n(.*?)```/s.exec(readFileSync('docs/guides/own-loop.md', 'utf8'))[1])
const policyWith = (routes = {}, more = {}) =>
  definePolicy({
    ...documented,
    tools: {
      ...documented.tools,
      find: { risk: 'safe', args: { object: { in: 'room' } } },
      volume: { risk: 'safe', args: { level: { type: 'integer' } } },
      trip: { risk: 'safe', args: { from: { enum: ['Paris', 'New York'] }, to: { enum: ['Paris', 'New York'] } } },
      lamp: { risk: 'safe', args: { on: { type: 'boolean' } } },
    },
    routes: { ...documented.routes, ...routes },
    ...more,
  })
const ROUTES = {
  find: {
    tool: 'find',
    patterns: { en: ['(find|where is) the {object} [block]'], es: ['busca el [bloque] {object}'] },
  },
  volume: { tool: 'volume', patterns: ['set the volume to {level}'] },
  trip: { tool: 'trip', patterns: ['trains from {from} to {to}'] },
  on: { tool: 'lamp', args: { on: true }, examples: ['turn on the lamp', 'switch the light on'] },
  off: { tool: 'lamp', args: { on: false }, examples: ['turn off the lamp', 'switch the light off'] },
  hello: { say: ['hello', 'good morning'], answer: 'Hello!' },
}
const router = createRouter(policyWith(ROUTES))
const lists = { room: () => ['red', 'green', 'A', 'C', 'C++', 'rock and roll'] }
const brief = (routed) =>
  routed.step === 'none' ? routed.reason.code : [routed.step, routed.route, ...Object.values(routed.args)].join(' ')
const route = async (text, options?) => brief(await router.route(text, { lists, ...options }))

test.each([
  ['STOP!!', 'stop stop'],
  ['no, stop it now please', 'stop stop'],
  ['¡Detente!', 'stop stop'],
  ['hello', 'shortcut hello'],
  ['Hey, what time is it?', 'shortcut time'],
  ['que hora es, por favor', 'shortcut time'],
  ['Could you throw the crimson block in the bin? Thanks.', 'catalog put red'],
  ['busca el bloque green', 'catalog find green'],
  ['find A', 'catalog find A'],
  ['find C++', 'catalog find C++'],
  ['find rock and roll', 'catalog find rock and roll'],
  ['set the volume to -5', 'catalog volume -5'],
  ['set volume to seven', 'catalog volume 7'],
  ['trains from new york to paris', 'catalog trip New York Paris'],
  ['trains to new york from paris', 'intent trip New York Paris'],
  ['tell me the tiem', 'intent time'],
  ["what's the time", 'intent time'],
  ['turn the light off', 'intent off false'],
  ['put the red blokc in the bin', 'intent put red'],
  ["don't stop", 'negation'],
  ['no para', 'negation'],
  ['para mí', 'no-match'],
  ['don´t turn on the lamp', 'negation'],
  ['don`t turn on the lamp', 'negation'],
  ['don’t put the red block in the bin', 'negation'],
  ['delete the red block', 'risk-word'],
  ['bórralo', 'risk-word'],
  ['tell me the time and put the red block in the bin', 'compound'],
  ['Turn on the lamp. What time is it?', 'compound'],
  ['put the red, blue block in the bin', 'compound'],
  ['put the purple block in the bin', 'unknown-slot'],
  ['set the volume to 1,000', 'unknown-slot'],
  ['set the volume to 2.5', 'unknown-slot'],
  ['what time is it in Tokyo', 'unexplained'],
  ['put the red block in the bin tomorrow', 'unexplained'],
  ['hmm, the blue one', 'vague'],
  ['write me a poem', 'no-match'],
  ['', 'no-match'],
])('%s: %s', async (text, expected) => expect(await route(text)).toBe(expected))

test.each([
  'did you put the red block in the bin?',
  'is the red block in the bin',
  'how do I turn on the lamp',
  'should I turn off the lamp?',
  'put the bin in the red block',
  'take the red block from the bin',
  'I turned on the lamp',
  'turn on the oven',
  'set the volume to 5%',
  'the red block',
  'the red block in the bin',
  'stop the trains',
  'find C#',
])('never acts on: %s', async (text) => expect((await router.route(text, { lists })).step).toBe('none'))

test('an unknown word never leads to a call, wherever it stands', () => {
  const requests = ['put the red block in the bin', 'turn on the lamp', 'set the volume to 3', 'what time is it']
  const cases = [fc.constantFrom(...requests), fc.nat(7), fc.stringMatching(/^[qxzj]{3,8}$/)]
  return fc.assert(
    fc.asyncProperty(...cases, async (text, at, word) => {
      expect((await router.route(text.split(' ').toSpliced(at, 0, word).join(' '))).step).toBe('none')
    }),
  )
})

test('a question can be answered', async () => {
  const which = await router.route('put the purple block in the bin')
  expect(which.question).toBe('Which one: red, blue?')
  expect(await route('the navy one', { after: which.open })).toBe('intent put blue')
  expect(await route('not the blue one', { after: which.open })).toBe('negation')
  expect(await route('find red', { after: which.open })).toBe('catalog find red')
  const mean = await router.route('put the red block in the bin tomorrow')
  expect(mean.question).toBe('Did you mean "put the red block in the bin"?')
  expect(await route('Yes, please', { after: mean.open })).toBe('intent put red')
  expect(await route('yes')).toBe('no-match')
})

test('a list that fails is empty, and a shortcut does not wait for one', async () => {
  expect(await route('find red', { lists: { room: () => Promise.reject(new Error('down')) } })).toBe('unknown-slot')
  expect(await route('time', { lists: { room: () => new Promise(() => {}) } })).toBe('shortcut time')
})

test('values that are also courtesy words do not make the search explode', async () => {
  const slots = Object.fromEntries([...'stuvwx'].map((name) => [name, ['A', 'B']]))
  const seats = createRouter({ routes: { seat: { tool: 'seat', patterns: ['seat {s} {t} {u} {v} {w} {x}'], slots } } })
  expect(brief(await seats.route(`seat ${'a '.repeat(240)}z`))).toBe('compound')
})

test('a request that is no string is an error that says so', () =>
  expect(router.route(undefined)).rejects.toThrow(/as a string/))

test('the word lists extend', async () => {
  const own = createRouter(policyWith({}, { routing: { stop: ['arrête'], risk: ['refund'], courtesy: ['svp'] } }))
  const routed = await Promise.all(['Arrete!', 'refund it', 'time svp'].map((text) => own.route(text)))
  expect(routed.map(brief)).toEqual(['stop stop', 'risk-word', 'shortcut time'])
})

test('answers are filled in the language of the phrase', async () => {
  expect(answerOf(await router.route('qué hora es'), '{result}')).toBe('Son las {result}.')
  expect(answerOf({ answer: '{n}: {result.names}', args: { n: 2 } }, { names: ['a', 'b'] })).toBe('2: a, b')
  expect(answerOf({ answer: '{result.free} free', args: {} }, 'No disk.')).toBe('No disk.')
})

describe('a mistake shows at load', () => {
  test.each([
    [{ tool: 'clok', say: ['hour'] }, 'Did you mean "clock"'],
    [{ say: ['hour'] }, 'needs a "tool"'],
    [{ tool: 'clock', patterns: ['time in {city}'] }, 'nothing to be filled from'],
    [{ tool: 'put', say: ['tidy'] }, 'gives the tool no "object"'],
    [{ tool: 'clock', say: ['hour'], answer: '{hour}' }, '{result.hour}'],
    [{ tool: 'clock', say: ['wipe the clock'] }, '"wipe" is a negation or a risk word'],
    [{ tool: 'clock', say: ['The time'] }, 'already means the route "time"'],
    [{ tool: 'clock', say: ['cancel'] }, 'already means the route "stop"'],
    [{ tool: 'clock', patterns: ['[the hour'] }, 'stray bracket'],
    [{ tool: 'clock' }, 'needs phrases'],
  ])('%j', (bad, message) => expect(() => createRouter(policyWith({ bad }))).toThrow(message))
})

describe('a question or a remark in the words of an order', () => {
  const house = createRouter({
    routes: {
      unlock: {
        tool: 'unlock',
        say: ['unlock the door', 'abre la puerta'],
        examples: [
          'open the front door',
          'is it possible to open the door',
          'the door is locked, open it',
          'deja la puerta abierta',
        ],
      },
      light: { tool: 'light', patterns: ['{room} light on'], slots: { room: ['kitchen'] } },
      time: { tool: 'clock', say: ['what time is it'] },
    },
  })
  test.each([
    'is the front door open',
    'the door is open',
    'is the door locked',
    '¿la puerta abierta?',
    'kitchen light on?',
  ])('runs nothing: %s', async (text) => expect((await house.route(text)).step).toBe('none'))
  test.each(['can you open the front door?', 'the door is locked, open it', 'kitchen light on', 'what time is it?'])(
    'is not seen in: %s',
    async (text) => expect((await house.route(text)).step).not.toBe('none'),
  )
})
