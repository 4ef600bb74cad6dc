/** Misuse or a broken set-up. A refusal is a value, never an error. */
export class DoorwardError extends Error {
  override readonly name = 'DoorwardError'
  readonly code: string

  constructor(code: string, message: string, options?: { readonly cause?: unknown }) {
    super(message, options)
    this.code = code
  }
}

/** Never throws, whatever was thrown: it runs on the paths that report a failure. */
export function messageOf(error: unknown): string {
  try {
    return String(error instanceof Error ? error.message : error)
  } catch {
    return 'a value that cannot be shown'
  }
}
