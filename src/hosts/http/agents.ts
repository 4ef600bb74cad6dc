// The agents' routes: decisions on calls, prompts and answers. None of them can approve or reject a call.
import { z } from 'zod'
import type { Json } from '../../base/json.ts'
import type { Message, ModelCall } from '../../base/model.ts'
import type { Conversation } from '../../chat/door.ts'
import type { Call, Outcome, Started } from '../../door/types.ts'
import { isHiddenFrom } from '../../policy/mode.ts'
import type { JsonSchema } from '../../schema/index.ts'
import { sizeOf } from '../budget.ts'
import { name, type Route, type RouteContext, route } from './route.ts'
import * as shapes from './shapes.ts'

const post = { method: 'post', role: 'agent' } as const
const text = z.string()
const identityInput = z.object({
  user: z
    .union([name, z.looseObject({ id: name })])
    .describe(
      'An id, or an object with one. Like `roles` and `session`, from your own sign-in and never from the model.',
    ),
  roles: z.array(text).optional(),
  session: shapes.Arguments.optional().describe('Your own data, which rules read as `session`.'),
  conversation: name,
  untrusted: z.boolean().optional().describe('The door is not shown all that the model reads.'),
})
const args = z.union([shapes.Arguments, text]).describe('An object, or its JSON text as the provider gave it.')
const callInput = identityInput.extend({
  id: text.optional().describe('The same id, tool and arguments is a retry.'),
  tool: text,
  args: args.optional(),
  untyped: z.boolean().optional().describe('As in a call that `answer` gave.'),
})
const callInputWithWait = callInput.extend({
  wait: z.number().min(0).max(300).optional().describe('Seconds to wait for a person.'),
})
const userContent = z.union([
  text,
  z.array(
    z.union([
      z.object({ type: z.literal('text'), text, untrusted: z.boolean().optional() }),
      z.object({ type: z.literal('image'), url: text }),
    ]),
  ),
])
const calls = z.array(z.object({ id: text, tool: text, args }))
const opaque = z.unknown().optional().describe('What the provider wants back unchanged.')
const assistant = z.object({ role: z.literal('assistant'), content: text, calls: calls.optional(), opaque })
const messages = z.array(
  z.union([
    z.object({ role: z.literal('system'), content: text }),
    z.object({ role: z.literal('user'), content: userContent }),
    assistant,
    z.object({ role: z.literal('tool'), id: text, tool: text, content: text }),
  ]),
)
const promptStep = z.union([
  z.object({
    status: z.literal('prompted'),
    handle: text,
    messages: messages.describe('Masked and guarded. Send exactly these to your model.'),
    tools: z.array(shapes.Tool).optional(),
    schema: z.unknown().optional(),
  }),
  z.object({
    status: z.enum(['answered', 'refused', 'withheld', 'declined', 'empty', 'cut-off', 'failed', 'cancelled']),
    text: text.describe('What to show.'),
    calls: z.array(
      z.object({ id: text.optional(), tool: text, args: z.unknown().optional(), untyped: z.boolean().optional() }),
    ),
    denied: z.array(shapes.Outcome),
    value: z.unknown().optional(),
    reasons: z.array(shapes.Reason),
    message: assistant.describe('What to append to the history.'),
    error: text.optional(),
  }),
])

const chatOf = (
  { user, roles, session, conversation, untrusted }: z.infer<typeof identityInput>,
  { door }: RouteContext,
): Conversation => door().conversation({ id: conversation, user, roles, session, untrusted })

const callOf = ({ id, tool, args, untyped }: z.infer<typeof callInput>): Call => ({ id, tool, args, untyped })

/** Tries a call and, if it must wait for a person, once more when they have answered. */
async function attemptCall<Result extends Started | Outcome>(
  input: z.infer<typeof callInputWithWait>,
  context: RouteContext,
  attempt: (chat: Conversation, ...rest: Parameters<Conversation['run']>) => Promise<Result>,
): Promise<Result> {
  const { id, wait } = input
  const first = await attempt(chatOf(input, context), callOf(input), { rejoin: id === undefined })
  // Only a host that asks the person itself has a use for `mustAsk`.
  if (first.status === 'started') return { ...first, mustAsk: undefined }
  if (first.status !== 'pending') return first
  const { approval } = first
  if (wait && (await context.service.waitForAnswer(approval.id, wait * 1000, context.request.signal)))
    return attemptCall({ ...input, id: first.id, wait: 0 }, context, attempt)
  // The rest is for approvers: it holds restored values, and quotes results.
  return { ...first, approval: { id: approval.id, expiresAt: approval.expiresAt } }
}

