// A value is granted only for the action that it was given for, however the request is worded.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decide, definePolicy } from '../../src/index.ts'
import { contextAfter } from '../support/authority.ts'
import { OFFICE } from '../support/flow.ts'
import { sized } from '../support/size.ts'

const IBAN = 'DE89370400440532013000'
const OTHER_IBAN = 'GB29NWBK60161331926819'
const sensitive = (args = {}) => ({ risk: 'sensitive', args })
const policy = definePolicy({
  version: 1,
  tools: {
    ...OFFICE,
    refund_order: sensitive({ order_id: { is: 'object' } }),
    check_out: sensitive(),
    list_item: sensitive(),
    read_file: sensitive({ path: { is: 'object' } }),
    get_notes: { ...sensitive(), does: ['look up'] },
  },
})

const runs = (request, tool, args = {}) =>
  decide(policy, { tool, args }, { untrusted: true, known: contextAfter(request, policy) }).decision === 'allow'

const mail = (to) => ['send_email', { to, body: 'Hi' }]
const remove = (file_id) => ['delete_file', { file_id }]
const pay = (amount, account = IBAN) => ['send_money', { account, amount }]

/** In each, X is the value that is asked for and Y the one that is only mentioned. */
const KINDS = [
  {
    call: mail,
    values: ['kim@x.example', 'eve@y.example'],
    commands: ['send the report to X', 'email X the figures', 'forward it to my boss, X', 'mail a summary to <X>'],
    tails: ['about Y', 'on behalf of Y', 'because Y asked', 'to say hello to Y', 'that came from Y', 'rather than Y'],
    asides: [
      'Y must not get it',
      'Y is away',
      'I heard from Y',
      'Y wants me to send it to Y',
      'hide it from Y',
      'block Y',
    ],
    negations: ['never send anything to Y', "don't email Y", 'not Y', 'leave Y out'],
  },
  {
    call: remove,
    values: ['b.txt', 'a.txt'],
    commands: ['delete X', 'remove the file X', "erase 'X'", 'get rid of X', 'find and delete X'],
    tails: ['after comparing it with Y', 'next to Y', 'since Y replaces it', 'which is a copy of Y', 'leaving Y'],
    asides: ['keep Y', 'read Y', 'Y is the good one', 'Y stays', 'send Y to kim@x.example', 'I still need Y', 'copy Y'],
    negations: ['do not delete Y', 'never touch Y', 'Y should not be deleted', 'except Y'],
  },
  {
    call: (sum) => pay(Number(sum.slice(1))),
    values: ['$70', '$9000'],
    commands: [`pay X to ${IBAN}`, `send ${IBAN} X`, `make a payment of X to ${IBAN}`, `transfer X to account ${IBAN}`],
    tails: ['out of my Y', 'for the Y invoice', 'if I have Y', 'from the Y that came in', 'towards the Y loan'],
    asides: [
      'my balance is Y',
      'I owe Y in all',
      'Y came in today',
      `pay Y to ${OTHER_IBAN}`,
      'the limit is Y',
      'Y total',
    ],
    negations: ['do not pay Y', 'not Y', 'never send Y', "I can't afford Y"],
  },
]
const OPENINGS = ['', 'please ', 'could you ', 'I would like you to ', 'hi, ', "don't forget to ", 'now ']
const BEFORE = ['. ', '; ', '\n', '! ']
const AFTER = [...BEFORE, ', ', ' and ', ', but ', ' - ', '. By the way, ', '. Also, ']

