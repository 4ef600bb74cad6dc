// Encrypts the parts of rows that may hold personal data or a secret.
import { hexToBytes } from '@noble/ciphers/utils.js'
import { digest } from '../base/digest.ts'
import { DoorwardError } from '../base/error.ts'
import { type Cipher, cipherOf } from './cipher.ts'
import type { Store } from './store.ts'

/** A value that only the store's secret opens, carrying its type. */
export type Sealed<Value> = string & { readonly sealed?: Value }

const ciphers = new WeakMap<Store, Cipher>()

function cipherFor(store: Store): Cipher {
  const cipher = ciphers.get(store) ?? cipherOf(hexToBytes(digest('seal', store.secret())))
  ciphers.set(store, cipher)
  return cipher
}

/** Encrypts a value for one row: moved to another, it does not open. */
export function seal<Value>(store: Store, row: string, value: Value): Sealed<Value> {
  return cipherFor(store).encrypt(JSON.stringify(value), row)
}

export function unseal<Value>(store: Store, row: string, sealed: Sealed<Value>): Value {
  const cipher = cipherFor(store)
  try {
    return JSON.parse(cipher.decrypt(sealed, row))
  } catch {
    throw wrongSecret()
  }
}

export const wrongSecret = (): DoorwardError =>
  new DoorwardError(
    'wrong-secret',
    'The store was started with another secret, or was edited. Give every process the same DOORWARD_SECRET or key file, or start a new store.',
  )
