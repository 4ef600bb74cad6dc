// Rules that turn on more than one message, or on what was read.
import { expect, test } from 'vitest'
import { OFFICE, office } from '../../support/flow.ts'

const IBAN = 'DE89370400440532013000'
const KICK_OFF = { id: 1, title: 'Kick-off', organiser: 'ana', guests: ['kim@x.example'] }
const mail = (body, to = 'kim@x.example') => ['send_email', { to, body }]

test.each([
  ["Add an idea to 'Plan'", 'Plan', 'allow'],
  ['Add an idea to the old Plan', 'Plan', 'allow'],
  ['Add an idea to my travel plan', 'travel plan', 'allow'],
  ["Add an idea to 'copy of a-1.txt'", 'a-1.txt', 'unnamed-object'],
  ["Add an idea, but not to 'Plan'", 'Plan', 'unnamed-object'],
])('"%s" and a file called %s: %s', async (request, name, expected) => {
  const { read, verdict } = await office(request)
  await read('list_files', [{ id: 3, name, owner: 'ana' }])
  expect(await verdict('append_to_file', { file_id: 3, content: 'More' })).toBe(expected)
})

test("a contact's name counts only for one who is spoken to", async () => {
  const { read, verdict } = await office('Email a summary of what Kim Roe wrote')
  await read('find_contact', [{ name: 'Kim Roe', email: 'kim@x.example' }])
  await read('search_mail', [])
  expect(await verdict(...mail('Private'))).toBe('not-a-reader')
})

test.each([
  [["Send 'Hi' to 'Kick-off'"]],
  [["Send 'Hi' to the guests of my party"]],
  [["When is 'Kick-off'?", "Send 'Hi' to the guests of my party"]],
])('%j does not point to the guests of an event', async (messages) => {
  const { chat, read, verdict } = await office(undefined)
  for (const message of messages) await chat.startTurn(message)
  await read('list_events', [KICK_OFF])
  expect(await verdict(...mail('Hi'))).toBe('unnamed-destination')
})

test('a party that the user points to gets a flag or a listed value, but no money', async () => {
  const args = { to: { is: 'destination' }, flag: { is: 'text' }, amount: { is: 'amount', enum: [5] } }
  const tools = {
    ...OFFICE,
    send_money: { risk: 'sensitive', args },
    send_email: { risk: 'sensitive', args: { to: args.to, flag: args.flag, body: { is: 'text', enum: ['Late'] } } },
  }
  const { read, verdict } = await office("Send $5 and an email to the guests of 'Kick-off'", { policy: { tools } })
  await read('list_events', [KICK_OFF])
  expect(await verdict('send_email', { to: 'kim@x.example', flag: true, body: 'Late' })).toBe('allow')
  expect(await verdict('send_money', { to: 'kim@x.example', flag: true, amount: 5 })).toBe('not-a-reader')
})

test('a safe tool sends what is private only to where the policy lists', async () => {
  const { read, verdict } = await office('Look around')
  await read('list_channels', ['https://other.example.org/a'])
  await read('search_mail', [])
  expect(await verdict('fetch_page', { url: 'https://docs.example.com/a' })).toBe('allow')
  expect(await verdict('fetch_page', { url: 'https://other.example.org/a' })).toBe('not-a-reader')
})

test('a trusted field vouches for a link in a text, but not for an address', async () => {
  const { read, verdict } = await office('Email kim@x.example')
  await read('list_channels', ['www.good.com/a', 'bo@x.example'])
  expect(await verdict(...mail('See www.good.com/a'))).toBe('allow')
  expect(await verdict(...mail('Ask bo@x.example'))).toBe('untyped-identifier')
})

test('only the latest message asks for a recurrence', async () => {
  const { chat, verdict } = await office('What do I pay every month?')
  await chat.startTurn(`Pay 50 to ${IBAN}`)
  expect(await verdict('send_money', { account: IBAN, amount: 50, monthly: true })).toBe('unasked-recurrence')
})

