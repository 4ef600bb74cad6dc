/** What one line of the table compares. */
export interface Match {
  job: string
  through: 'library' | 'command line' | 'hook' | 'MCP' | 'HTTP' | 'adapter'
  peer: string
  /** No peer does this job, so the other side is the least that any program could do. */
  floor?: true
}

/** Both sides' times, in microseconds. */
export interface Row extends Match {
  ours: number
  theirs: number
}

/** The text that `--job` gave. Rows of other jobs are neither timed nor printed. */
export const isWanted = ({ job }: Match): boolean => job.includes(process.env.BENCH_JOB ?? '')

const ROUNDS = 7
const ROUND_MS = 80

async function timeRound(work: () => unknown): Promise<number> {
  const start = performance.now()
  let runs = 0
  for (let batch = 1; performance.now() - start < ROUND_MS; batch = Math.min(batch * 2, 256)) {
    for (let i = 0; i < batch; i++) {
      const result = work()
      if (result instanceof Promise) await result
    }
    runs += batch
  }
  return ((performance.now() - start) * 1000) / runs
}

export const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN

const [WARM_RUNS, WARM_MS] = [3000, 5000]
/** Enough for a row whose code an earlier row of its process has already run. */
export const SHORT_WARM_MS = 1000

/**
 * Runs all sides equally often before they are timed. V8 compiles a function by how often it has run, so a warm-up of
 * equal time would leave the slower side less compiled, and widen the gap.
 */
export async function warmUp(sides: readonly (() => unknown)[], ms = WARM_MS): Promise<void> {
  const until = performance.now() + ms
  for (let run = 0; run < WARM_RUNS && performance.now() < until; run++) for (const side of sides) await side()
}

/** `compare` for work that a long-lived process does again and again. */
export async function compareWarm(match: Match, ours: () => unknown, theirs: () => unknown, ms?: number): Promise<Row> {
  if (isWanted(match)) await warmUp([ours, theirs], ms)
  return compare(match, ours, theirs)
}

/** Times both sides in alternating rounds, so that a busy machine slows them alike, and keeps the medians. */
export async function compare(match: Match, ours: () => unknown, theirs: () => unknown, rounds = ROUNDS): Promise<Row> {
  const times: [number[], number[]] = [[], []]
  for (let round = 0; round < rounds && isWanted(match); round++) {
    times[0].push(await timeRound(ours))
    times[1].push(await timeRound(theirs))
  }
  return { ...match, ours: median(times[0]), theirs: median(times[1]) }
}
