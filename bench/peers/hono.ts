// Usage: tsx hono.ts FOLDER TOKEN TOOL... The API's routes, written by hand on Hono. It prints its address.
import { join } from 'node:path'
import { serve } from '@hono/node-server'
import { Hono } from 'hono'
import { bearerAuth } from 'hono/bearer-auth'
import { casbinEnforcer } from '../casbin.ts'
import { openLog, screen } from './guards.ts'

const [folder = '', token = '', ...tools] = process.argv.slice(2)
const enforcer = await casbinEnforcer(tools, 'r.value <= p.limit', '200')
const log = openLog(join(folder, 'peer.db'))

const app = new Hono().use(bearerAuth({ token }))
app.post('/v1/check', async (c) => {
  const { tool, args } = await c.req.json()
  return c.json({ decision: enforcer.enforceSync(tool, args.value) ? 'allow' : 'deny' })
})
app.post('/v1/start', async (c) => {
  const call = await c.req.json()
  const status = enforcer.enforceSync(call.tool, call.args.value) ? 'started' : 'denied'
  log.write({ ...call, status })
  return c.json({ status, handle: call.id })
})
app.post('/v1/report', async (c) => {
  const { result, ...call } = await c.req.json()
  log.write(call)
  return c.json({ status: 'ran', forModel: await screen(result) })
})
app.post('/v1/screen', async (c) => c.json({ masked: await screen((await c.req.json()).value) }))
app.post('/v1/prompt', async (c) => {
  const { input, ...who } = await c.req.json()
  const messages = [{ role: 'user', content: await screen(input) }]
  log.write(who)
  return c.json({ status: 'prompted', handle: crypto.randomUUID(), messages })
})
app.post('/v1/answer', async (c) => {
  const { handle, text } = await c.req.json()
  log.write({ handle })
  return c.json({ status: 'answered', text: await screen(text) })
})
app.get('/v1/log', (c) => c.json({ records: log.newest(100) }))

// The client's connections lie idle while the other server is timed.
const options = { fetch: app.fetch, hostname: '127.0.0.1', port: 0, serverOptions: { keepAliveTimeout: 75_000 } }
serve(options, ({ port }) => console.log(`http://127.0.0.1:${port}`))
