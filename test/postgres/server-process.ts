// One of several servers under load. It notes each effect in FOLDER/effects and each acknowledged record in FOLDER/acks.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { createDoor } from '../../src/index.ts'
import { postgres } from '../../src/store/postgres.ts'

const [url, folder] = process.argv.slice(2)
const CALLERS = 8
const note = (file, line) => appendFileSync(join(folder, file), `${line}\n`)
const run = ({ job }, { call }) => note('effects', `${job} ${call}`)
const args = { job: { type: 'integer' } }

const door = createDoor({
  policy: { version: 1, repeats: 9999, tools: { read: { risk: 'safe', args }, pay: { risk: 'dangerous', args } } },
  tools: { read: { run }, pay: { run } },
  store: postgres(url),
  onEvent: ({ hash }) => hash && note('acks', hash),
})

/** Every other job needs an approval. Like a client, it tries again until the store gives an answer. */
async function finish(job) {
  const chat = door.conversation({ id: `chat ${job % 50}`, user: 'ana' })
  for (;;) {
    const outcome = await chat.run({ id: `${job}`, tool: job % 2 ? 'pay' : 'read', args: { job } })
    if (outcome.approval) await door.approve(outcome.approval.id, { by: 'boss' }).catch(() => {})
    else if (outcome.reasons.some(({ code }) => code === 'store-failed')) {
      process.send('refused')
      await setTimeout(50)
    } else return
  }
}

process.on('message', async (jobs) => {
  const caller = async () => {
    while (jobs.length) await finish(jobs.shift())
  }
  await Promise.all(Array.from({ length: CALLERS }, caller))
  process.send('done')
})
process.on('disconnect', () => process.exit())
process.send('ready')
