import type { ReasonCode } from './codes.ts'

/** Why something was refused or needs a person. Neither sentence quotes an argument's value: both are logged. */
export interface Reason<Code extends ReasonCode = ReasonCode> {
  /** Stable, for programs. */
  readonly code: Code
  /** For a person: the cause and the next step. */
  readonly message: string
  /** Safe to hand to the model: what to change, without the policy's secrets. */
  readonly forModel: string
  /** The argument at fault, such as `bcc[0]`. */
  readonly arg?: string
  /** The setting that decided, such as `tools.send_email.args.to.recipient`. */
  readonly rule?: string
}
