// The approvers' routes: all that the console shows and does.
import { z } from 'zod'
import type { JsonObject } from '../../base/json.ts'
import type { Answered, Approval } from '../../door/types.ts'
import { cursorOf, type LogQuery } from '../../store/log.ts'
import { EVENTS } from '../../store/record.ts'
import { mayApprove } from '../approvers.ts'
import { HttpError } from './error.ts'
import { type Caller, name, type Route, route } from './route.ts'
import * as shapes from './shapes.ts'
import { time } from './shapes.ts'

const get = { method: 'get', role: 'approver' } as const
const post = { method: 'post', role: 'approver' } as const
const filter = name.optional()
const reason = z.string().max(2000).optional()
const limit = z.int().min(1).max(500).optional().describe('Default: 100.')
const answer = z.object({ approval: shapes.Approval })
const switches = z.object({ disabled: z.array(shapes.Switch) })

const dateOf = (text: string | undefined): Date | undefined => (text === undefined ? undefined : new Date(text))

const search = z.object({
  event: z.enum(EVENTS).optional(),
  user: filter,
  conversation: filter,
  call: filter,
  id: filter.describe('The id that the agent gave the call.'),
  tool: filter,
  by: filter,
  code: filter.describe('The code of any one of its reasons.'),
  rule: filter.describe('The rule or setting behind any one of its reasons.'),
  since: time.optional(),
  until: time.optional(),
})

const queryOf = ({ since, until, ...filters }: z.infer<typeof search>): LogQuery => ({
  ...filters,
  since: dateOf(since),
  until: dateOf(until),
})

const callerMayApprove = ({ name, roles = [] }: Caller, approval: Approval): boolean =>
  !approval.approved && mayApprove(approval, { by: name, roles })

function approvalOf(answered: Answered): { approval: Approval } {
  if ('approval' in answered) return answered
  const { code, message } = answered.refused
  throw new HttpError(
    answered.problems ? 400 : code === 'approval-mismatch' ? 409 : code === 'not-an-approver' ? 403 : 404,
    code,
    message,
  )
}

