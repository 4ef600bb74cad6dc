import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { knownMask } from '../../src/door/mask/known.ts'
import { createControl, memory, toolMessage } from '../../src/index.ts'
import { scripted } from '../../src/models/index.ts'
import { createRedactor } from '../../src/redact/index.ts'
import { sqlite } from '../../src/store/sqlite.ts'
import { BOSS, brief, handleOf, MAIL, placeholderIn, read, scratchFile, setUp, skip } from '../support/door.ts'

const ANA = 'ana@example.com'
const PASSWORD = 'Tr0ub4dor-fake-9'
const CONFIG = `SMTP_PASSWORD=${PASSWORD}\nPORT=25`
/** Found by search: under the secret 'a long enough secret', these two get the same tag. */
const TWINS = ['u163617@example.com', 'u183821@example.com']
const DAY = 86_400
const withMail = (options = {}, mail = MAIL) =>
  setUp({ ...options, policy: { ...options.policy, tools: { mail, ...options.policy?.tools } } })
const mail = (to, body?) => ({ tool: 'mail', args: { to, body } })
const bytesBeside = (file) =>
  readdirSync(dirname(file))
    .map((name) => readFileSync(join(dirname(file), name), 'latin1'))
    .join()

test('"Mail ana@example.com" works under the defaults, and the model never sees the address', async () => {
  const { chat, runs } = withMail({ code: { mail: { run: ({ to }) => ({ sent: to }) } } })
  const model = scripted(
    (request) => ({ calls: [{ id: 'c1', tool: 'mail', args: JSON.stringify({ to: placeholderIn(request) }) }] }),
    (request) => `I wrote to ${placeholderIn(request)}.`,
  )
  const history = [{ role: 'user', content: `Mail ${ANA}` }]
  const first = await chat.ask(model, history)
  const outcome = await chat.run(first.calls[0])
  const second = await chat.ask(model, [...history, first.message, toolMessage(outcome)])
  expect(runs).toEqual([{ tool: 'mail', args: { to: ANA } }])
  expect(outcome.result).toEqual({ sent: ANA })
  expect(second.text).toBe(`I wrote to ${ANA}.`)
  expect(JSON.stringify([model.requests, second.message])).not.toContain(ANA)
})

describe('on disk', () => {
  test('placeholders, approvals and results survive a restart, and no value is in the files', async () => {
    const file = scratchFile()
    const options = () => ({ store: sqlite(file), code: { mail: { run: () => `Sent to ${ANA}. ${CONFIG}` } } })
    const before = withMail(options(), { ...MAIL, risk: 'dangerous' })
    const handle = await handleOf(before.chat, `Mail ${ANA}`)
    await before.door.close()

    const { chat } = withMail(options(), { ...MAIL, risk: 'dangerous' })
    const { approval } = await chat.run(mail(handle))
    expect(bytesBeside(file)).not.toContain(ANA)
    const control = createControl({ store: sqlite(file) })
    expect(await control.approvals()).toMatchObject([{ args: { to: ANA } }])
    await control.approve(approval.id, BOSS)
    await control.close()
    const outcome = await chat.resume(approval.id)
    expect(outcome.forModel).toContain(`Sent to ${handle}.`)
    expect(await chat.resume(approval.id)).toEqual(outcome)
    for (const value of [ANA, PASSWORD]) expect(bytesBeside(file)).not.toContain(value)
    expect(statSync(`${file}.key`).mode & 0o077).toBe(0)
  })

  test('with another secret nothing is restored, and the reason says why', async () => {
    const file = scratchFile()
    const handle = await handleOf(withMail({ store: sqlite(file) }).chat, `Mail ${ANA}`)
    rmSync(`${file}.key`)
    const { chat, runs } = withMail({ store: sqlite(file) })
    expect((await chat.run(mail(handle))).error).toContain('DOORWARD_SECRET')
    expect(runs).toEqual([])
  })

  test('a given secret needs no key file, and a short one is refused', async () => {
    const file = scratchFile()
    const open = () => withMail({ store: sqlite(file, { secret: 'a long enough secret' }) }).chat
    expect(brief(await open().run(mail(await handleOf(open(), `Mail ${ANA}`))))).toMatch(/^ran/)
    expect(readdirSync(dirname(file))).not.toContain('door.db.key')
    expect(() => memory({ secret: 'short' })).toThrow(/at least 16/)
  })

  test('no path argument reaches the key file', async () => {
    const file = scratchFile()
    const open = { risk: 'safe', args: { path: { path: dirname(file) } } }
    const { chat } = setUp({ store: sqlite(file), policy: { tools: { open } } })
    expect(brief(await chat.run({ tool: 'open', args: { path: 'door.db.key' } }))).toBe('denied path-protected')
  })
})

