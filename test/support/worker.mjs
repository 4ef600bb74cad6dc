// The other side of process.ts. What its tools did goes to FILE.runs, and what it was told is on record to FILE.acks.
// It runs the built package, which starts many times as fast as the source does.
import { appendFileSync } from 'node:fs'
import { createDoor } from 'doorward'
import { sqlite } from 'doorward/sqlite'

const [file, tools] = process.argv.slice(2)
const store = sqlite(file)
let [runs, traced, death] = [0, false, undefined]

function reach(point) {
  if (death?.point === point && --death.after <= 0) process.kill(process.pid, 'SIGKILL')
}

function run(_args, { call }) {
  reach('before the effect')
  runs++
  if (traced) appendFileSync(`${file}.runs`, `${call}\n`)
  reach('after the effect')
  return 'done'
}

const door = createDoor({
  policy: { version: 1, tools: JSON.parse(tools) },
  tools: { read: { run }, pay: { run } },
  store: {
    ...store,
    commit: (keys, change) =>
      store.commit(keys, (rows) => {
        const changes = change(rows)
        // Read by the store last of all, when the transaction's writes are made but not committed.
        return {
          ...changes,
          get prune() {
            if (changes.append.length) reach('in a transaction')
            return changes.prune
          },
        }
      }),
  },
  onEvent({ event, hash }) {
    if (traced && hash) appendFileSync(`${file}.acks`, `${hash}\n`)
    reach(event)
  },
})
const chat = door.conversation({ id: 'chat', user: 'ana' })

const commands = {
  ...door,
  ...chat,
  runs: () => runs,
  verify: () => door.audit.verify(),
  become: (uid) => process.setuid(uid),
  dieAt(point, after = 1) {
    death = { point, after }
  },
  async race(ids) {
    traced = true
    const codes = []
    for (const id of ids) {
      await door.approve(id, { by: `worker ${process.pid}` })
      codes.push(...(await chat.resume(id)).reasons.map((reason) => reason.code))
    }
    return [...new Set(codes)]
  },
}

process.on('message', async ({ command, args }) => process.send({ answer: await commands[command](...args) }))
process.on('disconnect', () => process.exit())
process.send({})
