// Reads server-sent events within a bound on memory.
import { createParser, type ParserConfig } from 'eventsource-parser'
import { MOST_VALUES } from './budget.ts'

/**
 * Gives the function that takes each piece of a stream. It calls `onTooManyLines` once an unfinished event has a million
 * lines of data, because the parser keeps a short line in many times the room of its text.
 */
export function eventReader(config: ParserConfig, onTooManyLines: () => never): (text: string) => void {
  let lines = 0
  let hasEvent = false
  const parser = createParser({
    ...config,
    onEvent(event) {
      hasEvent = true
      config.onEvent?.(event)
    },
  })
  return (text) => {
    hasEvent = false
    parser.feed(text)
    lines = hasEvent ? 0 : lines + (text.match(/^data/gm)?.length ?? 0)
    if (lines > MOST_VALUES) onTooManyLines()
  }
}
