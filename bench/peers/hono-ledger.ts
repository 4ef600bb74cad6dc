// Usage: tsx hono-ledger.ts FOLDER TOKEN TOOL... As hono.ts, but with the state and the records of ledger.ts.
import { join } from 'node:path'
import { serve } from '@hono/node-server'
import { Hono } from 'hono'
import { bearerAuth } from 'hono/bearer-auth'
import { casbinEnforcer } from '../casbin.ts'
import { mask, screen } from './guards.ts'
import { openLedger } from './ledger.ts'

const [folder = '', token = '', ...tools] = process.argv.slice(2)
const enforcer = await casbinEnforcer(tools, 'r.value <= p.limit', '200')
const ledger = openLedger(join(folder, 'ledger.db'))
/** Whose prompt waits under each handle. */
const prompts = new Map<string, { user: string; conversation: string }>()

const app = new Hono().use(bearerAuth({ token }))
app.post('/v1/check', async (c) => {
  const call = await c.req.json()
  const allowed = enforcer.enforceSync(call.tool, call.args.value) && !ledger.state(call).switchedOff
  return c.json({ decision: allowed ? 'allow' : 'deny' })
})
app.post('/v1/start', async (c) => {
  const call = await c.req.json()
  if (!enforcer.enforceSync(call.tool, call.args.value)) return c.json({ status: 'denied' })
  return c.json({ status: 'started', handle: await ledger.start(call) })
})
app.post('/v1/report', async (c) => {
  const { result, handle, ...who } = await c.req.json()
  ledger.end(who, handle, result)
  return c.json({ status: 'ran', forModel: await screen(result) })
})
app.post('/v1/screen', async (c) => {
  const { value, ...who } = await c.req.json()
  ledger.markUntrusted(who)
  return c.json({ masked: await screen(value) })
})
app.post('/v1/prompt', async (c) => {
  const { input, ...who } = await c.req.json()
  const messages = [{ role: 'user', content: await screen(input) }]
  const handle = crypto.randomUUID()
  prompts.set(handle, who)
  ledger.record({ event: 'prompted', call: handle, ...who })
  return c.json({ status: 'prompted', handle, messages })
})
app.post('/v1/answer', async (c) => {
  const { handle, text } = await c.req.json()
  const who = prompts.get(handle)
  if (!who) return c.notFound()
  prompts.delete(handle)
  const masked = await mask(text)
  ledger.record({ event: 'answered', call: handle, ...who })
  return c.json({ status: 'answered', text: masked })
})
app.get('/v1/log', (c) => c.json({ records: ledger.newest(100) }))

// The client's connections lie idle while the other servers are timed.
const options = { fetch: app.fetch, hostname: '127.0.0.1', port: 0, serverOptions: { keepAliveTimeout: 75_000 } }
serve(options, ({ port }) => console.log(`http://127.0.0.1:${port}`))