export const APPROVER_ROUTES: Readonly<Record<string, Route>> = {
  getState: route({
    ...get,
    path: '/v1/state',
    summary: "The log's head, the policy in force, and the last verification.",
    output: shapes.State,
    run: (_, { service }) => service.state(),
  }),
  listApprovals: route({
    ...get,
    path: '/v1/approvals',
    summary: 'The calls that wait for a person, oldest first.',
    input: z.object({
      limit,
      approved: z.boolean().optional().describe('Those that have all of their approvals, and wait to be sent again.'),
    }),
    output: z.object({
      approvals: z.array(shapes.Approval),
      total: z.int(),
      mayApprove: z.array(z.string()).describe("The ids of those for which the caller's yes would count."),
    }),
    async run({ limit = 100, approved = false }, { door, caller }) {
      const all = await door().approvals({ approved })
      const approvals = all.slice(0, limit)
      return {
        approvals,
        total: all.length,
        mayApprove: approvals.flatMap((one) => (callerMayApprove(caller, one) ? one.id : [])),
      }
    },
  }),
  getCall: route({
    ...get,
    path: '/v1/call',
    summary: 'Where a call stands: who answered and why, how it ended, or what would stop it now.',
    input: z.object({ id: name.describe('That of its approval, which is `call` in the log.') }),
    output: z.object({ call: shapes.CallStatus, mayApprove: z.boolean().describe("The caller's yes would count.") }),
    async run({ id }, { door, caller }) {
      const call = await door().callStatus(id)
      if (!call) throw new HttpError(404, 'unknown-approval', 'No call has that id. Its records may have been pruned.')
      return { call, mayApprove: call.approval !== undefined && callerMayApprove(caller, call.approval) }
    },
  }),
  checkEdit: route({
    ...post,
    path: '/v1/check-edit',
    summary: 'Gives the approval as it would be after an edit, or what is wrong with the edit. It stores nothing.',
    input: z.object({ id: name, args: shapes.Arguments }),
    output: z.object({ approval: shapes.Approval.optional(), problems: z.array(shapes.Reason) }),
    async run({ id, args }, { door }) {
      const checked = await door().checkEdit(id, args as JsonObject)
      if ('refused' in checked && checked.problems) return { problems: checked.problems }
      return { ...approvalOf(checked), problems: [] }
    },
  }),
  approve: route({
    ...post,
    path: '/v1/approve',
    summary: "Says yes to a waiting call, with the caller's own roles. It may run once `approved` is true.",
    input: z.object({
      id: name,
      args: shapes.Arguments.optional().describe(
        'Replaces all the arguments. An edit that the policy would deny is refused.',
      ),
      revision: z
        .int()
        .optional()
        .describe('That of the approval which was shown. A later edit then refuses this yes.'),
      grant: z.boolean().optional().describe('Also grants the tool for the rest of the conversation.'),
    }),
    output: answer,
    run: async ({ args, id, ...yes }, { door, caller }) =>
      approvalOf(
        await door().approve(id, {
          ...yes,
          by: caller.name,
          roles: caller.roles,
          args: args as JsonObject | undefined,
        }),
      ),
  }),
  reject: route({
    ...post,
    path: '/v1/reject',
    summary: 'Refuses a waiting call, or takes back an unused approval. The model is told the reason.',
    input: z.object({ id: name, reason }),
    output: answer,
    run: async ({ id, reason }, { door, caller }) => approvalOf(await door().reject(id, { by: caller.name, reason })),
  }),
  searchLog: route({
    ...get,
    path: '/v1/log',
    summary: 'The newest records that match, newest first. For the next page, pass `next` as `before`.',
    input: search.extend({ before: filter, after: filter, limit }),
    output: z.object({
      records: z.array(shapes.LogRecord),
      next: z.string().optional(),
      damaged: z.int().optional().describe('How many records could not be read, and are left out.'),
    }),
    async run({ limit = 100, ...filters }, { door }) {
      let damaged = 0
      const found = []
      const onDamaged = (): number => damaged++
      for await (const record of door().audit.records({ ...queryOf(filters), last: limit + 1 }, { onDamaged }))
        found.push(Object.assign(record, { cursor: cursorOf(record) }))
      const page = found.reverse().slice(0, limit)
      const records = page.filter((record) => shapes.LogRecord.safeParse(record).success)
      damaged += page.length - records.length
      return { records, next: found[limit] && (records.at(-1) ?? page.at(-1))?.cursor, damaged: damaged || undefined }
    },
  }),
  tallyLog: route({
    ...get,
    path: '/v1/tally',
    summary: 'How many records match, and the reasons, rules and tools that occur most in them.',
    input: search,
    output: shapes.Tally,
    run: (filters, { door }) => door().audit.tally(queryOf(filters)),
  }),
  countLog: route({
    ...get,
    path: '/v1/counts',
    summary: 'How many were allowed, asked, denied and withheld in each interval.',
    input: z.object({ since: time, until: time.optional(), step: z.int().min(1).describe('In milliseconds.') }),
    output: z.object({
      counts: z.array(z.object({ at: time, allowed: z.int(), asked: z.int(), denied: z.int(), withheld: z.int() })),
    }),
    run: async ({ since, until, step }, { door }) => ({
      counts: await door().audit.counts({ since: new Date(since), until: dateOf(until), step }),
    }),
  }),
  verifyLog: route({
    ...post,
    path: '/v1/verify',
    summary: 'Starts to verify the log, unless that is under way. The state shows the progress and the verdict.',
    output: shapes.Verification,
    run: (_, { service }) => service.verify(),
  }),
  listSwitches: route({
    ...get,
    path: '/v1/switches',
    summary: "The policy's tools, and the kill switches that are off.",
    output: switches.extend({
      tools: z.array(
        z.object({ name, risk: z.enum(['safe', 'sensitive', 'dangerous']), description: z.string().optional() }),
      ),
    }),
    async run(_, { door }) {
      const { policy } = door()
      const entries = policy.toolNames.flatMap((name) => policy.tool(name) ?? [])
      const tools = entries.map(({ name, risk, description }) => ({ name, risk, description }))
      return { tools, disabled: await door().disabled() }
    },
  }),
  disable: route({
    ...post,
    path: '/v1/disable',
    summary: 'Switches off one tool or, with `*`, all.',
    input: z.object({ tool: name, reason }),
    output: switches,
    async run({ tool, reason }, { door, caller }) {
      await door().disable(tool, { by: caller.name, reason })
      return { disabled: await door().disabled() }
    },
  }),
  enable: route({
    ...post,
    path: '/v1/enable',
    summary: 'Switches a tool, or `*`, back on.',
    input: z.object({ tool: name }),
    output: switches,
    async run({ tool }, { door, caller }) {
      await door().enable(tool, { by: caller.name })
      return { disabled: await door().disabled() }
    },
  }),
}
