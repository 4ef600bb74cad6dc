// Encrypts the parts of rows that may hold personal data or a secret.
import { xchacha20poly1305 } from '@noble/ciphers/chacha.js'
import { hexToBytes, randomBytes } from '@noble/ciphers/utils.js'
import { fromBase64, toBase64 } from '../base/base64.ts'
import { digest } from '../base/digest.ts'
import { DoorwardError } from '../base/error.ts'
import type { Store } from './store.ts'

/** An encrypted value, carrying its type: base64 of a random nonce, the XChaCha20-Poly1305 ciphertext and its tag. */
export type Sealed<Value> = string & { readonly sealed?: Value }

const NONCE_BYTES = 24
/** Asking for random bytes costs as much as encrypting a row, however few are asked for. Each nonce is used once. */
const NONCES_AT_ONCE = 128
const TAG_BYTES = 16

const encoder = new TextEncoder()
const decoder = new TextDecoder()

/** One store's key, and random bytes that no nonce has used yet. */
interface KeyMaterial {
  readonly key: Uint8Array
  unused: Uint8Array
}

const keyMaterials = new WeakMap<Store, KeyMaterial>()

function keyMaterialOf(store: Store): KeyMaterial {
  let material = keyMaterials.get(store)
  if (!material) {
    material = { key: hexToBytes(digest('seal', store.secret())), unused: new Uint8Array() }
    keyMaterials.set(store, material)
  }
  return material
}

function takeNonce(material: KeyMaterial): Uint8Array {
  const random = material.unused.length > 0 ? material.unused : randomBytes(NONCE_BYTES * NONCES_AT_ONCE)
  material.unused = random.subarray(NONCE_BYTES)
  return random.subarray(0, NONCE_BYTES)
}

/** The row's key is authenticated with the value, so a value that is moved to another row does not decrypt. */
export function sealBytes(store: Store, rowKey: string, bytes: Uint8Array): string {
  const material = keyMaterialOf(store)
  const nonce = takeNonce(material)
  const sealed = new Uint8Array(NONCE_BYTES + bytes.length + TAG_BYTES)
  sealed.set(nonce)
  xchacha20poly1305(material.key, nonce, encoder.encode(rowKey)).encrypt(bytes, sealed.subarray(NONCE_BYTES))
  return toBase64(sealed)
}

export function unsealBytes(store: Store, rowKey: string, sealed: string): Uint8Array {
  const { key } = keyMaterialOf(store)
  try {
    const bytes = fromBase64(sealed)
    const cipher = xchacha20poly1305(key, bytes.subarray(0, NONCE_BYTES), encoder.encode(rowKey))
    return cipher.decrypt(bytes.subarray(NONCE_BYTES))
  } catch {
    throw wrongSecret()
  }
}

export const sealJson = <Value>(store: Store, rowKey: string, json: string): Sealed<Value> =>
  sealBytes(store, rowKey, encoder.encode(json))

export const seal = <Value>(store: Store, rowKey: string, value: Value): Sealed<Value> =>
  sealJson(store, rowKey, JSON.stringify(value))

export const unseal = <Value>(store: Store, rowKey: string, sealed: Sealed<Value>): Value =>
  JSON.parse(decoder.decode(unsealBytes(store, rowKey, sealed)))

export const wrongSecret = (): DoorwardError =>
  new DoorwardError(
    'wrong-secret',
    'The store was started with another secret, or was edited. Give every process the same DOORWARD_SECRET or key file, or start a new store.',
  )
