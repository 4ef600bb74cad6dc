export class Timeout extends Error {
  override readonly name = 'TimeoutError'
}

/** Timers overflow past this (24 days) and would fire at once. */
export const LONGEST_WAIT = 2 ** 31 - 1

export const sleep = (ms = 0): Promise<undefined> => new Promise((resolve) => setTimeout(resolve, ms, undefined))

export interface Deadline {
  readonly signal: AbortSignal
}

const isThenable = (value: unknown): boolean => typeof (value as PromiseLike<unknown> | undefined)?.then === 'function'

/**
 * Waits at most `ms` for `work`, then aborts its signal and throws a `Timeout`. A signal or a timer costs more than a
 * whole decision, so the signal is made only if `work` reads it, and the timer only if `work` gives a promise.
 */
export function withTimeout<T>(ms: number, work: (deadline: Deadline) => T | PromiseLike<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const controller = new AbortController()
    const result = work(controller)
    if (!isThenable(result)) return resolve(result)
    const giveUp = (): void => {
      const timeout = new Timeout(`no answer within ${ms} ms`)
      reject(timeout)
      controller.abort(timeout)
    }
    const timer = setTimeout(giveUp, Math.min(ms, LONGEST_WAIT))
    Promise.resolve(result).then(
      (value) => {
        clearTimeout(timer)
        resolve(value)
      },
      (error) => {
        clearTimeout(timer)
        reject(error)
      },
    )
  })
}

/** Settles as `work` does, or as soon as the signal aborts: the work may ignore it. */
export function untilAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason)
    if (signal.aborted) stop()
    signal.addEventListener('abort', stop)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop))
  })
}
