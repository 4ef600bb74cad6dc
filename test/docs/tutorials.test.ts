// The gateway's tutorial needs Python's openai package, so test/real/gateway-python.real.ts follows that one.
import { expect, test } from 'vitest'
import { follow } from './tutorial.ts'

test.each(['support-agent', 'coding-agent'])(
  'each step of the tutorial %s does what it says',
  async (name) => expect(await follow(`docs/tutorials/${name}.md`)).toBeGreaterThan(3),
  120_000,
)
