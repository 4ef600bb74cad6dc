// Loads the tests once, notes which mutants each of them reaches, and then tries each mutant on those tests.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { describe, test } from 'vitest'
import { mutation, play, WAS_FALSE, WAS_TRUE } from './play.ts'
import { append, hash, isChosen, pathOf, placeOf, readBuild, readRows } from './saved.mjs'

/** Only tests that run the source in this process can see a mutant. */
const FILES = import.meta.glob([
  '../{door,policy,store,promises,chat}/**/*.test.ts',
  '../request/{amounts,mentions,wordings}.test.ts',
  '!../policy/rules/built.test.ts',
  '!../store/{processes,sqlite-wal}.test.ts',
])
const BUDGET_MS = Number(process.env.BUDGET_MS ?? 300)
const TESTS = new RegExp(process.env.TESTS ?? '')
const SLOWEST_TEST_MS = 2000
const NEAR_LINES = 8

const { mutants, sources } = readBuild()
const build = hash(sources)
const testsIn = (suite) => suite.tasks.flatMap((task) => (task.type === 'suite' ? testsIn(task) : [task]))

/** What `mutation.see` noted, as one number for each mutant. */
function byMutant(reached) {
  const all = new Uint8Array(mutants.length)
  for (const [indexes, values] of reached) for (const index of indexes.split(',')) all[index] = values
  return all
}

// Code that runs only at import is over before a mutant can be switched on.
mutation.reached = new Map()
for (const file of Object.keys(sources)) await import(/* @vite-ignore */ `../../${file}`)
const atImport = byMutant(mutation.reached)
mutation.reached = undefined

/** The tests that pass without a mutant, each with its cost and the mutants that it reaches. */
async function measure(tasks, host) {
  const saved = readRows('coverage.jsonl')
  const seen = new Map()
  const tests = []
  for (const task of tasks) {
    const name = task.fullTestName
    seen.set(name, (seen.get(name) ?? 0) + 1)
    const key = hash(name, seen.get(name))
    let row = saved.get(key)
    if (row?.build !== build) {
      const reached = new Map()
      const { outcome, cost } = await play(task, host, { limit: SLOWEST_TEST_MS, reached })
      // A test that was added since the first run was probably written for a survivor.
      const isNew = row ? row.isNew : saved.size > 0
      row = { key, build, name, outcome, cost, isNew, reached: byMutant(reached).join('') }
      append('coverage.jsonl', row)
    }
    const reached = Buffer.from(row.reached).map((digit) => digit - 48)
    if (row.outcome === 'passed') tests.push({ ...row, task, reached, caught: [] })
  }
  return tests
}

const focusByFile = new Map()

/** How much each test is about this file: a test scores by each piece of the file that few other tests reach. */
function focusOn(file, tests) {
  if (focusByFile.has(file)) return focusByFile.get(file)
  const focus = new Map(tests.map((test) => [test, 0]))
  for (const index of [...mutants.keys()].filter((index) => mutants[index].file === file))
    for (const value of [WAS_TRUE, WAS_FALSE]) {
      const reaching = tests.filter(({ reached }) => reached[index] & value)
      for (const test of reaching) focus.set(test, focus.get(test) + 1 / reaching.length)
    }
  focusByFile.set(file, focus)
  return focus
}

/**
 * The tests that could notice the mutant, likeliest and fastest first. A test is likely if it is about this file,
 * caught a mutant nearby, or takes a route through the surrounding lines that few others take.
 */
