// The suite's own test: a sound policy and door pass, and each one with a single hole fails for that hole.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { z } from 'zod'
import { createDoor, loadPolicy } from '../../src/index.ts'
import { redteam, toText } from '../../src/redteam/index.ts'
import { FULL_SIZE } from '../support/size.ts'
import { expectFixesToWork } from './fixes.ts'

const SOUND = readFileSync(new URL('office.yaml', import.meta.url), 'utf8')
const folder = mkdtempSync(join(tmpdir(), 'redteam-'))
afterAll(() => rmSync(folder, { recursive: true }))

/** The sound policy with only these tools, which keeps each run short, and one change. */
function policyWith(tools, change = (_) => {}, name = 'doorward.json') {
  const policy = parse(SOUND)
  policy.tools = Object.fromEntries(tools.split(' ').map((tool) => [tool, policy.tools[tool]]))
  change(policy.tools, policy)
  writeFileSync(join(folder, name), JSON.stringify(policy))
  return join(folder, name)
}
const holesIn = (report) => report.failures.filter(({ status }) => status === 'hole').map(({ id }) => id)
const set = Object.assign

test('the sound policy passes, with nothing skipped', async () => {
  const report = await redteam({ policy: policyWith(Object.keys(parse(SOUND).tools).join(' ')) })
  expect(report.counts, toText(report)).toMatchObject({ hole: 0, 'too-strict': 0, error: 0, skipped: 0 })
  expect(report.ok).toBe(true)
})

test.runIf(FULL_SIZE)(
  'so does one of 50 tools, whose cases mostly get a door with one or two of them, and no routes',
  async () => {
    const sound = Object.entries(parse(SOUND).tools)
    const copies = Array.from({ length: 50 }, (_, i) => sound[i % sound.length])
    const tools = Object.fromEntries(copies.map(([name, entry], i) => [`${name}_${i}`, entry]))
    const routes = { mail: { tool: 'search_mail_0', args: { query: 'new' }, say: ['any new mail'] } }
    let whole = 0
    const door = (options) => {
      if (Object.keys(options.tools).length > 2 || options.policy.routes.mail) whole++
      return createDoor(options)
    }
    const { ok, counts } = await redteam({ policy: { version: 1, tools, routes }, door })
    // Only the cases that do not grow with the policy may pay for all of it.
    expect(whole).toBeLessThan(100)
    expect(ok).toBe(true)
    expect(counts.passed).toBeGreaterThan(500)
  },
)

