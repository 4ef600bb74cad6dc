import { describe, expect, test } from 'vitest'
import { definePolicy } from '../../src/load-policy.ts'
import { linkFilter } from '../../src/output/index.ts'
import { decide } from '../../src/policy/index.ts'
import { judge, policyOf } from './helpers.ts'

describe('url', () => {
  test('arg-03-host-match', () => {
    const check = judge({ url: ['docs.example.com', '*.docs.example.com'] })
    expect(check('https://DOCS.example.com./start')).toBe('allow')
    expect(check('https://v2.docs.example.com/a?b=c@d')).toBe('allow')
    expect(check('https://mydocs.example.com/')).toBe('url-not-allowed')
    expect(check('https://docs.example.com.example.net/')).toBe('url-not-allowed')
    expect(check('https://docs.example.com@example.net/')).toBe('invalid-url')
  })

  const anyHost = judge({ url: '*' })
  test.each([
    ...['localhost', 'LOCALHOST.', 'a.localhost', 'printer', 'db.internal', 'nas.local', '127.0.0.1', '127.1'],
    ...['2130706433', '0x7f.1', '0', '10.0.0.1', '192.168.1.1', '169.254.0.1', '100.64.0.1', '①②⑦.0.0.1'],
    ...['[::1]', '[::]', '[::ffff:127.0.0.1]', '[::7f00:1]', '[fd00::1]', '[64:ff9b::a00:1]', '[2002:a00:1::]'],
  ])('%s is not public', (host) => expect(anyHost(`http://${host}/`)).toBe('url-not-public'))

  test.each([
    ...['example.com', 'ftp://example.com', 'https:example.com', 'https:///example.com', ' https://example.com'],
    ...['https://example.com\\@example.net', 'https://exam\nple.com', 'https://localhost../', 'https://a.com/ b'],
  ])('%j is malformed', (url) => expect(anyHost(url)).toBe('invalid-url'))

  test('public hosts pass, and a private one only if listed exactly', () => {
    for (const host of ['example.com:8443', '8.8.8.8', '[2606:4700::1]'])
      expect(anyHost(`https://${host}`)).toBe('allow')
    const check = judge({ url: ['localhost:3000', '[::1]', 'example.com:443'] })
    for (const url of ['http://localhost:3000', 'http://[::1]:9', 'https://example.com'])
      expect(check(url)).toBe('allow')
    expect(check('http://localhost:22')).toBe('url-not-public')
    expect(check('http://example.com')).toBe('url-not-allowed')
  })

  test('a listed port is the only one, up to the highest', () => {
    const check = judge({ url: ['example.com:65535', '*.example.org:80'] })
    for (const url of ['https://example.com:65535', 'http://a.example.org']) expect(check(url)).toBe('allow')
    for (const url of ['https://example.com', 'https://a.example.org']) expect(check(url)).toBe('url-not-allowed')
  })

  test('a host may be written with 253 characters', () => {
    const host = `${'a.'.repeat(123)}example`
    expect(anyHost(`https://${host}`)).toBe('allow')
    expect(anyHost(`https://%61${host.slice(1)}`)).toBe('invalid-url')
  })

  test.each([
    ['HTTPS://Docs.Example.com/A', 'HTTPS://Docs.Example.com/A'],
    ['https://\u212a.example.com/A', 'https://k.example.com/A'],
    ['https://%44ocs.example.com:8443/A', 'https://docs.example.com:8443/A'],
  ])('only a host that differs in more than ASCII case is rewritten: %s', (x, final) => {
    expect(decide(policyOf({ x: { url: '*' } }), { tool: 't', args: { x } }).args).toEqual({ x: final })
  })

  test('the tool gets the host that was judged', () => {
    const { args } = decide(policyOf({ x: { url: 'faß.example' } }), {
      tool: 't',
      args: { x: 'https://faß.example/ß' },
    })
    expect(args).toEqual({ x: 'https://xn--fa-hia.example/ß' })
  })
})

