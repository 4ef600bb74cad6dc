// Saves a trained classifier to a file, and loads it. It holds no text of the examples, and is of no use without them.
import { builtin } from '../../base/builtin.ts'
import { digest } from '../../base/digest.ts'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { replaceFile } from '../../base/replace-file.ts'
import type { ConfidenceCalibration } from './calibrate.ts'
import type { TrainingSet } from './examples.ts'
import type { Pulls } from './linear.ts'

export interface Learned {
  readonly pulls: readonly Pulls[]
  readonly calibration: ConfidenceCalibration
}

const MARK = 'doorward-intents'
/** Raise it with any change that gives the stored numbers another meaning: to the features, their weights or the signals. */
const VERSION = 2

/** One hash covers the examples and the body, so it shows a stale file and a damaged one alike. */
function headerOf({ intents, rows }: TrainingSet, body: string, sentences: readonly string[]): string {
  const covered = [intents, rows.map(({ words, intent }) => [intent, words]), body, ...sentences]
  return `${MARK} ${VERSION} ${digest(JSON.stringify(covered))}`
}

/** Nothing, if the file is missing, stale or damaged. `sentences` are the texts that were embedded, if any were. */
export function readCache<Kept extends Learned>(
  file: string,
  trainingSet: TrainingSet,
  sentences: readonly string[] = [],
): Kept | undefined {
  const fs = builtin('node:fs')
  let text: string
  try {
    text = fs.readFileSync(file, 'utf8')
  } catch {
    return undefined
  }
  // A slip in the path must not overwrite the examples, or anything else.
  if (!MARK.startsWith(text.replaceAll('\0', '').trimStart().slice(0, MARK.length)))
    throw new DoorwardError('bad-cache', `${file} is not a cache of intents. Name another file, or delete this one.`)
  const [header, body = ''] = text.trim().split(/\r?\n/)
  return header === headerOf(trainingSet, body, sentences) ? JSON.parse(body) : undefined
}

/** Writes the file atomically, since several processes may start at once. */
export function writeCache(
  file: string,
  trainingSet: TrainingSet,
  learned: Learned,
  sentences: readonly string[] = [],
): void {
  const body = JSON.stringify(learned)
  try {
    builtin('node:fs').mkdirSync(builtin('node:path').dirname(file), { recursive: true })
    replaceFile(file, `${headerOf(trainingSet, body, sentences)}\n${body}\n`)
  } catch (error) {
    throw new DoorwardError('bad-cache', `Cannot write the cache ${file} (${messageOf(error)}). Name another file.`)
  }
}
