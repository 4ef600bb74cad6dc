import fc from 'fast-check'
import { expect, test } from 'vitest'
import { cipherOf, portableCipher } from '../../src/store/cipher.ts'

const keys = fc.uint8Array({ minLength: 32, maxLength: 32 })
const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.constant('é😀'.repeat(9000)))

test("Node's cipher and the portable one open each other's values, and only with the same label", () => {
  fc.assert(
    fc.property(keys, texts, fc.string(), (key, text, label) => {
      const both = [cipherOf(key), portableCipher(key)]
      for (const encrypted of both.map((cipher) => cipher.encrypt(text, label)))
        for (const cipher of both) {
          expect(cipher.decrypt(encrypted, label)).toBe(text)
          expect(() => cipher.decrypt(encrypted, `${label}x`)).toThrow()
        }
    }),
    { numRuns: 30 },
  )
})

test('a value that was cut or edited does not open', () => {
  const cipher = cipherOf(new Uint8Array(32))
  const bytes = Buffer.from(cipher.encrypt('hello', 'row'), 'base64')
  for (let at = 0; at < bytes.length; at++)
    for (const changed of [bytes.subarray(0, at), bytes.with(at, bytes[at] ^ 1)])
      expect(() => cipher.decrypt(Buffer.from(changed).toString('base64'), 'row')).toThrow()
})
