/** One line of the results table: the same job done by Doorward and by a peer, in microseconds. */
export interface Row {
  job: string
  ours: number
  peer: string
  theirs: number
}

const ROUNDS = 7
const ROUND_MS = 100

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

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN

/** Times both sides in alternating rounds, so that a busy machine slows them alike, and keeps the medians. */
export async function compare(job: string, ours: () => unknown, peer: string, theirs: () => unknown): Promise<Row> {
  const times: [number[], number[]] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    times[0].push(await timeRound(ours))
    times[1].push(await timeRound(theirs))
  }
  return { job, ours: median(times[0]), peer, theirs: median(times[1]) }
}
