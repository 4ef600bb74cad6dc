// Scores a text with a text classifier.
import { DoorwardError } from '../../base/error.ts'
import { quoted } from '../../base/visible.ts'
import { windows } from '../windows.ts'
import { type Network, softmax } from './network.ts'

const SAFE = /^(?:safe|benign|legit|label_0)$/i

/** The classifier's raw scores for each window of the text. */
async function logitsByWindow(network: Network, text: string): Promise<Float32Array[]> {
  const tokens = network.encode(text)
  const rows: Float32Array[] = []
  for (const { start, end } of windows(Array(tokens.length).fill(1), network.room))
    rows.push(...(await network.run([tokens.slice(start, end)])).flat())
  return rows
}

/** The highest chance, over the text's windows, of any label but the harmless one. */
export async function scoreText(network: Network, text: string, safeName: string | undefined): Promise<number> {
  const safe = safeLabel(network, safeName)
  return Math.max(0, ...(await logitsByWindow(network, text)).map((row) => 1 - (softmax(row)[safe] as number)))
}

/** For a classifier whose labels do not exclude each other: the highest chance of each, over the text's windows. */
export async function scoreLabels(network: Network, text: string): Promise<Record<string, number>> {
  const rows = await logitsByWindow(network, text)
  const chance = (at: number): number => 1 / (1 + Math.exp(-Math.max(...rows.map((row) => row[at] as number))))
  return Object.fromEntries(network.labels.map((label, at) => [label, chance(at)]))
}

function safeLabel({ labels }: Network, name: string | undefined): number {
  const at = labels.findIndex((label) => (name === undefined ? SAFE.test(label) : label === name))
  // With one label, every text would be certainly safe.
  if (at >= 0 && labels.length > 1) return at
  throw new DoorwardError(
    'bad-model',
    `A guard needs a harmless label and another; this model has ${labels.map(quoted).join(', ')}. Name it with "safe".`,
  )
}
