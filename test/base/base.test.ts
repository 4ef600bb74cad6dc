import canonicalize from 'canonicalize'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { Timeout, withTimeout } from '../../src/base/deadline.ts'
import { digest, keyedDigest } from '../../src/base/digest.ts'
import { messageOf } from '../../src/base/error.ts'
import { canonical } from '../../src/base/json.ts'
import { visible } from '../../src/base/visible.ts'

const text = fc.string({ unit: 'binary' })

test('canonical agrees with the canonicalize package', () => {
  const values = fc.jsonValue({ stringUnit: 'binary' }).filter((value) => !JSON.stringify(value).includes('__proto__'))
  fc.assert(
    fc.property(values, (value) => canonical(value) === canonicalize(value)),
    { numRuns: 2000 },
  )
})

const doubled = (times) => Array.from({ length: times }).reduce((inner) => [inner, inner], 'x'.repeat(999))
test.each([[new Map()], [new Date()], [Number.NaN], [1n], [() => {}], [[undefined]], [JSON.parse('{"__proto__":1}')]])(
  'canonical refuses what JSON would lose (%#)',
  (value) => expect(() => canonical({ value })).toThrow(TypeError),
)

test('canonical refuses too much depth or size', () => {
  expect(() => canonical(doubled(70))).toThrow(/deep/)
  expect(() => canonical(doubled(50))).toThrow(/longer/)
})

test('keyedDigest gives what digest gives', () => {
  const keys = fc.oneof(text, fc.string({ maxLength: 70, size: 'max' }), fc.constant('0f'.repeat(32)))
  fc.assert(
    fc.property(keys, fc.array(text), (key, texts) => {
      expect(texts.map(keyedDigest(key))).toEqual(texts.map((one) => digest(one, key)))
    }),
    { seed: 1 },
  )
})

test('digest is SHA-256, or HMAC with a key, alike with and without Node', () => {
  expect(digest('abc')).toBe('ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad')
  fc.assert(
    fc.property(text, text, (value, key) => {
      const both = () => [digest(value), digest(`${value}\ud800`, key)]
      const spy = vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined)
      const portable = both()
      spy.mockRestore()
      expect(portable).toEqual(both())
    }),
  )
})

test('visible spells out hidden characters and keeps the value of JSON', () => {
  expect(visible('é a\u202e\u200b\x1b\u00a0\u{e0041}')).toBe('é a\\u202e\\u200b\\u001b\\u00a0\\udb40\\udc41')
  fc.assert(fc.property(text, (value) => JSON.parse(visible(JSON.stringify(value))) === value))
})

test('withTimeout gives up on slow work, and survives a wait that would overflow a timer', async () => {
  await expect(withTimeout(1, () => new Promise(() => {}))).rejects.toThrow(Timeout)
  expect(await withTimeout(2 ** 40, () => new Promise((resolve) => setTimeout(resolve, 10, 'done')))).toBe('done')
})

test('messageOf gives text for anything', () => {
  const odd = [Object.create(null), Symbol('s'), Object.assign(new Error(), { message: 5 })]
  for (const thrown of odd) expect(messageOf(thrown)).toBeTypeOf('string')
})
