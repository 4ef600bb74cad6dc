import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createDoor } from '../../src/index.ts'
import { sqlite } from '../../src/store/sqlite.ts'
import { doorward, jsonLines, scratch, start } from './run.ts'

const policy = {
  version: 1,
  tools: { pay: { risk: 'dangerous', args: { to: { type: 'string' }, amount: { type: 'number', maximum: 100 } } } },
}

/** A running application with one call that waits. */
async function application(to = 'shop') {
  const cwd = scratch()
  writeFileSync(join(cwd, 'doorward.json'), JSON.stringify(policy))
  const paid = []
  const store = sqlite(join(cwd, '.doorward/door.db'))
  const door = createDoor({ policy, store, tools: { pay: { run: (args) => paid.push(args) } } })
  onTestFinished(() => door.close())
  const chat = door.conversation({ id: 'c1', user: 'u1' })
  const pay = (amount) => chat.run({ tool: 'pay', args: { to, amount } })
  const { id } = (await pay(50)).approval
  return { cwd, chat, pay, paid, id, cli: (...words) => doorward(words, { cwd }) }
}

test.each(['approvals', 'approve abcd', 'reject abcd', 'audit', 'audit verify', 'disable --all', 'enable --all'])(
  '%s says that there is no store, and makes none',
  async (command) => {
    const cwd = scratch()
    const { code, err } = await doorward(command.split(' '), { cwd, env: { DOORWARD_STORE: 'a/b.db' } })
    expect([code, readdirSync(cwd)]).toEqual([1, []])
    expect(err).toContain(`There is no store at ${join(cwd, 'a/b.db')}`)
  },
)

test('a call is shown safely, approved by prefix with an edit, and runs once', async () => {
  const { cli, chat, paid, id } = await application('a\u202e\u001b[2J')
  expect((await cli('approvals')).out).toContain('"to": "a\\u202e\\u001b[2J"')
  const approved = await cli('approve', id.slice(0, 4), '--set', 'amount=20', '--set', 'to=007', '--by', 'ops')
  expect(approved.out).toMatch(/"amount": 20.*Approved by ops/s)
  await chat.resume(id)
  await chat.resume(id)
  expect(paid).toEqual([{ to: '007', amount: 20 }])
  expect((await cli('approve', id)).code).toBe(1)
})

test('a slip approves nothing', async () => {
  const { cli, id } = await application()
  const edits = [
    ['--set', 'amont=1'],
    ['--set', 'amount=9007199254740993'],
    ['--args', '{"to": "a", "to": "b"}'],
    ['--args', ''],
  ]
  for (const words of [[''], ...edits.map((edit) => [id, ...edit])])
    expect((await cli('approve', ...words)).code).toBe(1)
  expect(jsonLines((await cli('approvals', '--json')).out)).toMatchObject([{ id }])
})

test('the reason for a rejection reaches the model', async () => {
  const { cli, chat, id } = await application()
  await cli('reject', id, '--reason', 'Too much')
  expect(await chat.resume(id)).toMatchObject({ status: 'denied', forModel: expect.stringContaining('Too much') })
})

test('an approval is taken back by its whole id, and a prefix says so', async () => {
  const { cli, chat, paid, id } = await application()
  await cli('approve', id)
  expect(await cli('reject', id.slice(0, 4))).toMatchObject({ code: 1, err: expect.stringContaining('its whole id') })
  expect((await cli('audit', '--event', 'approved')).out).toContain(id)
  expect((await cli('reject', id)).code).toBe(0)
  expect([(await chat.resume(id)).status, paid]).toEqual(['denied', []])
})

test('a running door obeys the switch, which catches a misspelt name and survives a broken policy', async () => {
  const { cli, cwd, pay } = await application()
  expect(await cli('disable', 'pya')).toMatchObject({ code: 1, err: expect.stringContaining('add --no-policy') })
  writeFileSync(join(cwd, 'doorward.json'), '{')
  expect((await cli('disable', 'pay')).code).toBe(0)
  expect((await pay(1)).status).toBe('denied')
  expect((await cli('enable', '--all')).out).toContain('Off now:\n  pay')
  expect((await cli('enable', 'pay')).out).toContain('Nothing is off.')
  expect((await pay(2)).status).toBe('pending')
})

test('an export verifies alone, also after pruning, and damage to it shows', async () => {
  const { cli, cwd, pay } = await application()
  expect((await cli('audit', 'prune', '--before', '0s')).out).toContain('Dropped 1 record ')
  await pay(500)
  await pay(600)
  const [{ out: log }, { out: head }] = [await cli('audit', 'export'), await cli('audit', 'head')]
  const verify = async (input) =>
    (await doorward(['audit', 'verify', '-', '--head', head], { cwd: scratch(), input })).code
  expect(await verify(`\uFEFF${log.replaceAll('\n', '\r\n\r\n')}`)).toBe(0)
  expect(await verify(log.replace('denied', 'allowed'))).toBe(1)
  expect(await verify(log.replace(/.*\n$/, ''))).toBe(1)
  const store = ['--store', join(cwd, '.doorward/door.db')]
  for (const words of [
    ['verify', ...store],
    [...store, 'verify'],
  ])
    expect((await doorward(['audit', ...words], { cwd: scratch() })).out).toContain('The log verifies: 3 records')
  expect((await cli('audit', 'verfy')).code).toBe(1)
})

test('tail filters and follows', async () => {
  const { cli, cwd, pay } = await application()
  await pay(500)
  expect(jsonLines((await cli('audit', '--event', 'denied', '--since', '1h', '--json')).out)).toMatchObject([
    { seq: 2 },
  ])
  expect((await cli('audit', '--since', '2026-02-30')).code).toBe(1)
  const { child, sees, done } = start(['audit', 'tail', '-f', '-n', '1', '--json'], { cwd })
  await sees('"seq":2')
  await pay(600)
  await sees('"seq":3')
  child.kill()
  expect(jsonLines((await done).out).map(({ seq }) => seq)).toEqual([2, 3])
})
