// The log's verification, for those who ask over HTTP.
import { messageOf } from '../../base/error.ts'
import type { Audit } from '../../door/control.ts'
import type { Progress, Verification } from '../../store/verify.ts'

type Unchecked = { readonly ok: false; readonly code: 'store-failed'; readonly message: string }

/** Checks the log in the background, one scan at a time, and keeps the last verdict. */
export class Verifier {
  running: Progress | undefined
  last: ((Verification | Unchecked) & { readonly at: string }) | undefined

  start(audit: Audit, stop: AbortSignal): this {
    if (!this.running) void this.#scan(audit, stop)
    return this
  }

  async #scan(audit: Audit, stop: AbortSignal): Promise<void> {
    this.running = { checked: 0, total: 0 }
    const onProgress = (progress: Progress): void => {
      stop.throwIfAborted()
      this.running = progress
    }
    const verdict = await audit.verify({ onProgress }).catch((error): Unchecked => {
      return { ok: false, code: 'store-failed', message: `The log could not be read: ${messageOf(error)}` }
    })
    this.last = { at: new Date().toISOString(), ...verdict }
    this.running = undefined
  }
}
