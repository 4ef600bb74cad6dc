import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { CHAIN_START, chainRecord, headKey, LANES_KEY } from '../../src/store/chain.ts'
import { idOf, lineOf, shortHash } from '../../src/store/line.ts'
import { cursorOf, storedLines } from '../../src/store/log.ts'
import { memory } from '../../src/store/memory.ts'
import { transact } from '../../src/store/transaction.ts'
import { verifyLines } from '../../src/store/verify.ts'
import { all, BOSS, STORES, setUp } from '../support/door.ts'

const START = Date.UTC(2027, 0, 1)
const EVENTS = ['allowed', 'asked', 'denied', 'withheld', 'ran']
// The first two share a tag. The others are text that a database may refuse.
const USERS = ['costarring', 'liquid', 'a\0b', '\ud800', '😀'.repeat(500), '']
const CODES = [[], ['safe'], ['budget', 'disabled'], ['disabled'], ['disabled', 'budget', 'expired']]

const record = (store, lane, at, ...events) =>
  transact({ ...store, lane: () => lane, now: () => START + at }, [], (tx) => {
    for (const event of events) tx.record(event)
  })
const change = (store, changes) => store.commit([], () => ({ put: [], remove: [], append: [], ...changes }))

/** 1,200 records in three lanes, written out of the order of time, and a list of them in that order. */
async function filled(store) {
  const written = []
  for (let part = 0; part < 12; part++) {
    const events = Array.from({ length: 100 }, (_, i) => ({
      event: EVENTS[(i + part) % 5],
      user: USERS[i % 6],
      conversation: `c${i % 7}`,
      call: `${part}.${i >> 1}`,
      tool: `t${part % 2}`,
      ...(i % 50 === 0 && { by: 'boss' }),
      reasons: CODES[(i >> 2) % 5].map((code) => ({ code, message: '' })),
    }))
    written.push(...(await record(store, [0, 7, 2][part % 3], ((part * 5) % 6) * 1000, ...events)).records)
  }
  return written.sort((a, b) => a.at.localeCompare(b.at) || (a.lane ?? 0) - (b.lane ?? 0) || a.seq - b.seq)
}

describe.each(STORES)('$name', ({ open }) => {
  test('any query gives what a scan would', async () => {
    expect(shortHash(USERS[0])).toBe(shortHash(USERS[1]))
    const { store, log } = setUp({ store: open() })
    await log()
    const written = await filled(store)
    expect(await log()).toEqual(written)
    const maybe = (values) => fc.option(values, { nil: undefined, freq: 2 })
    const rarely = (...values) => fc.constantFrom(...values, ...values.flatMap(() => [undefined, undefined]))
    const time = maybe(fc.nat(6).map((second) => new Date(START + second * 1000)))
    const fields = fc.record({
      event: rarely(...EVENTS, '\0'),
      user: rarely(...USERS),
      conversation: rarely('c1'),
      tool: rarely('t0'),
      by: fc.constantFrom('boss', ...Array(9)),
      call: fc.constantFrom('3.0', ...Array(9)),
    })
    const rest = [rarely('budget', 'disabled', 'safe', 'none'), time, maybe(fc.nat(1199)), fc.nat(700), fc.boolean()]
    const property = fc.asyncProperty(fields, ...rest, async (exact, code, moment, place, count, backward) => {
      const cursor = place === undefined ? undefined : cursorOf(written[place])
      const range = backward
        ? { since: moment, before: cursor, last: count }
        : { until: moment, after: cursor, first: count }
      const expected = written.filter(
        (one, i) =>
          Object.entries(exact).every(([field, value]) => value === undefined || one[field] === value) &&
          (!code || one.reasons.some((reason) => reason.code === code)) &&
          (!moment || new Date(one.at) >= moment === backward) &&
          (!cursor || (backward ? i < place : i > place)),
      )
      const kept = backward ? expected.slice(Math.max(expected.length - count, 0)) : expected.slice(0, count)
      expect((await log({ ...exact, code, ...range })).map(cursorOf)).toEqual(kept.map(cursorOf))
    })
    await fc.assert(property, { numRuns: 150 })
  })

  test('counts each interval, and refuses a query that makes no sense', async () => {
    const { store, door, log } = setUp({ store: open() })
    await filled(store)
    const query = { since: new Date(START - 2000), until: new Date(START + 3000), step: 2000 }
    const each = (at, n) => ({ at: new Date(START + at).toISOString(), allowed: n, asked: n, denied: n, withheld: n })
    expect(await door.audit.counts(query)).toEqual([each(-2000, 0), each(0, 80), each(2000, 40)])
    expect(await door.audit.counts({ ...query, until: new Date(0) })).toEqual([])
    for (const step of [0, 1, '1h'])
      await expect(door.audit.counts({ ...query, step })).rejects.toMatchObject({ code: 'bad-query' })
    for (const bad of [{ after: '12' }, { last: -1 }, { first: 1, last: 1 }, { user: 7 }])
      await expect(log(bad)).rejects.toMatchObject({ code: 'bad-query' })
  })

  test('lanes verify, export and prune as one log', async () => {
    const { store, door, log } = setUp({ store: open({ auditKey: 'key' }) })
    await filled(store)
    const [head, progress] = [await door.audit.head(), []]
    const intact = { ok: true, records: 1200, head }
    expect(head).toMatch(/^400:\w+,2\/400:\w+,7\/400:\w+$/)
    expect(await door.audit.verify({ head, onProgress: (now) => progress.push(now) })).toMatchObject(intact)
    expect(progress).toEqual([0, 1000, 1200].map((checked) => ({ checked, total: 1200 })))
    const lines = (await all(storedLines(store))).map((line) => line.text)
    const options = { head, auditKey: 'key' }
    expect(await verifyLines(lines, options)).toMatchObject(intact)
    expect(await verifyLines(lines.slice(0, 800), options)).toMatchObject({ code: 'cut-off', lane: 7 })
    expect(await door.audit.prune(new Date(START + 4500), BOSS)).toBe(800)
    expect(await door.audit.verify({ head })).toMatchObject({ ok: true, records: 402, pruned: 800 })
    expect(await log()).toHaveLength(402)
  })

  test.each([
    [[], 'cut-off'],
    [[headKey(3)], 'bad-head'],
    [[headKey(3), LANES_KEY], 'bad-head'],
  ])('the removal of a whole lane shows, also with %j', async (remove, code) => {
    const { store, door } = setUp({ store: open({ auditKey: 'key' }) })
    for (const lane of [0, 3]) await record(store, lane, 0, { event: 'ran' })
    await change(store, { remove, prune: { from: idOf(3, 0), through: idOf(3, 1) } })
    expect(await door.audit.verify()).toMatchObject({ ok: false, code })
    await record(store, 3, 0, { event: 'ran' }).catch(() => {})
    expect((await door.audit.verify()).ok).toBe(false)
  })

  test.each([{ user: shortHash('bob') }, { at: 5 }, { event: 'allowed' }, { codes: null }])(
    'an index that says %j against the text shows, and is not believed',
    async (lie) => {
      const { store, door, log } = setUp({ store: open() })
      await record(store, 0, 0, { event: 'denied', user: 'ana', reasons: [{ code: 'budget', message: '' }] })
      const [line] = await store.lines(0, 1)
      await change(store, { prune: { from: 0, through: 1 } })
      await change(store, { append: [{ ...line, ...lie }] })
      expect(await door.audit.verify()).toMatchObject({ code: 'bad-index', seq: 1 })
      for (const query of [{ user: 'bob' }, { until: new Date(9) }, { event: 'allowed' }])
        expect(await log(query)).toEqual([])
    },
  )

  test('a record that spells a verdict does not stand in for one', async () => {
    const { store, door, log } = setUp({ store: open() })
    await log()
    await record(store, 0, 0, { event: 'denied' }, { event: 'denied' })
    const { head } = await door.audit.verify()
    const event = { event: 'allowed', at: new Date(START).toISOString(), ok: true }
    const forged = chainRecord(event, { lane: 0, last: CHAIN_START }, undefined)
    await change(store, { prune: { from: 0, through: 1 } })
    await change(store, { append: [lineOf(forged.record, forged.text)] })
    const edited = { ok: false, code: 'edited', seq: 1 }
    expect(await door.audit.verify({ head })).toMatchObject(edited)
    expect(await verifyLines([forged.text], { head })).toMatchObject(edited)
  })

  test('following misses no record that lands late with an earlier time', async () => {
    const { store, door } = setUp({ store: open() })
    await record(store, 0, 9000, { event: 'ran', user: 'old' }, { event: 'ran', user: 'a' })
    const stop = new AbortController()
    const followed = door.audit.follow({ event: 'ran', last: 1 }, stop)[Symbol.asyncIterator]()
    expect((await followed.next()).value.user).toBe('a')
    await record(store, 4, 0, { event: 'denied' }, { event: 'ran', user: 'b' })
    expect((await followed.next()).value.user).toBe('b')
    stop.abort()
    expect((await followed.next()).done).toBe(true)
  })
})

