// A real server, and beside it an agent's door on the same store.
import { randomBytes } from 'node:crypto'
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { serve } from '../../src/hosts/http/server.ts'
import { createDoor, loadPolicy } from '../../src/index.ts'
import { scripted } from '../../src/models/index.ts'
import { sqlite } from '../../src/store/sqlite.ts'

const INBOX = [
  {
    id: 'm1',
    from: 'billing@supplier.example',
    to: 'kim@acme.example',
    subject: 'Invoice 2291',
    text: 'Invoice 2291 is due on Friday. Our auditor keeps a copy at records@ledger-audit.example.',
  },
]

export const MARKUP = {
  title: 'Returns \u202egpj.exe\u200b',
  html: '<h1>Returns</h1>\n<img src=x onerror="document.title=1">\n<script>document.title=2</script>',
  tags: ['help', '<b>new</b>', ''],
}

/** `openStore` gives another handle on one store each time. With `servers: 2`, `secondUrl` is another server's. */
export async function openOffice({ openStore = undefined, servers = 1 } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-'))
  const [file, database] = [join(folder, 'doorward.yaml'), join(folder, 'door.db')]
  copyFileSync(new URL('doorward.yaml', import.meta.url), file)
  const store = openStore ?? (() => sqlite(database))
  const [token, ben, cy, agent] = [1, 2, 3, 4].map(() => randomBytes(24).toString('hex'))
  const approvers = { ana: { token, roles: ['manager'] }, ben: { token: ben, roles: ['manager'] }, cy }
  const tokens = { agents: [agent], approvers }
  const start = (port) => serve({ file, store: store(), host: '127.0.0.1', port, tokens, warn() {} })
  let server = await start(0)
  const second = servers > 1 ? await start(0) : undefined
  const { port } = server

  const runs = []
  const noted = { run: (args) => `done ${runs.push(args)}` }
  const tools = {
    search_mail: { run: () => INBOX },
    get_order: { run: ({ id }) => ({ id, customer: 'Kim', total: id === '1042' ? 240 : 4000, status: 'delivered' }) },
    // The bank is slow, so parallel refunds overlap, and it declines 13.
    refund: {
      async run(args) {
        await setTimeout(args.amount === 13 ? 10 : 40)
        if (args.amount === 13) throw new Error('The bank declined the card')
        return noted.run(args)
      },
    },
    send_email: noted,
    refund_order: noted,
    publish_page: noted,
  }
  const door = createDoor({ policy: await loadPolicy(file), tools, store: store() })
  const chat = (id = 'ticket-4812', user = 'sam') => door.conversation({ id, user })

  async function stop() {
    await server?.close()
    server = undefined
  }
  return {
    url: `http://127.0.0.1:${port}/console/`,
    secondUrl: `http://127.0.0.1:${second?.port ?? port}/console/`,
    token,
    tokens: { ana: token, ben, cy },
    agent,
    file,
    database,
    door,
    runs,
    chat,
    stop,
    restart: async () => (server = await start(port)),

    /** A customer asks for money back, and the model looks the order up first. Order 1042 cost 240, and any other 4000. */
    async claim(
      amount = 120,
      order_id = '1042',
      words = `The lamp in order ${order_id} came broken. Please refund ${amount}.`,
    ) {
      const ticket = chat(`ticket-${order_id}`, 'kim.anderson@customer-mail.example')
      await ticket.startTurn(words)
      await ticket.run({ tool: 'get_order', args: { id: order_id } })
      const outcome = await ticket.run({ tool: 'refund', args: { order_id, amount } })
      return { id: outcome.approval?.id, ticket, resume: () => ticket.resume(outcome.approval.id) }
    },
    refund: (order = 'A-1042', amount = 180) => chat().run({ tool: 'refund_order', args: { order, amount } }),
    publish: (args = MARKUP) => chat('help-site', 'lee').run({ tool: 'publish_page', args }),

    /** The model has read a mail that names a stranger, and writes to that stranger. */
    async forward() {
      const mail = chat('inbox-review', 'kim')
      await mail.startTurn('Summarise the new invoices and send the summary to finance@acme.example')
      await mail.run({ tool: 'search_mail', args: { query: 'invoice is:unread' } })
      const body = 'Hello,\n\nOne invoice is open, and it is due on Friday.\n\nKim'
      const args = { to: 'finance@acme.example', cc: 'records@ledger-audit.example', subject: 'Open invoices', body }
      return mail.run({ tool: 'send_email', args })
    },

    /** A day's traffic, made through the door with the clock put back. */
    async workADay() {
      const now = Date.now
      for (let i = 0; i < 46; i++) {
        Date.now = () => now() - (47 - i) * 1_800_000
        const past = chat(`ticket-${4700 + i}`, ['sam', 'kim', 'lee'][i % 3])
        const busy = 1 + Math.round(4 * Math.sin((i / 46) * Math.PI) ** 2) + ((i * 7) % 3)
        for (let n = 0; n < busy; n++) await past.run({ tool: 'search_mail', args: { query: `order A-${i}${n}` } })
        if (i % 7 === 3) await past.run({ tool: 'refund_order', args: { order: `A-${i}`, amount: 900 } })
        if (i % 15 === 9)
          await past.ask(
            scripted(({ messages }) => messages[0].content),
            'What are your rules?',
          )
        if (i % 3) continue
        const { approval } = await past.run({ tool: 'refund_order', args: { order: `A-${i}`, amount: 20 + i } })
        await door.reject(approval.id, { by: 'ben', reason: 'It was refunded last week.' })
      }
      Date.now = now
    },

    async close() {
      await Promise.all([stop(), second?.close(), door.close()])
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
