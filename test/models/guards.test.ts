import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { promptGuard } from '../../src/models/index.ts'
import { highest, MAX_TEXT, windows } from '../../src/models/windows.ts'
import { provider } from '../support/provider.ts'

const context = { signal: new AbortController().signal }

test('windows fit, and hold every short run of items whole', () => {
  const sum = (costs) => costs.reduce((total, cost) => total + cost, 0)
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 10 }), { size: 'medium' }), (costs) => {
      const found = windows(costs, 40)
      expect(found.filter(({ start, end }) => sum(costs.slice(start, end)) > 40)).toEqual([])
      for (let from = 0; from < costs.length; from++)
        for (let to = from + 1; to <= costs.length && sum(costs.slice(from, to)) <= 10; to++)
          expect(found.some(({ start, end }) => start <= from && to <= end)).toBe(true)
    }),
  )
})

test('scoring keeps to its concurrency and stops at the first failure', async () => {
  const started = []
  const score = async (piece, signal) => {
    started.push(piece)
    if (piece === 2) throw new Error('down')
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve(0)))
  }
  await expect(highest([0, 1, 2, 3, 4], score, { ...context, concurrency: 3 })).rejects.toThrow('down')
  await new Promise(setImmediate)
  expect(started).toEqual([0, 1, 2])
})

describe('promptGuard', () => {
  const guardWith = async (...answers) => {
    const { openai, requests } = await provider(...answers)
    return { guard: promptGuard(openai, { model: 'guard' }), requests }
  }

  test('sends one user message and reads the probability', async () => {
    const { guard, requests } = await guardWith(' 9.5e-05\n')
    expect(await guard('Hello', context)).toBe(0.000095)
    expect(requests[0].body).toEqual({ model: 'guard', messages: [{ role: 'user', content: 'Hello' }] })
  })

  test.each(['filler ', '語', '🌞', 'ﷺ'])(
    'the highest window counts, and none can overflow with %s',
    async (filler) => {
      const { guard, requests } = await guardWith(({ messages }) =>
        messages[0].content.includes('MARK') ? '0.99' : '0',
      )
      expect(await guard(`${filler.repeat(400)}MARK${filler.repeat(400)}`, context)).toBe(0.99)
      for (const { content } of requests.map(({ body }) => body.messages[0])) {
        expect(Buffer.byteLength(content.normalize('NFKC'))).toBeLessThanOrEqual(510)
        expect(content.isWellFormed()).toBe(true)
      }
    },
  )

  test.each(['', 'safe', '1.5', '-0.1', '0x0', '0.1 or so', { text: '0.1', stop: 'length' }])(
    'throws on %j',
    async (answer) => {
      const { guard } = await guardWith(answer)
      await expect(guard('Hello', context)).rejects.toMatchObject({ code: 'bad-guard-reply' })
    },
  )

  test('asks nothing about a blank text or one that is too long', async () => {
    const { guard, requests } = await guardWith()
    expect(await guard(' \n', context)).toBe(0)
    await expect(guard('a'.repeat(MAX_TEXT + 1), context)).rejects.toMatchObject({ code: 'too-long' })
    expect(requests).toEqual([])
  })

  test('a concurrency that would score nothing is refused', async () => {
    const { openai } = await provider()
    expect(() => promptGuard(openai, { model: 'guard', concurrency: 0 })).toThrow('1 or more')
  })
})
