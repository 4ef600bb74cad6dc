export class Timeout extends Error {
  override readonly name = 'TimeoutError'
}

/** Timers overflow past this (24 days) and would fire at once. */
export const LONGEST_WAIT = 2 ** 31 - 1

/** Waits at most `ms` for `work`, then aborts its signal and throws a `Timeout`. */
export function within<T>(ms: number, work: (signal: AbortSignal) => T | PromiseLike<T>): Promise<T> {
  return timed(ms, ({ signal }) => work(signal))
}

export interface Deadline {
  readonly signal: AbortSignal
}

/** `within` for hot paths. A signal costs more than a whole decision, so it is made only if `work` reads it. */
export async function timed<T>(ms: number, work: (deadline: Deadline) => T | PromiseLike<T>): Promise<T> {
  const controller = new AbortController()
  let timer: ReturnType<typeof setTimeout> | undefined
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => {
        const timeout = new Timeout(`no answer within ${ms} ms`)
        reject(timeout)
        controller.abort(timeout)
      },
      Math.min(ms, LONGEST_WAIT),
    )
  })
  try {
    return await Promise.race([work(controller), late])
  } finally {
    clearTimeout(timer)
  }
}

/** Settles as `work` does, or as soon as the signal aborts: the work may ignore it. */
export function unless<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason)
    if (signal.aborted) stop()
    signal.addEventListener('abort', stop)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop))
  })
}
