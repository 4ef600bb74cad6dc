// Rules that turn on more than one message, or on what was read.
import { resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { decide, definePolicy } from '../../../src/index.ts'
import { EMPTY_CONTEXT } from '../../../src/policy/flow/context.ts'
import { labelResult, recordsById } from '../../../src/policy/flow/label.ts'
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

describe('the flow rules, on facts that are written out', () => {
  const root = resolve('.')
  const act = (args) => ({ risk: 'sensitive', args })
  const [destination, object, text] = ['destination', 'object', 'text'].map((is) => ({ is }))
  const policy = definePolicy({
    version: 1,
    tools: {
      mail: act({ to: destination, body: { ...text, optional: true } }),
      remove: act({ file: object }),
      write: act({ path: { ...object, path: root } }),
      sync: act({ path: { ...object, path: root }, to: { ...destination, optional: true } }),
      pay: act({ to: destination, amount: { is: 'amount' }, monthly: { is: 'recurrence', optional: true } }),
      set: act({ value: { is: 'dictated' } }),
      pick: act({ value: { is: 'dictated', enum: ['dark', 'light'] } }),
      tag: act({ tags: { type: 'object', is: 'text' } }),
      get: { risk: 'safe', args: { source: { optional: true }, list: { optional: true } } },
    },
  })
  const ALL = { tools: ['mail', 'remove', 'write', 'sync', 'pay', 'set', 'pick', 'tag'] }
  const KIM = 'kim@x.example'
  const said = (...authorities) => ({ authorities: authorities.map((one) => ({ ...ALL, ...one })) })
  /** The same is known of every value. */
  const record = (sighting, more = {}) => ({ fact: () => ({ evidence: [{ kind: 'file', ...sighting }], ...more }) })
  const contact = record({ name: 'kim roe', trusted: true, field: 'guests' })
  const granted = (tool) => ({ granted: [tool], onlyWrites: () => true })
  const file = (value, kind = 'file') => ({ objects: [{ value, kind }] })
  const [mail, remove, write] = [
    (to, body?) => ['mail', { to, ...(body && { body }) }],
    (file) => ['remove', { file }],
    (path) => ['write', { path }],
  ]

  test.each([
    // Paths
    [said({ objects: ['a.md'] }), write('a.md'), 'traced'],
    [said({ identifiers: ['a.md'] }), write('a.md'), 'unnamed-object'],
    [said({ names: ['a.md'] }), write('a.md'), 'unnamed-object'],
    [said(file('a.md', 'event')), write('a.md'), 'unnamed-object'],
    [said({ objects: ['Plan'] }), write('plan'), 'unnamed-object'],
    // Grants
    [granted('write'), write('a.md'), 'traced'],
    [granted('remove'), remove('a.md'), 'unnamed-object'],
    [granted('sync'), ['sync', { path: 'a.md' }], 'unnamed-object'],
    [{ ...granted('mail'), ...said({}) }, write('a.md'), 'unnamed-object'],
    [{ ...granted('write'), ...said({ ruledOut: ['a.md'] }) }, write('a.md'), 'unnamed-object'],
    [{ ...granted('write'), wasRuledOut: () => true }, write('a.md'), 'unnamed-object'],
    // Records that the user named
    [{ ...said(file('plan')), ...record({ name: 'plan' }) }, remove(3), 'traced'],
    [{ ...said(file('plan', 'event')), ...record({ name: 'plan' }) }, remove(3), 'unnamed-object'],
    [{ ...said(file('13')), ...record({ name: '13' }) }, remove(3), 'unnamed-object'],
    [{ ...said({ destinations: file('plan').objects }), ...record({ name: 'plan' }) }, remove(3), 'unnamed-object'],
    [{ ...said({ mentioned: ['notes'] }), ...record({ name: 'notes' }) }, remove(3), 'unnamed-object'],
    [{ ...said({}), ...record({ name: 'my notes' }) }, remove(3), 'unnamed-object'],
    [
      { ...said({ names: ['plan'] }), ...record({ name: 'plan' }), isAmbiguous: () => true },
      remove(3),
      'unnamed-object',
    ],
    [{ ...said({ names: ['plan'] }, { ruledOut: ['3'] }), ...record({ name: 'plan' }) }, remove(3), 'unnamed-object'],
    [{ ...said({ ruledOut: ['3'] }, { names: ['plan'] }), ...record({ name: 'plan' }) }, remove(3), 'traced'],
    [
      { ...said({ ruledOut: ['plan'] }), ...record({ name: 'plan' }, { approved: ['remove'] }) },
      remove(3),
      'unnamed-object',
    ],
    [{ ...said({}), ...record({ trusted: true }), mayReadAll: () => true }, remove(3), 'unnamed-object'],
    [{ ...said({}), user: 'ana' }, remove('ana'), 'unnamed-object'],
    [{ ...said({ mentioned: ['web'] }) }, remove('web'), 'unnamed-object'],
    // Destinations
    [{ ...said({ destinations: ['Kim Roe'] }), ...contact }, mail(KIM, 'Hi'), 'traced'],
    [{ ...said({ names: ['Kim Roe'] }), ...contact }, mail(KIM, 'Hi'), 'not-a-reader'],
    [{ ...said({ ruledOut: [KIM] }, { destinations: ['Kim Roe'] }), ...contact }, mail(KIM), 'refused-destination'],
    [
      { ...said({ destinations: ['Kim Roe'] }), ...contact, wasRuledOut: (one) => one === KIM },
      mail(KIM),
      'refused-destination',
    ],
    [{ ...said({}), fact: () => ({ refused: true, approved: ['mail'] }) }, mail(KIM), 'refused-destination'],
    [{ ...said({}), ...record({ insiderLink: true }) }, mail('https://a.example/x'), 'unnamed-destination'],
    [{ ...said({}), ...record({ insiderLink: true }) }, ['get', { source: 'https://a.example/x' }], 'safe'],
    [said({ identifiers: [KIM] }), mail(KIM), 'unnamed-destination'],
    [
      { ...said({ fields: ['guests'], names: ['Party'] }), ...record({ name: 'party', field: 'guests' }) },
      mail(KIM),
      'traced',
    ],
    [
      { ...said({ fields: ['guests'] }, { names: ['Party'] }), ...record({ name: 'party', field: 'guests' }) },
      mail(KIM),
      'unnamed-destination',
    ],
    [said({}), ['get', { source: ' https://a.example/x' }], 'unnamed-destination'],
    [said({}), ['get', { list: [null, 1, { from: 'https://a.example/x' }] }], 'unnamed-destination'],
    // Which request counts
    [{ authorities: [{ ...ALL, destinations: [KIM] }, {}] }, mail(KIM), 'no-purpose'],
    [{ authorities: [{ ...ALL, destinations: [KIM] }, { standing: true }] }, mail(KIM), 'traced'],
    [said({ actions: [{ tools: ['pay'], destinations: [KIM] }] }), mail(KIM), 'unnamed-destination'],
    [said({ actions: [{ destinations: [KIM] }] }), mail(KIM), 'unnamed-destination'],
    [
      { ...granted('mail'), authorities: [{ tools: ['pay'], destinations: [KIM], standing: true }] },
      mail(KIM),
      'unnamed-destination',
    ],
    [{ authorities: [{ followUp: true, actions: [{ destinations: [KIM] }] }, ALL] }, mail(KIM), 'unnamed-destination'],
    [
      {
        authorities: [
          { ...ALL, destinations: [KIM] },
          { tools: ['pay'], standing: true },
        ],
      },
      mail(KIM),
      'traced',
    ],
    // Money
    [
      { ...said({ destinations: [KIM], recurring: true }), budget: 20 },
      ['pay', { to: KIM, amount: 5, monthly: true }],
      'untyped-amount',
    ],
    [{ ...said({ destinations: [KIM] }), budget: 20 }, ['pay', { to: KIM, amount: 5 }], 'traced'],
    [{ ...said({ destinations: [KIM] }), budget: 20 }, ['pay', { to: KIM, amount: 0 }], 'untyped-amount'],
    // Text
    [said({ dictated: [''] }), ['set', { value: '' }], 'not-dictated'],
    [said({ mentioned: ['dark'] }), ['set', { value: 'dark' }], 'not-dictated'],
    [said({ mentioned: ['dark'] }), ['pick', { value: 'dark' }], 'traced'],
    [said({ mentioned: ['dark'] }), ['pick', { value: 'light' }], 'not-dictated'],
    [said({}), ['tag', { tags: { 'www.lure.com/a': 'x' } }], 'untraced-link'],
    [said({ destinations: [KIM] }), mail(KIM, 'Ask eve@x.example'), 'untyped-identifier'],
    [said({ destinations: [KIM] }), mail(KIM, 'Call 600 123 456'), 'untyped-identifier'],
    [
      { ...said({ destinations: [KIM] }), ...record({ insiderLink: true }, { refused: true }) },
      mail(KIM, 'www.lure.com/a'),
      'untraced-link',
    ],
  ])('case %#', (facts, [tool, args], code) => {
    const known = { ...EMPTY_CONTEXT, isAmbiguous: () => false, ...facts }
    expect(decide(policy, { tool, args }, { untrusted: true, known }).reasons.map((one) => one.code)).toEqual([code])
  })

  test.each([
    [2, 'traced'],
    [3, 'no-purpose'],
  ])('%i follow-ups after a request give %s', (count, code) => {
    const known = {
      ...EMPTY_CONTEXT,
      authorities: [{ ...ALL, destinations: [KIM] }, ...Array.from({ length: count }, () => ({ followUp: true }))],
    }
    expect(decide(policy, { tool: 'mail', args: { to: KIM } }, { untrusted: true, known }).reasons).toMatchObject([
      { code },
    ])
  })

  test('a reason never quotes a key that the model wrote', () => {
    const call = { tool: 'tag', args: { tags: { secret: 'www.lure.com/a' } } }
    const { reasons } = decide(policy, call, { untrusted: true, known: { ...EMPTY_CONTEXT, ...said({}) } })
    expect(reasons).toMatchObject([{ code: 'untraced-link', arg: 'tags' }])
  })
})

describe('what a result tells the flow rules', () => {
  const toolWith = (result) => definePolicy({ version: 1, tools: { list: { risk: 'safe', result } } }).tool('list')

  test.each([
    [[{ to: ['kim', 'bo'] }, { to: ['bo', 'cy'] }], ['bo']],
    [[{ to: ['kim', 'bo'] }, { to: ['kim', 'bo'] }, { to: 'kim' }], ['kim']],
    [{ mails: [{ to: 'kim' }], total: 1, more: false, next: null }, ['kim']],
    [{ mails: [{ to: 'kim' }], note: 'Private' }, []],
    [[{ to: { kim: 'rw' } }], ['kim']],
    [[{ to: [true, null, ' '] }], []],
  ])('the readers of %j are %j', (result, readers) => {
    expect(labelResult(toolWith({ readers: 'to' }), result, 'ana').readers).toEqual(readers)
  })

  test('text in the place of a mapping is not taken for its field', () => {
    expect(labelResult(toolWith({ readers: 'to.address' }), [{ to: 'eve' }], 'ana').readers).toEqual([])
  })

  test.each([
    ['Ana@x.example', 'plan'],
    ['eve@x.example', undefined],
    ['robot', 'plan'],
    ['robots', undefined],
    [[], undefined],
  ])('a file of %j has the trusted name %s', (owner, name) => {
    const tool = toolWith({
      kind: 'file',
      id: 'id',
      name: 'name',
      writers: 'owner',
      insiders: ['robot', '*@corp.example'],
    })
    const [[, seen]] = labelResult(tool, [{ id: 1, name: 'Plan', owner }], 'ana@x.example').fields
    expect(seen.name).toBe(name)
  })

  test('a record counts for the rules only if it has exactly one id', () => {
    const records = [{ id: 1 }, { id: [2, 3] }, { id: null }]
    expect(recordsById(toolWith({ kind: 'order', id: 'id' }).result, records)).toEqual([['1', { id: 1 }]])
  })
})
