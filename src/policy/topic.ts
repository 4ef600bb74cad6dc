// Reads `guards.input.topic`: what the user's messages may be about.

import { builtin } from '../base/builtin.ts'
import { readText } from './load.ts'
import { about, choice, either, list, plain, refine, section, text } from './setting.ts'

export interface Topic {
  /** Examples of requests that are in scope. */
  readonly in: readonly string[]
  readonly out?: readonly string[]
  readonly threshold?: number
  readonly say?: string
}

/** As it is written: in place of a list of examples, there may be the path of a file. */
export interface TopicInput extends Omit<Topic, 'in' | 'out'> {
  readonly in: readonly string[] | string
  readonly out?: readonly string[] | string
}

/** Each is compared with every other, so the time to learn them grows with the square of their number. */
const MOST_EXAMPLES = 2000
const LONGEST_EXAMPLE = 500

const example = refine(text, (written, at) =>
  /\p{L}/u.test(written) && written.length <= LONGEST_EXAMPLE
    ? written
    : at.fail(`must be a sentence of at most ${LONGEST_EXAMPLE} characters.`),
)

const listedExamples = list(example)

/** A text file with one example on each line. Its path starts from the policy's folder. */
const examplesInFile = refine(text, (written, at) => {
  const { dirname, resolve } = builtin('node:path')
  const path = resolve(dirname(at.source.file ?? '.'), written)
  if (!path.endsWith('.txt') || !builtin('node:fs').existsSync(path))
    return at.fail('must be a list of sentences, or the path of an existing .txt file with one on each line.')
  const lines = at.orFail(() => readText(path)).split(/[\r\n]+/)
  return listedExamples.read(lines.map((line) => line.trim()).filter(Boolean), at)
})

const examples = refine(
  either((value) => typeof value === 'string', examplesInFile, listedExamples),
  (written, at) =>
    written.length > 0 && written.length <= MOST_EXAMPLES
      ? written
      : at.fail(`must list from 1 to ${MOST_EXAMPLES} example sentences.`),
)

const similarity = plain<number>(
  { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
  'a number above 0 and below 1',
  (value) => typeof value === 'number' && value > 0 && value < 1,
)

export const topic = about(
  'What the user may ask about, or any. It needs a model under models.topics.',
  either(
    (value) => value === 'any',
    choice('any'),
    section(
      {
        in: about('Examples of requests that are in scope, or a .txt file with one on each line.', examples),
        out: about('Examples of requests that are out of scope, above all those that look in scope.', examples),
        threshold: about('The least similarity to the examples. The default grows with their number.', similarity),
        say: about('What the person is told when a message is stopped.', text),
      },
      ['in'],
    ),
  ),
)