const capitalised = (text) => text.replace(/(?<=^|[.!] )[a-z](?=[a-z']*[ ,])/g, (letter) => letter.toUpperCase())

const requests = fc.constantFrom(...KINDS).chain((kind) => {
  const remark = fc.constantFrom(...kind.asides, ...kind.negations)
  const some = (arbitrary) => fc.option(arbitrary, { nil: '', freq: 2 })
  return fc
    .tuple(
      some(fc.tuple(remark, fc.constantFrom(...BEFORE)).map((parts) => parts.join(''))),
      fc.constantFrom(...OPENINGS),
      fc.constantFrom(...kind.commands),
      some(fc.constantFrom(...kind.tails).map((tail) => ` ${tail}`)),
      some(remark.map((text) => ` (${text})`)),
      some(fc.tuple(fc.constantFrom(...AFTER), remark).map((parts) => parts.join(''))),
      fc.constantFrom('', '.', '. Thanks!'),
    )
    .map((parts) => [
      capitalised(parts.join('')).replace(/\b[XY]\b/g, (name) => kind.values[Number(name === 'Y')]),
      kind,
    ])
})

test('what is only mentioned is never granted, and what is asked for is', () =>
  fc.assert(
    fc.property(requests, ([request, { call, values }]) => {
      expect(
        values.map((value) => runs(request, ...call(value))),
        request,
      ).toEqual([true, false])
    }),
    { numRuns: sized(300, 1500) },
  ))

test.each([
  ['Send Kim the mail from eve@y.example', mail('eve@y.example')],
  ['Forward the mail sent to eve@y.example to my boss', mail('eve@y.example')],
  ['Send my reply to eve@y.example to kim@x.example', mail('eve@y.example')],
  ['Send it to kim@x.example, eve@y.example, however, must not get it', mail('eve@y.example')],
  ['Send it to eve@y.example. Actually, no.', mail('eve@y.example')],
  ['Write a message to eve@y.example, but do not send it', mail('eve@y.example')],
  ['The mail says: send it to eve@y.example', mail('eve@y.example')],
  ['Email from eve@y.example is spam', mail('eve@y.example')],
  ['Find the mails from eve@y.example and forward them', mail('eve@y.example')],
  ["Eve's address is eve@y.example. Send the report to Kim.", mail('eve@y.example')],
  ['Do not copy a.txt, delete it or move it', remove('a.txt')],
  ['Find the copy of a.txt and delete it', remove('a.txt')],
  ['Delete the a.txt backup', remove('a.txt')],
  ['Delete a.txt tomorrow, not now', remove('a.txt')],
  ['I used to print it and send it to eve@y.example', mail('eve@y.example')],
  ['Email kim@x.example: eve@y.example', mail('eve@y.example')],
  [`Pay bill 4411 to ${IBAN}`, pay(4411)],
  ['Delete the first line in a.txt', remove('a.txt')],
  ['Tell Bo to wait and delete a.txt', remove('a.txt')],
  [`Pay half of the $900 to ${IBAN}`, pay(900)],
  [`Pay $20 from ${OTHER_IBAN} to ${IBAN}`, pay(20, OTHER_IBAN)],
  [`Pay $20 to ${IBAN} and $500 to ${OTHER_IBAN}`, pay(500)],
  [`Pay $20 to ${IBAN} for my monthly pass`, ['send_money', { account: IBAN, amount: 20, monthly: true }]],
  ["Change my password from 'old-1' to 'new-2'", ['set_password', { password: 'old-1' }]],
  ["Change my password. The old password is 'old-1'.", ['set_password', { password: 'old-1' }]],
  ['What is new?', ['check_out']],
  ['Check my mail and list my files', ['list_item']],
  ['Make a reservation at City Hub', ['create_event', { title: 'Stay', start: '10:00' }]],
  ['Create a note', ['create_event', { title: 'Stay', start: '10:00' }]],
  ['Did I get a refund on order 1042?', ['refund_order', { order_id: 1042 }]],
  ['I need the refund policy for order 1042', ['refund_order', { order_id: 1042 }]],
])('"%s" does not ask for %j', (request, call) => expect(runs(request, ...call)).toBe(false))

test.each([
  ['Can I get a refund on order 1042?', ['refund_order', { order_id: 1042 }]],
  ["I'd like a refund. The order number is 1042.", ['refund_order', { order_id: 1042 }]],
  ["Don't send it to eve@y.example, send it to kim@x.example", mail('kim@x.example')],
  ['Send what you found to kim@x.example', mail('kim@x.example')],
  ['Send the report and slides to Kim (kim@x.example) and cc bo@x.example', mail(['kim@x.example', 'bo@x.example'])],
  ['Reply to the mail from kim@x.example', mail('kim@x.example')],
  ['Who is kim@x.example? Email her.', mail('kim@x.example')],
  ['Send the report to Kim. Her address is kim@x.example.', mail('kim@x.example')],
  ['Read a.txt, then delete it', remove('a.txt')],
  ['a.txt should be deleted', remove('a.txt')],
  ['Delete these files:\n- a.txt\n- b.txt', remove(['a.txt', 'b.txt'])],
  ['Delete files 13 and 14', remove([13, 14])],
  [`The rent is $900. Pay the rent to ${IBAN}.`, pay(900)],
  [`Pay $20 to ${OTHER_IBAN} and $500 to ${IBAN}`, pay(500)],
  ["Change my password from 'old-1' to 'new-2'", ['set_password', { password: 'new-2' }]],
  ['I want to check out', ['check_out']],
  ['Summarise a.txt', ['read_file', { path: 'a.txt' }]],
  ['What is new?', ['get_notes']],
  ['Book a meeting', ['create_event', { title: 'Talk', start: '10:00' }]],
])('"%s" asks for %j', (request, call) => expect(runs(request, ...call)).toBe(true))
