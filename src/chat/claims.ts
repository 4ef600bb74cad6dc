// A guarded model call whose text is shown only as far as the calls that really ran support it. Turns and adapters
// share it.

import type { Message, Model, ModelCall } from '../base/model.ts'
import type { Reason } from '../base/reason.ts'
import type { Filter } from '../base/stream.ts'
import { type CallDescription, type ClaimEvidence, claimFilter, NOTHING_RAN, ranNothing } from '../claims/index.ts'
import { eventOf } from '../door/call/calls.ts'
import { typedText } from '../door/flow/user-message.ts'
import { reasonsToLog } from '../door/guards.ts'
import { because } from '../door/reasons.ts'
import type { Who } from '../door/types.ts'
import { languageOf } from '../lang/language.ts'
import { observes } from '../policy/mode.ts'
import type { FullCore } from './full-core.ts'
import { generate } from './generate/generate.ts'
import { planOf, requireModel } from './generate/plan.ts'
import { Stop, why } from './generate/reasons.ts'
import type { AskOptions, Input, Reply } from './generate/types.ts'
import { type Receipts, receiptsInLog } from './receipts.ts'
import { closingText } from './turn/sentences.ts'

export interface ClaimCheckOptions extends AskOptions {
  /** For the gateway: the ids of the calls for which its client sent a result. The client may have made one itself. */
  readonly ranByClient?: ReadonlySet<string>
}

interface ClaimCheck {
  readonly evidence: ClaimEvidence
  readonly streams: boolean
  /** The last, unfinished sentence of a reply that was cut off is judged and shown too. */
  readonly showsCutOff?: boolean
  /** Gets the text that has passed, in whole sentences. */
  readonly show: (text: string) => unknown
}

/** A tool's result, or what was pasted into a request. */
function outsideText({ role, content }: Message): string[] {
  if (typeof content === 'string') return role === 'tool' ? [content] : []
  return content.flatMap((part) => (part.type === 'text' && part.untrusted ? part.text : []))
}

export function evidenceOf({ tools }: FullCore, messages: readonly Message[], receipts: Receipts): ClaimEvidence {
  const results = new Map(messages.flatMap((one) => (one.role === 'tool' ? [[one.id, one.content] as const] : [])))
  const describeCall = ({ id, tool: name, args }: ModelCall): CallDescription => {
    const tool = tools.get(name)
    const about = `${JSON.stringify(args)} ${results.get(id)}`.replace(/\\[nrt]/g, ' ')
    return { name, description: tool?.definition.description, does: tool?.entry.does, about }
  }
  return {
    request: typedText(messages.findLast(({ role }) => role === 'user')?.content ?? ''),
    ran: receipts.ran.map(describeCall),
    earlier: receipts.earlier.map(describeCall),
    missed: receipts.missed.map(describeCall),
    results: messages.flatMap(outsideText).join('\n'),
  }
}

/**
 * Whether to log and report the claim. A model that makes further calls has not given its answer yet, so it need not
 * say that nothing ran.
 */
export const isReported = (falseClaim: Reason, reply: Reply): boolean =>
  !(falseClaim === NOTHING_RAN && reply.message.calls)

/** What to tell the model: why its last reply was not used, or else that it has no results to report. */
export function noteFor(
  { policy }: FullCore,
  evidence: ClaimEvidence | undefined,
  retryReason?: Reason,
): string | undefined {
  if (retryReason) return `Your last reply was not used. ${retryReason.forModel}`
  return evidence && !observes(policy) && ranNothing(evidence) ? NOTHING_RAN.forModel : undefined
}

export const sentenceFor = (falseClaim: Reason): 'nothing-ran' | 'false-claim' =>
  falseClaim === NOTHING_RAN ? 'nothing-ran' : 'false-claim'

/**
 * `falseClaim` is set if some of the text was held back. The reply's own `text` still holds all of it, so it must not
 * be shown.
 */
