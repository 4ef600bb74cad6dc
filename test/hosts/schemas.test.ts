import { expect, test } from 'vitest'
import { z } from 'zod'
import { oncePerSchema } from '../../src/hosts/frameworks/schemas.ts'
import { toJsonSchema } from '../../src/schema/index.ts'

const convert = oncePerSchema(toJsonSchema)

test('a zod schema is converted once', () => {
  const schema = z.object({ amount: z.number() })
  expect(convert(schema)).toEqual(toJsonSchema(schema))
  expect(convert(schema)).toBe(convert(schema))
})

test('a default that a function makes is never stale', () => {
  let day = 'Monday'
  const schema = z.object({ day: z.string().default(() => day) })
  convert(schema)
  day = 'Tuesday'
  expect(convert(schema)).toMatchObject({ properties: { day: { default: 'Tuesday' } } })
})
