// One open connection to the SQLite file. Every commit is synced to the disk before it returns.
import { realpathSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite'
import { DoorwardError, messageOf } from '../base/error.ts'
import {
  createPrivately,
  hasFirstReleaseHook,
  inodeOf,
  isArchived,
  isOnLocalDisk,
  makePrivate,
  sizeOf,
} from './sqlite-file.ts'
import { FIRST_VERSION, LATEST_VERSION, migrate, versionOf } from './sqlite-schema.ts'

/** The driver cuts a string at a NUL. Values and records are JSON, which escapes it, and no key holds one. */
type Parameter = string | number | null

/** SQLite's own messages. The driver leaves the result code off some of its errors. */
const FAULTS = {
  busy: /database is locked|locking protocol/,
  readOnly: /attempt to write a readonly database/,
  corrupt: /database disk image is malformed|malformed database schema/,
  notADatabase: /file is not a database/,
}
export type Fault = keyof typeof FAULTS | 'other'

export const faultOf = (error: unknown): Fault =>
  (Object.entries(FAULTS).find(([, message]) => message.test(messageOf(error)))?.[0] ?? 'other') as Fault

/** SQLite starts the write-ahead log again at about 4 MB. It is reused, since a sync costs more when a file grows. */
const MAX_WAL_BYTES = 8_000_000

/** A checkpoint costs three syncs. After a burst of them, a store has one in each interval. */
const CHECKPOINT_INTERVAL_MS = 1000
const CHECKPOINT_BURST = 5

export class Connection {
  /** Such a connection sees no later change to the file, so it must not be kept. */
  readonly archived: boolean
  readonly #file: string
  readonly #database: DatabaseSyncInstance
  readonly #statements = new Map<string, StatementSyncInstance>()
  readonly #inodes = new Map<string, number | undefined>()
  #usesWal = false
  #checkpointDue = false
  #checkpointTimer: NodeJS.Timeout | undefined
  #savedSince = Number.NEGATIVE_INFINITY

  /** Opens the store's file, creating and migrating it as needed. */
  constructor(path: string) {
    createPrivately(path)
    // SQLite keeps its other files beside the target of a link.
    const file = realpathSync.native(path)
    this.#file = file
    this.archived = isArchived(file)
    // Reading in the ordinary way would have to create the -wal and -shm files.
    this.#database = new DatabaseSync(this.archived ? `${pathToFileURL(file)}?mode=ro&immutable=1` : file)
    try {
      const version = versionOf(this.#database, file)
      if (!this.archived) this.#prepareForWriting(version)
      this.#inodes.set(path, inodeOf(path))
    } catch (error) {
      this.close()
      throw error
    }
  }

  #prepareForWriting(version: number): void {
    const [file, database] = [this.#file, this.#database]
    makePrivate(file)
    database.exec(`PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = ${MAX_WAL_BYTES}`)
    // An installed hook is a copy, which an upgrade of the package leaves as it is. It must still be able to decide.
    const target = version <= FIRST_VERSION && hasFirstReleaseHook(file) ? FIRST_VERSION : LATEST_VERSION
    let mode: string
    try {
      if (version < target) migrate(database, file, target)
      const wanted = target > FIRST_VERSION && isOnLocalDisk(file) ? 'wal' : 'truncate'
      mode = database.prepare(`PRAGMA journal_mode = ${wanted}`).get().journal_mode
    } catch (error) {
      // A read-only store of any version can still be searched and verified.
      if (faultOf(error) !== 'readOnly' || version === 0) throw error
      if (database.isTransaction) database.exec('ROLLBACK')
      return
    }
    // Where SQLite declines a write-ahead log, its default journal would not sync the end of a commit.
    if (mode !== 'wal') database.exec('PRAGMA journal_mode = truncate')
    else this.#openWal()
  }

  #openWal(): void {
    // The first read creates both files.
    this.#database.exec('PRAGMA user_version')
    for (const path of [`${this.#file}-wal`, `${this.#file}-shm`]) this.#inodes.set(path, inodeOf(path))
    this.#usesWal = true
    // Processes that each end without closing the store, one after another, would never start the log again.
    this.#checkpointDue = sizeOf(`${this.#file}-wal`) > MAX_WAL_BYTES
  }

  #statement(sql: string): StatementSyncInstance {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.#database.prepare(sql))
    return this.#statements.get(sql) as StatementSyncInstance
  }

  all<Result>(sql: string, ...parameters: Parameter[]): Result[] {
    return this.#statement(sql).all(...parameters)
  }

  run(sql: string, ...parameters: Parameter[]): void {
    this.#statement(sql).run(...parameters)
  }

  /** SQLite would go on using a file that has lost its name, and no other process would see what it wrote there. */
  requireFilesInPlace(): void {
    for (const [path, inode] of this.#inodes)
      if (inodeOf(path) !== inode)
        throw new DoorwardError(
          'store-failed',
          `${path} was removed or replaced while in use. Put it back, or restart.`,
        )
  }

  /** Runs `work` holding the file's write lock, and undoes it all if it throws. */
  transaction<T>(work: () => T): T {
    try {
      this.run('BEGIN IMMEDIATE')
      const result = work()
      this.run('COMMIT')
      return result
    } finally {
      if (this.#database.isTransaction) this.run('ROLLBACK')
    }
  }

  /** Says that this transaction drops data. Until a checkpoint, older copies of it stay on the disk. */
  noteDroppedData(): void {
    this.#checkpointDue = this.#usesWal
  }

  /** Checkpoints at once if the store is quiet. If it is busy, or the checkpoint fails, a timer comes back to it. */
  checkpointIfDue(): void {
    if (!this.#checkpointDue || this.#checkpointTimer) return
    // A token bucket: each checkpoint takes one interval from the time that has been saved up.
    const now = performance.now()
    const savedSince = Math.max(this.#savedSince, now - CHECKPOINT_BURST * CHECKPOINT_INTERVAL_MS)
    if (now - savedSince >= CHECKPOINT_INTERVAL_MS) {
      this.#savedSince = savedSince + CHECKPOINT_INTERVAL_MS
      this.#checkpointDue = !this.#checkpoint()
    }
    if (!this.#checkpointDue) return
    this.#checkpointTimer = setTimeout(() => {
      this.#checkpointTimer = undefined
      this.checkpointIfDue()
    }, CHECKPOINT_INTERVAL_MS).unref()
  }

  /** Moves the write-ahead log into the file and empties it. Says whether that worked. */
  #checkpoint(): boolean {
    try {
      return this.all<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')[0]?.busy === 0
    } catch {
      // The commit before this is durable, so it must not be reported as failed.
      return false
    }
  }

  /**
   * A connection that finds no other's lock removes the -wal and -shm files as it closes. But a running process loses
   * its locks when any of its code reads these files, as a backup does. A read-only connection removes nothing, and an
   * attached one closes last. The driver offers no plainer way to ask for this.
   */
  #keepWalFiles(): void {
    try {
      this.run('ATTACH ? AS reader', `${pathToFileURL(this.#file)}?mode=ro`)
    } catch {
      // The file has gone, or is locked by another connection, so there is nothing that closing could remove.
    }
  }

  close(): void {
    clearTimeout(this.#checkpointTimer)
    if (this.#usesWal) {
      // SQLite would do this on closing, but the driver puts that off until its statements are garbage collected.
      this.#checkpoint()
      this.#keepWalFiles()
    }
    this.#statements.clear()
    this.#database.close()
  }
}