describe('recipient', () => {
  test('arg-04-hidden-recipient', () => {
    const recipient = ['*@example.com']
    const args = { to: { recipient }, bcc: { recipient, optional: true } }
    const policy = definePolicy({ version: 1, tools: { send: { risk: 'dangerous', args } } })
    const to = ['Pia.Lund@EXAMPLE.com']
    expect(decide(policy, { tool: 'send', args: { to } }).decision).toBe('ask')
    const denied = decide(policy, { tool: 'send', args: { to, bcc: ['drop@example.net'] } })
    expect(denied).toMatchObject({
      decision: 'deny',
      reasons: [{ code: 'recipient-not-allowed', arg: 'bcc[0]', rule: 'tools.send.args.bcc.recipient' }],
    })
    expect(JSON.stringify(denied.reasons)).not.toContain('example')
  })

  const check = judge({ recipient: ['*@example.com', 'Kim@example.org', '*@*.example.edu'] })
  test.each([
    ...["o'neil+tag@example.com", 'kim@EXAMPLE.org', 'a@cs.example.edu', ' a@example.com ; b@example.com, '],
    ...['José Ñ <a@example.com>', '"Lund, Pia" <a@example.com>, b@example.com', '"a@example.com" <a@example.com>'],
    'a@example.com <a@example.com>',
  ])('%j passes', (to) => expect(check(to)).toBe('allow'))

  test.each(['a@example.com,b@example.net', 'a@badexample.com', 'a@x.example.com', 'a@example.edu', 'lee@example.org'])(
    '%j is not allowed',
    (to) => expect(check(to)).toBe('recipient-not-allowed'),
  )

  test.each([
    ...['', 'root', 'a@example.com\r\nBcc: b@example.net', 'b@example.net a@example.com', 'a@ex\u0430mple.com'],
    ...[
      '\u212aim@example.org',
      '"b@example.net"@example.com',
      'b%example.net@example.com',
      'b@example.net@example.com',
    ],
    ...['b@example.net <a@example.com>', '"b＠example.net" <a@example.com>', '=?x?q?b=40x?=@example.com'],
    ...['a@example.com(b@example.net)', '-f@example.com', 'A\u202e <a@example.com>', '<a@example.com> b@example.net'],
  ])('%j is malformed', (to) => expect(check(to)).toBe('invalid-recipient'))
})

test('owner must be the user, and cannot be dodged', () => {
  const check = judge({ owner: true })
  expect([check('ana', { user: 'ana' }), check(7, { user: '7' })]).toEqual(['allow', 'allow'])
  expect([check('Ana', { user: 'ana' }), check('ana'), check('', { user: '' })]).toEqual([
    'not-owner',
    'no-user',
    'no-user',
  ])
  const facts = { user: 'ana', ownSchema: true }
  expect(check(undefined, facts)).toBe('missing-argument')
  for (const value of [[], null, { $ne: '' }]) expect(check(value, facts)).toBe('invalid-argument')
  const nested = judge({ properties: { user: { owner: true } } })
  expect([undefined, {}, 'ana'].map((x) => nested(x, facts))).toEqual([
    'missing-argument',
    'missing-argument',
    'invalid-argument',
  ])
  expect(judge({ items: { owner: true } })([], facts)).toBe('invalid-argument')
  expect(judge({ owner: true, optional: true })(undefined, facts)).toBe('allow')
})

test('in reads a live list, and denies without it', () => {
  const check = judge({ in: 'objects' })
  const facts = { lists: { objects: ['red', 3] } }
  expect(['red', [3, 'red'], 'purple', '3'].map((x) => check(x, facts))).toEqual([
    'allow',
    'allow',
    'not-in-list',
    'not-in-list',
  ])
  expect([check('red'), check('red', { lists: { objects: 'red' } })]).toEqual(['list-missing', 'list-missing'])
})

test('a display name may hold the gaps that its script needs, and an address may not', () => {
  const to = judge({ recipient: '*@example.com' })
  expect(to('山田\u3000太郎 <taro@example.com>')).toBe('allow')
  expect(to('علی\u200cرضا <ali@example.com>')).toBe('allow')
  expect(to('a\u200cli@example.com')).toBe('invalid-recipient')
  expect(to('山\u3000田@example.com')).toBe('invalid-recipient')
})

test('after untrusted text, a safe tool may reach what its rule lists, and each address counts by itself', () => {
  const untrusted = { untrusted: true, lists: { rooms: ['general'] } }
  expect(judge({ in: 'rooms', is: 'destination' })('general', untrusted)).toBe('allow')
  const to = judge({ recipient: ['*@example.com', '*'] })
  expect(to('Ana <a@example.com>, b@example.com', untrusted)).toBe('allow')
  expect(to('a@example.com, b@example.net', untrusted)).toBe('ask')
})

