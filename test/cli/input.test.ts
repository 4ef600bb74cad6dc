import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { linesOf, objectOf } from '../../src/cli/common/input.ts'
import { causeOf, reasonFor } from '../../src/reply/refusal.ts'
import { scratch } from './run.ts'

test('lines come out whole, wherever a read ends and whatever ends a line', async () => {
  const file = join(scratch(), 'lines')
  const line = fc.tuple(fc.constantFrom('a', 'é', '€', '😀'), fc.integer({ min: 1, max: 40_000 }))
  const ending = fc.constantFrom('\n', '\r\n', '\r', '\n \n')
  await fc.assert(
    fc.asyncProperty(fc.array(line, { maxLength: 6 }), ending, async (shapes, end) => {
      const lines = shapes.map(([letter, length]) => letter.repeat(length))
      writeFileSync(file, `\ufeff${lines.join(end)}`)
      const read = []
      for await (const one of linesOf(file)) read.push(one)
      expect(read).toEqual(lines)
    }),
    { numRuns: 40 },
  )
})

test('a person is told the cause, without the advice for a model', () => {
  expect(() => objectOf('{"a": "b', 'The line')).toThrow(
    /^The line stops before it is complete\. Correct it and try again\.$/,
  )
  expect(causeOf(reasonFor('duplicate-key', 'a. b'))).toBe('gives a key twice (a. b)')
})
