import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { z } from 'zod'
import { createControl, memory } from '../../src/index.ts'
import { sqlite } from '../../src/store/sqlite.ts'
import { BOSS, brief, pay, read, scratchFile, setUp } from '../support/door.ts'

test('a store that is deleted in use is not silently made anew', async () => {
  const file = scratchFile()
  const { door, chat, runs } = setUp({ store: sqlite(file) })
  await chat.run(read('a', '1'))
  await door.disable('read', BOSS)
  rmSync(dirname(file), { recursive: true })
  for (const id of ['2', '1', '3']) expect((await chat.run(read('a', id))).status).toBe(id === '1' ? 'ran' : 'denied')
  expect(runs).toHaveLength(1)
})

test('a process with another secret runs nothing, rather than take a retry for a new call', async () => {
  const file = scratchFile()
  await setUp({ store: sqlite(file, { secret: 'a'.repeat(32) }) }).chat.run(read('a', '1'))
  const other = setUp({ store: sqlite(file, { secret: 'b'.repeat(32) }) })
  expect(brief(await other.chat.run(read('a', '1')))).toBe('denied store-failed')
  expect(other.runs).toEqual([])
})

test("a call's id in the log cannot be worked out from guessed arguments", async () => {
  const idIn = async ({ chat, log }) => (await chat.run(read('1234', '1'))) && (await log())[0].call
  expect(await idIn(setUp())).not.toBe(await idIn(setUp()))
})

test('arguments under another name are refused, and arguments as text are read strictly', async () => {
  const { chat, runs } = setUp()
  expect(brief(await chat.run({ tool: 'read', arguments: { text: 'a' } }))).toBe('denied invalid-call')
  expect(brief(await chat.run({ tool: 'read', args: '{"text": "a' }))).toBe('denied truncated')
  expect(brief(await chat.run(undefined))).toBe('denied unknown-tool')
  await chat.run({ tool: 'read', args: '{"text": "b"}' })
  expect(runs).toEqual([{ tool: 'read', args: { text: 'b' } }])
})

test('a misspelt setting in code is an error', async () => {
  expect(() => setUp({ aprover: () => true })).toThrow('Did you mean "approver"')
  expect(() => setUp({ code: { read: { checks: () => 'no' } } })).toThrow('Did you mean "check"')
  expect(() => memory({ auditkey: 'k' })).toThrow('Did you mean "auditKey"')
  const { door, approved, log } = setUp()
  await expect(approved(pay(), { arguments: { amount: 1 } })).rejects.toThrow('no setting "arguments"')
  await expect(log({ since: '2000-01-01' })).rejects.toThrow('valid Date')
  await expect(door.audit.prune('2999-01-01', BOSS)).rejects.toThrow('valid Date')
})

test('an approval does not outlive a change to the schema', async () => {
  const store = memory()
  const withSchema = (amount) =>
    setUp({ store, code: { pay: { args: z.object({ amount, to: z.string().optional() }) } } })
  const id = await withSchema(z.number()).approved(pay(99))
  expect(brief(await withSchema(z.number().max(10)).chat.resume(id))).toBe('denied policy-changed')
})

test('an edit may give a path as the model would', async () => {
  const root = dirname(scratchFile())
  const { chat, approved, runs } = setUp({
    policy: { tools: { wipe: { risk: 'dangerous', args: { file: { path: root } } } } },
  })
  await chat.resume(await approved({ tool: 'wipe', args: { file: 'a.md' } }, { args: { file: 'b.md' } }))
  expect(runs).toEqual([{ tool: 'wipe', args: { file: join(root, 'b.md') } }])
})

test('a result with no JSON form is reported, not turned into {}', async () => {
  const { chat } = setUp({ code: { read: { run: () => new Response('text') } } })
  expect(brief(await chat.run(read()))).toBe('ran result-dropped')
})

test('close waits for a running tool, and takes no more calls', async () => {
  let closing: Promise<{ event: string }[]>
  const { door, chat, log } = setUp({
    code: {
      read: {
        run() {
          setTimeout(() => {
            closing = door.close().then(log)
          })
          return new Promise((done) => setTimeout(done, 20))
        },
      },
    },
  })
  await chat.run(read())
  expect((await closing).map((record) => record.event)).toEqual(['allowed', 'ran'])
  expect(brief(await chat.run(read('b')))).toBe('denied closed')
})

test('close waits for a call that is still being checked', async () => {
  const { door, chat, log } = setUp({ code: { read: { check: () => sleep(20) } } })
  const outcome = chat.run(read())
  await door.close()
  expect((await log()).map(brief)).toEqual(['allowed safe', 'ran safe'])
  expect(brief(await outcome)).toBe('ran safe')
})

test('close ends an open question, so a later yes starts nothing and the call stays pending', async () => {
  let closing: Promise<void>
  const { door, chat, runs } = setUp({
    async approver() {
      closing = door.close()
      await closing
      return true
    },
  })
  expect(brief(await chat.run(pay()))).toBe('pending dangerous')
  await closing
  expect([runs, await door.approvals()]).toMatchObject([[], [{ tool: 'pay' }]])
})

test('a misspelt option of a call is an error', async () => {
  const { chat, runs } = setUp()
  await expect(chat.run(read(), { sigal: AbortSignal.abort() })).rejects.toThrow('Did you mean "signal"?')
  await expect(chat.report('handle', { rows: [] })).rejects.toThrow('no setting "rows"')
  expect(runs).toEqual([])
})

test('createControl says so if it is given the store itself', () => {
  expect(() => createControl(memory())).toThrow('needs a `store`')
})

test('a report whose error is null is a success', async () => {
  const { chat } = setUp()
  const { handle } = await chat.start(read())
  expect(await chat.report(handle, { result: 'Done', error: null })).toMatchObject({ status: 'ran', forModel: 'Done' })
})

test("a store that fails to take the approver's answer is named as the cause", async () => {
  const store = memory()
  const commit = vi.fn(store.commit)
  const approver = () => Boolean(commit.mockRejectedValueOnce(new Error('Full')))
  const { chat } = setUp({ store: { ...store, commit }, approver })
  expect(brief(await chat.run(pay()))).toBe('denied store-failed')
})

test('without the secret, the rows of a conversation do not confirm a guess at an argument', async () => {
  const fingerprints = async () => {
    const { chat, store } = setUp()
    await chat.run(read('1234'))
    return JSON.parse((await store.rows('conversation:'))[0].value).recent
  }
  expect(await fingerprints()).not.toEqual(await fingerprints())
})
