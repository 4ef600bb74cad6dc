// Types flow from a schema to `check` and `run`. `npm run typecheck` compiles this file, and nothing runs it.
import { expectTypeOf } from 'vitest'
import { z } from 'zod'
import { createDoor, type Json, type JsonObject, memory } from '../../src/index.ts'

const door = createDoor({
  policy: { version: 1, tools: {} },
  store: memory(),
  tools: {
    typed: {
      args: z.object({ to: z.string(), size: z.string().transform(Number) }),
      check: (args) => (args.size > 9 ? { ask: args.to } : undefined),
      run: (args) => expectTypeOf(args).toEqualTypeOf<{ to: string; size: number }>(),
    },
    // @ts-expect-error: the schema has no such argument
    wrong: { args: z.object({ to: z.string() }), run: (args) => args.cc },
    plain: { run: (args) => expectTypeOf(args).toEqualTypeOf<JsonObject>() },
    json: { args: { type: 'object' }, run: (args) => expectTypeOf(args).toEqualTypeOf<JsonObject>() },
  },
})

const outcome = await door.conversation({ id: 'chat', user: 'ana' }).run({ tool: 'typed' })
if (outcome.status === 'ran') expectTypeOf(outcome.result).toEqualTypeOf<Json>()
// @ts-expect-error: only a pending outcome has an approval
outcome.approval
