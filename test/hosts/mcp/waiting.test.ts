// What becomes of a call that waits for a person, when the store fails or the policy changes meanwhile.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { catalogOptions, serversOf } from '../../../src/cli/common/servers.ts'
import { Catalog } from '../../../src/hosts/mcp/catalog.ts'
import { closeAll, connectAll } from '../../../src/hosts/mcp/connect.ts'
import { ProxySession } from '../../../src/hosts/mcp/session.ts'
import { loadPolicy, memory } from '../../../src/index.ts'
import { scratch } from '../../cli/run.ts'
import { eventually, scripted, tool, writePolicy } from './clients.ts'

const DANGEROUS = { risk: 'dangerous' }
const PASSWORD = 'Tr0ub4dorx9'

async function proxyWith(store) {
  const cwd = scratch()
  const server = scripted(cwd, { tools: [tool('wipe', ['disk'])] })
  writePolicy(cwd, { wipe: DANGEROUS })
  const warnOnce = vi.fn()
  const options = { ...catalogOptions(await loadPolicy(join(cwd, 'doorward.yaml'))), warnOnce }
  const catalog = new Catalog(
    await connectAll(await serversOf(server.words.slice(1), {}), () => true, options),
    options,
  )
  await catalog.refresh()
  const own = { store, user: 'ana', conversation: 'c', wait: 50, approveWith: (id) => `approve ${id}` }
  const session = await ProxySession.open(catalog, { ...options, ...own })
  onTestFinished(async () => void (await Promise.all([closeAll(catalog.servers), session.close()])))
  /** With `ask`, the client takes forms. */
  const call = (ask?) => {
    const client = { signal: new AbortController().signal, capabilities: ask ? { elicitation: {} } : {}, ask }
    return session.run('wipe', { disk: 'a' }, {}, client)
  }
  return { cwd, server, session, warnOnce, call }
}

test.each([
  ['takes forms', () => sleep(50, { action: 'accept' }), 'ran'],
  ['cannot ask', undefined, 'pending'],
])('a store that fails once during the wait is not quoted to a client that %s', async (_, ask, status) => {
  const store = memory()
  const rows = vi.spyOn(store, 'rows')
  const { warnOnce, call } = await proxyWith(store)
  // The proxy says that a call waits just before it begins to watch the store.
  warnOnce.mockImplementation(() => rows.mockRejectedValueOnce(new Error(`postgres://app:${PASSWORD}@db/app is down`)))
  const outcome = await call(ask)
  expect(rows.mock.settledResults.map(({ type }) => type)).toContain('rejected')
  expect(outcome.status).toBe(status)
  expect(JSON.stringify(outcome)).not.toContain(PASSWORD)
})

test.each([
  ['changes another tool', { wipe: DANGEROUS, other: DANGEROUS }, 'ran'],
  ['breaks the policy', { wipe: { risk: 'none' } }, 'ran'],
  ['asks for another approver', { wipe: { ...DANGEROUS, approvers: { role: 'manager' } } }, 'denied'],
  ['removes the tool', { other: DANGEROUS }, 'denied'],
])('after an edit that %s while the form is open, a yes is judged by the policy in force', async (_, tools, status) => {
  const { cwd, server, warnOnce, call } = await proxyWith(memory())
  const outcome = await call(async () => {
    writePolicy(cwd, tools)
    await eventually(() => expect(warnOnce).toHaveBeenCalledWith(expect.stringContaining('in force')))
    return { action: 'accept' }
  })
  expect([outcome.status, server.log().length]).toEqual([status, status === 'ran' ? 1 : 0])
})
