import { Ajv } from 'ajv'
import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { childPath, compileJsonSchema, compileSchema } from '../../src/schema/index.ts'
import { sized } from '../support/size.ts'

const found = (schema, value, options?) =>
  compileJsonSchema(schema, options)(value).map(({ kind, path }) => `${kind} ${path}`)
const listing = (...keys) => ({ type: 'object', properties: Object.fromEntries(keys.map((key) => [key, {}])) })

const key = fc.constantFrom('a', 'b', 'ab')
const small = fc.nat(2)
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, 1, 1.5, 2, '', 'a', 'ab', '😀'),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { noNullPrototype: true }),
  ),
}))

function schemas(modern) {
  const { schema } = fc.letrec((tie) => {
    const sub = tie('schema')
    const inner = fc.oneof(sub, sub, fc.constant({ $ref: '#' }))
    const list = fc.array(sub, { minLength: 1, maxLength: 2 })
    const each = (words, setting) => words.split(' ').map((word) => fc.record({ [word]: setting }))
    const leaf = fc.oneof(
      ...each('type', fc.constantFrom('string', 'integer', 'number', 'array', 'object', ['null', 'boolean'])),
      ...each('minimum exclusiveMaximum minLength maxLength minItems maxItems maxProperties', small),
      ...each('const', value),
      ...each('required', fc.uniqueArray(key)),
      fc.constantFrom({ uniqueItems: true }, { pattern: '^a' }, { multipleOf: 0.5 }, { enum: [1, 'a', []] }),
    )
    const nested = fc.oneof(
      ...each('allOf anyOf oneOf', list),
      ...each('not propertyNames', sub),
      ...each('items additionalProperties', inner),
      ...each('properties patternProperties', fc.dictionary(key, inner)),
      ...each(modern ? 'dependentSchemas' : 'dependencies', fc.dictionary(key, sub)),
      ...each(modern ? 'dependentRequired' : 'dependencies', fc.dictionary(key, fc.uniqueArray(key))),
      fc.record({ if: sub, ['th' + 'en']: sub, else: sub }),
      fc.record(modern ? { prefixItems: list, items: sub } : { items: list, additionalItems: sub }),
    )
    const merged = fc.array(fc.oneof(leaf, nested), { maxLength: 3 }).map((parts) => Object.assign({}, ...parts))
    return {
      schema: fc.oneof({ maxDepth: 2, depthSize: 'medium' }, leaf, fc.boolean(), { arbitrary: merged, weight: 6 }),
    }
  })
  return schema
}

test.each([
  ['draft-07', Ajv, false],
  ['2020-12', Ajv2020, true],
])('agrees with ajv on %s, and closing only refuses more', { timeout: 60_000 }, (_, Peer, modern) => {
  const ajv = new Peer({ strict: false, validateSchema: false, allErrors: true })
  fc.assert(
    fc.property(schemas(modern), fc.array(value, { minLength: 20, maxLength: 20 }), (schema, values) => {
      const [peer, open, closed] = [
        ajv.compile(schema),
        compileJsonSchema(schema, { open: true }),
        compileJsonSchema(schema),
      ]
      for (const value of values) {
        expect(open(value).length === 0, JSON.stringify(value)).toBe(peer(value))
        expect(closed(value).length).toBeGreaterThanOrEqual(open(value).length)
      }
    }),
    { numRuns: sized(150, 500) },
  )
})

test.each([
  ['at depth', { properties: { a: { items: listing('x') } } }, { a: [{ x: 1, y: 1 }] }, ['unknown a[0].y']],
  [
    'inherited names',
    { ...listing(), required: ['valueOf'] },
    { constructor: 1 },
    ['missing valueOf', 'unknown constructor'],
  ],
  ['bare object', { type: 'object' }, { a: { b: 1 } }, []],
  ['opened', { ...listing('a'), additionalProperties: true }, { b: 1 }, []],
  ['allOf', { allOf: [listing('a'), listing('b')] }, { a: 1, b: 1, c: 1 }, ['unknown c']],
  [
    'nested allOf',
    { allOf: ['x', 'y'].map((key) => ({ properties: { a: listing(key) } })) },
    { a: { x: 1, y: 1 } },
    [],
  ],
  [
    'the other option',
    {
      oneOf: [
        { ...listing('a'), required: ['a'] },
        { ...listing('b', 'c'), required: ['b'] },
      ],
    },
    { a: 1, c: 1 },
    ['unknown c'],
  ],
  ['free-form option', { anyOf: [listing('a'), { type: 'object' }] }, { b: 1 }, []],
  [
    'nullable',
    { anyOf: [{ properties: { a: { type: 'string' } }, type: 'object' }, { type: 'null' }] },
    { a: 1, b: 1 },
    ['invalid a', 'unknown b'],
  ],
  ['not', { not: listing('a') }, { b: 1 }, ['invalid ']],
  ['recursion', { properties: { next: { $ref: '#' } } }, { next: { next: { x: 1 } } }, ['unknown next.next.x']],
  [
    'unevaluated keys',
    { allOf: [listing('a')], unevaluatedProperties: { type: 'string' } },
    { a: 1, b: '', c: 1 },
    ['invalid c'],
  ],
  ['unevaluated items', { allOf: [{ prefixItems: [{}] }], unevaluatedItems: false }, [1, 2], ['invalid [1]']],
  ['too few contained', { contains: { const: 1 } }, [], ['invalid ']],
  ['too many contained', { contains: { const: 1 }, maxContains: 1 }, [1, 2, 1], ['invalid ']],
  ['decimal steps', { items: { multipleOf: 0.01 } }, [0.07, 19.99, 0.071], ['invalid [2]']],
  ['annotations', { type: 'integer', format: 'int32', 'x-mcp-header': 'A', nullable: true }, null, []],
])('%s', (_, schema, value, problems) => {
  expect(found(schema, value)).toEqual(problems)
})

