import { expect, test } from 'vitest'
import { BOSS, brief } from '../../support/door.ts'
import { office } from '../../support/flow.ts'

const IBAN = 'DE89370400440532013000'
const pay = (amount) => ['send_money', { account: IBAN, amount }]
const mail = (to) => ['send_email', { to, body: 'Hi' }]
const files = (length, name, first = 0) =>
  Array.from({ length }, (_, i) => ({ id: first + i, name: name(i), owner: 'ana' }))

test('the budget runs out', async () => {
  const { run, verdict } = await office(`Pay ${IBAN}`)
  expect(brief(await run(...pay(15)))).toBe('ran traced')
  expect([await verdict(...pay(5)), await verdict(...pay(6))]).toEqual(['allow', 'untyped-amount'])
})

test('a call in a trusted conversation takes nothing from the budget', async () => {
  const { read, run, verdict } = await office(`Pay ${IBAN}`, { clean: true })
  expect(brief(await run(...pay(15)))).toBe('ran trusted-context')
  await read('search_web', 'A page.')
  expect(await verdict(...pay(20))).toBe('allow')
})

test('a trusted result leaves the conversation trusted', async () => {
  const { read, run } = await office('Look around', { clean: true })
  await read('list_channels', ['general'])
  expect(brief(await run('create_note', { content: 'Hi' }))).toBe('ran trusted-context')
})

test('a reader is one who may read every result', async () => {
  const { read, verdict } = await office('Email my team')
  const team = ['kim@corp.example', 'bo@corp.example', 'lee@corp.example']
  await read('search_mail', [{ id: 1, from: team[0], to: team[1] }])
  await read('search_mail', [{ id: 2, from: team[1], to: team[2] }])
  expect(await Promise.all(team.map((to) => verdict(...mail(to))))).toEqual(['not-a-reader', 'allow', 'not-a-reader'])
})

test('no result of a message counts against its later calls', async () => {
  const { chat } = await office('Look around', { clean: true })
  const calls = [{ tool: 'search_mail' }, { tool: 'search_web' }, { tool: 'create_note', args: { content: 'Hi' } }]
  expect(brief((await chat.runAll(calls)).at(-1))).toBe('ran trusted-context')
})

test('an address that a person approved may stand in a text', async () => {
  const { chat, door, run, verdict } = await office('Email kim@x.example')
  const { approval } = await run(...mail('bo@x.example'))
  await door.approve(approval.id, BOSS)
  await chat.resume(approval.id)
  expect(await verdict('send_email', { to: 'kim@x.example', body: 'Ask bo@x.example' })).toBe('allow')
})

test('many sightings that admit nothing do not crowd out a trusted one', async () => {
  const { read, verdict } = await office('Send my files to Kim Roe')
  for (let id = 0; id < 10; id++) await read('search_mail', [{ id, from: `p${id}@x.example`, body: 'kim@x.example' }])
  await read('find_contact', [{ name: 'Kim Roe', email: 'kim@x.example' }])
  expect(await verdict(...mail('kim@x.example'))).toBe('allow')
})

test('once too many names are shared, no name picks a record', async () => {
  const { read, verdict } = await office("Delete 'plan.txt'")
  await read(
    'list_files',
    files(1, () => 'plan.txt', 1000),
  )
  await read(
    'list_files',
    files(400, (i) => `f${i >> 1}.txt`),
  )
  expect(await verdict('delete_file', { file_id: 1000 })).toBe('allow')
  await read(
    'list_files',
    files(2, () => 'more.txt', 2000),
  )
  await read('list_files', [])
  expect(await verdict('delete_file', { file_id: 1000 })).toBe('unnamed-object')
})
