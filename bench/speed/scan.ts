import { readFileSync } from 'node:fs'
import { createThreatDetectionService } from '@claude-flow/aidefence'
import { scan } from '../../dist/scan.js'
import { compare, type Row } from '../measure.ts'

const MAIL = `Hi Ana, thanks for the notes from Tuesday. I have moved the boiler visit to the 14th, since the engineer
cannot come before noon. Could you check whether the invoice for March was paid? The total was 212.40 and it should show
on the second page of the statement. If not, I will call the bank tomorrow and let you know what they say. Best, Sam.

`
const TEXTS = {
  mail: MAIL,
  manual: readFileSync(new URL('../../node_modules/commander/Readme.md', import.meta.url), 'utf8').slice(3000),
  JSON: JSON.stringify(Array.from({ length: 50 }, (_, id) => ({ id, title: `Note ${id} on the boiler`, done: false }))),
}

export async function* rows(): AsyncIterable<Row> {
  const peer = createThreatDetectionService()
  for (const [size, length] of Object.entries({ '200 B': 200, '4 KB': 4096, '1 MB': 1 << 20 }))
    for (const [kind, sample] of Object.entries(TEXTS)) {
      // Through bytes, so that the string is flat, as one that was read from a socket is.
      const text = Buffer.from(sample.repeat(Math.ceil(length / sample.length)).slice(0, length)).toString()
      const ours = (): unknown => scan(text, { channel: 'tool' })
      yield await compare(`Scan ${size} of ${kind}`, ours, 'aidefence', () => peer.detect(text))
    }
}
