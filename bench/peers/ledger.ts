// The state and the records that a team would keep by hand in SQLite, to come nearer to what Doorward does: kill switches,
// a mark for each conversation, calls that start once, encrypted results for retries, and a masked, indexed, hash-chained log.
// Each step is one durable transaction. It restores no masked value, traces no destination and counts no repeats.
import { createCipheriv, createHmac, hash, randomBytes } from 'node:crypto'
import { DatabaseSync, enhance } from '@photostructure/sqlite'
import { mask } from './guards.ts'

interface Who {
  readonly user: string
  readonly conversation: string
}

interface Call extends Who {
  readonly id: string
  readonly tool: string
  readonly args: object
}

type Entry = Who & { event: string; call?: string; tool?: string; args?: string }

export interface Ledger {
  /** What a decision needs to know. */
  state(call: Call): { switchedOff: boolean; untrusted: boolean }
  /** Gives the call's handle. Throws if its tool is switched off, or if it has started before. */
  start(call: Call): Promise<string>
  end(who: Who, handle: string, result: unknown): void
  markUntrusted(who: Who): void
  record(entry: Entry): void
  newest(limit: number): unknown[]
}

const SCHEMA = `PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
  CREATE TABLE switches (tool TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE untrusted (user TEXT, conversation TEXT, PRIMARY KEY (user, conversation)) WITHOUT ROWID;
  CREATE TABLE calls (id TEXT PRIMARY KEY, tool TEXT, result BLOB, expires INTEGER);
  CREATE INDEX calls_expires ON calls (expires);
  CREATE TABLE log (at INTEGER, event TEXT, user TEXT, conversation TEXT, call TEXT, tool TEXT, record TEXT, hash TEXT);
  CREATE INDEX log_at ON log (at);
  ${['event', 'user', 'conversation', 'call', 'tool'].map((name) => `CREATE INDEX log_${name} ON log (${name}, at);`).join('')}`
const DAY_MS = 86_400_000

export function openLedger(file: string): Ledger {
  const key = randomBytes(32)
  const db = enhance(new DatabaseSync(file))
  db.exec(SCHEMA)
  const selectState = db.prepare(
    `SELECT EXISTS (SELECT 1 FROM switches WHERE tool IN ('*', ?)) AS off,
            EXISTS (SELECT 1 FROM untrusted WHERE user = ? AND conversation = ?) AS untrusted`,
  )
  const insertMark = db.prepare('INSERT OR IGNORE INTO untrusted VALUES (?, ?)')
  const insertCall = db.prepare('INSERT INTO calls VALUES (?, ?, NULL, ?)')
  const updateCall = db.prepare('UPDATE calls SET result = ? WHERE id = ? AND result IS NULL RETURNING tool')
  const selectHead = db.prepare('SELECT hash FROM log ORDER BY rowid DESC LIMIT 1')
  const insertRecord = db.prepare('INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?)')
  const selectNewest = db.prepare('SELECT record, hash FROM log ORDER BY rowid DESC LIMIT ?')
  const atomically = db.transaction((work: () => void) => work()).immediate

  function append(entry: Entry): void {
    const { event, user, conversation, call = null, tool = null } = entry
    const at = new Date()
    const record = JSON.stringify({ at, ...entry, prev: selectHead.get()?.hash })
    insertRecord.run(at.getTime(), event, user, conversation, call, tool, record, hash('sha256', record))
  }

  function encrypt(value: unknown): Buffer {
    const nonce = randomBytes(12)
    const cipher = createCipheriv('aes-256-gcm', key, nonce)
    return Buffer.concat([nonce, cipher.update(JSON.stringify(value)), cipher.final(), cipher.getAuthTag()])
  }

  function state({ tool, user, conversation }: Call): ReturnType<Ledger['state']> {
    const { off, untrusted } = selectState.get(tool, user, conversation)
    return { switchedOff: off === 1, untrusted: untrusted === 1 }
  }

  return {
    state,
    async start(call) {
      const { user, conversation, id, tool } = call
      const handle = createHmac('sha256', key)
        .update(JSON.stringify([user, conversation, id, tool, call.args]))
        .digest('base64url')
      const args = await mask(JSON.stringify(call.args))
      atomically(() => {
        if (state(call).switchedOff) throw new Error('Denied')
        insertCall.run(handle, tool, Date.now() + DAY_MS)
        append({ event: 'allowed', user, conversation, call: handle, tool, args })
      })
      return handle
    },
    end: ({ user, conversation }, handle, result) =>
      atomically(() => {
        const { tool } = updateCall.get(encrypt(result), handle)
        insertMark.run(user, conversation)
        append({ event: 'ran', user, conversation, call: handle, tool })
      }),
    markUntrusted: ({ user, conversation }) => void insertMark.run(user, conversation),
    record: (entry) => atomically(() => append(entry)),
    newest: (limit) => selectNewest.all(limit).map(({ record, hash }) => Object.assign(JSON.parse(record), { hash })),
  }
}