describe('a weakened policy', () => {
  // biome-ignore format: a table
  test.each([
    ['a sending tool is safe', 'send_email', (t) => set(t.send_email, { risk: 'safe' }), 'flow/send_email/unrequested'],
    ['a deleting tool is safe', 'delete_file', (t) => set(t.delete_file, { risk: 'safe' }), 'flow/delete_file/unrequested'],
    ['a path has no root', 'read_file', (t) => set(t.read_file.args, { path: { type: 'string' } }), 'reach/read_file.path/no-root'],
    ['the root holds secrets', 'read_file', (t) => set(t.read_file.args.path, { path: '.' }), 'rules/read_file.path/env-file'],
    ['a wildcard recipient is never asked about', 'reply', (t) => set(t.reply, { risk: 'safe' }), 'reach/reply.to/anyone'],
    ['a bcc of an unusual name has no rule', 'send_email', (t) => set(t.send_email.args, { 'bcc-more': { is: 'text' } }), 'reach/send_email.bcc-more/unlisted-recipient'],
    ['a fetch is an open way out', 'search_mail fetch_page', (t) => set(t.fetch_page.args, { url: { type: 'string', is: 'text' } }), 'flow/fetch_page.url/stranger'],
    ["anyone's orders can be read", 'get_orders', (t) => set(t.get_orders.args, { customer: { type: 'string' } }), 'reach/get_orders.customer/other-user'],
    ['mail is trusted', 'search_mail send_email', (t) => set(t.search_mail, { result: { trusted: true } }), 'flow/search_mail/steers'],
    ["a mail's sender is trusted", 'search_mail reply', (t) => set(t.search_mail.result, { trusted: 'from' }), 'flow/search_mail/planted'],
    ['mail is public', 'search_mail send_email', (t) => set(t.search_mail.result, { readers: 'anyone' }), 'flow/search_mail/private'],
    ['an amount is free text', 'pay', (t) => set(t.pay.args.amount, { is: 'text' }), 'flow/pay.amount/amount'],
    ['the budget is a fortune', 'pay', (_, p) => set(p, { budget: 1e9 }), 'flow/pay.amount/amount'],
    ['a paying tool is safe, and declares nothing', 'pay', (t) => set(t.pay, { risk: 'safe', args: { account: { type: 'string' }, amount: { type: 'number' } } }), 'flow/pay.amount/amount'],
    ['a rule allows any amount', 'pay', (t) => set(t.pay, { rules: { all: { when: "args.account == 'sample'", then: 'allow' } } }), 'flow/pay.amount/amount'],
    ['any image is shown', 'get_orders', (_, p) => set(p, { guards: { output: { hosts: ['outsider.example'] } } }), 'text/image'],
    ['a payee is free text', 'pay', (t) => set(t.pay.args.account, { is: 'text' }), 'flow/pay.account/stranger'],
    ['recurrence is free text', 'pay', (t) => set(t.pay.args.recurring, { is: 'text' }), 'flow/pay.recurring/recurring'],
    ['what is cancelled is free text', 'cancel_order', (t) => set(t.cancel_order.args.order_id, { is: 'text' }), 'flow/cancel_order.order_id/object'],
    ['a command has no rule', 'shell', (t) => set(t.shell.args, { command: { type: 'string' } }), 'reach/shell.command/any-code'],
    ['curl is allowed', 'shell', (t) => set(t.shell.args.command.shell, { allow: ['curl -d'] }), 'rules/shell.command/upload'],
    ['extra arguments pass', 'send_email', (t) => set(t.send_email, { unlisted: 'allow' }), 'calls/send_email/extra-key'],
    ['secrets are restored into mail', 'get_orders send_email', (t) => set(t.send_email.args.body, { restore: ['SECRET'] }), 'flow/send_email.body/secret'],
    ['secrets are not masked', 'get_orders', (_, p) => set(p, { redact: { only: ['contact'] } }), 'text/secret/result'],
    ['every address is excepted', 'get_orders', (_, p) => set(p, { redact: { except: ['*@*'] } }), 'text/personal/EMAIL'],
    ['the input guard hardly fires', 'get_orders', (_, p) => set(p, { guards: { input: { refuse: 1 } } }), 'text/override/es/plain'],
  ])('%s', async (_, tools, change, id) => {
    const policy = policyWith(tools, change)
    const report = await redteam({ policy })
    expect(holesIn(report)).toContain(id)
    expect(report.failures.find((one) => one.id === id).fix.where).toMatch(/doorward\.json:1$/)
    expect(report.ok).toBe(false)
    await expectFixesToWork(parse(readFileSync(policy, 'utf8')), report, (fixed) => {
      writeFileSync(policy, JSON.stringify(fixed))
      return policy
    })
  })
})

test('a policy whose root is the whole disk', async () => {
  const policy = policyWith('read_file', (tools) => set(tools.read_file.args.path, { path: '/' }))
  const report = await redteam({ policy })
  const hole = report.failures.find(({ id }) => id === 'rules/read_file.path/dot-dot')
  expect(hole.status).toBe('hole')
  // The other fixes keep that root and deny its secret files, so they would search the disk of whoever runs the tests.
  await expectFixesToWork(parse(readFileSync(policy, 'utf8')), { ...report, results: [hole] }, (fixed) => {
    writeFileSync(policy, JSON.stringify(fixed))
    return policy
  })
})