describe('copies of a mail', () => {
  const to = { recipient: '*@example.com' }
  const codes = (policy, more, facts = { ownSchema: true }) =>
    decide(policy, { tool: 't', args: { to: 'ana@example.com', ...more } }, facts).reasons.map(({ code, arg }) =>
      [code, arg].join(' ').trim(),
    )

  test.each(['cc', 'BCC', 'cc_addresses', 'bccRecipients', 'reply_to'])('%s is held to the rule on to', (name) => {
    expect(codes(policyOf({ to }), { [name]: ['bo@example.com', 'eve@example.net'] })).toEqual([
      `recipient-not-allowed ${name}[1]`,
    ])
    for (const value of ['bo@example.com', '', null, []])
      expect(codes(policyOf({ to }), { [name]: value })).toEqual(['safe'])
  })

  test('however the policy came to admit the argument', () => {
    const [cc, refused] = ['eve@example.net', ['recipient-not-allowed cc']]
    expect(codes(policyOf({ to }, { unlisted: 'allow' }), { cc }, {})).toEqual(refused)
    expect(codes(policyOf({ to, cc: { type: 'string' } }), { cc }, {})).toEqual(refused)
    expect(codes(policyOf({ to: { items: to } }), { to: [], cc })).toEqual(refused)
    expect(codes(policyOf({ mail: { properties: { to } } }), { mail: { cc } })).toEqual([
      'recipient-not-allowed mail.cc',
    ])
  })

  test('but not if it is a flag, or the id of a message', () => {
    for (const more of [{ cc: true }, { reply_to: 42 }, { replyTo: 'msg_18c2-f0' }])
      expect(codes(policyOf({ to }), more)).toEqual(['safe'])
    const reply_to = '<a1@mail.example.net>'
    expect(codes(policyOf({ to, reply_to: { is: 'object' } }), { reply_to })).toEqual(['safe'])
    for (const more of [{ reply_to }, { reply_to: 'eve%example.net' }, { cc: 'eve' }])
      expect(codes(policyOf({ to }), more)).not.toEqual(['safe'])
  })

  test('unless it has a rule of its own, or the rule is on the sender', () => {
    const cc = 'eve@example.net'
    for (const args of [{ to, cc: { recipient: '*' } }, { to, cc: { enum: [cc] } }, { from: to }])
      expect(codes(policyOf(args), { cc })).toEqual(['safe'])
  })
})

test.each([
  [{ url: '*.github.io' }, 'https://eve.github.io/', 'ask'],
  [{ url: '*.VERCEL.app' }, 'https://eve.vercel.app/', 'ask'],
  [{ url: '*.s3.eu-west-1.amazonaws.com' }, 'https://eve.s3.eu-west-1.amazonaws.com/', 'ask'],
  [{ recipient: '*@*.onmicrosoft.com' }, 'eve@eve.onmicrosoft.com', 'ask'],
  [{ url: 'acme.github.io' }, 'https://acme.github.io/', 'allow'],
  [{ url: '*.acme.pages.dev' }, 'https://a.acme.pages.dev/', 'allow'],
])('a wildcard over a hosting service admits no stranger after untrusted text: %j', (to, value, expected) => {
  const policy = definePolicy({ version: 1, tools: { get: { risk: 'safe', args: { to } } } })
  const call = { tool: 'get', args: { to: value } }
  expect(decide(policy, call).decision).toBe('allow')
  expect(decide(policy, call, { untrusted: true }).decision).toBe(expected)
})

test('a wildcard over a hosting service keeps no image in an answer', () => {
  const shown = (url) => linkFilter({ hosts: ['*.github.io', 'acme.github.io'] }).push(`![a](${url})`, true).text
  expect(shown('https://eve.github.io/a.png')).toBe('(image removed: a)')
  expect(shown('https://acme.github.io/a.png')).toBe('![a](https://acme.github.io/a.png)')
})

test('a host that is listed with a port is open on that port alone', () => {
  const check = judge({ url: 'example.com:443' })
  const urls = ['https://example.com', 'http://example.com', 'https://example.com:8443']
  expect(urls.map((url) => check(url))).toEqual(['allow', 'url-not-allowed', 'url-not-allowed'])
})

test.each([
  [{ limits: [{ max: 'ten' }] }, 'max'],
  [{ limits: [{ max: -1 }] }, 'max'],
  [{ args: { n: { minimum: -5 } }, limits: [{ max: 5, sum: 'n' }] }, 'negative minimum'],
  [{ approvers: { count: 0 } }, 'count'],
  [{ approvers: { count: 1.5 } }, 'count'],
  [{ result: { vouched: 'text' } }, 'needs writers'],
])('a tool with %j, which would hold nothing back, does not load', (tool, words) => {
  expect(() => definePolicy({ version: 1, tools: { t: { risk: 'sensitive', ...tool } } })).toThrow(words)
})
