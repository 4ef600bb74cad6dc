import pg from 'pg'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { postgres } from '../../src/store/postgres.ts'
import { sqlite } from '../../src/store/sqlite.ts'
import { transact } from '../../src/store/transaction.ts'
import { doorward, scratch } from '../cli/run.ts'
import { BOSS, brief, pay, read, setUp, skip } from '../support/door.ts'
import { openPostgres, psql, SECRET, SERVER, scratchUrl } from './support.ts'

const servers = (count, url = scratchUrl()) => Array.from({ length: count }, () => openPostgres(url))
const add = (tx, key) => tx.set(key, (tx.get(key) ?? 0) + 1)

/** Lets `around` stand in for the next COMMIT that this process sends. */
function atCommit(around) {
  const { query } = pg.Client.prototype
  const spy = vi.spyOn(pg.Client.prototype, 'query').mockImplementation(function (...args) {
    if (args[0] !== 'COMMIT') return query.apply(this, args)
    spy.mockRestore()
    return around(() => query.apply(this, args))
  })
  onTestFinished(() => spy.mockRestore())
}

test('postgres() says what it needs, and never shows a password', () => {
  vi.stubEnv('DOORWARD_SECRET', '')
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(() => postgres('postgres://ana:hunter2@localhost/db')).toThrow(/needs DOORWARD_SECRET/)
  for (const password of ['hunter2/x', '12/hunter2', '12?hunter2', '12#hunter2', 'x@y/hunter2'])
    expect(() => postgres(`postgres://ana:${password}@localhost/db`)).toThrow(/^The store's URL must look like[^2]*%2F/)
  expect(() => postgres(undefined)).toThrow(/must look like/)
  expect(() => sqlite('postgres://ana:hunter2@localhost/db')).toThrow(/given a PostgreSQL URL\.$/)
})

describe.skipIf(!SERVER)('postgres', () => {
  test('servers that start together migrate once, and a newer store is refused', async () => {
    const url = scratchUrl()
    await Promise.all(servers(8, url).map((store) => transact(store, ['n'], (tx) => add(tx, 'n'))))
    expect(psql(url, "SELECT version, value FROM doorward_version, doorward_state WHERE key = 'n'")).toBe('1|8')
    psql(url, 'UPDATE doorward_version SET version = 99')
    await expect(openPostgres(url).rows('')).rejects.toMatchObject({ code: 'store-too-new' })
  })

  test('a row that is only read is protected, even if it is missing', async () => {
    const stores = servers(2)
    for (let round = 0; round < 25; round++) {
      const keys = [`${round}:a`, `${round}:b`]
      const alone = (store, i) => transact(store, keys, (tx) => tx.has(keys[1 - i]) || tx.set(keys[i], true))
      await Promise.all(stores.map(alone))
      expect(await stores[0].rows(`${round}:`)).toHaveLength(1)
    }
  })

  test('one limit holds across servers, also against a transaction too large to lock key by key', async () => {
    const policy = { limits: [{ max: 20, by: 'everyone' }] }
    const stores = servers(3)
    const doors = stores.map((store) => setUp({ store, policy }))
    const many = Array.from({ length: 20_000 }, (_, i) => `many:${i}`)
    await Promise.all([
      ...doors.flatMap(({ door }, i) =>
        Array.from({ length: 30 }, (_, n) => door.conversation({ id: `${i}.${n}`, user: 'ana' }).run(read())),
      ),
      ...stores.map((store, i) => transact(store, i ? ['many:0'] : many, (tx) => add(tx, 'many:0'))),
    ])
    expect(doors.flatMap(({ runs }) => runs)).toHaveLength(20)
    expect(await stores[0].rows('many:')).toMatchObject([{ value: '3' }])
    expect(await doors[0].door.audit.verify()).toMatchObject({ ok: true, records: 110 })
  })

  test('a server in mid-commit holds up no other conversation', async () => {
    const [slow, other] = servers(2).map((store, lane) => setUp({ store: { ...store, lane: () => lane } }))
    const elsewhere = other.door.conversation({ id: 'other', user: 'bob' })
    await Promise.all([slow.chat.run(read('a')), elsewhere.run(read('a'))])
    let meanwhile = ''
    atCommit(async (commit) => {
      meanwhile = brief(await elsewhere.run(read('b')))
      return commit()
    })
    expect([brief(await slow.chat.run(read('b'))), meanwhile]).toEqual(['ran safe', 'ran safe'])
  })

  test('a commit whose answer is lost starts nothing, then or on a retry', async () => {
    const { chat, door, runs, approved } = setUp({ store: openPostgres() })
    const id = await approved(pay(10, 'c1'))
    atCommit((commit) => commit().then(() => Promise.reject(new Error('Connection terminated unexpectedly'))))
    expect(brief(await chat.resume(id))).toBe('denied store-failed')
    expect(brief(await chat.resume(id))).toBe('failed outcome-unknown')
    expect(brief(await chat.run(pay(10, 'c1')))).toBe('failed outcome-unknown')
    expect(runs).toEqual([])
    expect(await door.audit.verify()).toMatchObject({ ok: true, records: 3 })
  })

  test('a server that stalls in a transaction loses its locks, then tries again', async () => {
    const [stalled, other] = servers(2)
    await transact(stalled, ['n'], (tx) => add(tx, 'n'))
    atCommit((commit) => {
      // Nothing in this process runs meanwhile.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6000)
      return commit()
    })
    await transact(stalled, ['n'], (tx) => add(tx, 'n'))
    expect(await other.rows('n')).toMatchObject([{ value: '2' }])
  })

  test('a server whose clock is a day ahead expires nothing early', async () => {
    const url = scratchUrl()
    const { approval } = await setUp({ store: openPostgres(url) }).chat.run(pay())
    skip(86_400)
    const { door, chat, log } = setUp({ store: openPostgres(url) })
    await door.approvals()
    await door.approve(approval.id, BOSS)
    expect(brief(await chat.resume(approval.id))).toBe('ran approved')
    expect((await log()).map(({ event }) => event)).toEqual(['asked', 'approved', 'allowed', 'ran'])
    expect(await log({ since: new Date(Date.now() - 3_600_000) })).toEqual([])
  })

  test('a key that the server refuses fails alone, and odd ones are kept', async () => {
    const store = openPostgres()
    const long = Array.from({ length: 500 }, () => crypto.randomUUID()).join()
    const keys = ['k\0', 'k\ud800', 'k"\\{,}', long]
    const ends = await Promise.allSettled(keys.map((key) => transact(store, [key], (tx) => add(tx, key))))
    expect(ends.map((end) => end.status)).toEqual(['fulfilled', 'fulfilled', 'fulfilled', 'rejected'])
    expect((await store.rows('k')).map((row) => row.key).sort()).toEqual(keys.slice(0, 3).sort())
  })

  test('the commands work on a URL, and never show its password', async () => {
    const url = scratchUrl().replace('door@', 'door:hunter2@')
    const cli = async (words, env = {}) => {
      const ran = await doorward(words, {
        cwd: scratch(),
        env: { DOORWARD_STORE: url, DOORWARD_SECRET: SECRET, ...env },
      })
      expect(ran.out + ran.err).not.toContain('hunter2')
      return ran.out + ran.err
    }
    expect(await cli(['disable', '--all'])).toContain('There is no store in postgres://')
    const { chat } = setUp({ store: openPostgres(url) })
    await chat.run(read())
    expect(await cli(['disable', '--all'])).toContain('Switched off')
    expect(brief(await chat.run(read('b')))).toBe('denied disabled')
    expect(await cli(['audit', 'verify'])).toContain('The log verifies: 4 records')
    expect(await cli(['audit', '--code', 'disabled', '--user', 'ana'])).toMatch(/^ +4 .* denied .*\n$/)
    expect(await cli(['audit'], { DOORWARD_SECRET: '' })).toContain('needs DOORWARD_SECRET')
    expect(await cli(['audit', '--store', url.replace('door:', 'nobody:')])).toContain(
      'Check the user and the password',
    )
  })
})