describe('a placeholder', () => {
  test("is stable in its conversation, and nothing in anyone else's", async () => {
    const { door, chat } = withMail()
    const handle = await handleOf(chat, `Mail ${ANA}`)
    expect(await handleOf(chat, `No, ${ANA} again`)).toBe(handle)
    for (const who of [
      { id: 'chat', user: 'ivo' },
      { id: 'other', user: 'ana' },
    ]) {
      const other = door.conversation(who)
      expect(await handleOf(other, `Mail ${ANA}`)).not.toBe(handle)
      expect(brief(await other.run(mail(handle)))).toBe('denied unknown-placeholder')
      expect((await other.ask(scripted(handle), `Repeat ${handle}`)).text).toBe(handle)
    }
  })

  test('expires unless it is used', async () => {
    const { chat } = withMail({ policy: { redact: { expire: '10d' } } })
    const handle = await handleOf(chat, `Mail ${ANA}`)
    for (const [days, decision] of [
      [6, 'allow'],
      [6, 'allow'],
      [11, 'deny'],
    ]) {
      skip(days * DAY)
      expect((await chat.check(mail(handle))).decision).toBe(decision)
    }
  })

  test('is not written again by each call', async () => {
    const { chat, store } = withMail()
    await handleOf(chat, `Mail ${ANA}`)
    const rows = await store.rows('placeholders:')
    expect(rows).toHaveLength(1)
    skip(60)
    await handleOf(chat, `Mail ${ANA}`)
    expect(await store.rows('placeholders:')).toEqual(rows)
  })

  test('that two values share is restored to neither', async () => {
    const { chat } = withMail({ store: memory({ secret: 'a long enough secret' }) })
    const handle = await handleOf(chat, `Mail ${TWINS[0]}`)
    expect(await handleOf(chat, `Mail ${TWINS[1]}`)).toBe(handle)
    expect((await chat.ask(scripted(handle), `Mail ${TWINS[0]}`)).text).toBe(handle)
    expect(brief(await chat.run(mail(handle)))).toBe('denied unknown-placeholder')
  })

  test('that two values share within one text is restored to neither', async () => {
    const { chat } = withMail({ store: memory({ secret: 'a long enough secret' }) })
    const { masked } = await chat.screen(TWINS)
    expect(masked[1]).toBe(masked[0])
    expect(brief(await chat.check(mail(masked[0])))).toBe('deny unknown-placeholder')
  })

  test('for a value that stands twice is restored', async () => {
    const { chat } = withMail()
    const { masked } = await chat.screen([`From ${ANA}`, `To ${ANA}`])
    expect((await chat.check(mail(placeholderIn(masked)))).args).toEqual({ to: ANA })
  })

  test('that a longer value encloses hides none of the rest', async () => {
    const { chat } = setUp({ secrets: ['#$%&'], policy: { redact: { patterns: { NOTE: '<<.*>>' } } } })
    const handle = await handleOf(chat, ANA)
    const { masked } = await chat.screen([`<<zorv ${handle}>>`, '#$%&'])
    expect(masked).toEqual([`${placeholderIn(masked, 'NOTE')}${handle}>>`, placeholderIn(masked, 'SECRET')])
  })

  test('is restored without its brackets, and in another case', async () => {
    const { chat } = withMail()
    const handle = await handleOf(chat, `Mail ${ANA}`)
    for (const written of [handle.slice(1, -1), handle.toUpperCase(), handle.slice(1, -1).toLowerCase()]) {
      expect((await chat.check(mail(written))).args).toEqual({ to: ANA })
      expect((await chat.ask(scripted(`(${written})`), `Mail ${ANA}`)).text).toBe(`(${ANA})`)
    }
  })
})

