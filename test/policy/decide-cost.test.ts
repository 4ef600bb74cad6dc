import { expect, test, vi } from 'vitest'
import { decide, definePolicy } from '../../src/policy/index.ts'

test("a safe tool's values are read for tracing only after untrusted text", () => {
  const policy = definePolicy({ version: 1, tools: { look: { risk: 'safe', args: { to: { recipient: '*' } } } } })
  const valuesOf = vi.fn(policy.tool('look').valuesOf)
  const watched = { ...policy, tool: (name) => ({ ...policy.tool(name), valuesOf }) }
  const call = { tool: 'look', args: { to: 'ana@example.com' } }
  expect(decide(watched, call).decision).toBe('allow')
  expect(valuesOf).not.toHaveBeenCalled()
  expect(decide(watched, call, { untrusted: true }).decision).toBe('ask')
  expect(valuesOf).toHaveBeenCalledOnce()
})
