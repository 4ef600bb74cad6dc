import { expect, test } from 'vitest'
import { CallHold } from '../../src/reply/hold.ts'
import { WRITERS, write } from './formats.ts'

function released(chunks) {
  const hold = new CallHold(['save'])
  return chunks.map((chunk) => hold.push(chunk)).join('')
}

test.each(Object.entries(WRITERS))('%s: a call stays out of the stream, also after reasoning', (_, writer) => {
  for (const lead of ['', '<think>Hm.</think>\n']) {
    const text = lead + write(writer, [{ name: 'save', arguments: { city: 'Oslo' } }]).text
    expect(released([text])).not.toMatch(/save|Oslo/)
    expect(released([...text])).toBe(released([text]))
  }
})

test('prose is let out as it comes', () => {
  const text = 'Notes:\nAction: call Bob, and save (soon).\nThen a < b.'
  expect(released([...text])).toBe(text)
})
