import { xchacha20poly1305 } from '@noble/ciphers/chacha.js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { decrypt, encrypt } from '../../src/store/cipher.ts'

/** Bytes at an odd offset of their buffer, as a slice of a larger array may be. */
const bytesOf = (length, seed) => Uint8Array.from({ length: length + 1 }, (_, at) => at * 31 + seed).subarray(1)
const hex = (bytes) => Buffer.from(bytes).toString('hex')
const [key, nonce, bound] = [bytesOf(32, 1), bytesOf(24, 2), bytesOf(9, 3)]

test.each([0, 1, 2007, 2008, 2047, 2048, 2049, 70_001])('%i bytes are plain XChaCha20-Poly1305', (length) => {
  const bytes = bytesOf(length, 4)
  const sealed = encrypt(key, nonce, bound, bytes)
  expect(hex(sealed)).toBe(hex(nonce) + hex(xchacha20poly1305(key, nonce, bound).encrypt(bytes)))
  expect(hex(decrypt(key, bound, sealed))).toBe(hex(bytes))
})

test('a long value does not open once it is cut or edited, or under another key or row', () => {
  const sealed = encrypt(key, nonce, bound, bytesOf(3000, 4))
  for (const at of [0, 15, 16, 23, 24, 1500, 3023, 3024, 3039])
    for (const changed of [sealed.subarray(0, at), sealed.with(at, sealed[at] ^ 1)])
      expect(() => decrypt(key, bound, changed)).toThrow()
  expect(() => decrypt(bytesOf(32, 5), bound, sealed)).toThrow()
  expect(() => decrypt(key, bytesOf(9, 5), sealed)).toThrow()
})

test('a runtime whose node:crypto lacks the cipher gives the same bytes', async () => {
  const bytes = bytesOf(3000, 4)
  const sealed = encrypt(key, nonce, bound, bytes)
  const other = await import('../../src/store/cipher.ts?fresh')
  const lacking = vi.spyOn(process.getBuiltinModule('node:crypto'), 'createCipheriv').mockImplementation(() => {
    throw new Error('Unknown cipher')
  })
  onTestFinished(() => lacking.mockRestore())
  expect(hex(other.encrypt(key, nonce, bound, bytes))).toBe(hex(sealed))
  expect(hex(other.decrypt(key, bound, sealed))).toBe(hex(bytes))
  expect(lacking).toHaveBeenCalledOnce()
})
