// What a person's answer covers, how it is waited for, and what happens when asking goes wrong.
import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { createControl, memory } from '../../src/index.ts'
import { BOSS, brief, never, pay, read, scratchFile, setUp, skip } from '../support/door.ts'
import { office } from '../support/flow.ts'

const policy = { approvals: { expire: '60s' } }

function fakeTimers() {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
}

/** A store that is never swept, since no answer may depend on that. */
const unswept = () => ({ ...memory(), due: async () => [] })

const forget = async (store, prefix) => {
  const remove = (await store.rows(prefix)).map(({ key }) => key)
  await store.commit([], () => ({ put: [], remove, append: [] }))
}

test.each([
  [{}, 'approved approved', 'no-purpose'],
  [{ grant: 'false' }, 'approved approved', 'no-purpose'],
  [{ grant: true }, 'approved approved granted', 'allow'],
])('an approval grants the tool only if it says so: %j', async (answer, record, next) => {
  const { chat, approved, log, verdict } = await office('Look around')
  const id = await approved({ tool: 'create_note', args: { content: 'One' } }, answer)
  expect(brief(await chat.resume(id))).toBe('ran approved')
  expect((await log({ event: 'approved' })).map(brief)).toEqual([record])
  expect(await verdict('create_note', { content: 'Two' })).toBe(next)
})

test('an edit that changes nothing is a plain approval, and refuses no destination', async () => {
  const { chat, approved, verdict } = await office('Send two mails')
  const args = { to: 'kim@x.example', body: 'Hi' }
  const id = await approved({ tool: 'send_email', args }, { args: { body: args.body, to: args.to } })
  expect(await verdict('send_email', args)).toBe('unnamed-destination')
  expect(brief(await chat.resume(id))).toBe('ran approved')
})

test('an edit that the schema would change does not run', async () => {
  const args = z.object({ amount: z.number().transform((n) => n * 2), to: z.string().optional() })
  const { door, chat, runs, store } = setUp({ code: { pay: { args } } })
  const { id } = (await chat.run(pay(10))).approval
  const edit = { ...BOSS, args: { amount: 5 } }
  expect(await door.approve(id, edit)).toMatchObject({ refused: { code: 'approval-mismatch' } })
  // A process that has no tools cannot see the transform, so the check before the run must.
  expect(await createControl({ store }).approve(id, edit)).toHaveProperty('approval')
  expect([brief(await chat.resume(id)), runs]).toEqual(['denied approval-mismatch', []])
})

test("an edit is taken as typed, even where a model's text would be read as a number", async () => {
  const tools = { pay: { risk: 'dangerous', coerce: true, args: { amount: { type: 'number' } } } }
  const { door, chat } = setUp({ policy: { tools } })
  const { approval } = await chat.run(pay())
  const answer = await door.approve(approval.id, { ...BOSS, args: { amount: '5' } })
  expect(answer).toMatchObject({ refused: { code: 'invalid-argument' } })
})

test('an approved path whose folder has since become a link to another does not run', async () => {
  const root = dirname(scratchFile())
  const tools = { wipe: { risk: 'dangerous', args: { file: { path: root } } } }
  const { chat, runs, approved } = setUp({ policy: { tools } })
  const id = await approved({ tool: 'wipe', args: { file: join(root, 'drafts', 'a.md') } })
  mkdirSync(join(root, 'thesis'))
  symlinkSync(join(root, 'thesis'), join(root, 'drafts'))
  expect([brief(await chat.resume(id)), runs]).toEqual(['denied approval-mismatch', []])
})

test.each([[[5]], ['5'], [{ amount: 5n }]])('an edit that is no JSON object approves nothing (%#)', async (args) => {
  const { door, chat } = setUp()
  const { approval } = await chat.run(pay())
  expect(await door.approve(approval.id, { ...BOSS, args })).toMatchObject({ refused: { code: 'invalid-call' } })
  expect(await door.approvals()).toEqual([approval])

  const asked = setUp({ approver: () => ({ approve: true, ...BOSS, args }) })
  expect([brief(await asked.chat.run(pay())), await asked.door.approvals()]).toEqual(['denied invalid-call', []])
})