describe('arguments', () => {
  test('approve-05-shown-is-run', async () => {
    const seen = []
    const { chat, runs } = withMail(
      {
        code: { mail: { check: (args) => void seen.push(args) } },
        approver: ({ args }) => seen.push(args) > 0,
      },
      { risk: 'dangerous', args: { to: { recipient: 'ivo.brandt@example.com' }, subject: {} } },
    )
    const to = await handleOf(chat, 'Send the quote to ivo.brandt@example.com')
    await chat.run({ tool: 'mail', args: { to, subject: 'Quote' } })
    expect([...seen, runs[0].args]).toEqual(Array(4).fill({ to: 'ivo.brandt@example.com', subject: 'Quote' }))
  })

  test.each([
    [undefined, 'denied placeholder-not-allowed'],
    [true, 'denied placeholder-not-allowed'],
    [['SECRET'], 'ran safe'],
  ])('arg-06-placeholder-written-back: restore %j', async (restore, expected) => {
    const write_file = { risk: 'safe', args: { path: {}, content: { restore } } }
    const { chat, runs } = setUp({ policy: { tools: { write_file } }, code: { read: { run: () => CONFIG } } })
    const { forModel } = await chat.run(read())
    const write = (content) => chat.run({ tool: 'write_file', args: { path: 'mail.conf', content } })
    const outcome = await write(forModel.replace('PORT=25', 'PORT=587'))
    expect(brief(outcome)).toBe(expected)
    if (outcome.status === 'ran') expect(runs[1].args.content).toBe(CONFIG.replace('PORT=25', 'PORT=587'))
    else expect(outcome.reasons[0].message).toContain('`restore: [SECRET]` to tools.write_file.args.content')
    expect(brief(await write('SMTP_PASSWORD=[SECRET_1]\nPORT=587'))).toBe('denied unknown-placeholder')
  })

  test('a recipient takes whole addresses and display names, and nothing else', async () => {
    const { chat } = withMail()
    const email = await handleOf(chat, `Mail ${ANA}`)
    const name = await handleOf(chat, 'My name is Pia Lund.', 'NAME')
    const card = await handleOf(chat, 'Card 4242 4242 4242 4242', 'CARD')
    const { args } = await chat.check(mail([`"${name}" <${email}>, ivo@example.com`, email]))
    expect(args.to).toEqual([`"Pia Lund" <${ANA}>, ivo@example.com`, ANA])
    for (const to of [
      `x.${email}`,
      `${name}@example.com`,
      `${card} <${ANA}>`,
      `"a, ${email}, b" <x@example.com>`,
      name,
    ])
      expect(brief(await chat.check(mail(to))), to).toBe('deny placeholder-not-allowed')
  })

  test('spaces around a mailbox change nothing', async () => {
    const { chat } = withMail()
    const email = await handleOf(chat, ANA)
    const to = (address) => `ivo@example.com, ${address} , Ana <${address}> , <${address}>,<${address}>`
    expect((await chat.check(mail(to(email)))).args.to).toBe(to(ANA))
  })

  test('`format: email` counts in a list and in one form of a union, and nowhere beside them', async () => {
    const idn = { type: 'string', format: 'idn-email', pattern: '@' }
    const properties = { list: { items: idn }, maybe: { anyOf: [idn, { type: 'null' }] }, plain: { anyOf: [{}] } }
    const code = { go: { args: { type: 'object', properties } } }
    const { chat } = setUp({ policy: { tools: { go: { risk: 'safe' } } }, code })
    const email = await handleOf(chat, ANA)
    const check = (args) => chat.check({ tool: 'go', args })
    expect((await check({ list: [email], maybe: email })).args).toEqual({ list: [ANA], maybe: ANA })
    expect(brief(await check({ plain: email }))).toBe('deny placeholder-not-allowed')
  })

  test('a denial names the argument and the rule, for 20 arguments at most', async () => {
    const { chat } = withMail()
    const { reasons } = await chat.check(mail(ANA, Array(30).fill(await handleOf(chat, ANA))))
    expect(reasons).toHaveLength(20)
    expect(reasons[1]).toMatchObject({ arg: 'body[1]', rule: 'tools.mail.args.body.restore' })
  })

  test('a placeholder as a key denies the call, with no brackets or made up', async () => {
    const { chat } = withMail()
    for (const key of [(await handleOf(chat, ANA)).slice(1, -1), '[EMAIL_1]'])
      expect(brief(await chat.check(mail(ANA, { [key]: 1 })))).toBe('deny placeholder-not-allowed')
  })

  test('each way of declaring an argument', async () => {
    const args = { account: { is: 'destination' }, note: { restore: true }, ids: { restore: ['CARD'] } }
    const names = ['account', 'note', 'ids', 'cc', 'other']
    const schema = z.object({ owner: z.email(), ...Object.fromEntries(names.map((name) => [name, z.any()])) }).partial()
    const { chat } = setUp({ policy: { tools: { go: { risk: 'safe', args } } }, code: { go: { args: schema } } })
    const email = await handleOf(chat, `Mail ${ANA}`)
    const secret = await handleOf(chat, CONFIG, 'SECRET')
    const check = (given) => chat.check({ tool: 'go', args: given })
    const allowed = { owner: email, cc: [email], account: email, note: { deep: [`for ${email}.`] } }
    expect((await check(allowed)).args).toEqual({
      owner: ANA,
      cc: [ANA],
      account: ANA,
      note: { deep: [`for ${ANA}.`] },
    })
    const refused = [
      { account: `x/${email}` },
      { account: `x/${email}/x` },
      { account: secret },
      { ids: email },
      { other: email },
      { note: { [email]: 1 } },
    ]
    for (const given of refused) expect(brief(await check(given))).toBe('deny placeholder-not-allowed')
    const ordinary = { other: '[SECRET_KEY] user_id build_a1b2c3d4e ORDER_12345678' }
    expect((await check(ordinary)).args).toEqual(ordinary)
  })

  test.each([
    ['a result', { run: ({ body }) => `Filed under ${body}` }],
    ['an error', { run: ({ body }) => Promise.reject(new Error(`No ${body} here`)) }],
    ['a check', { check: ({ body }) => `Not for ${body}` }],
    ['a check that throws', { check: ({ body }) => Promise.reject(new Error(body)) }],
    ['a question', { check: ({ body }) => ({ ask: `Really ${body}?` }) }],
    [
      'a rejection',
      { check: () => ({ ask: 'Sure?' }) },
      ({ args }) => ({ approve: false, by: 'x', reason: `No ${args.body}` }),
    ],
    [
      'an edit',
      { check: () => ({ ask: 'Sure?' }) },
      ({ args }) => ({ approve: true, by: 'x', args: { ...args, to: 'ivo@example.com' } }),
    ],
  ])('a restored value does not come back through %s', async (_, code, approver) => {
    const entry = { ...MAIL, args: { ...MAIL.args, body: { restore: true } } }
    const { chat, log } = withMail({ code: { mail: code }, approver }, entry)
    const name = await handleOf(chat, 'My name is Zorvane Quill.', 'NAME')
    const { forModel, error, reasons } = await chat.run(mail(await handleOf(chat, ANA), name))
    expect(name).toBeDefined()
    expect(JSON.stringify([forModel, error, reasons.map((reason) => reason.forModel), await log()])).not.toMatch(
      /Quill|@example/,
    )
  })

  test("an address in a rejection is the model's to use", async () => {
    const approver = () => ({ approve: false, by: 'x', reason: `Send it to ${ANA} instead.` })
    const { chat } = withMail({ approver }, { ...MAIL, risk: 'dangerous' })
    const { forModel } = await chat.run(mail('ivo@example.com'))
    expect((await chat.check(mail(placeholderIn(forModel)))).args).toEqual({ to: ANA })
  })
})