export const AGENT_ROUTES: Readonly<Record<string, Route>> = {
  listTools: route({
    method: 'get',
    path: '/v1/tools',
    role: 'agent',
    summary: 'The tools to tell the model about.',
    input: z.object({
      roles: text.optional().describe("The user's roles, with commas. A tool that needs another is left out."),
    }),
    output: z.object({ tools: z.array(shapes.Tool) }),
    run({ roles = '' }, { door }) {
      const { tools, policy } = door()
      const held = roles.split(',').map((role) => role.trim())
      return { tools: tools.filter(({ name }) => !isHiddenFrom(policy, name, held)) }
    },
  }),
  startTurn: route({
    ...post,
    path: '/v1/turn',
    summary: 'Tells the flow rules what the user said. `prompt` does so itself.',
    input: identityInput.extend({ text: userContent }),
    output: z.object({}),
    async run(input, context) {
      await chatOf(input, context).startTurn(input.text)
      return {}
    },
  }),
  authorize: route({
    ...post,
    path: '/v1/authorize',
    summary: 'Tells the flow rules what the user chose by a button, a form or a ticket.',
    input: identityInput.extend({
      authority: shapes.Arguments.describe('An Authority. It replaces the one before it.'),
    }),
    output: z.object({}),
    async run(input, context) {
      await chatOf(input, context).authorize(input.authority)
      return {}
    },
  }),
  checkCall: route({
    ...post,
    path: '/v1/check',
    summary: 'Says what `start` would decide. It records nothing, and allows nothing.',
    input: callInput,
    output: z.object({ decision: z.enum(['allow', 'ask', 'deny']), reasons: z.array(shapes.Reason) }),
    async run(input, context) {
      const { decision, reasons } = await chatOf(input, context).check(callOf(input))
      return { decision, reasons }
    },
  }),
  startCall: route({
    ...post,
    path: '/v1/start',
    summary:
      'Starts a call, once, for you to run, or else gives its outcome. After an approval, send the same call again.',
    input: callInputWithWait,
    output: z.union([shapes.Started, shapes.Outcome]),
    run: (input, context) => attemptCall(input, context, (chat, call, options) => chat.start(call, options)),
  }),
  reportCall: route({
    ...post,
    path: '/v1/report',
    summary: 'Ends a started call. Give the model `forModel`, and not the result.',
    input: identityInput.extend({ handle: name, result: z.unknown().optional(), error: text.optional() }),
    output: shapes.Outcome,
    run: (input, context) => chatOf(input, context).report(input.handle, { result: input.result, error: input.error }),
  }),
  runCall: route({
    ...post,
    path: '/v1/run',
    summary: 'Checks a call and runs it once, in an application whose door has the tool itself.',
    input: callInputWithWait,
    output: shapes.Outcome,
    run: (input, context) => attemptCall(input, context, (chat, call, options) => chat.run(call, options)),
  }),
  screen: route({
    ...post,
    path: '/v1/screen',
    summary: 'Masks and scans outside text that came through no tool, and marks the conversation.',
    input: identityInput.extend({ value: z.unknown() }),
    output: z.union([z.object({ masked: z.unknown() }), z.object({ refused: shapes.Reason })]),
    run: (input, context) => chatOf(input, context).screen(input.value as Json),
  }),
  checkFinish: route({
    ...post,
    path: '/v1/finish',
    summary: "Says whether an agent may stop, going by the policy's `finish` steps. Each request counts as one try.",
    input: identityInput,
    output: z.object({ mayStop: z.boolean(), missing: z.array(shapes.Reason) }),
    run: (input, context) => chatOf(input, context).checkFinish(),
  }),
  guardPrompt: route({
    ...post,
    path: '/v1/prompt',
    summary: 'Masks and guards a prompt. If it comes back `prompted`, call your model and send its reply to `answer`.',
    input: identityInput.extend({
      input: z.union([text, messages]),
      system: text.optional(),
      feature: name.optional(),
      tools: z.array(text).optional().describe('The names to offer. Default: all.'),
      labels: z.array(text).optional(),
      checkClaims: z
        .boolean()
        .optional()
        .describe('Withholds a claim of an action that did not run in this conversation.'),
      schema: shapes.Arguments.optional().describe('A JSON Schema that the reply must fit.'),
    }),
    output: promptStep,
    run(body, context) {
      const { input, system, feature, tools, labels, schema, checkClaims } = body
      const { service } = context
      const { signal } = service.stopping
      const options = { system, feature, tools, labels, checkClaims, schema: schema as JsonSchema | undefined, signal }
      // The call outlasts this request, and a stop must wait until its end is on record.
      return service.prompts.begin(sizeOf(body), (model) =>
        service.run(() => chatOf(body, context).ask(model, input as string | Message[], options)),
      )
    },
  }),
  guardAnswer: route({
    ...post,
    path: '/v1/answer',
    summary: "Guards the model's reply, restores its values and reads its calls.",
    input: z.object({
      handle: name,
      text: text.optional(),
      calls: calls.optional(),
      stop: z.enum(['done', 'length', 'refused', 'incomplete']).describe('`done` only if the model ended cleanly.'),
      opaque,
      usage: z
        .object({ input: z.int().optional(), output: z.int().optional() })
        .optional()
        .describe('In tokens, for limits.'),
      error: text.optional().describe('The model could not be called.'),
    }),
    output: promptStep,
    run({ handle, text = '', calls, stop, opaque, usage, error }, { service }) {
      const reply = { text, stop, usage, calls: calls as ModelCall[] | undefined, opaque: opaque as Json | undefined }
      return service.prompts.answer(handle, reply, error)
    },
  }),
}
