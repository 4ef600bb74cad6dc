// XChaCha20-Poly1305. Long values go through Node's own ChaCha20-Poly1305, which gives the same bytes several times as fast.
import { hchacha, xchacha20poly1305 } from '@noble/ciphers/chacha.js'
import { lazy } from '../base/lazy.ts'

export const NONCE_BYTES = 24
const TAG_BYTES = 16

const ALGORITHM = 'chacha20-poly1305'
/** For fewer bytes, setting up Node's cipher takes longer than it saves. */
const LONG_BYTES = 2048

/** Browsers have no such module. Other runtimes have one that lacks the cipher, and some of them list it all the same. */
const nodeCrypto = lazy(() => {
  try {
    const node = globalThis.process.getBuiltinModule('node:crypto')
    node.createCipheriv(ALGORITHM, new Uint8Array(32), new Uint8Array(12), { authTagLength: TAG_BYTES })
    return node
  } catch {
    return false
  }
})

const wordsOf = (bytes: Uint8Array): Uint32Array => new Uint32Array(new Uint8Array(bytes).buffer)
const constant = lazy(() => wordsOf(new TextEncoder().encode('expand 32-byte k')))

/** XChaCha20 is ChaCha20 with a key that is derived from the first 16 bytes of the nonce, and the other 8 as its nonce. */
function derived(key: Uint8Array, nonce: Uint8Array): [key: Uint8Array, nonce: Uint8Array] {
  const [subkey, rest] = [new Uint32Array(8), new Uint8Array(12)]
  hchacha(constant(), wordsOf(key), wordsOf(nonce.subarray(0, 16)), subkey)
  rest.set(nonce.subarray(16), 4)
  return [new Uint8Array(subkey.buffer), rest]
}

/** Gives the nonce, the ciphertext and its tag. `bound` is authenticated with them. */
export function encrypt(key: Uint8Array, nonce: Uint8Array, bound: Uint8Array, bytes: Uint8Array): Uint8Array {
  const node = bytes.length >= LONG_BYTES && nodeCrypto()
  const sealed = new Uint8Array(NONCE_BYTES + bytes.length + TAG_BYTES)
  sealed.set(nonce)
  if (!node) {
    xchacha20poly1305(key, nonce, bound).encrypt(bytes, sealed.subarray(NONCE_BYTES))
    return sealed
  }
  const cipher = node.createCipheriv(ALGORITHM, ...derived(key, nonce), { authTagLength: TAG_BYTES })
  cipher.setAAD(bound, { plaintextLength: bytes.length })
  sealed.set(cipher.update(bytes), NONCE_BYTES)
  cipher.final()
  sealed.set(cipher.getAuthTag(), NONCE_BYTES + bytes.length)
  return sealed
}

/** Throws unless `sealed` is what `encrypt` gave for this key and this `bound`. */
export function decrypt(key: Uint8Array, bound: Uint8Array, sealed: Uint8Array): Uint8Array {
  const node = sealed.length >= LONG_BYTES && nodeCrypto()
  const nonce = sealed.subarray(0, NONCE_BYTES)
  if (!node) return xchacha20poly1305(key, nonce, bound).decrypt(sealed.subarray(NONCE_BYTES))
  const ciphertext = sealed.subarray(NONCE_BYTES, -TAG_BYTES)
  const decipher = node.createDecipheriv(ALGORITHM, ...derived(key, nonce), { authTagLength: TAG_BYTES })
  decipher.setAAD(bound, { plaintextLength: ciphertext.length })
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES))
  const bytes = decipher.update(ciphertext)
  // This is what checks the tag.
  decipher.final()
  return bytes
}
