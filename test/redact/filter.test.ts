import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createRedactor } from '../../src/redact/index.ts'
import { sized } from '../support/size.ts'
import { plain, SAMPLES } from './samples.ts'

const standard = createRedactor()
const custom = createRedactor({
  patterns: { TICKET: '\\bTK-\\d+\\b', PAIR: 'a.{0,6}@|😀+$' },
  secrets: ['abab', 'ple.com for'],
  except: ['TK-12', '*@example.es'],
})
const texts = Object.values(SAMPLES).flat().map(plain)
const name = (type, value) => `<${type} ${value.length}>`

function pieces(redactor, chunks, namer) {
  const filter = redactor.filter(namer)
  return [...chunks.map((chunk) => filter.push(chunk, false).text), filter.push('', true).text]
}

test('stream-01-split-email', () => {
  const out = pieces(standard, ['Write to tess.m', 'arlow@exam', 'ple.com for a slot.'])
  expect(out).toEqual(['Write to ', '', '[EMAIL_1] for a ', 'slot.'])
})

test('stream-02-key-longer-than-window', () => {
  const out = pieces(standard, [`Key: sk-${'ant'}-api03-`, ...Array(6).fill('FAKE0fake1'.repeat(5)), ' is the one.'])
  expect(out.join('')).toBe('Key: [SECRET_1] is the one.')
})

test('promise 6: every sample, cut at every place', () => {
  for (const text of texts) {
    const whole = standard.text(text).text
    expect(pieces(standard, text.split('')).join('')).toBe(whole)
    for (let at = 0; at < text.length; at++)
      expect(pieces(standard, [text.slice(0, at), text.slice(at)]).join('')).toBe(whole)
  }
})

test('promise 6: no split of a stream lets out any part of a match', () => {
  const fragment = fc
    .tuple(fc.constantFrom(...texts), fc.nat(60), fc.nat(120))
    .map(([text, start, length]) => text.slice(start, start + length))
  const glue = fc.constantFrom(' ', '\n', '\\n', '"', '-', '.', 'ab', 'TK-12', '3', '😀', '@', 'password: ')
  const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 })
  fc.assert(
    fc.property(fc.array(fc.oneof(fragment, glue)), sizes, fc.boolean(), (parts, sizes, own) => {
      const [text, redactor, chunks] = [parts.join(''), own ? custom : standard, []]
      for (let at = 0; at < text.length; at += chunks.at(-1).length)
        chunks.push(text.slice(at, at + sizes[chunks.length % sizes.length]))
      expect(pieces(redactor, chunks, name).join('')).toBe(redactor.text(text, name).text)
    }),
    { numRuns: sized(400, 1500) },
  )
})

test('prose flows word by word, past cues too', () => {
  const words = 'The phone on your account is fine, and a password was never asked for. '.split(/(?<= )/)
  expect(pieces(standard, words)).toEqual([...words, ''])
})

test('a long key in one-character chunks becomes one placeholder', () => {
  const text = `key sk-${'ant'}-${'aB3'.repeat(40_000)} end`
  expect(pieces(standard, text.split('')).join('')).toBe('key [SECRET_1] end')
})

test('a stream skips the numbers that it has seen', () => {
  expect(pieces(standard, ['[EMAIL', '_1] a@x.org']).join('')).toBe('[EMAIL_1] [EMAIL_2]')
})
