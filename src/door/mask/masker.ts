// Swaps personal data and secrets for placeholders that can be restored. The redactors say what to swap.
import { DoorwardError, messageOf } from '../../base/error.ts'
import type { Json } from '../../base/json.ts'
import { finishInSlices } from '../../base/slices.ts'
import type { Ledger } from '../ledger.ts'
import type { Parts } from '../parts.ts'
import type { Who } from '../types.ts'
import { type KnownValue, knownMask, maskKnown } from './known.ts'
import { typeOnly } from './log.ts'
import { Vault } from './vault.ts'

/** An error is clipped after it is masked: a value cut in half would not be recognised. */
export const LONGEST_ERROR = 10_000

/** A number may become a placeholder. Anything else keeps its kind, and a list its length. */
function hasSameShape(given: Json, redacted: unknown): boolean {
  if (Array.isArray(given)) return Array.isArray(redacted) && redacted.length === given.length
  if (given === null || redacted === null) return given === redacted
  return typeof redacted === typeof given || (typeof given === 'number' && typeof redacted === 'string')
}

export class Masker {
  readonly #ledger: Ledger
  readonly #parts: Parts
  readonly #lifetime: number

  /** `life` is how long a placeholder can be restored after its last use, in milliseconds. */
  constructor(ledger: Ledger, parts: Parts, life: number) {
    this.#ledger = ledger
    this.#parts = parts
    this.#lifetime = life
  }

  /** Whether a model may have been shown placeholders of this type. */
  masks(type: string): boolean {
    return this.#parts.maskedTypes.has(type)
  }

  vault(who: Who): Vault {
    return new Vault(this.#ledger, who, this.#lifetime)
  }

  /** Swaps what the redactors find in each of `values` for placeholders. */
  async redact<Values extends Json[]>(values: Values, vault: Vault): Promise<Values> {
    let redacted: Json[] = values
    for (const redactor of this.#parts.redactors) {
      const next = await redactor(redacted, vault.name)
      if (
        !Array.isArray(next) ||
        next.length !== values.length ||
        !values.every((one, i) => hasSameShape(one, next[i]))
      )
        throw new DoorwardError('bad-option', 'A `redactor` must return a copy of the value, in the same shape.')
      redacted = next
    }
    return redacted as Values
  }

  /** As `redact`. Then each value that was found in one place, or is `known` already, is masked in all other places. */
  async mask<Values extends Json[]>(values: Values, vault: Vault, known: readonly KnownValue[] = []): Promise<Values> {
    return finishInSlices(maskKnown(await this.redact(values, vault), known, vault.entries()))
  }

  /** An error may quote a key or the prompt. Only the application reads it, so nothing in it needs restoring. */
  error(error: unknown, vault?: Vault): string {
    const redacted = String(this.#parts.redactForLog(messageOf(error), typeOnly))
    return knownMask(vault?.entries() ?? [])(redacted).slice(0, LONGEST_ERROR)
  }
}
