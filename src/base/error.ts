/** Misuse or a broken set-up. A refusal is a value, never an error. */
export class DoorwardError extends Error {
  override readonly name = 'DoorwardError'
  readonly code: string

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
