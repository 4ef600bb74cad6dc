import fc from 'fast-check'
import { expect, test } from 'vitest'
import { setUp } from '../support/door.ts'

const near = ['Read', 'read ', 'read\0', 'reаd', '*', '', 'constructor', '__proto__', ['read'], { toString: 1 }]
const tool = fc.oneof({ arbitrary: fc.constant('read'), weight: 2 }, fc.constantFrom(...near), fc.jsonValue())
const key = fc.constantFrom('text', 'text', 'Text', 'constructor', '__proto__', 'toString', '')
const entries = fc.array(fc.tuple(key, fc.oneof(fc.string(), fc.jsonValue())), { maxLength: 2 })
// Text is read as JSON first, which promise 2 covers.
const other = fc.jsonValue().filter((value) => typeof value !== 'string')
const args = fc.oneof({ arbitrary: entries.map(Object.fromEntries), weight: 3 }, other)

test('promise 1: only what is listed runs', async () => {
  const property = fc.asyncProperty(fc.record({ id: fc.jsonValue(), tool, args }), async (call) => {
    const { chat, runs } = setUp({ approver: () => true })
    const listed =
      call.tool === 'read' &&
      Object.prototype.toString.call(call.args) === '[object Object]' &&
      Object.entries(call.args).every(([name, value]) => name === 'text' && typeof value === 'string')
    expect((await chat.check(call)).decision).toBe(listed ? 'allow' : 'deny')
    expect((await chat.run(call)).status).toBe(listed ? 'ran' : 'denied')
    expect(runs).toEqual(listed ? [{ tool: 'read', args: call.args }] : [])
  })
  await fc.assert(property, { numRuns: 500 })
})
