// A clock that jumps a year ahead and back may lose what expires. It must never let a call run twice.
import { describe, expect, test } from 'vitest'
import { BOSS, brief, handleOf, MAIL, pay, read, STORES, setUp, skip } from '../support/door.ts'

const YEAR = 365 * 86_400

/** Moves the clock a year ahead, lets the door clean up and do `meanwhile`, and moves it back. */
async function jump(door, meanwhile = async () => {}) {
  skip(YEAR)
  await door.approvals()
  const result = await meanwhile()
  skip(-YEAR)
  return result
}

describe.each(STORES)('on $name', ({ open }) => {
  test('a call that ran does not run again, though its result is lost', async () => {
    const { door, chat, runs, approved } = setUp({ store: open() })
    const approval = await approved(pay(10, 'paid'))
    await chat.resume(approval)
    await chat.run(read('a', 'looked'))
    const retry = async () => [
      await chat.resume(approval),
      await chat.run(pay(10, 'paid')),
      await chat.run(read('a', 'looked')),
    ]
    const outcomes = [...(await jump(door, retry)), ...(await retry())]
    expect(outcomes.map(brief)).toEqual(Array(6).fill('ran result-expired'))
    expect(runs).toHaveLength(2)
    expect(await door.audit.verify()).toMatchObject({ ok: true })
  })

  test('a call that is running does not start again, and its end is still recorded', async () => {
    let finish = (_result) => {}
    const store = open()
    const { door, chat, runs } = setUp({ store, code: { read: { run: () => new Promise((end) => (finish = end)) } } })
    const other = setUp({ store: { ...store, close: async () => {} } })
    const first = chat.run(read('a', 'slow'))
    await expect.poll(() => runs.length).toBe(1)
    expect(brief(await jump(door, () => other.chat.run(read('a', 'slow'))))).toBe('failed outcome-unknown')
    finish('found')
    expect([(await first).result, (await other.chat.run(read('a', 'slow'))).result]).toEqual(['found', 'found'])
    expect(other.runs).toEqual([])
  })

  test('an unused approval is lost, and does not come back with the clock', async () => {
    const { door, chat, runs, approved } = setUp({ store: open() })
    const approval = await approved()
    await jump(door)
    expect([brief(await chat.resume(approval)), runs]).toEqual(['denied approval-expired', []])
  })

  test('a question that was opened a year ahead does not stay open for a year', async () => {
    const { door, chat, runs, approved } = setUp({ store: open() })
    const [approval, pending] = await jump(door, async () => [await approved(pay(1)), await chat.run(pay(2))])
    expect(await door.approvals()).toEqual([])
    expect(await door.approve(pending.approval.id, BOSS)).toMatchObject({ refused: { code: 'approval-expired' } })
    expect([brief(await chat.resume(approval)), runs]).toEqual(['denied approval-expired', []])
  })

  test('what was used a year ahead counts for one window, and not for a year', async () => {
    const limits = [{ max: 1, per: '1m' }]
    const { door, chat } = setUp({ store: open(), policy: { tools: { look: { risk: 'safe', limits } } } })
    const look = () => chat.run({ tool: 'look' }).then(brief)
    expect([await jump(door, look), await look()]).toEqual(['ran safe', 'denied rate-limit'])
    skip(61)
    expect(await look()).toBe('ran safe')
  })

  test('a budget with no window, a switch and the mark of untrusted text all stay', async () => {
    const tools = { once: { risk: 'safe', limits: [{ max: 1 }] }, mail: MAIL }
    const { door, chat } = setUp({ store: open(), policy: { tools } })
    await chat.run({ tool: 'once' })
    await door.disable('pay', BOSS)
    await jump(door)
    const calls = [{ tool: 'once' }, pay(), { tool: 'mail', args: { to: 'kim@example.com' } }]
    const outcomes = await chat.runAll(calls, { independent: true })
    expect(outcomes.map(brief)).toEqual(['denied budget', 'denied disabled', 'pending untrusted-context'])
  })

  test('a placeholder that was lost is refused, and never sent as text', async () => {
    const { door, chat } = setUp({ store: open(), policy: { tools: { mail: MAIL } } })
    const to = await handleOf(chat, 'Write to kim@example.com')
    await jump(door)
    expect(brief(await chat.run({ tool: 'mail', args: { to } }))).toBe('denied unknown-placeholder')
  })
})

test('retention prunes old records and keeps recent ones', async () => {
  const { door, chat, log } = setUp({ policy: { retention: { log: '10d' } } })
  await chat.run(read('a', 'old'))
  skip(6 * 86_400)
  await chat.run(read('b', 'recent'))
  skip(6 * 86_400)
  await door.approvals()
  expect((await log({ event: 'ran' })).map(({ id }) => id)).toEqual(['recent'])
})
