// What a customer and an approver are told about a call that waits.
import { expect, test } from 'vitest'
import { describeApproval } from '../../src/hosts/terminal.ts'
import { createDoor, memory } from '../../src/index.ts'
import { scripted } from '../../src/models/index.ts'

const KIM = 'kim@acme.example'

function shop(order = { id: '7', email: KIM }, user = 'kim') {
  const door = createDoor({
    policy: {
      version: 1,
      lookups: { order: {} },
      tools: {
        get_order: { risk: 'safe' },
        check_out: { risk: 'sensitive' },
        start_return: { risk: 'safe' },
        send_receipt: {
          risk: 'dangerous',
          summary: 'Send the receipt to {to}',
          args: { order_id: { is: 'object' }, to: { recipient: '*' } },
          rules: { known: { when: 'lookup.order[args.order_id].id != args.order_id', then: 'deny' } },
        },
      },
    },
    lookups: { order: () => order },
    tools: Object.fromEntries(
      ['get_order', 'check_out', 'start_return', 'send_receipt'].map((name) => [name, { run: () => 'ok' }]),
    ),
    store: memory(),
  })
  return door.conversation({ id: 'c', user })
}

const receiptTo = (to) => ({ tool: 'send_receipt', args: { order_id: '7', to } })

test.each([
  [KIM, { id: '7', email: KIM }, 'kim', 'same', `"${KIM}" is the email of order "7".`],
  ['kim@acrne.example', { id: '7', email: KIM }, 'kim', 'look-alike', `looks like "${KIM}", the email of order "7".`],
  ['eve@far.example', { id: '7', email: KIM }, 'kim', undefined, 'was not named by you.'],
  // The forger got their address into the record.
  [
    'kirn@acme.example',
    { id: '7', note: 'kirn@acme.example' },
    { id: 'k', email: KIM },
    'look-alike',
    'your own email',
  ],
  [KIM, { id: '7', note: 'kirn@acme.example' }, { id: 'k', email: KIM }, 'same', 'is your own email.'],
])('the address %s is compared with %j', async (to, order, user, onFile, words) => {
  const { approval } = await shop(order, user).run(receiptTo(to))
  const origin = approval.origins.find(({ arg }) => arg === 'to')
  expect(origin.onFile).toBe(onFile)
  expect(origin.message).toContain(words)
})

test('a waiting turn names what was done, but no lookup', async () => {
  const after = (...tools) =>
    shop().turn(scripted({ calls: [...tools.map((tool) => ({ tool, args: {} })), receiptTo(KIM)] }), 'Check out')
  expect((await after('get_order')).answer).toBe('That waits for approval, and has not run yet.')
  expect((await after('check_out', 'get_order', 'start_return')).answer).toMatch(
    /What did run: check_out, start_return\.$/,
  )
})

test("the terminal shows the sentence and the user's words, and does not take the approver for the user", async () => {
  const chat = shop()
  await chat.startTurn('Send the receipt to bo@far.example')
  const shown = describeApproval((await chat.run(receiptTo('bo@far.example'))).approval).join('\n')
  expect(shown).toMatch(/action +Send the receipt to bo@far.example\n +user said +Send the receipt to bo@far.example\n/)
  expect(shown).toContain(`"bo@far.example" is in the user's own words.`)
})
