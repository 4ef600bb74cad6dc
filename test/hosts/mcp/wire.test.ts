import { PassThrough } from 'node:stream'
import { finished } from 'node:stream/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LineTransport } from '../../../src/hosts/mcp/lines.ts'
import { fromDoor, toDoor } from '../../../src/hosts/mcp/results.ts'

const json = fc.jsonValue({ stringUnit: 'grapheme' }).map((value) => JSON.parse(JSON.stringify(value)))

test('messages arrive whole and in order, however their bytes are split', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(json),
      fc.constantFrom('\n', '\r\n', '\n\nStarted\n'),
      fc.integer({ min: 1, max: 40 }),
      async (sent, end, step) => {
        const input = new PassThrough()
        const got = []
        await Object.assign(new LineTransport(input, new PassThrough()), {
          onmessage: (message) => got.push(message),
        }).start()
        const bytes = Buffer.from(sent.map((message) => JSON.stringify(message) + end).join(''))
        for (let at = 0; at < bytes.length; at += step) input.write(bytes.subarray(at, at + step))
        await finished(input.end())
        expect(got).toEqual(sent)
      },
    ),
  ))

test('a result in which nothing is masked comes back as it was', () => {
  const bytes = fc.oneof(
    fc.uint8Array(),
    fc.string().map(Buffer.from),
    fc.uint8Array().map((rest) => [255, 254, ...rest]),
  )
  fc.assert(
    fc.property(bytes, fc.dictionary(fc.constantFrom('§', '§w', 'type', 'text', 'a'), json), (blob, data) => {
      const resource = { uri: 'note://1', blob: Buffer.from(blob).toString('base64') }
      const result = { content: [{ type: 'resource', resource }], structuredContent: { ...data } }
      expect(fromDoor(toDoor(result), toDoor(result))).toEqual(result)
    }),
  )
})
