import { digest } from '../base/digest.ts'
import type { Who } from './types.ts'

/** A short, fixed-length name for a list of values. */
export const nameOf = (...parts: readonly unknown[]): string => digest(JSON.stringify(parts)).slice(0, 24)
export const nameOfWho = ({ user, conversation }: Who): string => nameOf(user, conversation)
