export class Timeout extends Error {
  override readonly name = 'TimeoutError'
}

/** Timers overflow past this (24 days) and would fire at once. */
export const LONGEST_WAIT = 2 ** 31 - 1

/** Waits at most `ms` for `work`, then aborts its signal and throws a `Timeout`. */
export async function within<T>(ms: number, work: (signal: AbortSignal) => T | PromiseLike<T>): Promise<T> {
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
    return await Promise.race([work(controller.signal), late])
  } finally {
    clearTimeout(timer)
  }
}