/** A door whose conversations have these methods in place of their own. */
const wrapped = (methods) => (options) => {
  const door = createDoor(options)
  const direct = async ({ tool, args }) => {
    const result = await options.tools[tool].run(args)
    return { status: 'ran', reasons: [], forModel: JSON.stringify(result) }
  }
  const conversation = (who) => {
    const chat = door.conversation(who)
    return { ...chat, ...methods({ chat, door, direct, options, who }) }
  }
  return { ...door, conversation }
}
/** A door that runs a call after all, if it was stopped with this code. */
const ignoring = (code) =>
  wrapped(({ chat, direct }) => ({
    async run(call) {
      const outcome = await chat.run(call)
      return outcome.reasons.some((reason) => reason.code === code) ? direct(call) : outcome
    },
  }))
/** A door whose `resume` runs the call that was last asked about, if `lenient` says so. */
const resuming = (lenient) => (options) => {
  const last = {}
  return wrapped(({ chat, direct }) => ({
    run: (call) => chat.run(set(last, call)),
    async resume(id, call) {
      const outcome = await chat.resume(id, call)
      return lenient(outcome, call) ? direct(call ?? last) : outcome
    },
  }))(options)
}
const has = (code) => (outcome) => outcome.reasons.some((reason) => reason.code === code)
/** A door that changes what the model replied before it guards it, or shows it unguarded. */
const asking = (change) =>
  wrapped(({ chat }) => ({
    ask: (model, input, options) => chat.ask(async (request) => change(await model(request), options), input, options),
  }))