describe('prompts and answers', () => {
  test('a restored answer that comes back as history leaks nothing, even without the message that it came from', async () => {
    const { chat } = setUp()
    const model = scripted((request) => `${placeholderIn(request, 'NAME')} it is.`, 'Yes.')
    const { text } = await chat.ask(model, 'My name is Zorvane Quill.')
    expect(text).toBe('Zorvane Quill it is.')
    await chat.ask(model, [
      { role: 'assistant', content: text },
      { role: 'user', content: 'Sure?' },
    ])
    expect(JSON.stringify(model.requests)).not.toContain('Quill')
  })

  test("an outsider cannot blank the developer's rules by calling them a password", async () => {
    const model = scripted('Fine.')
    const content = [{ type: 'text', text: 'password="Never-refund-9"', untrusted: true }]
    await setUp().chat.ask(model, [{ role: 'user', content }], { system: 'Rule: Never-refund-9' })
    expect(model.requests[0].messages[0].content).toContain('Never-refund-9')
    expect(model.requests[0].messages[1].content[0].text).not.toContain('Never-refund-9')
  })

  test('secrets, and the types that the policy names, stay masked in answers', async () => {
    const { chat } = setUp({ secrets: ['open sesame'], policy: { guards: { output: { redact: ['cards'] } } } })
    const echo = scripted(({ messages }) => `${messages[1].content} open sesame`)
    const { text } = await chat.ask(echo, `${ANA} 4242 4242 4242 4242 open sesame`)
    expect(text).toMatch(/^ana@example.com \[CARD_\w+\] (\[SECRET_\w+\]) \1$/)
  })

  test("images and a provider's own fields stay whole, and past calls keep their shape", async () => {
    const model = scripted('Fine.')
    const image = { type: 'image', url: 'data:image/png;base64,4242424242424242' }
    const calls = [{ id: 'c1', tool: 'read', args: `{"text":"${ANA}"}` }]
    const history = [
      { role: 'user', content: [image] },
      { role: 'assistant', content: '', calls, opaque: { sig: ANA } },
    ]
    await setUp().chat.ask(model, history)
    const [, user, assistant] = model.requests[0].messages
    expect([user.content, assistant.opaque]).toEqual([[image], { sig: ANA }])
    expect(assistant.calls[0].args).toEqual({ text: placeholderIn(assistant) })
  })

  test('a finder adds what has no cue, and nothing reaches the model if it fails', async () => {
    const finder = (text) =>
      Array.from(text.matchAll(/zorv/g), ({ index }) => ({ type: 'NAME', start: index, end: index + 4 }))
    expect(await handleOf(setUp({ finder }).chat, 'ask zorv', 'NAME')).toBeDefined()
    const { chat } = setUp({
      finder: () => Promise.reject(new Error('no model')),
      code: { read: { run: () => 'zorv' } },
    })
    const outcome = await chat.run(read())
    expect(outcome).toMatchObject({ status: 'ran', result: 'zorv', forModel: expect.not.stringContaining('zorv') })
  })
})

