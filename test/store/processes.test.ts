import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, chownSync, readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { sqlite } from '../../src/store/sqlite.ts'
import { BOSS, brief, pay, read, scratchFile, setUp, skip } from '../support/door.ts'
import { startWorker } from '../support/process.ts'
import { sized } from '../support/size.ts'

function shared() {
  const file = scratchFile()
  return { file, ...setUp({ store: sqlite(file) }) }
}

test('an approval outlives the process that asked, and a running process obeys the kill switch', async () => {
  const { file, door } = shared()
  const [first, second] = await Promise.all([startWorker(file), startWorker(file)])
  const { approval } = await first.ask('run', pay())
  await first.kill()
  expect(await door.approvals()).toEqual([approval])
  await door.approve(approval.id, BOSS)
  expect(brief(await second.ask('resume', approval.id))).toBe('ran approved')
  await door.disable('*', BOSS)
  expect(brief(await second.ask('run', read()))).toBe('denied disabled')
  await door.enable('*', BOSS)
  expect(brief(await second.ask('run', read()))).toBe('ran safe')
})

test('a crash in mid-run leaves the outcome unknown, and never a second run', async () => {
  const { file, chat, runs, log, approved } = shared()
  const id = await approved(pay(10, 'c1'))
  const worker = await startWorker(file)
  await worker.ask('dieAt', 'after the effect')
  await worker.ask('resume', id)
  expect(brief(await chat.resume(id))).toBe('failed outcome-unknown')
  skip(3600)
  expect((await log()).map(brief).slice(2)).toEqual(['allowed approved', 'failed outcome-unknown'])
  expect(brief(await chat.run(pay(10, 'c1')))).toBe('failed outcome-unknown')
  expect(runs).toEqual([])
})

test.skipIf(spawnSync('prlimit').error)('a full store runs nothing, and recovers when there is room', async () => {
  const { file, door, log } = shared()
  const worker = await startWorker(file)
  const limit = (bytes) => execFileSync('prlimit', [`--pid=${worker.pid}`, `--fsize=${bytes}:`])
  await worker.ask('run', read())
  limit(statSync(file).size + 16_384)
  const outcomes = []
  for (let i = 0; i < 60; i++) outcomes.push(await worker.ask('run', read(`${i}`)))
  expect(brief(outcomes.at(-1))).toBe('denied store-failed')
  const started = 1 + outcomes.filter((outcome) => outcome.status !== 'denied').length
  expect(await worker.ask('runs')).toBe(started)
  limit(0)
  expect(brief(await worker.ask('run', read('none')))).toBe('denied store-failed')
  limit('unlimited')
  expect(brief(await worker.ask('run', read('again')))).toBe('ran safe')
  expect(await log({ event: 'allowed' })).toHaveLength(started + 1)
  expect(await door.audit.verify()).toMatchObject({ ok: true })
})

test.skipIf(!process.getuid)('a read-only store runs nothing, can be verified, and recovers', async () => {
  const { file, approved } = shared()
  const id = await approved()
  const worker = await startWorker(file)
  // File modes do not bind root.
  if (process.getuid() === 0) {
    for (const path of [dirname(file), file, `${file}-wal`, `${file}-shm`, `${file}.key`]) chownSync(path, 65534, 65534)
    await worker.ask('become', 65534)
  }
  chmodSync(file, 0o400)
  expect(brief(await worker.ask('run', read()))).toBe('denied store-failed')
  expect(brief(await worker.ask('resume', id))).toBe('denied store-failed')
  expect(await worker.ask('runs')).toBe(0)
  expect(await worker.ask('verify')).toMatchObject({ ok: true, records: 2 })
  chmodSync(file, 0o600)
  expect(brief(await worker.ask('resume', id))).toBe('ran approved')
})

const APPROVALS = sized(100, 500)

test('eight processes race over many approvals while some are killed', { timeout: 240_000 }, async ({ annotate }) => {
  const { file, door, chat, log } = shared()
  const asked = await Promise.all(Array.from({ length: APPROVALS }, (_, i) => chat.run(pay(i / 10))))
  const ids = asked.map((outcome) => outcome.approval.id)
  const points = ['in a transaction', 'approved', 'allowed', 'before the effect', 'after the effect', 'ran']
  const workers = await Promise.all(Array.from({ length: 8 }, () => startWorker(file)))
  const lanes = workers.map(async (doomed, lane) => {
    // Half go the other way, so that they also meet head on.
    const order = lane % 2 ? ids : ids.toReversed()
    if (points[lane]) await doomed.ask('dieAt', points[lane], 2 + lane)
    else void setTimeout(lane * 40).then(doomed.kill)
    const first = await doomed.ask('race', order)
    return { killed: !first, codes: first ?? (await (await startWorker(file)).ask('race', order)) }
  })
  const ends = await Promise.all(lanes)
  const killed = ends.filter((end) => end.killed).length

  skip(600)
  const records = await log()
  const callsOf = (event) => records.filter((record) => record.event === event).map((record) => record.call)
  const [runs, acks] = ['runs', 'acks'].map((name) => readFileSync(`${file}.${name}`, 'utf8').trim().split('\n'))
  const [ran, unknown] = [callsOf('ran'), callsOf('failed')]
  expect(killed).toBeGreaterThan(1)
  for (const { codes } of ends) expect(['approved', 'outcome-unknown']).toEqual(expect.arrayContaining(codes))
  expect(new Set(runs).size).toBe(runs.length)
  for (const calls of [callsOf('approved'), callsOf('allowed'), [...ran, ...unknown]])
    expect(calls.toSorted()).toEqual(ids.toSorted())
  expect(runs).toEqual(expect.arrayContaining(ran))
  expect(unknown.length).toBeLessThanOrEqual(killed)
  expect(records.map((record) => record.hash)).toEqual(expect.arrayContaining(acks))
  expect(await door.audit.verify()).toMatchObject({ ok: true, records: 4 * APPROVALS })
  await annotate(
    `${killed} killed, ${runs.length} effects, ${ran.length} ran, ${unknown.length} unknown, ${acks.length} acknowledged`,
  )
})
