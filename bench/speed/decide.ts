import { createRequire } from 'node:module'
import { decide, definePolicy } from '../../dist/index.js'
import type { Row } from '../measure.ts'

// Its CommonJS build is the faster of the two.
const { newEnforcer, newModelFromString }: typeof import('casbin') = createRequire(import.meta.url)('casbin')

// Both sides list each tool and put one condition on its argument. Only Doorward also checks types and unknown keys.
const JOBS = [
  { name: 'a bound', entry: { maximum: 200 }, matcher: 'r.value <= p.limit', limit: '200', good: 50, bad: 900 },
  {
    name: 'a recipient',
    entry: { recipient: '*@example.com' },
    matcher: 'regexMatch(r.value, p.limit)',
    limit: '^[^@]+@example\\.com$',
    good: 'ana@example.com',
    bad: 'ana@example.net',
  },
]

const model = (matcher: string): string => `
[request_definition]
r = tool, value
[policy_definition]
p = tool, limit
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = r.tool == p.tool && ${matcher}`

/** Goes round the calls, so that casbin, which stops at its first match, gets its average case. */
function cycling<T>(calls: T[], run: (call: T) => boolean): () => boolean {
  let next = 0
  return () => run(calls[next++ % calls.length] as T)
}

/** Microseconds of CPU for one run: the median of several rounds, after one to warm up. */
function cpuTime(work: () => unknown, runs: number): number {
  const times = Array.from({ length: 6 }, () => {
    const start = process.cpuUsage()
    for (let i = 0; i < runs; i++) work()
    const { user, system } = process.cpuUsage(start)
    return (user + system) / runs
  })
  return times.slice(1).toSorted((a, b) => a - b)[2] ?? Number.NaN
}

// The second shows what a policy's size costs. The third adds that each tool's checks have left the processor's cache.
const SIZES = [
  { size: 20, called: 20 },
  { size: 1000, called: 20 },
  { size: 1000, called: 1000 },
]

export async function* rows(): AsyncIterable<Row> {
  for (const { name, entry, matcher, limit, good, bad } of JOBS)
    for (const { size, called } of SIZES) {
      // A stride through the list, so that a short round also reaches both of its ends.
      const tools = Array.from({ length: size }, (_, i) => `tool_${i}`)
      const calls = Array.from({ length: called }, (_, i) => ({
        tool: `tool_${(i * 617) % size}`,
        args: { value: i % 5 ? good : bad },
      }))
      const policy = definePolicy({
        version: 1,
        tools: Object.fromEntries(tools.map((tool) => [tool, { risk: 'safe', args: { value: entry } }])),
      })
      const enforcer = await newEnforcer(newModelFromString(model(matcher)))
      await enforcer.addPolicies(tools.map((tool) => [tool, limit]))

      const ours = cycling(calls, (call) => decide(policy, call).decision === 'allow')
      const theirs = cycling(calls, ({ tool, args }) => enforcer.enforceSync(tool, args.value))
      for (const { args } of calls)
        if (ours() !== (args.value === good) || theirs() !== (args.value === good)) throw new Error('Wrong decision')
      const job = `Decide on ${name}, calling ${called} of ${size} tools (CPU time)`
      yield { job, ours: cpuTime(ours, 40_000), peer: 'casbin', theirs: cpuTime(theirs, 100_000 / size) }
    }
}