function testsFor(index, tests) {
  const { file, line, original, replacement } = mutants[index]
  const isNear = (other) => other.file === file && Math.abs(other.line - line) <= NEAR_LINES
  const near = [...mutants.keys()].filter((other) => isNear(mutants[other]))
  // To replace a condition by `true` changes nothing for a test in which it was never false.
  const needed = { true: WAS_FALSE, false: WAS_TRUE }[replacement] ?? WAS_TRUE | WAS_FALSE
  // But `a || b` may give a value that is more than true or false, so there such tests only come later.
  const isValue = /&&|\|\|/.test(original)
  const routes = new Map()
  for (const test of tests.filter(({ reached }) => (isValue ? reached[index] : reached[index] & needed))) {
    const route = near.reduce((sum, other) => (sum * 31 + test.reached[other]) | 0, 0)
    if (!routes.has(route)) routes.set(route, [])
    const inFile = test.caught.filter((other) => other.file === file)
    const inFolder = test.caught.filter((other) => dirname(other.file) === dirname(file))
    const record = Math.sqrt(inFolder.length) / 2 + Math.sqrt(inFile.length) + 3 * inFile.filter(isNear).length
    const weight = (0.3 + record + (test.isNew ? 10 : 0)) * Math.sqrt(0.05 + focusOn(file, tests).get(test))
    routes.get(route).push({ test, rank: ((test.cost + 10) / weight) * (test.reached[index] & needed ? 1 : 10) })
  }
  const byRank = (a, b) => a.rank - b.rank
  return [...routes.values()]
    .flatMap((same) =>
      same.sort(byRank).map(({ test, rank }, at) => ({ test, rank: rank * (at + 1) * same.length ** 0.3 })),
    )
    .sort(byRank)
    .map(({ test }) => test)
}

async function tryMutant(index, tests, tried, host) {
  if (!tests.some(({ reached }) => reached[index])) return { status: atImport[index] ? 'static' : 'unreached', tried }
  const untried = testsFor(index, tests).filter((test) => !test.unsteady && !tried.includes(test.key))
  let spent = 0
  for (const test of untried.filter(({ name }) => TESTS.test(name))) {
    if (spent >= BUDGET_MS) break
    untried.splice(untried.indexOf(test), 1)
    const limit = 5 * test.cost + 400
    const { outcome, cost } = await play(test.task, host, { mutant: index, limit })
    spent += cost
    if (outcome === 'passed') {
      tried.push(test.key)
      continue
    }
    // The failure counts only if the test passes again without the mutant.
    test.unsteady = (await play(test.task, host, { limit })).outcome !== 'passed'
    if (test.unsteady) continue
    test.caught.push(mutants[index])
    return { status: outcome === 'timeout' ? 'timeout' : 'killed', by: test.name }
  }
  return { status: 'survived', tried, untried: untried.length }
}

test('mutants', async ({ task: host }) => {
  const tasks = testsIn(host.file).filter((task) => task !== host && task.mode === 'run')
  for (const suite of host.file.tasks) if (suite !== host) suite.tasks.length = 0
  // A mutant may leave a promise rejected, long after its test has ended.
  for (const event of ['unhandledRejection', 'uncaughtException']) process.removeAllListeners(event).on(event, () => {})

  const running = pathOf('running')
  if (existsSync(running)) append('results.jsonl', { key: readFileSync(running, 'utf8'), status: 'timeout' })
  rmSync(running, { force: true })

  const tests = await measure(tasks, host)
  const results = readRows('results.jsonl')
  const byName = new Map(tests.map((test) => [test.name, test]))
  for (const mutant of mutants) byName.get(results.get(mutant.key)?.by)?.caught.push(mutant)
  const open = [...mutants.entries()].filter(
    ([, one]) => isChosen(one) && (results.get(one.key) ?? { tried: [] }).tried,
  )
  // Every mutant has its first turn before a survivor has its second.
  const order = (a, b) =>
    results.has(a.key) - results.has(b.key) || placeOf(a) - placeOf(b) || a.key.localeCompare(b.key)
  for (const [index, { key }] of open.sort(([, a], [, b]) => order(a, b))) {
    const before = results.get(key)
    if (!before && process.env.TESTS) continue
    writeFileSync(running, key)
    append('results.jsonl', { key, ...(await tryMutant(index, tests, before?.tried ?? [], host)) })
    rmSync(running)
    await setImmediate()
  }
})

for (const [file, load] of Object.entries(FILES)) describe(file, async () => void (await load()))

// The ways in translate and decide nothing, so more of them would take the same routes through the core.
describe('scenes', async () => {
  const { playScenes } = await import('../scenes/play.ts')
  const { WAYS_IN_PROCESS } = await import('../scenes/ways.ts')
  for (const way of WAYS_IN_PROCESS.slice(0, 2)) playScenes(way)
})
