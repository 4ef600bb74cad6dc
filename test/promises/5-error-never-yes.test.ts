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
const faults = fc.oneof(
  thrown.map((error) => () => {
    throw error
  }),
  thrown.map((error) => () => Promise.reject(error)),
  fc.constant(never),
  nonsense.map((value) => () => value),
)

/** Makes a call that needs every part. The `nth` use of `part` goes to `fault`. */
async function attempt(part, nth, fault) {
  const uses = []
  let struck = false
  const faulty =
    (name, sound) =>
    (...args) => {
      const strike = name === part && uses.filter((used) => used === name).length === nth
      uses.push(name)
      if (!strike) return sound(...args)
      struck = !runs.length
      return fault()
    }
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
  return { outcome: await outcome, runs, struck, uses }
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
