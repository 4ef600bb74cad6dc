import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { memory } from '../../src/store/memory.ts'
import { transact } from '../../src/store/transaction.ts'
import { BOSS, brief, never, read, STORES, setUp, skip } from '../support/door.ts'

const write = (store, changes) => store.commit([], () => ({ put: [], remove: [], append: [], ...changes }))
const row = (key, due = null) => ({ key, value: JSON.stringify(`${key} é😀\0\ud800`), due })

test('a commit that comes after its caller was told that it failed does not happen', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const store = memory()
  const commit = (...job) => new Promise((resolve) => setTimeout(resolve, 60_000)).then(() => store.commit(...job))
  const outcome = setUp({ store: { ...store, commit } }).chat.run(read())
  await vi.advanceTimersByTimeAsync(120_000)
  expect(brief(await outcome)).toBe('denied store-failed')
  expect(await store.lines(0, 9)).toEqual([])
})

test('sweeps do not pile up behind a store that hangs', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const due = vi.fn(never)
  const { chat } = setUp({ store: { ...memory(), due } })
  for (let second = 0; second < 10; second++) {
    await chat.run(read(String(second)))
    await vi.advanceTimersByTimeAsync(1000)
  }
  await vi.advanceTimersByTimeAsync(600_000)
  expect(due).toHaveBeenCalledTimes(2)
})

describe.each(STORES)('$name', ({ open }) => {
  test('keeps, finds and removes rows', async () => {
    const store = open()
    await write(store, { put: [row('a:1', 30), row('a:😀', 2 ** 45), row('b:1', 10), row('a:gone', 1), row('c')] })
    await write(store, { remove: ['a:gone'] })
    expect(await store.rows('a:')).toEqual([row('a:1', 30), row('a:😀', 2 ** 45)])
    expect(await store.due(2)).toMatchObject([{ key: 'b:1', due: 10 }, { key: 'a:1' }])
  })

  test('runs transactions one at a time, and one that throws leaves nothing and spoils no other', async () => {
    const store = open()
    const count = (_, i) =>
      transact(store, ['n'], (tx) => {
        tx.set('n', (tx.get('n') ?? 0) + 1)
        tx.record({ event: 'ran' })
        if (i % 10 === 0) throw new Error('no')
      })
    await Promise.allSettled(Array.from({ length: 100 }, count))
    expect(await store.rows('n')).toMatchObject([{ value: '90' }])
    expect(await store.lines(0, 999)).toHaveLength(90)
  })

  test('pruning keeps the log verifiable, and is itself on record', async () => {
    const { door, chat, log } = setUp({ store: open({ auditKey: 'key' }) })
    await chat.run(read('old'))
    const early = await door.audit.head()
    await chat.run(read('older'))
    skip(60)
    await chat.run(read('new'))
    expect(await door.audit.prune(new Date(), BOSS)).toBe(4)
    expect((await log()).map(brief)).toEqual(['allowed safe', 'ran safe', 'pruned pruned'])
    expect(await door.audit.verify()).toMatchObject({ ok: true, records: 3, pruned: 4, keyed: true })
    expect(await door.audit.verify({ head: early })).toMatchObject({ ok: false, code: 'head-pruned' })
  })

  test('pruning that another process overtakes is not taken for damage', async () => {
    const other = setUp({ store: open() })
    await other.chat.run(read())
    skip(60)
    const lines = async (...range) => {
      await other.door.audit.prune(new Date(), BOSS)
      return other.store.lines(...range)
    }
    const { door } = setUp({ store: { ...other.store, lines } })
    expect(await door.audit.prune(new Date(), BOSS)).toBe(0)
    expect(await door.audit.verify()).toMatchObject({ ok: true, pruned: 2 })
  })

  test('large results expire a few at a time', async () => {
    const store = open()
    let most = 0
    const commit = (keys, change) =>
      store.commit(keys, (rows) => {
        most = Math.max(most, JSON.stringify(rows).length)
        return change(rows)
      })
    const code = { read: { run: () => 'word '.repeat(400_000) } }
    const { door, chat } = setUp({ store: { ...store, commit }, code, policy: { retention: { results: '1h' } } })
    for (const text of 'abcde') await chat.run(read(text))
    skip(7200)
    await door.approvals()
    expect(JSON.stringify(await store.rows('call:'))).not.toContain('sealed')
    expect(most).toBeLessThan(6_000_000)
  })

  test('retention drops old results and records, and the call still cannot run again', async () => {
    const policy = { retention: { results: '1h', log: '1d' } }
    const { door, chat, runs, store, log } = setUp({ store: open(), policy })
    await chat.run(read('a', 'c1'))
    skip(2 * 86_400)
    expect((await log()).map(brief)).toEqual(['pruned pruned'])
    expect(JSON.stringify(await store.rows(''))).not.toContain('done 1')
    expect(brief(await chat.run(read('a', 'c1')))).toBe('ran result-expired')
    expect(runs).toHaveLength(1)
    expect(await door.audit.verify()).toMatchObject({ ok: true })
  })
})
