// Reads the host's message. Not through `process.stdin`, whose streams take a tenth of the call to load.
import { readSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { badPayload } from './host.ts'

/** Masking a longer message might outlast the host's time-out, and the host would then go on. */
const MOST_MEGABYTES = 32
/** From this many bytes on, it pays to have the optimiser that launch.ts turned off. */
const LARGE = 50_000

export async function readInput(): Promise<string> {
  const chunks: Buffer[] = []
  let total = 0
  while (total <= MOST_MEGABYTES * 1024 * 1024) {
    const chunk = Buffer.allocUnsafe(64 * 1024)
    try {
      const size = readSync(0, chunk)
      if (size === 0) {
        if (total > LARGE) setFlagsFromString('--opt')
        return Buffer.concat(chunks).toString()
      }
      chunks.push(chunk.subarray(0, size))
      total += size
    } catch (error) {
      // A host may hand over a pipe that does not block.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error
      await setTimeout(1)
    }
  }
  throw badPayload(`is larger than ${MOST_MEGABYTES} MB`)
}
