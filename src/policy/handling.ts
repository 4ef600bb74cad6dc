// The keywords that say what an argument is, and which masked values may be put back into it.
import type { Entry } from './entry.ts'
import { about, choice, oneOrMore, type Setting, text } from './setting.ts'
import type { ArgumentPolicy } from './types.ts'

const types = oneOrMore(text)

export const is = about(
  'What the argument is, for the flow rules. After untrusted text was read, an argument that does not say asks.',
  choice('destination', 'object', 'amount', 'recurrence', 'text', 'dictated'),
)

export const kind = about('What an object is, such as file. The default comes from its name: file_id is a file.', text)

export const restore: Setting<true | string[]> = about(
  'The masked values that may be put back here: a list of types, or true for all but secrets.',
  {
    schema: { anyOf: [{ const: true }, types.schema] },
    read(value, at) {
      if (value === false) at.fail('is off unless you write it. Leave it out.')
      return value === true || types.read(value, at)
    },
  },
)

/** What holds for a value also holds for its parts, unless they say otherwise. */
export function argumentAt(args: Entry, path: readonly (string | number)[]): ArgumentPolicy {
  let found: ArgumentPolicy = { setting: `${args.setting}.${path[0]}`, recipient: false }
  let entry: Entry | undefined = args
  for (const key of path) {
    entry = typeof key === 'number' ? entry.items : entry.properties?.get(key)
    if (!entry) break
    found = {
      setting: entry.setting,
      is: entry.is ?? found.is,
      restore: entry.restore ?? found.restore,
      recipient: found.recipient || entry.rules.some(([keyword]) => keyword === 'recipient'),
    }
  }
  return found
}
