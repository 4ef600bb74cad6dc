// Group commit: the transactions that wait in one process share one write, and so one wait for the disk.
import { setImmediate } from 'node:timers/promises'
import type { Change, Changes, CommitOptions, Row } from './store.ts'

export interface Job extends CommitOptions {
  readonly keys: readonly string[]
  readonly change: Change
}

/** The combined effect of a batch's jobs, applied in order. */
export interface BatchPlan {
  /** How each written row ends up: undefined if it is removed. */
  readonly rows: ReadonlyMap<string, Row | undefined>
  readonly changes: readonly Changes[]
  /** What a job's `change` threw. One bad job must not fail the others. */
  readonly failures: ReadonlyMap<Job, unknown>
}

export function keysIn(jobs: readonly Job[]): string[] {
  const keys = new Set<string>()
  for (const job of jobs) for (const key of job.keys) keys.add(key)
  return [...keys]
}

/** Runs each job's `change`. A job sees the rows in `found`, as the jobs before it left them. */
export function planOf(jobs: readonly Job[], found: readonly Row[]): BatchPlan {
  const stored = new Map(found.map((row) => [row.key, row]))
  const plan = { rows: new Map<string, Row | undefined>(), changes: [] as Changes[], failures: new Map<Job, unknown>() }
  for (const job of jobs) {
    const rows = job.keys.map((key) => (plan.rows.has(key) ? plan.rows : stored).get(key))
    try {
      const changes = job.change(rows.filter((row) => row !== undefined))
      for (const row of changes.put) plan.rows.set(row.key, row)
      for (const key of changes.remove) plan.rows.set(key, undefined)
      plan.changes.push(changes)
    } catch (error) {
      plan.failures.set(job, error)
    }
  }
  return plan
}

export const writesNothing = ({ rows, changes }: BatchPlan): boolean =>
  rows.size === 0 && changes.every(({ append, prune }) => append.length === 0 && !prune)

interface Waiting extends Job {
  resolve(): void
  reject(error: unknown): void
}

/** Writes one batch at a time. The commits that arrive meanwhile form the next batch. */
export class Batcher {
  readonly #write: (jobs: readonly Job[]) => Promise<BatchPlan['failures']>
  readonly #maxKeys: number
  readonly #waiting: Waiting[] = []
  #draining: Promise<void> | undefined

  constructor(write: (jobs: readonly Job[]) => Promise<BatchPlan['failures']>, maxKeys = Number.POSITIVE_INFINITY) {
    this.#write = write
    this.#maxKeys = maxKeys
  }

  commit(keys: readonly string[], change: Change, { mostlyReads = false }: CommitOptions = {}): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ keys, change, mostlyReads, resolve, reject })
      this.#draining ??= this.#drain()
    })
  }

  async idle(): Promise<void> {
    await this.#draining
  }

  #take(): Waiting[] {
    if (this.#maxKeys === Number.POSITIVE_INFINITY) return this.#waiting.splice(0)
    const keys = new Set<string>()
    const over = this.#waiting.findIndex((job, i) => {
      for (const key of job.keys) keys.add(key)
      return i > 0 && keys.size > this.#maxKeys
    })
    return this.#waiting.splice(0, over < 0 ? this.#waiting.length : over)
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length) {
      await setImmediate()
      const jobs = this.#take()
      const failures = await this.#write(jobs).catch((error) => new Map(jobs.map((job) => [job, error])))
      for (const job of jobs) {
        if (failures.has(job)) job.reject(failures.get(job))
        else job.resolve()
      }
    }
    this.#draining = undefined
  }
}