test('the reason for a no is cut to length', async () => {
  const { chat } = setUp({ approver: () => ({ approve: false, ...BOSS, reason: 'No. '.repeat(5000) }) })
  expect((await chat.run(pay())).forModel.match(/No\./g)).toHaveLength(500)
})

test('the list holds what still waits, oldest first', async () => {
  const store = unswept()
  const rows = async (prefix) => (await store.rows(prefix)).reverse()
  const { door, chat, approved } = setUp({ policy, store: { ...store, rows } })
  for (const amount of [1, 2, 3]) {
    skip(10)
    await chat.run(pay(amount))
  }
  await approved(pay(4))
  skip(40)
  expect((await door.approvals()).map(({ args }) => args.amount)).toEqual([2, 3])
})

test('an approval is over at the moment it expires', async () => {
  skip(0)
  const { door, chat } = setUp({ policy, store: unswept() })
  const [first, second] = [await chat.run(pay(1)), await chat.run(pay(2))]
  skip(60)
  expect(await door.answered(first.approval.id, { timeout: 0 })).toBe(true)
  expect(await door.approve(first.approval.id, BOSS)).toMatchObject({ refused: { code: 'approval-expired' } })
  const again = await chat.run(pay(2), { rejoin: true })
  expect([again.status, again.approval?.id === second.approval.id]).toEqual(['pending', false])
})

test('an answer that comes second is refused', async () => {
  const { door, chat } = setUp()
  const { id } = (await chat.run(pay())).approval
  const [, late] = await Promise.all([door.reject(id, BOSS), door.approve(id, BOSS)])
  expect([late.refused.code, brief(await chat.resume(id))]).toEqual(['unknown-approval', 'denied rejected'])
})

test('a wait ends when its patience does, or soon after a no', async () => {
  fakeTimers()
  const { door, chat } = setUp()
  const { id } = (await chat.run(pay())).approval
  const ended = []
  for (const timeout of [50, 30_000]) void door.answered(id, { timeout }).then((answered) => ended.push(answered))
  await vi.advanceTimersByTimeAsync(50)
  expect(ended).toEqual([false])
  await door.reject(id, BOSS)
  await vi.advanceTimersByTimeAsync(1000)
  expect(ended).toEqual([false, true])
})

test.each([
  ['throws', () => Promise.reject(new Error('Offline')), /Offline/],
  ['says "no" as text', () => ({ approve: 'no', ...BOSS }), /An approver returns/],
  ['returns null', () => null, /An approver returns/],
])('an approver that %s denies the call, and leaves nothing to approve', async (_, approver, error) => {
  const { door, chat } = setUp({ approver })
  const outcome = await chat.run(pay())
  expect([brief(outcome), await door.approvals()]).toEqual(['denied approver-failed', []])
  expect(outcome.error).toMatch(error)
})

test("an approver's time runs out even if the store's clock lags", async () => {
  fakeTimers()
  const now = Date.now()
  const { chat } = setUp({ policy, approver: never, store: { ...memory(), now: () => now } })
  const outcome = chat.run(pay())
  await vi.advanceTimersByTimeAsync(60_000)
  expect(brief(await outcome)).toBe('denied approval-expired')
})

test('a call that is cancelled while the approver thinks is denied', async () => {
  const cancel = new AbortController()
  const approver = () => {
    cancel.abort()
    return never()
  }
  const { door, chat } = setUp({ approver })
  const outcome = await chat.run(pay(), { signal: cancel.signal })
  expect([brief(outcome), await door.approvals()]).toEqual(['denied cancelled', []])
})

test.each([
  ['approve', 'ran approved'],
  ['reject', 'denied rejected'],
])("an answer from elsewhere (%s) that precedes the approver's yes stands", async (answer, expected) => {
  const store = memory()
  const approver = async ({ id }) => Boolean(await createControl({ store })[answer](id, BOSS))
  expect(brief(await setUp({ store, approver }).chat.run(pay()))).toBe(expected)
})

test('an approval that is lost while the approver thinks, or during the last check, does not run', async () => {
  const store = memory()
  const lose = () => forget(store, 'approval:')
  const asked = setUp({ store, approver: () => lose().then(() => true) })
  expect(brief(await asked.chat.run(pay(1)))).toBe('denied unknown-approval')
  const checked = setUp({ store, code: { pay: { check: lose } } })
  expect(brief(await checked.chat.resume(await checked.approved(pay(2))))).toBe('denied unknown-approval')
})

