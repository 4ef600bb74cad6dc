import { expect, test } from 'vitest'
import { objectOf } from '../../src/cli/common/input.ts'
import { causeOf, reasonFor } from '../../src/reply/refusal.ts'

test('a person is told the cause, without the advice for a model', () => {
  expect(() => objectOf('{"a": "b', 'The line')).toThrow(
    /^The line stops before it is complete\. Correct it and try again\.$/,
  )
  expect(causeOf(reasonFor('duplicate-key', 'a. b'))).toBe('gives a key twice (a. b)')
})
