// Opens the SQLite file, and keeps the driver's quirks in one place.
import { chmodSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'libsql'
import { DoorwardError } from '../base/error.ts'

/** The driver aborts the whole process when given a boolean or a buffer, so nothing else may be bound. */
type Parameter = string | number | null

/**
 * Use `all` and `run` only under one of the locks. The driver never resets a statement that found the file busy,
 * and such a statement would keep this connection's next lock for ever, shutting every other process out.
 */
export interface Connection {
  all<Result>(sql: string, ...parameters: Parameter[]): Result[]
  run(sql: string, ...parameters: Parameter[]): void
  /** Runs `work` holding the file's read lock. */
  reading<T>(work: () => T): T
  /** Runs `work` holding the file's write lock, and undoes it all if it throws. */
  exclusively<T>(work: () => T): T
  /** Inside `exclusively`: this commit drops something, so the journal must keep no copy of the old pages. */
  wipeJournal(): void
  close(): void
}

/** Marks the file as ours ("DOOR"), so that another program's database is never written to. */
const APPLICATION_ID = 0x444f4f52

/** The journal is reused, since a sync costs far more once a file's length has changed. After a large change it shrinks. */
const KEEP_JOURNAL = 'PRAGMA journal_size_limit = 4000000'

/** The file's `user_version` is the number of these that it has been through. */
const MIGRATIONS = [
  `CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL, due INTEGER);
   CREATE INDEX state_due ON state (due) WHERE due IS NOT NULL;
   CREATE TABLE log (
     id INTEGER PRIMARY KEY, at INTEGER NOT NULL, call INTEGER, conversation INTEGER, "by" INTEGER, user INTEGER,
     tool INTEGER, codes TEXT, event TEXT NOT NULL, text TEXT NOT NULL
   );
   CREATE INDEX log_at ON log (at);
   CREATE INDEX log_call ON log (call, at) WHERE call IS NOT NULL;
   CREATE INDEX log_conversation ON log (conversation, at) WHERE conversation IS NOT NULL;
   CREATE INDEX log_by ON log ("by", at) WHERE "by" IS NOT NULL;
   CREATE INDEX log_user ON log (user, at) WHERE user IS NOT NULL;
   CREATE INDEX log_tool ON log (tool, at) WHERE tool IS NOT NULL;
   CREATE INDEX log_codes ON log (codes, at) WHERE codes IS NOT NULL;
   CREATE INDEX log_event ON log (event, at);
   PRAGMA application_id = ${APPLICATION_ID};`,
]

export function createPrivately(file: string): void {
  const folder = dirname(file)
  if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(join(folder, '.gitignore'), '*\n')
  if (!existsSync(file)) writeFileSync(file, '', { flag: 'a', mode: 0o600 })
}

/** A copied or restored store may have lost its mode. */
function makePrivate(path: string): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0
  if (mode & 0o077) chmodSync(path, mode & 0o700)
}

function versionOf(connection: Connection, file: string): number {
  const [found = { id: 0, version: 0, tables: 0 }] = connection.all<{ id: number; version: number; tables: number }>(
    `SELECT application_id AS id, user_version AS version, (SELECT count(*) FROM sqlite_master) AS tables
     FROM pragma_application_id, pragma_user_version`,
  )
  if (found.id !== APPLICATION_ID && (found.id || found.version || found.tables))
    throw new DoorwardError('not-a-store', `${file} is another program's database. Give Doorward a file of its own.`)
  if (found.version > MIGRATIONS.length)
    throw new DoorwardError('store-too-new', `${file} was written by a newer Doorward. Upgrade this one.`)
  return found.version
}

function wrap(database: Database.Database): Connection {
  const statements = new Map<string, Database.Statement>()
  const prepared = (sql: string): Database.Statement => {
    const statement = statements.get(sql) ?? database.prepare(sql)
    statements.set(sql, statement)
    return statement
  }
  const locked = <T>(begin: string, work: () => T): T => {
    try {
      database.exec(begin)
      const result = work()
      database.exec('COMMIT')
      return result
    } finally {
      if (database.inTransaction) database.exec('ROLLBACK')
    }
  }
  return {
    all: <Result>(sql: string, ...parameters: Parameter[]) => prepared(sql).all(parameters) as Result[],
    run: (sql, ...parameters) => prepared(sql).run(parameters),
    // BEGIN alone takes no lock; the first read does.
    reading: (work) => locked('BEGIN; PRAGMA user_version', work),
    exclusively: (work) => locked(`BEGIN EXCLUSIVE; ${KEEP_JOURNAL}`, work),
    wipeJournal: () => database.exec('PRAGMA journal_size_limit = 0'),
    close: () => database.close(),
  }
}

/** Opens the store's file, creating and migrating it as needed. */
export function connect(file: string): Connection {
  createPrivately(file)
  const database = new Database(file)
  const connection = wrap(database)
  try {
    const version = connection.reading(() => versionOf(connection, file))
    for (const path of [file, `${file}-journal`]) makePrivate(path)
    // Not WAL: this SQLite predates the fix for a WAL bug that corrupts files shared by several writers.
    database.exec('PRAGMA journal_mode = PERSIST; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON')
    if (version < MIGRATIONS.length)
      connection.exclusively(() => {
        // Read again under the lock: another process may have got here first.
        for (const migration of MIGRATIONS.slice(versionOf(connection, file))) database.exec(migration)
        database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`)
      })
    return connection
  } catch (error) {
    connection.close()
    throw error
  }
}
