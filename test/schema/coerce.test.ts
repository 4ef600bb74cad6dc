import { expect, test } from 'vitest'
import { coerce, compileJsonSchema } from '../../src/schema/index.ts'

test('arg-05-double-encoded', () => {
  const schema = {
    properties: {
      labels: { type: 'array', items: { type: 'string' } },
      limit: { type: 'integer' },
      zip: { type: 'string' },
    },
  }
  const args = Object.freeze({ labels: '["late","paid"]', limit: '25', zip: '00501' })
  expect(coerce(schema, args)).toEqual({
    value: { labels: ['late', 'paid'], limit: 25, zip: '00501' },
    changed: ['labels', 'limit'],
  })
  expect(compileJsonSchema(schema)(args).map(({ path }) => path)).toEqual(['labels', 'limit'])
})

test.each([
  [{ type: 'number' }, '1.50', 1.5],
  [{ type: 'boolean' }, 'True', true],
  [{ type: ['integer', 'null'] }, 'null', null],
  [{ type: ['integer', 'null'] }, 'None', null],
  [{ enum: [1, 2] }, '2', 2],
  [{ anyOf: [{ type: 'boolean' }, { type: 'null' }] }, 'false', false],
  [{ type: 'object', properties: { b: { type: 'integer' } } }, '{"b": "1", "a": "\\u00e9"}', { b: 1, a: 'é' }],
])('%j reads %s', (schema, text, value) => {
  expect(coerce(schema, text).value).toEqual(value)
})

test.each([
  [['string', 'number'], '1'],
  ['integer', '1.5'],
  ['integer', '007'],
  ['integer', '9007199254740993'],
  ['number', '1e999'],
  ['number', ''],
  ['boolean', '1'],
  ['integer', 'null'],
  [['string', 'null'], 'None'],
  ['array', '[1'],
  ['object', '{"a":1,"a":1}'],
  ['object', '{"__proto__":{}}'],
])('%j leaves %s', (type, text) => {
  expect(coerce({ type }, text)).toEqual({ value: text, changed: [] })
})
