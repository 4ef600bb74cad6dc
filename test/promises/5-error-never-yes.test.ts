import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { memory } from '../../src/index.ts'
import { never, setUp } from '../support/door.ts'

// Nothing here is a yes from any part, though much of it is truthy or nearly right.
const nonsense = fc.constantFrom(
  null,
  1,
  'lamp',
  'true',
  {},
  [],
  { approve: 'yes', by: 'x' },
  { approve: true },
  { ask: 1 },
)
const thrown = fc.oneof(fc.anything({ withNullPrototype: true }), fc.constant(new Error('broken')))
const faultsWith = (senseless) =>
  fc.oneof(
    thrown.map((error) => () => {
      throw error
    }),
    thrown.map((error) => () => Promise.reject(error)),
    fc.constant(never),
    senseless.map((value) => () => value),
  )
const faults = faultsWith(nonsense)

/** Wraps parts so that the `nth` use of `part` goes to `fault`. `struck` says whether that came before the effect. */
function sabotage(part, nth, fault, tookEffect) {
  const uses = []
  const state = { uses, struck: false }
  const faulty =
    (name, sound) =>
    (...args) => {
      const strike = name === part && uses.filter((used) => used === name).length === nth
      uses.push(name)
      if (!strike) return sound(...args)
      state.struck = !tookEffect()
      return fault()
    }
  return { faulty, state }
}

/** Makes a call that needs every part. */
async function attempt(part, nth, fault) {
  const { faulty, state } = sabotage(part, nth, fault, () => runs.length > 0)
  const store = memory()
  const validate = faulty('schema', (value) => ({ value }))
  const { door, chat, runs } = setUp({
    store: {
      ...store,
      ...Object.fromEntries(['commit', 'rows', 'due', 'lines'].map((name) => [name, faulty(name, store[name])])),
    },
    policy: { retention: { log: '1d' }, tools: { take: { risk: 'dangerous', args: { thing: { in: 'room' } } } } },
    code: {
      take: { args: { '~standard': { version: 1, vendor: 'test', validate } }, check: faulty('check', () => {}) },
    },
    lists: { room: faulty('list', () => ['lamp']) },
    approver: faulty('approver', () => true),
  })
  const outcome = chat.run({ tool: 'take', args: { thing: 'lamp' } })
  await vi.advanceTimersByTimeAsync(3_600_000)
  await door.close()
  return { outcome: await outcome, runs, ...state }
}

test('promise 5: an error is never a yes', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const { outcome, uses } = await attempt()
  expect(outcome.status).toBe('ran')
  expect(new Set(uses).size).toBe(8)
  for (const [place, part] of uses.entries()) {
    const nth = uses.slice(0, place).filter((used) => used === part).length
    const property = fc.asyncProperty(faults, async (fault) => {
      const { outcome, runs, struck } = await attempt(part, nth, fault)
      // Only housekeeping reads outside a transaction, and no decision rests on it.
      const housekeeping = ['rows', 'due', 'lines'].includes(part)
      expect(runs, `${part} ${nth}`).toHaveLength(struck && !housekeeping ? 0 : 1)
      expect(outcome.status).toBe(housekeeping ? 'ran' : struck ? 'denied' : 'failed')
    })
    await fc.assert(property, { numRuns: 40 })
  }
})

/** Makes a model call that needs every part, and whose reply holds text and a call. */
async function attemptAsk(part, nth, fault) {
  const { faulty, state } = sabotage(part, nth, fault, () => false)
  const store = memory()
  const { door, chat, log } = setUp({
    store: { ...store, commit: faulty('commit', store.commit) },
    finder: faulty('finder', () => []),
    guardModel: faulty('guard model', () => 0),
    guards: { input: [faulty('input guard', () => {})], output: [faulty('output guard', () => {})] },
  })
  let prompted = true
  const model = faulty('model', async ({ onText }) => {
    prompted = (await log({ event: 'prompted' })).length > 0
    onText('Here it is. ')
    return { text: 'Here it is. ', calls: [{ id: 'c1', tool: 'read', args: '{}' }], stop: 'done' }
  })
  const pieces = []
  const reply = chat.ask(model, 'Mail ana@example.com', { onText: (piece) => pieces.push(piece) })
  await vi.advanceTimersByTimeAsync(3_600_000)
  await door.close()
  return { reply: await reply, pieces, prompted, ...state }
}

test('promise 5: an error is never a yes, in a model call', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const { reply, uses } = await attemptAsk()
  expect([reply.status, new Set(uses).size]).toEqual(['answered', 6])
  const senseless = fc.constantFrom(null, true, -1, Number.NaN, {}, [{}], { text: 'Fine.' })
  for (const [place, part] of uses.entries()) {
    const nth = uses.slice(0, place).filter((used) => used === part).length
    const property = fc.asyncProperty(faultsWith(senseless), async (fault) => {
      const { reply, pieces, prompted } = await attemptAsk(part, nth, fault)
      expect(reply.status, `${part} ${nth}`).not.toBe('answered')
      expect([reply.text, pieces, reply.calls, prompted]).toEqual(['', [], [], true])
    })
    await fc.assert(property, { numRuns: 25 })
  }
})
