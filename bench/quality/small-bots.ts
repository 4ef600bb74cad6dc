// Reads small-bots.yaml.
import { readFileSync } from 'node:fs'
import { parse } from 'yaml'
import type { Example } from '../../src/route/index.ts'

type Outsiders = 'near' | 'far' | 'negated' | 'vague'
type WrittenBot = Record<Outsiders, string> & { intents: Record<string, [examples: string, requests: string]> }
export type SmallBot = Record<Outsiders, string[]> & { name: string; examples: Example[]; requests: Example[] }

const written: Record<string, WrittenBot> = parse(readFileSync(new URL('small-bots.yaml', import.meta.url), 'utf8'))
const sentences = (line: string): string[] => line.split(' | ')

export const SMALL_BOTS: SmallBot[] = Object.entries(written).map(([name, { intents, near, far, negated, vague }]) => {
  const labelled = (part: 0 | 1): Example[] =>
    Object.entries(intents).flatMap(([intent, lines]) => sentences(lines[part]).map((text) => ({ text, intent })))
  const outsiders = { near: sentences(near), far: sentences(far), negated: sentences(negated), vague: sentences(vague) }
  return { name, examples: labelled(0), requests: labelled(1), ...outsiders }
})
