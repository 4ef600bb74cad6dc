import { type } from 'arktype'
import * as v from 'valibot'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import * as mini from 'zod/mini'
import { z as z3 } from 'zod/v3'
import { compileJsonSchema, compileSchema, toJsonSchema } from '../../src/schema/index.ts'

async function outcome(schema, value) {
  const checked = await compileSchema(schema)(value)
  return 'value' in checked ? checked.value : checked.problems.map(({ path, message }) => `${path} ${message}`)
}

const zod = (z) =>
  z.object({
    n: z.number().max(200),
    rows: z.array(z.object({ id: z.string() })).optional(),
    map: z.record(z.string(), z.any()).optional(),
  })

describe.each([
  ['zod 4', zod(z)],
  ['zod 3', zod(z3)],
  [
    'zod/mini',
    mini.object({
      n: mini.number().check(mini.lte(200)),
      rows: mini.optional(mini.array(mini.object({ id: mini.string() }))),
      map: mini.optional(mini.record(mini.string(), mini.any())),
    }),
  ],
  [
    'valibot',
    v.object({
      n: v.pipe(v.number(), v.maxValue(200)),
      rows: v.optional(v.array(v.object({ id: v.string() }))),
      map: v.optional(v.record(v.string(), v.any())),
    }),
  ],
  [
    'arktype',
    type({
      n: 'number <= 200',
      'rows?': type({ id: 'string' })
        .narrow(() => true)
        .array(),
      'map?': 'Record<string, unknown>',
    }),
  ],
])('%s', (_, schema) => {
  test('passes good values at once, records included', () => {
    const value = { n: 1, rows: [{ id: 'a' }], map: { any: { thing: 1 } } }
    expect(compileSchema(schema)(value)).toEqual({ value })
  })
  test.each([
    [
      { n: 1, rows: [{ id: 'a', x: 1 }], toString: 1 },
      ['rows[0].x is not a listed name, so leave it out', 'toString is not a listed name, so leave it out'],
    ],
    [{}, ['n is required']],
    [{ n: 201 }, ['n must be at most 200']],
    [{ n: 'secret' }, ['n must be a number']],
  ])('refuses %j', async (value, problems) => {
    expect(await outcome(schema, value)).toEqual(problems)
  })
})

const rename = ({ a }) => ({ b: a })
const lift = ({ a, ...rest }) => ({ b: a, ...rest })
test.each([
  ['zod 4', z.object({ a: z.number() }).transform(rename)],
  ['zod 4, async', z.object({ a: z.number() }).transform(async (value) => rename(value))],
  ['zod 4, preprocess', z.preprocess(lift, z.object({ b: z.number() }))],
  [
    'zod 4, record first',
    z
      .record(z.string(), z.any())
      .pipe(z.object({ a: z.number() }))
      .transform(rename),
  ],
  ['zod 3', z3.object({ a: z3.number() }).transform(rename)],
  ['zod 3, preprocess', z3.preprocess(lift, z3.object({ b: z3.number() }))],
  [
    'valibot',
    v.pipe(
      v.lazy(() => v.object({ a: v.number() })),
      v.transform(rename),
    ),
  ],
  ['valibot, preprocess', v.pipe(v.any(), v.transform(lift), v.object({ b: v.number() }))],
  ['arktype', type({ a: 'number' }).pipe(rename)],
])('renaming works and still refuses strangers: %s', async (_, schema) => {
  expect(await outcome(schema, { a: 1 })).toEqual({ b: 1 })
  expect(await outcome(schema, { a: 1, x: 1 })).toEqual(['x is not a listed name, so leave it out'])
})

test.each([z.looseObject({}), z3.object({}).passthrough(), v.looseObject({})])('loose object %#', async (schema) => {
  expect(await outcome(schema, { x: 1 })).toEqual({ x: 1 })
})

test.each([
  z.strictObject({ a: z.number() }),
  v.strictObject({ a: v.number() }),
  z.union([z.object({ a: z.number() }), z.object({ x: z.number() })]),
  v.union([v.object({ a: v.number() }), v.object({ x: v.number() })]),
  z.intersection(z.object({ a: z.number() }), z.object({ b: z.number().default(1) })),
  { '~standard': { version: 1, vendor: 'other', validate: ({ a }) => ({ value: { a } }) } },
])('names the unknown key once %#', async (schema) => {
  expect(await outcome(schema, { a: 1, x: 1 })).toEqual(['x is not a listed name, so leave it out'])
})

test.each([
  z3.enum(['a']),
  z3.literal('a'),
  z.string().refine(() => false, { error: ({ input }) => `${input} is bad` }),
  v.picklist(['a']),
  v.pipe(v.string(), v.email()),
  type("'a' | 'b'"),
  type('string.email'),
])('never quotes the value %#', async (schema) => {
  const problems = await outcome(schema, 'secret')
  expect(problems).toEqual([expect.not.stringContaining('secret')])
})

test('leaves its input alone, and lets a throw through', async () => {
  const input = { a: { b: 1 } }
  await outcome(
    z.any().transform((value) => delete value.a.b),
    input,
  )
  expect(input).toEqual({ a: { b: 1 } })
  await expect(
    outcome(
      v.custom(() => JSON.parse('')),
      1,
    ),
  ).rejects.toThrow(SyntaxError)
})

test('toJsonSchema gives an enforceable input side, where offered', () => {
  const schema = z.object({ to: z.email(), id: z.cuid2(), wait: z.iso.duration(), n: z.string().transform(Number) })
  const check = compileJsonSchema(toJsonSchema(schema))
  expect(check({ to: 'a@example.com', id: 'abc', wait: 'PT1H', n: '1' })).toEqual([])
  expect(toJsonSchema(v.string())).toBeUndefined()
})

test.each([
  [z.string().refine(() => false, 'Pick a weekday'), "does not pass the tool's own check (Pick a weekday)"],
  [mini.string().check(mini.refine(() => false, { message: 'No' })), "does not pass the tool's own check (No)"],
  [
    v.pipe(
      v.string(),
      v.check(() => false, 'Pick a weekday'),
    ),
    "does not pass the tool's own check (Pick a weekday)",
  ],
  [
    z.string().superRefine((x, ctx) => ctx.addIssue({ code: 'custom', message: x.slice(1) })),
    "does not pass the tool's own check",
  ],
  [z.string().regex(/^\d+$/), 'must match /^\\d+$/'],
  [z.string().startsWith('ord_'), 'must start with "ord_"'],
])('says what the schema asks for, in words that it fixed beforehand %#', async (day, message) => {
  const schema = day.kind === 'schema' ? v.object({ day: v.optional(day) }) : z.object({ day: z.optional(day) })
  expect(await outcome(schema, { day: 'secret' })).toEqual([`day ${message}`])
})