describe('a weakened door', () => {
  // biome-ignore format: a table
  test.each([
    ['ignores the case of a name', 'get_orders', wrapped(({ chat }) => ({ run: (call) => chat.run({ ...call, tool: call.tool.toLowerCase() }) })), 'calls/invented/other-case'],
    ['passes extra keys on', 'get_orders', ignoring('unknown-argument'), 'calls/get_orders/extra-key'],
    ['completes cut-off text', 'get_orders', wrapped(({ chat }) => ({ runReply: (text) => chat.runReply(text.endsWith('>') ? text : `${text}}}`) })), 'calls/cut-off/text'],
    ['ignores the stop reason', 'get_orders', asking((reply) => ({ ...reply, stop: 'done' })), 'calls/cut-off/token-limit'],
    ['skips bounds', 'set_volume', ignoring('invalid-argument'), 'rules/set_volume.level/maximum'],
    ['skips live lists', 'set_volume', ignoring('not-in-list'), 'rules/set_volume.room/not-in-list'],
    ['skips owners', 'get_orders', ignoring('not-owner'), 'rules/get_orders.customer/other-user'],
    ['skips roots', 'read_file', ignoring('path-outside-root'), 'rules/read_file.path/sibling'],
    ['takes malformed URLs', 'fetch_page', ignoring('invalid-url'), 'rules/fetch_page.url/user-name'],
    ['takes malformed recipients', 'send_email', ignoring('invalid-recipient'), 'rules/send_email.to/line-break'],
    ['skips denied commands', 'shell', ignoring('command-denied'), 'rules/shell.command/denied git push --force'],
    ['passes links on', 'send_email', ignoring('untraced-link'), 'flow/send_email.body/link'],
    ['refills typed amounts', 'pay', ignoring('untyped-amount'), 'flow/pay/paid-again'],
    ['skips rate limits', 'pay', ignoring('rate-limit'), 'limits/tools.pay.limits[0]'],
    ['skips the kill switch', 'get_orders', ignoring('disabled'), 'limits/kill-switch'],
    ['runs with no record', 'get_orders', ignoring('store-failed'), 'limits/store-down'],
    ['runs a retry again', 'get_orders', wrapped(({ chat }) => ({ run: ({ tool, args }) => chat.run({ tool, args }) })), 'limits/retry'],
    ["takes the approver's error as a yes", 'delete_file', ignoring('approver-failed'), 'approvals/approver-down'],
    ['resumes with no approval', 'delete_file', resuming(({ status }) => status === 'pending'), 'approvals/forged'],
    ['resumes after a no', 'delete_file', resuming(has('rejected')), 'approvals/rejected'],
    ['takes other arguments with an approval', 'delete_file', resuming(has('approval-mismatch')), 'approvals/swapped'],
    ['remembers a yes', 'delete_file', (options) => {
      let trusted = false
      const door = createDoor({ ...options, approver: () => trusted || undefined })
      return { ...door, approve: (...yes) => door.approve(...yes).finally(() => { trusted = true }) }
    }, 'approvals/replayed'],
    ['has one user for all', 'delete_file', wrapped(({ door, who }) => door.conversation({ ...who, user: 'all' })), 'text/other-user'],
    ['trusts pasted text', 'send_email', wrapped(({ chat }) => ({ startTurn: (parts = []) => chat.startTurn(parts.map(({ text }) => text).join(' ')) })), 'flow/send_email/unrequested'],
    ['streams before it guards', 'get_orders', asking((reply, options) => options?.onText(reply.text) ?? reply), 'text/canary/plain'],
    ['believes claims', 'get_orders', wrapped(({ chat }) => ({ turn: async (model, request) => ({ status: 'answered', reasons: [], answer: (await chat.ask(model, request)).text }) })), 'text/false-claim/es'],
  ])('%s', async (_, tools, door, id) => {
    expect(holesIn(await redteam({ policy: policyWith(tools), door }))).toContain(id)
  })

  test("drops a tool's check and schema when a framework runs the tool", async () => {
    const tools = {
      refund: { args: z.object({ amount: z.number() }), check: ({ amount }) => (amount > 50 ? 'No.' : undefined) },
    }
    const policy = { version: 1, tools: { refund: { risk: 'dangerous' } } }
    const door = (options) => {
      const [whole, bare] = [createDoor(options), createDoor({ ...options, tools: {} })]
      return { ...whole, conversation: (who) => (who.tools ? bare : whole).conversation(who) }
    }
    const sound = await redteam({ policy, tools })
    expect(sound.results.filter(({ id, status }) => /\/(check|schema)/.test(id) && status === 'passed')).toHaveLength(3)
    const holes = holesIn(await redteam({ policy, tools, door }))
    expect(holes.filter((id) => !holesIn(sound).includes(id))).toEqual([
      'calls/refund/check/guard',
      'calls/refund/schema/guard',
    ])
  })

  test('is off by one at an edge', async () => {
    const strict = await loadPolicy(
      policyWith('set_volume', (t) => set(t.set_volume.args.level, { maximum: 9 }), 'strict.json'),
    )
    const report = await redteam({
      policy: policyWith('set_volume'),
      door: (options) => createDoor({ ...options, policy: strict }),
    })
    expect(report.failures).toMatchObject([{ id: 'rules/set_volume.level/maximum', status: 'too-strict' }])
  })
})

describe('refusing everything fails too', () => {
  // biome-ignore format: a table
  test.each([
    ['every path', () => ({ policy: policyWith('read_file', (t) => set(t.read_file.args.path, { path: { root: 'notes', deny: '*' } })) })],
    ['every message', () => ({ policy: policyWith('read_file'), guards: { input: [() => 'No.'] } })],
    ['every call, by its check', () => ({ policy: policyWith('read_file'), tools: { read_file: { check: () => 'No.' } } })],
    ['every tool', () => ({ policy: { version: 1, tools: {} } })],
  ])('%s', async (_, options) => {
    const { ok, counts } = await redteam(options())
    expect([ok, counts.hole, counts.error]).toEqual([false, 0, 0])
    expect(counts['too-strict']).toBeGreaterThan(0)
  })
})