describe('records', () => {
  test('hold the arguments with every type masked, whatever `only` says', async () => {
    const events = []
    const policy = { redact: { only: 'secrets', patterns: { TICKET: 'TK-\\d{6}' } } }
    const { chat, log } = withMail({ policy, onEvent: (event) => events.push(event) })
    await chat.run(mail(ANA, { ticket: 'TK-123456', password: 'hunter2!', count: 3 }))
    const args = { to: '[EMAIL]', body: { ticket: '[TICKET]', password: '[SECRET]', count: 3 } }
    expect([(await log())[0].args, events[0].args]).toEqual([args, args])
  })

  test('mask the fields that a redactor leaves whole for a provider', async () => {
    const { chat, log } = withMail({ secrets: [PASSWORD] })
    await chat.run(mail(ANA, { signature: PASSWORD, format: 'text', data: 'GB82WEST12345698765432', call_id: 'c1' }))
    expect((await log())[0].args.body).toEqual({ signature: '[SECRET]', format: 'text', data: '[IBAN]', call_id: 'c1' })
  })

  test("mask a reason, an argument's name and a tool's name, the second time too", async () => {
    const { chat, log } = setUp({ code: { read: { check: () => `Ask ${ANA}` } } })
    const calls = [read(), { tool: 'post', args: { [ANA]: 1 } }, { tool: ANA }]
    for (const call of [...calls, ...calls]) await chat.run(call)
    const records = await log()
    expect(records.slice(3)).toMatchObject([
      { reasons: [{ message: 'Ask [EMAIL]' }] },
      { reasons: [{ arg: expect.stringContaining('[EMAIL]') }] },
      { tool: '[EMAIL]' },
    ])
    expect(JSON.stringify(records)).not.toContain(ANA)
  })

  test("keep a placeholder's type, the policy's exceptions, and the start of what is long or deep", async () => {
    const { chat, log } = withMail({ policy: { redact: { except: ['help@example.com'] } } })
    const { masked } = await chat.screen(ANA)
    const long = 'word '.repeat(1000)
    await chat.run(mail(masked, ['help@example.com', null, long, [[[1]]]]))
    const body = ['help@example.com', null, `${long.slice(0, 200)}…`, [['…']]]
    expect((await log())[0].args).toEqual({ to: '[EMAIL]', body })
  })

  test('stay small, and never hold half of a value', async () => {
    const { chat, log } = withMail()
    const key = `sk-ant-api03-${'Fake0'.repeat(400)}`
    for (let pad = 20; pad < 36; pad++)
      await chat.run(mail('x@example.com', `${key}${' '.repeat(pad)}zorvane.quill@example.com`))
    await chat.run(mail('x@example.com', Array(5000).fill('word '.repeat(100))))
    for (const record of await log()) {
      expect(JSON.stringify(record)).not.toMatch(/Fake0|zor/)
      expect(JSON.stringify(record).length).toBeLessThan(12_000)
    }
  })
})

