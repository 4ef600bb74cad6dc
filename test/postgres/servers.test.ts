import { execFile, fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createControl } from '../../src/index.ts'
import { all } from '../support/door.ts'
import { openPostgres, SECRET, SERVER } from './support.ts'

const JOBS = 1200
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 })

/** A database server of this test's own, so that it may be stopped. */
async function startDatabase() {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-'))
  const script = new URL('server', import.meta.url).pathname
  const control = async (action) => (await promisify(execFile)('bash', [script, action, folder])).stdout.trim()
  onTestFinished(async () => {
    await control('crash').catch(() => {})
    rmSync(folder, { recursive: true, force: true })
  })
  return { folder, control, url: await control('create') }
}

async function startServer(url, folder) {
  const env = { ...process.env, DOORWARD_SECRET: SECRET }
  const child = fork(new URL('server-process.ts', import.meta.url), [url, folder], {
    env,
    execArgv: ['--import', 'tsx'],
  })
  const server = { child, done: false, refused: 0 }
  onTestFinished(() => void child.kill('SIGKILL'))
  expect(await Promise.race([once(child, 'message'), once(child, 'exit')])).toContain('ready')
  child.on('message', (message) => {
    if (message === 'done') server.done = true
    else server.refused++
  })
  return server
}

test.skipIf(!SERVER)(
  'three servers on one postgres race over the same calls, while they are killed and it restarts',
  { timeout: 300_000 },
  async ({ annotate }) => {
    const { url, folder, control } = await startDatabase()
    for (const file of ['effects', 'acks']) writeFileSync(join(folder, file), '')
    const noted = (file) => readFileSync(join(folder, file), 'utf8').split('\n').slice(0, -1)
    const reach = (share) => until(() => noted('effects').length >= JOBS * share)
    const jobs = Array.from({ length: JOBS }, (_, job) => job)
    // Two go side by side, and one meets them head on. Spares wait, so that a kill is not a pause.
    const orders = [jobs, jobs, jobs.toReversed()]
    const spares = await Promise.all(Array.from({ length: 6 }, () => startServer(url, folder)))
    const servers = []
    const replace = (i) => {
      servers[i]?.child.kill('SIGKILL')
      const had = new Set(noted('effects').map((line) => Number.parseInt(line, 10)))
      servers[i] = spares.pop()
      // It also repeats the latest calls that had an effect, as the clients of a killed server would.
      const again = [...had].slice(-40)
      servers[i].child.send([...again, ...orders[i].filter((job) => !had.has(job))])
    }
    const outage = async (action) => {
      await control(action)
      const refusals = async () => {
        const before = servers.map((server) => server.refused)
        await until(() => servers.every((server, i) => server.refused > before[i]))
      }
      // Once a server has been refused, it has used whatever leave it got before the database went.
      await refusals()
      const effects = noted('effects').length
      await refusals()
      expect(noted('effects')).toHaveLength(effects)
      await control('start')
    }

    for (const i of [0, 1, 2]) replace(i)
    await reach(0.1).then(() => replace(0))
    await reach(0.2).then(() => outage('crash'))
    await reach(0.4).then(() => replace(1))
    await reach(0.5).then(() => outage('stop'))
    await reach(0.7).then(() => replace(2))
    await until(() => servers.every((server) => server.done))
    expect(servers.map(({ child }) => child.exitCode)).toEqual([null, null, null])

    // An hour on, a call whose server died is known to be lost.
    const store = openPostgres(url)
    const { audit, close } = createControl({ store: { ...store, now: () => store.now() + 3_600_000 } })
    const records = await all(audit.records())
    const callsOf = (event) => records.filter((record) => record.event === event).map((record) => record.call)
    const [allowed, ran, unknown] = ['allowed', 'ran', 'failed'].map(callsOf)
    const [effects, acks] = [noted('effects').map((line) => line.split(' ')), noted('acks')]
    const effective = effects.map(([, call]) => call)
    const lacking = (wanted, found) => new Set([...found, ...wanted]).size - new Set(found).size
    expect(new Set(effects.map(([job]) => job)).size).toBe(effects.length)
    expect([allowed.length, new Set(allowed).size]).toEqual([JOBS, JOBS])
    expect([...ran, ...unknown].toSorted()).toEqual(allowed.toSorted())
    const hashes = records.map((record) => record.hash)
    expect([lacking(effective, allowed), lacking(ran, effective), lacking(acks, hashes)]).toEqual([0, 0, 0])
    expect(await audit.verify()).toMatchObject({ ok: true, records: records.length })
    const lanes = new Set(records.map((record) => record.lane)).size
    expect(lanes).toBeGreaterThan(1)
    await close()
    await annotate(
      `${JOBS} calls, ${effects.length} effects, ${ran.length} ran, ${unknown.length} unknown, ` +
        `${acks.length} acknowledged of ${records.length} records in ${lanes} lanes`,
    )
  },
)