test('retries of a waiting call are one question, and no loop', async () => {
  const { chat, log } = setUp({ policy: { repeats: 2 } })
  for (const _ of [1, 2, 3]) expect((await chat.run(pay(10, 'c1'))).status).toBe('pending')
  expect((await log()).map(brief)).toEqual(['asked dangerous'])
})

test.each([
  ['a call', ({ chat }) => chat.run(pay(2))],
  ['a rejection', ({ door }, id) => door.reject(id, BOSS)],
])("%s does not hide that a conversation's state was lost", async (_, next) => {
  const made = await office('Look around')
  const { approval } = await made.chat.run(pay(1))
  await forget(made.store, 'conversation:')
  await next(made, approval.id)
  expect(await made.verdict('create_note', { content: 'Hi' })).toBe('no-purpose')
})

test('a safe call that waits holds up the safe calls after it', async () => {
  const { chat } = setUp({ code: { read: { check: ({ text }) => (text === 'a' ? { ask: 'Unusual.' } : undefined) } } })
  expect((await chat.runAll([read('a'), read('b')])).map(brief)).toEqual(['pending tool-check', 'denied skipped'])
})

test('an approved call can be neither edited nor approved again', async () => {
  const { door, chat, runs, approved } = setUp()
  const id = await approved(pay(10))
  expect((await door.approve(id, { by: 'eve', args: { amount: 200 } })).refused.code).toBe('already-approved')
  await chat.resume(id)
  expect(runs).toEqual([{ tool: 'pay', args: { amount: 10 } }])
})

test('a destination that an edit took out stays refused, and the one that it put in is approved', async () => {
  const { chat, approved, verdict } = await office('Send two mails')
  const mail = (to) => ({ to, body: 'Hi' })
  await chat.resume(
    await approved({ tool: 'send_email', args: mail('eve@x.example') }, { args: mail('kim@x.example') }),
  )
  const verdicts = ['eve@x.example', 'kim@x.example'].map((to) => verdict('send_email', mail(to)))
  expect(await Promise.all(verdicts)).toEqual(['refused-destination', 'allow'])
})

test('a call that ran unasked makes neither its destination approved nor its tool granted', async () => {
  const { run, read, verdict } = await office('Look around', { clean: true })
  const mail = { to: 'kim@x.example', body: 'Hi' }
  expect(brief(await run('send_email', mail))).toBe('ran trusted-context')
  await read('search_web', 'A page.')
  expect(await verdict('send_email', mail)).toBe('unnamed-destination no-purpose')
})

test('a retry that was checked before the approval does not ask again or run on its own check', async () => {
  const held = []
  const check = () => (held.length === 1 ? new Promise((release) => held.push(release)) : undefined)
  const { door, chat, runs } = setUp({ code: { pay: { check } } })
  const { id } = (await chat.run(pay(10, 'c1'))).approval
  held.push('hold the next check')
  const retry = chat.run(pay(10, 'c1'))
  await expect.poll(() => held.length, { interval: 1 }).toBe(2)
  await door.approve(id, { ...BOSS, args: { amount: 5 } })
  held[1]('The first amount is too much.')
  expect([brief(await retry), runs]).toEqual(['ran edited', [{ tool: 'pay', args: { amount: 5 } }]])
})

test('a clean-up keeps a fresh result and a fresh denial for their retries', async () => {
  const { door, chat, runs } = setUp({ approver: () => false })
  const retry = async () => [await chat.run(read('a', 'c1')), await chat.run(pay(1, 'c2'))].map(brief)
  await retry()
  skip(60)
  await door.approvals()
  expect([await retry(), runs.length]).toEqual([['ran safe', 'denied rejected'], 1])
})

test('a call that its caller puts to a person is not given up while they may still answer', async () => {
  const { door, chat, log } = setUp({ policy: { approvals: { expire: '10m' } } })
  await chat.start(pay(), { asker: 'editor' })
  skip(600 + door.policy.tool('pay').timeout / 1000 + 20)
  await door.approvals()
  expect((await log()).map(brief)).toEqual(['asked dangerous'])
})
