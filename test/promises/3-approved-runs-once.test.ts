import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BOSS, pay, STORES, setUp, skip } from '../support/door.ts'
import { sized } from '../support/size.ts'

const step = fc.record({
  action: fc.constantFrom('run', 'run', 'approve', 'approve', 'edit', 'reject', 'resume', 'resume', 'forge', 'wait'),
  server: fc.nat(1),
  which: fc.nat(1),
})
// The steps of one round happen at once.
const rounds = fc.array(fc.array(step, { minLength: 1, maxLength: 4 }), { minLength: 4, maxLength: 10 })

test.each(STORES)('promise 3: what a person approved is exactly what runs, at most once ($name)', async ({ open }) => {
  let total = 0
  const property = fc.asyncProperty(rounds, async (script) => {
    const [store, granted, ran] = [open(), new Map(), []]
    const code = { pay: { run: (args, { call }) => ran.push([call, args]) } }
    const servers = [setUp({ store, code }), setUp({ store, code })]
    const calls = [pay(1, 'reused'), pay(2, 'reused')]
    const ids = await Promise.all(calls.map(async (call) => (await servers[0].chat.run(call)).approval.id))
    const take = async ({ action, server, which }) => {
      const [{ door, chat }, id] = [servers[server], ids[which]]
      const approve = async (args?) => {
        const { approval } = await door.approve(id, { ...BOSS, args })
        if (!approval) return
        expect(granted.has(id)).toBe(false)
        granted.set(id, { ...(args ?? calls[which].args) })
        // What the approver holds is a copy.
        approval.args.amount = 199
      }
      const actions = {
        run: () => chat.run(calls[which]),
        approve: () => approve(),
        edit: () => approve({ amount: 50 + server }),
        reject: async () => (await door.reject(id, BOSS)).approval && granted.set(id, 'rejected'),
        resume: () => chat.resume(id),
        forge: async () => expect((await chat.resume(id, pay(99, 'reused'))).status).toBe('denied'),
        wait: () => skip(500),
      }
      await actions[action]()
    }
    for (const round of script) await Promise.all(round.map(take))
    expect(new Map(ran).size).toBe(ran.length)
    for (const [id, args] of ran) expect(args).toEqual(granted.get(id))
    total += ran.length
  })
  await fc.assert(property, { numRuns: sized(20, 50) })
  expect(total).toBeGreaterThan(10)
})

const requirement = fc.record({
  role: fc.constantFrom('manager', 'legal'),
  count: fc.integer({ min: 1, max: 2 }),
  self: fc.boolean(),
})
/** Ana made the call. "BO " is Bo again. */
const STAFF = {
  ana: ['manager', 'legal'],
  bo: ['manager'],
  'BO ': ['manager'],
  cy: ['manager', 'legal'],
  di: ['legal'],
  ed: [],
}
const answer = fc.record({
  action: fc.constantFrom('approve', 'approve', 'approve', 'resume', 'run'),
  by: fc.constantFrom(...Object.keys(STAFF)),
  server: fc.nat(1),
})

test.each(STORES)(
  'promise 3: a call runs once, and only when the people that its rules need have approved ($name)',
  async ({ open }) => {
    const outcomes = new Set()
    const scripts = fc.array(fc.array(answer, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 6 })
    const property = fc.asyncProperty(
      fc.array(requirement, { minLength: 1, maxLength: 2 }),
      scripts,
      async (needed, script) => {
        const [store, saidYes, ran] = [open(), new Set(), []]
        const isMet = () =>
          needed.every(
            ({ role, count, self }) =>
              [...saidYes].filter((by) => STAFF[by].includes(role) && (self || by !== 'ana')).length >= count,
          )
        const rules = Object.fromEntries(
          needed.map((approvers, at) => [`r${at}`, { when: 'args.amount > 0', then: 'ask', approvers }]),
        )
        const policy = { tools: { pay: { risk: 'sensitive', args: { amount: { type: 'number' } }, rules } } }
        const servers = [0, 1].map(() => setUp({ store, policy, code: { pay: { run: () => ran.push(isMet()) } } }))
        const { id } = (await servers[0].chat.run(pay(1, 'reused'))).approval
        const take = ({ action, by, server }) => {
          const { door, chat } = servers[server]
          if (action !== 'approve') return action === 'run' ? chat.run(pay(1, 'reused')) : chat.resume(id)
          saidYes.add(by.trim().toLowerCase())
          return door.approve(id, { by, roles: STAFF[by] })
        }
        for (const round of script) await Promise.all(round.map(take))
        await Promise.all(servers.map(({ chat }) => chat.resume(id)))
        expect(ran).toEqual(isMet() ? [true] : [])
        outcomes.add(ran.length)
      },
    )
    await fc.assert(property, { numRuns: sized(15, 40) })
    expect(outcomes.size).toBe(2)
  },
)
