import { expect, test } from 'vitest'
import { withoutLeadingSpreads } from '../../scripts/object-spreads.ts'

test('only a literal that starts with a spread and goes on is changed', () => {
  const code = `const a = { x: 'é😀{ ...a, b }' }, { x, ...rest } = { ...a, y: { ...a, z: 1 } };
    [{ ...a }, { y: 1, ...a }, rest]`
  const changed = withoutLeadingSpreads(code)
  expect(changed).toBe(code.replace('{ ...a, y: { ...a', '{ ...{}, ...a, y: { ...{}, ...a'))
})
