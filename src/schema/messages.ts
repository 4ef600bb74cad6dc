/** Ends the search in a schema that builds itself as it is read. */
const MOST_PARTS = 20_000

/**
 * The messages that stand as fixed text in a zod 4 or valibot schema. They were written before any value came,
 * so they cannot quote one.
 */
export function fixedMessages(schema: object): Set<unknown> {
  const messages = new Set<unknown>()
  const parts = new Set<object>([schema])
  for (const part of parts) {
    if (parts.size > MOST_PARTS) break
    const definition = (part as { _zod?: { def: object } })._zod?.def ?? part
    for (const [key, value] of Object.entries(definition)) {
      if (key === 'message' && typeof value === 'string') messages.add(value)
      // zod wraps a fixed message in a function that takes nothing.
      else if (key === 'error' && typeof value === 'function' && value.length === 0) messages.add(unwrapped(value))
      else if (typeof value === 'object' && value) parts.add(value)
    }
  }
  return messages
}

function unwrapped(message: () => unknown): unknown {
  try {
    return message()
  } catch {
    return undefined
  }
}
