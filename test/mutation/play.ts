// Runs one collected test again and again in this process, with a mutant switched on or without.
import { performance } from 'node:perf_hooks'
import { createContext, Script } from 'node:vm'
import { Worker } from 'node:worker_threads'
import { TestRunner, vi } from 'vitest'

// Tests fake the timers, so the real ones are taken first.
const { setInterval, clearInterval } = globalThis
const NONE = -1
export const WAS_TRUE = 1
export const WAS_FALSE = 2

/** Milliseconds spent computing or asleep. Unlike the clock, this leaves out the time that other programs took. */
function spent() {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000 + performance.nodeTiming.idleTime
}

let deadline = Infinity
let hits = 0

/** What the instrumented source reads. */
export const mutation = {
  active: NONE,
  reached: undefined,
  /** Notes whether the code that these mutants replace came out true or false. */
  see(indexes, value) {
    mutation.reached?.set(indexes, mutation.reached.get(indexes) | (value ? WAS_TRUE : WAS_FALSE))
    return value
  },
  hit() {
    if (++hits % 1024 === 0 && spent() > deadline) throw new Error('The mutant loops.')
    return true
  },
}
globalThis.mutationSwitch = mutation

// A loop that never passes the mutant again can only be ended from outside this thread.
const watchdog = new Worker(
  `let timer
  require('node:worker_threads').parentPort.on('message', (armed) => {
    clearTimeout(timer)
    if (armed) timer = setTimeout(() => process.kill(process.pid, 'SIGKILL'), 15_000)
  })`,
  { eval: true, execArgv: [] },
)
watchdog.unref()

const scope = createContext()
const CALL_TEST = new Script('test()')

const suitesOf = (task) => (task.suite ? [...suitesOf(task.suite), task.suite] : [])
const hooksOf = (task, name) => suitesOf(task).flatMap((suite) => TestRunner.getSuiteHooks(suite)[name])

async function runWithHooks(task, host) {
  try {
    for (const hook of hooksOf(task, 'beforeEach')) await hook(task.context, task.suite)
    // Code under test may catch what `hit` throws, but it cannot catch the end of a script's time.
    scope.test = TestRunner.getTestFn(task)
    await CALL_TEST.runInContext(scope, { timeout: Math.ceil(4 * (deadline - spent())) })
    if (host.result.errors?.splice(0).length) throw new Error('A soft assertion failed.')
  } finally {
    for (const hook of hooksOf(task, 'afterEach').reverse()) await hook(task.context, task.suite)
  }
}

/** `host` is the test that Vitest takes to be running, so it receives the clean-ups and the soft failures of `task`. */
export async function play(task, host, { mutant = NONE, limit, reached }) {
  const start = spent()
  deadline = start + limit
  watchdog.postMessage(mutant !== NONE)
  Object.assign(mutation, { active: mutant, reached })
  let timer: NodeJS.Timeout
  const late = new Promise((resolve) => {
    timer = setInterval(() => spent() > deadline && resolve('timeout'), 50)
  })
  const ended = runWithHooks(task, host).then(
    () => 'passed',
    () => 'failed',
  )
  const outcome = await Promise.race([ended, late])
  Object.assign(mutation, { active: NONE, reached: undefined })
  const cleanUps = [host, task].flatMap((owner) => owner.onFinished?.splice(0).reverse() ?? [])
  for (const cleanUp of cleanUps)
    await Promise.race([Promise.allSettled([(async () => cleanUp(task.context))()]), late])
  clearInterval(timer)
  vi.unstubAllEnvs().unstubAllGlobals().restoreAllMocks().useRealTimers()
  watchdog.postMessage(false)
  return { outcome, cost: spent() - start }
}
