import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { memory } from '../../src/index.ts'
import { BOSS, never, pay, read, setUp } from '../support/door.ts'
import { sized } from '../support/size.ts'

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
    await fc.assert(property, { numRuns: sized(15, 40) })
  }
})

const LIMITED = { tool: 'limited', args: { text: 'a' } }
const TAKE = { id: 'c1', tool: 'take', args: { thing: 'lamp' } }

/** Each is played with one fault, and then again without, as a caller that retries would. `most` calls may run in all. */
const SCENARIOS = {
  'an allowed call': { most: 1, play: ({ chat }) => chat.run(read('ana@example.com', 'c1')) },
  'a call that the approver allows': { most: 1, answer: true, play: ({ chat }) => chat.run(TAKE) },
  'a call that the approver rejects': { most: 0, answer: false, play: ({ chat }) => chat.run(TAKE) },
  'a call that is approved later and resumed': {
    most: 1,
    async play({ door, chat }) {
      await chat.run(TAKE)
      await door.approve(chat.approvalId(TAKE), BOSS).catch(() => {})
      await Promise.all([chat.resume(chat.approvalId(TAKE)), chat.resume(chat.approvalId(TAKE))])
    },
  },
  'a call that is approved later and rejoined': {
    most: 1,
    async play({ door, chat, note }) {
      const { approval } = await chat.run(pay(), { rejoin: true })
      // The person says yes to only one of the questions.
      note.approved ??= approval?.id
      if (note.approved) await door.approve(note.approved, BOSS).catch(() => {})
      await chat.run(pay(), { rejoin: true })
    },
  },
  'a call that its caller runs': {
    most: 1,
    async play({ chat, effect }) {
      const started = await chat.start(read('a', 'c1'))
      if (started.status !== 'started') return
      await chat.report(started.handle, { result: await effect(started.handle) })
    },
  },
  'a tool that is switched off': {
    most: 0,
    async play({ door, chat }) {
      await door.disable('read', BOSS).then(
        () => chat.run(read()),
        () => {},
      )
    },
  },
  'calls over a limit': { most: 2, play: ({ chat }) => Promise.all([1, 2, 3].map(() => chat.run(LIMITED))) },
  'a message whose first call needs a person': {
    most: 0,
    play: ({ chat }) => chat.runAll([TAKE, read('a', 'c2')]),
  },
}

const fail = () => Promise.reject(new Error('broken'))
const FAULTS = {
  'throws before its effect': fail,
  'throws after its effect': (sound) => Promise.resolve(sound()).then(fail),
  'hangs before its effect': never,
  'hangs after its effect': (sound) => Promise.resolve(sound()).then(never),
}

/** Moves from timer to timer until the work is done. Work that waits for ever runs out of them. */
async function finish(work) {
  let done = false
  const result = work.finally(() => {
    done = true
  })
  await vi.advanceTimersByTimeAsync(0)
  for (let timers = 0; !done && timers < 100; timers++) await vi.advanceTimersToNextTimerAsync()
  expect(done, 'it ended').toBe(true)
  return result
}

/** Plays a scenario in which the `nth` use of any part meets `fault`. Gives the uses of the first play. */
async function play({ play, answer }, nth, fault) {
  const store = memory()
  const [uses, effects, unrecorded] = [[], [], []]
  const faulty =
    (name, sound) =>
    (...args) =>
      uses.push(name) - 1 === nth ? fault(() => sound(...args)) : sound(...args)
  const effect = async (call) => {
    effects.push(call)
    const records = (await store.lines(0, 999)).map(({ text }) => JSON.parse(text))
    if (!records.some((record) => record.event === 'allowed' && record.call === call)) unrecorded.push(call)
    return 'Write to bo@example.com'
  }
  const run = (_, { call }) => effect(call)
  const { door, chat } = setUp({
    store: { ...store, ...Object.fromEntries(['commit', 'rows', 'due'].map((one) => [one, faulty(one, store[one])])) },
    policy: {
      tools: {
        take: { risk: 'dangerous', args: { thing: { in: 'room' } } },
        limited: { risk: 'safe', args: { text: {} }, limits: [{ max: 2 }] },
      },
    },
    code: { take: { run, check: faulty('check', () => {}) }, read: { run }, pay: { run }, limited: { run } },
    lists: { room: faulty('list', () => ['lamp']) },
    finder: faulty('finder', () => []),
    approver: answer === undefined ? undefined : faulty('approver', () => answer),
  })
  const stage = { door, chat, effect, note: {} }
  await finish(play(stage))
  const first = [...uses]
  await finish(play(stage))
  await finish(door.close())
  return { uses: first, effects, unrecorded, verified: await door.audit.verify() }
}

test.each(Object.entries(SCENARIOS))('promise 5: whichever step fails or hangs in %s', async (_, scenario) => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const sound = await play(scenario)
  expect(sound.effects).toHaveLength(scenario.most)
  expect(sound.uses).toContain('commit')
  for (const [nth, part] of sound.uses.entries())
    for (const [name, fault] of Object.entries(FAULTS)) {
      const { effects, unrecorded, verified } = await play(scenario, nth, fault)
      const about = `use ${nth}, ${part}, ${name}`
      expect(effects.length, about).toBeLessThanOrEqual(scenario.most)
      expect([new Set(effects).size, unrecorded, verified.ok], about).toEqual([effects.length, [], true])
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
    await fc.assert(property, { numRuns: sized(10, 25) })
  }
})