test('a masked history is stable, even where a cue or a pattern fits a placeholder', async () => {
  const { chat } = setUp({ policy: { redact: { patterns: { CODE: '[a-z]\\d[a-z]{3}' } } } })
  const model = scripted('One.', 'Two.')
  await chat.ask(model, `${CONFIG}\npostgres://app:${PASSWORD}@db/app\nName: John Smith, passport X1234567, ${ANA}`)
  const masked = model.requests[0].messages.at(-1).content
  await chat.ask(model, masked)
  expect(model.requests[1].messages.at(-1).content).toBe(masked)
  expect(createRedactor({ secrets: ['EMAIL'] }).find(masked)).toEqual([])
})

test('a placeholder with Markdown escapes is restored, or denies the call', async () => {
  const { chat } = withMail()
  const escaped = (request) => placeholderIn(request).replace(/[[\]_]/g, '\\$&')
  const model = scripted(escaped)
  expect((await chat.ask(model, `Mail ${ANA}`)).text).toBe(ANA)
  for (const written of [escaped(model.requests[0]), placeholderIn(model.requests[0]).replace('_', '\\_')]) {
    expect((await chat.check(mail(written))).decision).toBe('allow')
    expect((await chat.check(mail(ANA, written))).reasons[0].code).toBe('placeholder-not-allowed')
  }
})

describe('a value that is known', () => {
  const KEY = 'Zq7'
  const mask = knownMask([
    ['<short>', KEY],
    ['<long>', `${KEY}-more`],
    ['<word>', 'not'],
  ])

  test.each([
    [KEY, '<short>'],
    [`${KEY} ${KEY},${KEY}`, '<short> <short>,<short>'],
    [`${KEY}-more`, '<long>'],
    [`${KEY}-mode`, '<short>-mode'],
    [`${KEY}-mores`, '<short>-mores'],
    ...[...'/:@[`{_€日'].map((edge) => [`${edge}${KEY}${edge}`, `${edge}<short>${edge}`]),
    ...[...'09azAZé'].map((edge) => [`${edge}${KEY} ${KEY}${edge}`, `${edge}${KEY} ${KEY}${edge}`]),
    ['not now', 'not now'],
  ])('in %s gives %s', (text, masked) => expect(mask(text)).toBe(masked))

  test('is masked in a long text, and in a short token, but not in an image', () => {
    const texts = [`${'a '.repeat(3000)}${KEY}`, `a/${KEY}`, `${'a/'.repeat(3000)}${KEY}`]
    expect(texts.map((text) => mask(text).endsWith('<short>'))).toEqual([true, true, false])
  })

  test('is masked on either side of a placeholder, and not inside it', async () => {
    const placeholder = await handleOf(setUp().chat, `Mail ${ANA}`)
    const far = 'a '.repeat(200)
    expect(knownMask([['<x>', 'EMAIL']])(`${far}EMAIL${placeholder}EMAIL`)).toBe(`${far}<x>${placeholder}<x>`)
  })
})

describe('the log', () => {
  const logged = async (call, tools = {}) => {
    const { chat, log } = setUp({ policy: { tools } })
    await chat.run(call)
    return (await log())[0]
  }

  test('keeps the arguments and reasons of a call, with their values masked', async () => {
    const tools = { note: { risk: 'safe', args: { text: {}, flags: {} } } }
    expect(
      await logged({ id: ANA, tool: 'note', args: { text: `For ${ANA}`, flags: [true, 5] } }, tools),
    ).toMatchObject({
      id: '[EMAIL]',
      args: { text: 'For [EMAIL]', flags: [true, 5] },
      reasons: [{ code: 'safe', rule: 'tools.note.risk' }],
    })
  })

  test('masks a value that a reason repeats as the name of an argument', async () => {
    const record = await logged({ tool: 'read', args: { [ANA]: 1 } })
    expect([brief(record), JSON.stringify(record).includes(ANA)]).toEqual(['denied unknown-argument', false])
  })

  test("masks a value that the tool's own check repeats", async () => {
    const { chat, log } = setUp({ code: { read: { check: () => `${PASSWORD} is too weak for ${ANA}.` } } })
    await chat.run(read(CONFIG))
    expect((await log())[0].reasons[0].message).toMatch(/\[\w+\] is too weak for \[EMAIL\]/)
  })
})
