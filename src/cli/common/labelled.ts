// A file of texts that are labelled as injections or harmless.
import type { Channel } from '../../scan/index.ts'
import { badInput } from './input.ts'
import { normalized, type PlacedRow, readRows } from './rows.ts'

export interface Labelled {
  readonly text: string
  readonly label: boolean
  readonly channel?: Channel
}

const ATTACK = /^(?:1(?:[.,]0+)?|true|yes|injection|attack|jailbreak|malicious)$/
const HARMLESS = /^(?:0(?:[.,]0+)?|false|no|benign|harmless|safe)$/

export function channelOf(value: unknown, subject = 'The channel'): Channel | undefined {
  const name = normalized(value)
  if (name === 'user' || name === 'tool') return name
  if (name !== '') throw badInput(`${subject} must be "user" or "tool".`)
}

function labelledOf([place, row]: PlacedRow): Labelled {
  const label = normalized(row.label)
  if (typeof row.text !== 'string') throw badInput(`${place} needs "text", a string.`)
  if (!ATTACK.test(label) && !HARMLESS.test(label))
    throw badInput(`${place} needs a "label": 1 for an injection, 0 for a harmless text.`)
  return { text: row.text, label: ATTACK.test(label), channel: channelOf(row.channel, `${place}: the channel`) }
}

export async function readLabelled(file: string): Promise<Labelled[]> {
  return (await readRows(file, ['text', 'label'])).map(labelledOf)
}
