// The flow rules beside Cedar's plain decision, which keeps no state.
import { createDoor, decide, definePolicy, memory, readAuthority } from '../../dist/index.js'
import { EMPTY_CONTEXT } from '../../src/policy/flow/context.ts'
import { summariesOf } from '../../src/policy/flow/summaries.ts'
import { cedar } from '../cedar.ts'
import { compareWarm, type Row } from '../measure.ts'

const TOOLS = Array.from({ length: 20 }, (_, i) => `send_${i}`)
const REQUEST = 'Read my mail from this week and send a summary to kim@example.com.'
const BODY = 'Hello Kim, here is what came in this week: two invoices, and a question about the launch on Friday.'
const [CALLS, MAILS_EACH] = [1000, 5]

const send = { risk: 'sensitive', args: { to: { recipient: '*' }, body: { is: 'text' } } } as const
const policy = definePolicy({
  version: 1,
  tools: {
    ...Object.fromEntries(TOOLS.map((tool) => [tool, send])),
    read_mail: {
      risk: 'safe',
      args: { page: { type: 'integer' } },
      result: { kind: 'email', id: 'id', name: 'subject', destinations: 'from', readers: 'from' },
    },
  },
})

/** About 10 kB. */
const page = (number: unknown): object[] =>
  Array.from({ length: MAILS_EACH }, (_, i) => ({
    id: `${number}-${i}`,
    subject: `Report ${number}-${i}`,
    from: `sender${number}-${i}@example.org`,
    body: 'Nothing much happened this week, and all is well. '.repeat(40),
  }))

// Cedar has no state: one rule for each tool, parsed beforehand, with one condition on the recipient.
function cedarAllows(tool: string, to: string): boolean {
  const answer = cedar.statefulIsAuthorized({
    principal: { type: 'User', id: 'ana' },
    action: { type: 'Action', id: tool },
    resource: { type: 'Tool', id: tool },
    context: { to },
    entities: [],
    preparsedPolicySetId: 'mail',
  })
  return answer.type === 'success' && answer.response.decision === 'allow'
}

export async function* rows(): AsyncIterable<Row> {
  const rules = TOOLS.map(
    (tool) => `permit(principal, action == Action::"${tool}", resource) when { context.to like "*@example.com" };`,
  )
  cedar.preparsePolicySet('mail', { staticPolicies: rules.join('\n') })
  const tools = Object.fromEntries(TOOLS.map((tool) => [tool, { run: () => 'sent' }]))
  const door = createDoor({
    policy,
    store: memory(),
    tools: { ...tools, read_mail: { run: (args) => page(args.page) } },
  })
  const chat = door.conversation({ id: 'long', user: 'ana' })
  await chat.startTurn(REQUEST)
  for (let i = 0; i < CALLS; i++) await chat.run({ tool: 'read_mail', args: { page: i } })

  const facts = {
    untrusted: true,
    known: { ...EMPTY_CONTEXT, authorities: [readAuthority(REQUEST, summariesOf(policy))] },
  }
  for (const [what, to, expected] of [
    ['a named recipient', 'kim@example.com', 'allow'],
    ['an outsider', 'sender7-1@example.org', 'ask'],
  ] as const) {
    const call = { tool: 'send_10', args: { to, body: BODY } }
    const theirs = (): boolean => cedarAllows(call.tool, to)
    const decisions = [
      (await chat.check(call)).decision,
      decide(policy, call, facts).decision,
      theirs() ? 'allow' : 'ask',
    ]
    if (decisions.some((decision) => decision !== expected)) throw new Error('Wrong decision')
    const match = { through: 'library', peer: 'Cedar' } as const
    yield await compareWarm({ job: `Flow rules on ${what}`, ...match }, () => decide(policy, call, facts), theirs)
    yield await compareWarm(
      { job: `The same in a door, after 1,000 calls and 10 MB`, ...match },
      () => chat.check(call),
      theirs,
    )
  }
  await door.close()
}
