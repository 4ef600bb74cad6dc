// The errors that the adapters throw.

import { DoorwardError } from '../../base/error.ts'
import type { Reason } from '../../base/reason.ts'
import { quoted } from '../../base/visible.ts'

/** The error that carries a refusal, where a framework takes no other kind of answer. */
export class Refusal extends Error {
  override readonly name = 'Refusal'
  readonly status: string
  readonly reasons: readonly Reason[]

  constructor(message: string, { status, reasons }: Pick<Refusal, 'status' | 'reasons'>) {
    super(message)
    this.status = status
    this.reasons = reasons
  }

  /** Frameworks tell this to the model, and the door knows its own sentences only if they come back unchanged. */
  override toString(): string {
    return this.message
  }
}

export const unsupported = (message: string): DoorwardError => new DoorwardError('unsupported', message)

/** Peer ranges are open, so that Doorward installs beside anything. An adapter therefore checks for what it needs. */
export const tooOld = (name: string, oldest: string, lack: string): DoorwardError =>
  unsupported(`guard() needs ${name} ${oldest} or newer, since older versions ${lack}. Run: npm install ${name}@latest`)

export const cannotGate = (name: unknown): DoorwardError =>
  unsupported(
    `The tool ${quoted(String(name))} is run by the provider or the client, so the door cannot gate it. Leave it out, or call it from a tool of your own.`,
  )

/** Frameworks give their own tools the type `function` or none, and those of a provider another. */
export function requireRunsHere(
  tools: readonly { readonly type?: string | undefined; readonly name?: string }[],
): void {
  const hosted = tools.find(({ type = 'function' }) => type !== 'function')
  if (hosted) throw cannotGate(hosted.name ?? hosted.type)
}
