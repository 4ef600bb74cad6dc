// XChaCha20-Poly1305 between text and base64 of the nonce, the ciphertext and the tag. Both forms write the same bytes.
import { hchacha, xchacha20poly1305 } from '@noble/ciphers/chacha.js'
import { bytesToUtf8, managedNonce, u32, utf8ToBytes } from '@noble/ciphers/utils.js'

/** `label` is not stored, but a text opens only with the label that it was encrypted with. */
export interface Cipher {
  encrypt(text: string, label: string): string
  /** Throws unless the key, the label and every byte are right. */
  decrypt(encrypted: string, label: string): string
}

const ALGORITHM = 'chacha20-poly1305'
const NONCE_BYTES = 24
const TAG_BYTES = 16
/** Few enough to pass as arguments. */
const BYTES_AT_ONCE = 8192

function toBase64(bytes: Uint8Array): string {
  let binary = ''
  for (let at = 0; at < bytes.length; at += BYTES_AT_ONCE)
    binary += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + BYTES_AT_ONCE))
  return btoa(binary)
}

function fromBase64(text: string): Uint8Array {
  const binary = atob(text)
  const bytes = new Uint8Array(binary.length)
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at)
  return bytes
}

export function portableCipher(key: Uint8Array): Cipher {
  const cipher = (label: string) => managedNonce(xchacha20poly1305)(key, utf8ToBytes(label))
  return {
    encrypt: (text, label) => toBase64(cipher(label).encrypt(utf8ToBytes(text))),
    decrypt: (encrypted, label) => bytesToUtf8(cipher(label).decrypt(fromBase64(encrypted))),
  }
}

/** Node has only the cipher with the short nonce. The long one is that cipher under a key derived from the nonce's start. */
function nativeCipher(key: Uint8Array, node: typeof import('node:crypto')): Cipher {
  const constant = u32(utf8ToBytes('expand 32-byte k'))
  const parametersOf = (nonce: Uint8Array): [key: Uint32Array, nonce: Uint8Array, { authTagLength: number }] => {
    const derived = new Uint32Array(8)
    hchacha(constant, u32(key), u32(new Uint8Array(nonce.subarray(0, 16))), derived)
    return [derived, Buffer.concat([Buffer.alloc(4), nonce.subarray(16)]), { authTagLength: TAG_BYTES }]
  }
  return {
    encrypt(text, label) {
      const nonce = node.randomBytes(NONCE_BYTES)
      const plain = Buffer.from(text)
      const cipher = node.createCipheriv(ALGORITHM, ...parametersOf(nonce))
      cipher.setAAD(Buffer.from(label), { plaintextLength: plain.length })
      return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]).toString('base64')
    },
    decrypt(encrypted, label) {
      const bytes = Buffer.from(encrypted, 'base64')
      const body = bytes.subarray(NONCE_BYTES, -TAG_BYTES)
      const cipher = node.createDecipheriv(ALGORITHM, ...parametersOf(bytes.subarray(0, NONCE_BYTES)))
      cipher.setAAD(Buffer.from(label), { plaintextLength: body.length })
      cipher.setAuthTag(bytes.subarray(-TAG_BYTES))
      return Buffer.concat([cipher.update(body), cipher.final()]).toString()
    },
  }
}

/** Node's own is several times as fast. Workers and browsers lack it, and so do Bun and Electron. */
export function cipherOf(key: Uint8Array): Cipher {
  const node = globalThis.process?.getBuiltinModule?.('node:crypto')
  return node?.getCipherInfo?.(ALGORITHM) ? nativeCipher(key, node) : portableCipher(key)
}
