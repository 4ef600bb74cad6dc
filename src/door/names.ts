// Short names for rows and calls, made by hashing what identifies them.
import { digest } from '../base/digest.ts'
import { newSecret, type Store } from '../store/store.ts'
import type { Who } from './types.ts'

/** A short, fixed-length name for a list of values. */
export const nameOf = (...parts: readonly unknown[]): string => digest(JSON.stringify(parts)).slice(0, 24)
export const nameOfWho = ({ user, conversation }: Who): string => nameOf(user, conversation)

/** A name made from arguments. It is keyed, or a short argument such as a PIN could be found by trying each one. */
export function secretNameOf(store: Store, ...parts: readonly unknown[]): string {
  let secret: string
  try {
    secret = store.secret()
  } catch {
    // The call then fails at its first transaction, which needs the secret too, and says why.
    secret = newSecret()
  }
  return digest(JSON.stringify(parts), secret).slice(0, 24)
}