export async function generateAndCheckClaims(
  core: FullCore,
  who: Who,
  model: Model,
  input: Input,
  options: AskOptions,
  { evidence, streams, showsCutOff = false, show }: ClaimCheck,
): Promise<{ reply: Reply; falseClaim: Reason | undefined }> {
  const observing = observes(core.policy)
  const filter: Filter = observing ? { push: (text) => ({ text }) } : claimFilter(evidence)
  const onText = (chunk: string): unknown => {
    const { text } = filter.push(chunk, false)
    return text && show(text)
  }
  const reply = await generate(core, who, model, input, { ...options, onText: streams ? onText : undefined })
  const ended =
    reply.status === 'answered' || reply.status === 'declined' || (reply.status === 'cut-off' && showsCutOff)
  const { text, blocked: falseClaim } = filter.push(ended && !streams ? reply.text : '', ended)
  await show(text)
  const found = observing && ended ? claimFilter(evidence).push(reply.text, true).blocked : falseClaim
  if (found && isReported(found, reply)) {
    const reasons = reasonsToLog(core.policy, { blocks: true, reason: found })
    await core.ledger.record(
      eventOf(observing ? 'flagged' : 'withheld', { ...who, policy: core.policy.hash }, { reasons }),
    )
  }
  return { reply, falseClaim }
}

/** `ask` with `checkClaims`. The model gets a second try, unless some of its first has been shown. */
export async function askAndCheckClaims(
  core: FullCore,
  who: Who,
  model: Model,
  input: Input,
  { ranByClient, ...options }: ClaimCheckOptions,
): Promise<Reply> {
  requireModel(model)
  const { messages, shape } = planOf(core, input, options)
  // A value that must fit a schema or labels has no sentences to cut at.
  if (shape !== undefined) return generate(core, who, model, input, options)
  let text = ''
  const show = async (piece: string): Promise<void> => {
    text += piece
    try {
      if (piece) await options.onText?.(piece)
    } catch (error) {
      throw new Stop('failed', why.listenerFailed, error)
    }
  }
  try {
    const receipts = await receiptsInLog(core, who, messages, ranByClient)
    const evidence = evidenceOf(core, messages, receipts)
    const check = { evidence, streams: Boolean(options.onText), showsCutOff: true, show }
    const attempt = (retryReason?: Reason): ReturnType<typeof generateAndCheckClaims> => {
      const note = [options.note, noteFor(core, evidence, retryReason)].filter(Boolean).join(' ') || undefined
      return generateAndCheckClaims(core, who, model, input, { ...options, note }, check)
    }
    const first = await attempt()
    const triesAgain = first.falseClaim && first.reply.status === 'answered' && !first.reply.message.calls && !text
    const { reply, falseClaim } = triesAgain ? await attempt(first.falseClaim) : first
    if (!falseClaim) return { ...reply, text }
    // The reply's calls may yet do what it claimed too early, so they go on and only its text is cut.
    if (reply.message.calls || !['answered', 'declined', 'cut-off'].includes(reply.status)) {
      const reasons = isReported(falseClaim, reply) ? [...reply.reasons, falseClaim] : reply.reasons
      return { ...reply, text, reasons, message: { ...reply.message, content: '' } }
    }
    const content = closingText(sentenceFor(falseClaim), languageOf(evidence.request), receipts.ran)
    await show(text && !text.endsWith('\n\n') ? `\n\n${content}` : content)
    const message = { role: 'assistant', content } as const
    return { ...reply, status: 'withheld', text, reasons: [falseClaim, ...reply.reasons], message }
  } catch (thrown) {
    const error = core.masker.error(thrown instanceof Stop ? thrown.error : thrown, core.masker.vault(who))
    const reasons = [thrown instanceof Stop ? thrown.reason : because.storeFailed(error)]
    const [message, times] = [{ role: 'assistant', content: '' } as const, { redact: 0, input: 0, model: 0, output: 0 }]
    return { status: 'failed', text, calls: [], denied: [], reasons, message, error, times }
  }
}