describe('records that are each signed with the right key', () => {
  /** The text of a log that holds these events, and its head after each of them. */
  async function logOf(...events) {
    const { store, door } = setUp({ store: memory({ auditKey: 'key' }) })
    const heads = []
    for (const event of events) {
      await record(store, 0, 0, { event })
      heads.push(await door.audit.head())
    }
    return { store, door, heads, lines: (await all(storedLines(store))).map(({ text }) => text) }
  }

  test('do not verify if they come from two logs', async () => {
    const [one, other] = [await logOf('denied', 'ran'), await logOf('allowed', 'ran')]
    const mixed = [other.lines[0], one.lines[1]]
    expect(await verifyLines(mixed, { auditKey: 'key' })).toMatchObject({ code: 'edited', seq: 1 })
  })

  test("do not verify if they start right after another log's head", async () => {
    const [one, other] = [await logOf('denied', 'ran'), await logOf('allowed')]
    const verify = (head) => verifyLines(one.lines.slice(1), { head, auditKey: 'key' })
    expect([await verify(one.heads[0]), await verify(other.heads[0])]).toMatchObject([
      { ok: true, pruned: 1 },
      { code: 'head-mismatch' },
    ])
  })

  test('do not verify under a head that was put back to an earlier one', async () => {
    const { store, door } = await logOf('allowed')
    const earlier = await store.rows(headKey(0))
    await record(store, 0, 0, { event: 'ran' })
    await change(store, { put: earlier })
    expect(await door.audit.verify()).toMatchObject({ code: 'head-mismatch', seq: 2 })
  })

  test('do not verify in a store that has lost its first one', async () => {
    const { store, door } = await logOf('allowed', 'ran')
    await change(store, { prune: { from: 0, through: 1 } })
    expect(await door.audit.verify()).toMatchObject({ code: 'missing', seq: 1 })
  })
})

test('a transaction that a store makes after it has reported a failure changes nothing', async () => {
  const store = memory()
  let late: () => Promise<unknown>
  const commit = async (...given) => {
    late = async () => store.commit(...given)
    throw new Error('No answer')
  }
  await expect(record({ ...store, commit }, 0, 0, { event: 'allowed' })).rejects.toThrow('No answer')
  await expect(late()).rejects.toThrow('given up')
  expect(await all(storedLines(store))).toEqual([])
})
