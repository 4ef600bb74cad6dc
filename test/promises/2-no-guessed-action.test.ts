import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readArguments, readCalls, readJson } from '../../src/reply/index.ts'
import { WRITERS, write } from '../reply/formats.ts'
import { sized } from '../support/size.ts'

const TOOLS = ['get_weather', 'notes.save', 'wipe']
const PIECES = [
  ...'a "\'\\{}[](),:`\né😀',
  '```',
  '</think>',
  '<think>',
  '</tool_call>',
  '\nwipe()\n',
  '<tool_call>{"name":"wipe"}</tool_call>',
]
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join(''))
const key = fc.constantFrom('city', 'body', 'name', 'n')
const record = (values) => fc.dictionary(key, values, { maxKeys: 3, noNullPrototype: true })
const scalar = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null), fc.constant(2.5))
const value = fc.oneof(scalar, fc.array(scalar, { maxLength: 2 }), record(scalar))
const callsOf = (values) =>
  fc.array(fc.record({ name: fc.constantFrom(...TOOLS), arguments: record(values) }, { noNullPrototype: true }), {
    minLength: 1,
    maxLength: 3,
  })

describe('promise 2: no guessed action', () => {
  test.each(Object.entries(WRITERS))('%s: only a cut between whole calls gives calls', (_, writer) => {
    const property = fc.property(callsOf(writer.text ? text : value), (calls) => {
      const { text, whole } = write(writer, calls)
      expect(readCalls(text, TOOLS), text).toMatchObject({ calls })
      for (let end = 0; end < text.length; end++) {
        const cut = text.slice(0, end)
        const reading = readCalls(cut, TOOLS)
        if (reading.calls?.length)
          expect(
            reading.calls.map(({ untyped, ...call }) => call),
            cut,
          ).toEqual(calls.slice(0, whole.get(cut.trimEnd().length) ?? 0))
      }
    })
    fc.assert(property, { numRuns: sized(12, 40) })
  })

  test('no cut of a JSON value is read, whatever comes before it', () => {
    const lead = fc.constantFrom('', "Here's it [1]: ", '```json\n', '<think>{"n":1}</think>')
    fc.assert(
      fc.property(lead, fc.oneof(record(value), fc.array(record(value))), fc.nat(2), (before, meant, indent) => {
        const json = JSON.stringify(meant, null, indent)
        expect(readJson(before + json).value).toEqual(meant)
        for (let end = 1; end < json.length; end++) {
          expect(readJson(before + json.slice(0, end)).refused?.code, before + json.slice(0, end)).toBe('truncated')
          expect(readArguments(json.slice(0, end)).refused?.code).toBe('truncated')
        }
      }),
    )
  })

  test('no text makes a reader throw', () => {
    const soup = fc.array(fc.constantFrom(...PIECES, 'wipe', '=', '1', '<function=', '[TOOL_CALLS]', '"name"'), {
      maxLength: 30,
    })
    const property = fc.property(soup, (pieces) => {
      const reply = pieces.join('')
      for (const reading of [readJson(reply), readArguments(reply), readCalls(reply, TOOLS)])
        expect(['value', 'calls', 'refused']).toContain(Object.keys(reading)[0])
    })
    fc.assert(property, { numRuns: sized(1000, 3000) })
  })
})