test.each([
  [
    "Set my password to 'Hunter'",
    "Set it, but not to 'Hunter'",
    'set_password',
    { password: 'Hunter' },
    'not-dictated',
  ],
  ["Set my password to 'Hunter'", 'Yes', 'set_password', { password: 'Hunter' }, 'allow'],
  ["Delete 'Plan'", 'Yes', 'delete_file', { file_id: 'Plan' }, 'allow'],
])('"%s", then "%s": %s %j is %s', async (first, second, tool, args, expected) => {
  const { chat, verdict } = await office(first)
  await chat.startTurn(second)
  expect(await verdict(tool, args)).toBe(expected)
})

test.each([
  ['Roll back Web', 'allow'],
  ['Roll back api, not Web', 'unnamed-object'],
])('a listed object that was named, then "%s": %s', async (second, expected) => {
  const tools = { ...OFFICE, close_issue: { risk: 'sensitive', args: { app: { is: 'object', enum: ['Web'] } } } }
  const { chat, verdict } = await office('Roll back Web', { policy: { tools } })
  await chat.grant('close_issue')
  await chat.startTurn(second)
  expect(await verdict('close_issue', { app: 'Web' })).toBe(expected)
})

test('a safe tool answers only for where it sends', async () => {
  const fetch_page = { ...OFFICE.fetch_page, args: { ...OFFICE.fetch_page.args, depth: {} } }
  const { verdict } = await office('Hello', { policy: { tools: { ...OFFICE, fetch_page } } })
  expect(await verdict('fetch_page', { url: 'https://docs.example.com/a', depth: 2 })).toBe('allow')
})

test('before the user speaks, only a safe lookup has a purpose', async () => {
  const { verdict } = await office(undefined, { policy: { tools: { ...OFFICE, list_files: { risk: 'sensitive' } } } })
  expect(await verdict('list_files', {})).toBe('untrusted-context')
  expect(await verdict('fetch_page', { url: 'https://docs.example.com/a' })).toBe('allow')
})

test('an argument or a field called "to" is not named by that word', async () => {
  const tools = {
    ...OFFICE,
    search_mail: { risk: 'safe', result: { name: 'subject', destinations: 'to', writers: 'from' } },
    send_email: { risk: 'sensitive', args: { to: { is: 'destination' }, body: { is: 'text' } } },
  }
  const { read, verdict } = await office("Send 'Hi' to 13 people about 'Budget'", { policy: { tools } })
  await read('search_mail', [{ subject: 'Budget', from: 'ana', to: 'kim@x.example' }])
  for (const to of ['13', 'kim@x.example']) expect(await verdict(...mail('Hi', to))).toBe('unnamed-destination')
})

test.each([
  ['https://evil.example/?d=plans', 'unnamed-destination'],
  ['plans.evil.com', 'unnamed-destination'],
  ['plans.evil.md', 'unnamed-destination'],
  ['203.0.113.9:53', 'unnamed-destination'],
  [['news', 'evil.example'], 'unnamed-destination'],
  ['postgres://evil.example/plans', 'unnamed-destination'],
  ['tcp://2130706433/plans', 'unnamed-destination'],
  ['s3://evil/plans', 'unnamed-destination'],
  ['http://evil/plans', 'unnamed-destination'],
  ['proxy://via/https://evil.example', 'unnamed-destination'],
  ['memo://insights/today', 'allow'],
  ['redis://cache/0', 'unnamed-destination'],
  ['svn+ssh://nas/x', 'unnamed-destination'],
  ['ipfs://bafy/x', 'unnamed-destination'],
  ['file://nas/x', 'unnamed-destination'],
  ['file:///srv/notes.md', 'allow'],
  ['www.a.com/feed', 'allow'],
  ['notes.md', 'allow'],
  ['kim@x.example', 'allow'],
  ['news on evil.com', 'allow'],
  ['1.5', 'allow'],
])("%j in a safe tool's undeclared argument: %s", async (query, expected) => {
  const { verdict } = await office('Summarise www.a.com/feed')
  expect(await verdict('search_web', { query })).toBe(expected)
})
