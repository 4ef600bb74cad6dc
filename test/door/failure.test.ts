// Each part that the application plugs into a model call breaks in turn. Nothing unchecked is shown, and no tool runs.
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { memory } from '../../src/index.ts'
import { never, setUp } from '../support/door.ts'

const REQUEST = 'read my note'
const TEXT = 'Unchecked words. More of them. '
const policy = { routes: { note: { tool: 'read', args: { text: 'a' }, say: [REQUEST] } } }

const FAULTS = {
  throws: () => {
    throw new Error('broken')
  },
  rejects: () => Promise.reject(new Error('broken')),
  hangs: never,
  'gives nonsense': () => ({ ok: true }),
}
const CHECKS = {
  'an input guard': (broken) => ({ guards: { input: [broken] } }),
  'an output guard': (broken) => ({ guards: { output: [broken] } }),
  'the guard model': (broken) => ({ guardModel: broken }),
  'the finder': (broken) => ({ finder: broken }),
  'the store': (broken) => ({ store: Object.assign(memory(), { commit: broken }) }),
}
const WAYS = {
  ask: (chat, model, options) => chat.ask(model, REQUEST, options),
  turn: (chat, model, options) => chat.turn(model, REQUEST, { ...options, fast: false }),
}

const eager = ({ onText }) => {
  onText?.(TEXT)
  return { text: TEXT, calls: [{ id: 'c1', tool: 'read', args: { text: 'a' } }], stop: 'done' }
}

/** Runs `work` with the clock moving fast, until every time-out has passed. */
async function fastForward(work) {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const result = work()
  await vi.advanceTimersByTimeAsync(700_000)
  vi.useRealTimers()
  return result
}

describe.each(Object.entries(WAYS))('%s', (_, way) => {
  describe.each(['whole', 'streamed'])('%s', (mode) => {
    const attempt = async (options, model, timeout?) => {
      const { chat, runs, store } = setUp({ policy, ...options })
      const shown = []
      const onText = mode === 'streamed' ? (piece) => shown.push(piece) : undefined
      const result = await fastForward(() => way(chat, model, { onText, timeout }))
      Object.assign(store, { commit: memory().commit })
      expect(result.calls ?? []).toEqual([])
      return { result, runs, shown: shown.join('') + (result.text ?? result.answer) }
    }

    const cases = Object.keys(CHECKS).flatMap((check) => Object.keys(FAULTS).map((fault) => [check, fault]))
    test.each(cases)('%s %s', async (check, fault) => {
      for (const timeout of fault === 'hangs' ? [undefined, 1000] : [undefined]) {
        const { result, runs, shown } = await attempt(CHECKS[check](FAULTS[fault]), eager, timeout)
        expect(result.status).toMatch(/^(?:refused|withheld|failed)$/)
        expect([runs, shown.includes('Unchecked')]).toEqual([[], false])
      }
    })

    test.each(Object.keys(FAULTS))('a model that %s in the middle of a secret shows none of it', async (fault) => {
      const model = ({ onText }) => {
        onText?.('The key is open ses')
        return FAULTS[fault]()
      }
      const { result, runs, shown } = await attempt({ policy: {}, secrets: ['open sesame'] }, model)
      expect([result.status, runs, shown.includes('open')]).toEqual(['failed', [], false])
    })
  })

  test.each(['throws', 'rejects'])('an onText that %s stops the call', async (fault) => {
    const { chat, runs } = setUp({ policy })
    const slow = async (request) => {
      const reply = eager(request)
      await new Promise((resolve) => setTimeout(resolve))
      return reply
    }
    const result = await way(chat, slow, { onText: FAULTS[fault] })
    expect([result.reasons[0].code, result.calls ?? [], runs]).toEqual(['listener-failed', [], []])
  })
})

test("a store's error is passed on without the password in it", async () => {
  const down = () => Promise.reject(new Error('No answer from postgres://app:Tr0ub4dor-x9@db.example/shop'))
  const { chat } = setUp({ store: Object.assign(memory(), { commit: down, rows: down }) })
  const call = { tool: 'read', args: { text: 'a' } }
  for (const { reasons } of [await chat.run(call), await chat.check(call)]) {
    expect(reasons).toMatchObject([{ code: 'store-failed', message: expect.stringContaining('No answer from') }])
    expect(JSON.stringify(reasons)).not.toContain('Tr0ub4dor')
  }
})
