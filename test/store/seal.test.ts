import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { memory } from '../../src/store/memory.ts'
import { seal, unseal } from '../../src/store/seal.ts'

const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.constant('é😀\ud800'.repeat(9000)))

function withoutBuffer(work) {
  vi.stubGlobal('Buffer', undefined)
  try {
    return work()
  } finally {
    vi.unstubAllGlobals()
  }
}

test('a value opens in Node and in a worker, but only in its own row and under its own secret', () => {
  const [store, other] = [memory(), memory()]
  const property = fc.property(texts, fc.string(), (text, row) => {
    for (const sealed of [seal(store, row, text), withoutBuffer(() => seal(store, row, text))]) {
      expect([unseal(store, row, sealed), withoutBuffer(() => unseal(store, row, sealed))]).toEqual([text, text])
      expect(() => unseal(store, `${row}x`, sealed)).toThrow('another secret')
      expect(() => unseal(other, row, sealed)).toThrow('another secret')
    }
  })
  fc.assert(property, { numRuns: 30 })
})

test('a value that was cut or edited does not open', () => {
  const store = memory()
  const bytes = Buffer.from(seal(store, 'row', 'hello'), 'base64')
  for (let at = 0; at < bytes.length; at++)
    for (const changed of [bytes.subarray(0, at), bytes.with(at, bytes[at] ^ 1)])
      expect(() => unseal(store, 'row', Buffer.from(changed).toString('base64'))).toThrow('was edited')
})

test('no two values share a nonce, although the nonces are drawn many at a time', () => {
  const store = memory()
  const sealed = Array.from({ length: 1000 }, () => seal(store, 'row', 'same'))
  expect(new Set(sealed.map((text) => text.slice(0, 32))).size).toBe(1000)
  expect(new Set(sealed.map((text) => unseal(store, 'row', text)))).toEqual(new Set(['same']))
})
