// Encrypts the parts of rows that may hold personal data or a secret.
import { hexToBytes, randomBytes } from '@noble/ciphers/utils.js'
import { fromBase64, toBase64 } from '../base/base64.ts'
import { digest } from '../base/digest.ts'
import { DoorwardError } from '../base/error.ts'
import { decrypt, encrypt, NONCE_BYTES } from './cipher.ts'
import type { Store } from './store.ts'

/** An encrypted value, carrying its type: base64 of a random nonce, the XChaCha20-Poly1305 ciphertext and its tag. */
export type Sealed<Value> = string & { readonly sealed?: Value }

/** Asking for random bytes costs as much as encrypting a row, however few are asked for. Each nonce is used once. */
const NONCES_AT_ONCE = 128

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
  return toBase64(encrypt(material.key, takeNonce(material), encoder.encode(rowKey), bytes))
}

export function unsealBytes(store: Store, rowKey: string, sealed: string): Uint8Array {
  const { key } = keyMaterialOf(store)
  try {
    return decrypt(key, encoder.encode(rowKey), fromBase64(sealed))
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
