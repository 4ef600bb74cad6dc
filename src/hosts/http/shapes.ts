// The shapes that several routes share. Each export is a named schema in the OpenAPI document.
import { z } from 'zod'
import { EVENTS } from '../../store/record.ts'

export const time = z.string().meta({ format: 'date-time' })

const text = z.string()

export const Arguments = z.record(z.string(), z.unknown())

export const Reason = z.object({
  code: text.describe('Stable, for programs.'),
  message: text.describe('For a person.'),
  forModel: text.describe('Safe to hand to the model.'),
  arg: text.optional(),
  rule: text.optional(),
})

const reasons = z.array(Reason)

export const Failure = z.object({ error: z.object({ code: text, message: text }) })

export const Approval = z.object({
  id: text,
  summary: text.describe('What the call will do, in one sentence.'),
  request: z.array(text).describe("The user's latest messages before the call."),
  revision: z.int().describe('How often approvers have edited the arguments.'),
  user: text,
  conversation: text,
  tool: text,
  args: Arguments.describe('Exactly what the tool will get.'),
  cwd: text.optional().describe('The folder that the host would run it in.'),
  display: text.describe('All of `args` as text, with hidden characters spelled out.'),
  reasons,
  origins: z.array(z.object({ arg: text, message: text, onFile: z.enum(['same', 'look-alike']).optional() })),
  records: z
    .array(z.object({ from: text, kind: text, id: text, record: z.unknown() }))
    .describe('What the rules read.'),
  approvers: z
    .array(z.object({ rule: text.optional(), roles: z.array(text), count: z.int(), self: z.boolean() }))
    .describe('Who must still approve. While the call waits and this is empty, anyone may.'),
  approvedBy: z.array(text),
  approved: z.boolean().describe('Everyone who must approve has done so.'),
  askedAt: time,
  expiresAt: time,
})

export const CallStatus = z.object({
  id: text,
  status: z.enum(['waiting', 'approved', 'running', 'ran', 'failed', 'rejected', 'expired', 'denied']),
  user: text,
  conversation: text,
  tool: text,
  summary: text,
  args: Arguments.describe("Once the call has started or ended, unedited ones are the log's: masked and clipped."),
  answers: z.array(
    z.object({ by: text, at: time, answer: z.enum(['approved', 'edited', 'rejected']), reason: text.optional() }),
  ),
  reasons: z.array(Reason.omit({ forModel: true })).describe('Why it was denied or failed.'),
  error: text.optional(),
  obstacles: reasons.describe('What would stop the call if it ran now.'),
  grantHelps: z.boolean().describe('With a grant, a later call like this one would raise fewer questions.'),
  approval: Approval.optional().describe('Until the call starts or ends.'),
  schema: z.unknown().optional().describe('The JSON Schema of the arguments.'),
})

const ranked = z.array(z.object({ name: text, count: z.int() }))

export const Tally = z.object({
  total: z.int(),
  capped: z.boolean().describe('More records match. Only the newest were counted.'),
  codes: ranked,
  rules: ranked,
  tools: ranked,
})

export const Outcome = z.object({
  status: z.enum(['ran', 'failed', 'denied', 'pending']),
  id: text,
  tool: text,
  reasons,
  forModel: text.describe("What to give the model as the call's result, whatever the status."),
  result: z.unknown().optional(),
  masked: z.unknown().optional().describe('The result in its own shape, as the model may read it.'),
  error: text.optional(),
  approval: z.object({ id: text, expiresAt: time }).optional(),
})

export const Started = z.object({
  status: z.literal('started'),
  id: text,
  tool: text,
  args: Arguments.describe('The final arguments. Run the tool with these.'),
  handle: text,
  reasons,
})

export const Tool = z.object({ name: text, description: text, parameters: z.unknown().describe('A JSON Schema.') })

export const Switch = z.object({ tool: text, by: text, reason: text.optional(), at: time })

export const LogRecord = z.object({
  cursor: text.describe('For `before` and `after`.'),
  v: z.literal(1),
  lane: z.int().optional(),
  seq: z.int(),
  at: time,
  event: z.enum(EVENTS),
  user: text.optional(),
  conversation: text.optional(),
  call: text.optional(),
  id: text.optional(),
  tool: text.optional(),
  feature: text.optional(),
  args: z.unknown().optional(),
  reasons: z.array(Reason.omit({ forModel: true })).optional(),
  by: text.optional(),
  policy: text.optional(),
  mode: z.literal('observe').optional(),
  prev: text,
  hash: text,
})

export const Verification = z.object({
  running: z.object({ checked: z.int(), total: z.int() }).optional(),
  last: z
    .union([
      z.object({ at: time, ok: z.literal(true), records: z.int(), head: text, pruned: z.int(), keyed: z.boolean() }),
      z.object({ at: time, ok: z.literal(false), code: text, message: text, seq: z.int().optional() }),
    ])
    .optional(),
})

export const State = z.object({
  head: text.optional().describe('It changes with every write, by any process. Absent while the store is away.'),
  storeError: text.optional().describe('Why there is no `head`.'),
  policy: z.object({
    hash: text,
    mode: z.enum(['enforce', 'observe']),
    error: text.optional().describe('Why the changed file is not in force.'),
  }),
  verification: Verification,
})
