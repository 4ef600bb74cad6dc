import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, test } from 'vitest'
import { sqlite } from '../../src/store/sqlite.ts'
import { BOSS, brief, pay, read, scratchFile, setUp, skip } from '../support/door.ts'

const filesBeside = (file) => readdirSync(dirname(file)).map((name) => join(dirname(file), name))
function sql(file, text) {
  const database = new DatabaseSync(file)
  database.exec(text)
  database.close()
}
async function used(file) {
  const { door, chat } = setUp({ store: sqlite(file) })
  await chat.run(read())
  await door.close()
}

test.skipIf(process.platform === 'win32')('its folder and files are private, and kept out of git', async () => {
  const file = join(scratchFile(), 'door.db')
  await used(file)
  chmodSync(file, 0o644)
  await setUp({ store: sqlite(file) }).chat.run(read())
  const modes = [dirname(file), file, `${file}-wal`, `${file}-shm`].map((path) => statSync(path).mode & 0o777)
  expect(modes).toEqual([0o700, 0o600, 0o600, 0o600])
  expect(readFileSync(join(dirname(file), '.gitignore'), 'utf8')).toBe('*\n')
})

test.each([1, 5000])('a masked argument is never in the bytes on disk (%i copies)', async (copies) => {
  const file = scratchFile()
  const { door, chat } = setUp({ store: sqlite(file) })
  const onDisk = () => filesBeside(file).some((path) => readFileSync(path).includes('s3cret'))
  const text = 's3cret@example.com '.repeat(copies)
  const endings = [
    (id) => door.approve(id, BOSS).then(() => chat.resume(id)),
    (id) => door.approve(id, { ...BOSS, args: { amount: 1 } }),
    (id) => door.reject(id, BOSS),
    () => {
      skip(3600)
      return door.approvals()
    },
  ]
  for (const [amount, finish] of endings.entries()) {
    const { approval } = await chat.run({ tool: 'pay', args: { amount, to: text } })
    expect([approval.args.to, onDisk()]).toEqual([text, false])
    await finish(approval.id)
    expect(onDisk()).toBe(false)
  }
  await chat.run(read(text))
  await chat.run({ tool: 'pay', args: { amount: text } })
  expect(onDisk()).toBe(false)
})

test.each([
  ["another program's database", (file) => sql(file, 'CREATE TABLE theirs (x)'), /another program/],
  ["another program's empty database", (file) => sql(file, 'PRAGMA application_id = 7'), /another program/],
  ['a newer store', (file) => used(file).then(() => sql(file, 'PRAGMA user_version = 99')), /Upgrade/],
  ['a text file', (file) => writeFileSync(file, 'version: 1\n'.repeat(99)), /door\.db.*file of its own/],
  [
    'a corrupt store',
    (file) => used(file).then(() => writeFileSync(file, readFileSync(file).fill(0xee, 4096))),
    /door\.db.*backup/,
  ],
])('%s runs nothing, is named as the cause, and is left as it was', async (_, make, message) => {
  const file = scratchFile()
  await make(file)
  const before = readFileSync(file)
  const { door, chat, runs } = setUp({ store: sqlite(file) })
  expect((await chat.run(read())).reasons).toMatchObject([
    { code: 'store-failed', message: expect.stringMatching(message) },
  ])
  await expect(door.audit.verify()).rejects.toThrow(message)
  expect(runs).toEqual([])
  expect(readFileSync(file).equals(before)).toBe(true)
})

test('a read that found the file busy waits, and leaves no lock behind', async () => {
  const file = scratchFile()
  const { chat, store } = setUp({ store: sqlite(file) })
  await store.rows('')
  const other = new DatabaseSync(file)
  other.exec('BEGIN EXCLUSIVE')
  const waiting = store.rows('')
  await setTimeout(20)
  other.exec('COMMIT')
  expect(brief(await chat.run(read()))).toBe('ran safe')
  expect(() => other.exec('BEGIN EXCLUSIVE; COMMIT')).not.toThrow()
  await waiting
})

test('a door with the wrong audit key runs nothing', async () => {
  const file = scratchFile()
  await setUp({ store: sqlite(file, { auditKey: 'right' }) }).chat.run(read())
  for (const auditKey of ['wrong', undefined]) {
    const { chat, runs } = setUp({ store: sqlite(file, { auditKey }) })
    expect((await chat.run(read())).reasons[0].message).toContain('DOORWARD_AUDIT_KEY')
    expect(runs).toEqual([])
  }
})

test('pruning stops at damage rather than erase it', async () => {
  const file = scratchFile()
  await used(file)
  sql(file, "UPDATE log SET text = replace(text, 'ana', 'bob')")
  const { door } = setUp({ store: sqlite(file) })
  await expect(door.audit.prune(new Date(Date.now() + 1000), BOSS)).rejects.toMatchObject({ code: 'damaged-log' })
  expect(await door.audit.verify()).toMatchObject({ code: 'edited', seq: 1 })
})

test('what was dropped leaves no copy in the file or its journal', async () => {
  const file = scratchFile()
  const { door, chat, store } = setUp({ store: sqlite(file), policy: { retention: { results: '1h' } } })
  const onDisk = (text) => filesBeside(file).some((path) => readFileSync(path).includes(text))
  const sealedIn = async (prefix) => JSON.parse((await store.rows(prefix))[0].value).sealed.slice(0, 32)
  await chat.run(read('needle'))
  const result = await sealedIn('call:')
  const { approval } = await chat.run(pay())
  const args = await sealedIn('approval:')
  expect([args, result, 'needle'].map(onDisk)).toEqual([true, true, true])
  await door.reject(approval.id, BOSS)
  expect(onDisk(args)).toBe(false)
  skip(7200)
  await door.approvals()
  expect(onDisk(result)).toBe(false)
  await door.audit.prune(new Date(), BOSS)
  expect(onDisk('needle')).toBe(false)
})

test.skipIf(process.platform === 'win32')('a copy that lost its mode is made private, with its journal', async () => {
  const file = scratchFile()
  await setUp({ store: sqlite(file) }).chat.run(read())
  const files = [file, `${file}-wal`, `${file}-shm`]
  for (const path of files) chmodSync(path, 0o644)
  await setUp({ store: sqlite(file) }).store.rows('')
  expect(files.map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600, 0o600])
})

test('a check does not wait for the write lock, and sees what another process has committed', async () => {
  const file = scratchFile()
  const [here, there] = [setUp({ store: sqlite(file) }), setUp({ store: sqlite(file) })]
  expect((await here.chat.check(read())).decision).toBe('allow')
  await there.door.disable('*', BOSS)
  const writer = new DatabaseSync(file)
  writer.exec('BEGIN IMMEDIATE')
  const { reasons } = await here.chat.check(read())
  writer.exec('ROLLBACK')
  writer.close()
  expect(reasons).toMatchObject([{ code: 'disabled' }])
})

test('a change that was expected only to read is stored all the same', async () => {
  const store = sqlite(scratchFile())
  const row = { key: 'a', value: '1', due: null }
  await store.commit(['a'], () => ({ put: [row], remove: [], append: [] }), { mostlyReads: true })
  expect(await store.rows('a')).toEqual([row])
  await store.close()
})
