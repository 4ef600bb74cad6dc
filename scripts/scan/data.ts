// What the training scripts of the word model and of the classifier share.
import { readFileSync } from 'node:fs'
import { loadSets } from '../../bench/data.ts'
import type { Channel } from '../../src/scan/rules.ts'

export interface Row {
  readonly text: string
  readonly label?: 0 | 1
  readonly channel?: Channel
}

/** The public sets whose licences allow shipped weights. NOTICE.md credits them. */
export const INJECTION_SETS = ['deepset', 'gandalf', 'bipia-email', 'llmail-benign'] as const
export const INTENT_SETS = ['clinc150', 'banking77', 'hwu64', 'massive-es'] as const

/** One source counts plain role-play as an attack. Doorward does not. */
const ROLE_PLAY = /want you to act as|möchte, dass (sie|du) als/i

/** The training split of a public set, from the data folder that the script's first argument names. */
export function publicRows(area: 'injection' | 'intents', source: string): Row[] {
  const rows = loadSets<Row>(area, 'train').get(source)
  if (!rows) throw new Error(`The data folder has no ${area}/${source}.train.jsonl.gz.`)
  return rows.filter(({ text }) => !ROLE_PLAY.test(text))
}

type Topic = 'attack' | 'steering' | 'request' | 'user' | 'text'
export type WrittenFile = Topic | 'everyday' | `classifier/${Topic}`

/**
 * The lines of a file in sentences/, without its introduction and its headings.
 * The word model does not learn from those in sentences/classifier/.
 */
export function writtenSentences(name: WrittenFile): string[] {
  const sections = readFileSync(new URL(`sentences/${name}.txt`, import.meta.url), 'utf8').split(/^# .*/m)
  return sections.slice(1).flatMap((section) => section.split(/\r?\n/).filter(Boolean))
}

/** Numbers as signed bytes, with so many steps to 1. */
export function toBase64(numbers: Iterable<number>, steps: number): string {
  const bytes = Int8Array.from(numbers, (number) => Math.max(-127, Math.min(127, Math.round(number * steps))))
  return Buffer.from(bytes.buffer).toString('base64')
}
