// Short ids for rows and calls, made by hashing what identifies them.
import { digest, keyedDigest } from '../base/digest.ts'
import { memoized } from '../base/lazy.ts'
import { newSecret, type Store } from '../store/store.ts'
import type { Who } from './types.ts'

/** A short, fixed-length name for a list of values. */
export const nameOf = (...parts: readonly unknown[]): string => digest(JSON.stringify(parts)).slice(0, 24)

/** Every step of a call needs the names of its conversation, so those of the latest conversations are kept. */
const MOST_NAMES_KEPT = 1000
const MOST_USERS_KEPT = 4
const namesOfConversation = memoized(
  (conversation) => ({
    alone: nameOf(conversation),
    withUser: memoized((user) => nameOf(user, conversation), MOST_USERS_KEPT),
  }),
  MOST_NAMES_KEPT,
)

export const nameOfConversation = (conversation: string): string => namesOfConversation(conversation).alone
export const nameOfWho = ({ user, conversation }: Who): string => namesOfConversation(conversation).withUser(user)

const keyedHashes = new WeakMap<Store, (text: string) => string>()

/** A hash under the store's secret. The key is prepared once, because a long history takes hundreds of these. */
export function keyedHashOf(store: Store, text: string): string {
  let hash = keyedHashes.get(store)
  if (!hash) {
    hash = keyedDigest(store.secret())
    keyedHashes.set(store, hash)
  }
  return hash(text)
}

/** A name made from arguments. It is keyed, or a short argument such as a PIN could be found by trying each one. */
export function secretNameOf(store: Store, ...parts: readonly unknown[]): string {
  const text = JSON.stringify(parts)
  try {
    return keyedHashOf(store, text).slice(0, 24)
  } catch {
    // The call then fails at its first transaction, which needs the secret too, and says why.
    return digest(text, newSecret()).slice(0, 24)
  }
}
