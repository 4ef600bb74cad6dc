import { xchacha20poly1305 } from '@noble/ciphers/chacha.js'
import { bytesToUtf8, hexToBytes, managedNonce, utf8ToBytes } from '@noble/ciphers/utils.js'
import { digest } from '../base/digest.ts'
import { DoorwardError } from '../base/error.ts'
import type { Store } from './store.ts'

/** A value that only the store's secret opens, carrying its type. */
export type Sealed<Value> = string & { readonly sealed?: Value }

const cipher = managedNonce(xchacha20poly1305)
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

const keys = new WeakMap<Store, Uint8Array>()

function keyOf(store: Store): Uint8Array {
  const key = keys.get(store) ?? hexToBytes(digest('seal', store.secret()))
  keys.set(store, key)
  return key
}

/** Encrypts a value for one row: moved to another, it does not open. */
export function seal<Value>(store: Store, row: string, value: Value): Sealed<Value> {
  return toBase64(cipher(keyOf(store), utf8ToBytes(row)).encrypt(utf8ToBytes(JSON.stringify(value))))
}

export function unseal<Value>(store: Store, row: string, sealed: Sealed<Value>): Value {
  const key = keyOf(store)
  try {
    return JSON.parse(bytesToUtf8(cipher(key, utf8ToBytes(row)).decrypt(fromBase64(sealed))))
  } catch {
    throw wrongSecret()
  }
}

export const wrongSecret = (): DoorwardError =>
  new DoorwardError(
    'wrong-secret',
    'The store was started with another secret, or was edited. Give every process the same DOORWARD_SECRET or key file, or start a new store.',
  )
