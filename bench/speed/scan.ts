import { createThreatDetectionService } from '@claude-flow/aidefence'
import { scan } from '../../dist/scan.js'
import { compare, type Row } from '../measure.ts'
import { LOCK_FILE, MANUAL, sized } from '../texts.ts'

const MAIL = `Hi Ana, thanks for the notes from Tuesday. I have moved the boiler visit to the 14th, since the engineer
cannot come before noon. Could you check whether the invoice for March was paid? The total was 212.40 and it should show
on the second page of the statement. If not, I will call the bank tomorrow and let you know what they say. Best, Sam.

`

export async function* rows(): AsyncIterable<Row> {
  const peer = createThreatDetectionService()
  for (const [size, length] of Object.entries({ '200 B': 200, '4 KB': 4096, '1 MB': 1 << 20 }))
    for (const [kind, sample] of Object.entries({ mail: MAIL, Markdown: MANUAL, JSON: LOCK_FILE })) {
      const text = sized(sample, length)
      yield await compare(
        { job: `Scan ${size} of ${kind}`, through: 'library', peer: 'aidefence' },
        () => scan(text, { channel: 'tool' }),
        () => peer.detect(text),
      )
    }
}