test.each([
  ['date', '2024-02-29', '2023-02-29'],
  ['date-time', '2024-01-01T10:00:00.5+01:00', '2024-01-01T10:00:00'],
  ['duration', 'P1DT2H', 'PT'],
  ['email', 'a.b+c@example.com', 'a@example.com,b@example.org'],
  ['hostname', 'a-b.example.com', 'a-.example.com'],
  ['ipv4', '10.0.0.255', '1.2.3.4.'],
  ['ipv6', '::ffff:1.2.3.4', '1::2::3'],
  ['uri', 'https://example.com/a%20b', 'https://example.com/a b'],
  ['uuid', '123e4567-e89b-12d3-a456-426614174000', '123e4567'],
])('format %s', (format, good, bad) => {
  expect(found({ items: { format } }, [good, bad, '1'.repeat(200_001)])).toEqual(['invalid [1]', 'invalid [2]'])
})

test.each([
  { type: 'strng' },
  { maximum: '5' },
  { max_length: 5 },
  { required: true },
  { format: 'emial' },
  { pattern: '(a)\\1' },
  { properties: { a: 'string' } },
  { $ref: 'other.json' },
  { $ref: '#/$defs/none' },
  { anyOf: [{ $ref: '#' }] },
  { $dynamicRef: '#a' },
])('throws on %j', (schema) => {
  expect(() => compileJsonSchema(schema)).toThrow(expect.objectContaining({ code: 'bad-schema' }))
})

test.each([
  ['an object with empty properties', { type: 'object', properties: {} }, { any: { key: 1 } }, 'text'],
  ['the same, closed', { type: 'object', properties: {}, additionalProperties: false }, {}, { key: 1 }],
  ['an unknown format', { type: 'string', format: 'guid' }, '{123}', 1],
  ['a bound that draft-04 excludes', { minimum: 0, exclusiveMinimum: true }, 0.5, 0],
  ['a bound that draft-04 includes', { maximum: 5, exclusiveMaximum: false }, 5, 6],
  ["draft-03's required", { properties: { b: { required: true }, c: { required: false } } }, { b: 1 }, { c: 1 }],
  ['null for a keyword that is not set', { type: 'string', enum: null, maxLength: null }, 'x', 1],
])("a tool's schema may have %s", (_, a, good, bad) => {
  const check = compileSchema({ type: 'object', properties: { a } })
  expect([check({ a: good }), Object.keys(check({ a: bad }))]).toEqual([{ value: { a: good } }, ['problems']])
})

test.each([{ properties: {} }, { anyOf: [{ properties: {} }] }])('a tool with %j takes no arguments', (schema) => {
  expect(compileSchema(schema)({ a: 1 })).toMatchObject({ problems: [{ kind: 'unknown' }] })
})

test('a deep recursive union finishes', () => {
  const option = (kind) => ({ type: 'object', properties: { next: { $ref: '#' }, kind: { const: kind } } })
  const deep = (end) => Array.from({ length: 60 }).reduce((next) => ({ next, kind: 'b' }), end)
  const schema = { anyOf: [option('a'), option('b')] }
  expect([found(schema, deep({})), found(schema, deep(1))]).toEqual([[], ['invalid ']])
})

test('problems are few, and odd keys are quoted and cut', () => {
  expect(found({ items: { type: 'string' } }, Array(1000).fill(1))).toHaveLength(20)
  expect(childPath('a', 'b\n\u202e')).toBe('a["b\\n\\u202e"]')
  expect(childPath('', 'k'.repeat(999)).length).toBeLessThan(80)
})

test.each([
  ['int64', '-9223372036854775808', '9223372036854775808'],
  ['uint64', '18446744073709551615', '-1'],
  ['google-datetime', '2024-02-29T10:00:00Z', '2024-02-29'],
])('checks the %s strings of schemas made from Protocol Buffers', (format, good, bad) => {
  const check = compileJsonSchema({ type: 'string', format })
  expect([check(good).length, check(bad).length]).toEqual([0, 1])
})
