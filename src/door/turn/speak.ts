// One model call of a turn. Its text joins the answer only as far as the receipts bear it out.
import type { Reason } from '../../base/reason.ts'
import type { Message, Model } from '../../models/types.ts'
import { claimFilter, type Deed, type Evidence, FALSE_CLAIM } from '../../text/claims/index.ts'
import { ask } from '../ask/ask.ts'
import type { Reply } from '../ask/types.ts'
import { eventOf } from '../call/calls.ts'
import { type Request, type Setting, wordsIn } from './setting.ts'
import { callsOf, type Entry } from './transcript.ts'

/** A tool's result, or what was pasted into a request. */
function readIn({ role, content }: Message): string[] {
  if (typeof content === 'string') return role === 'tool' ? [content] : []
  return content.flatMap((part) => (part.type === 'text' && part.untrusted ? part.text : []))
}

function evidenceOf({ rules, transcript }: Setting, entry: Entry, messages: readonly Message[]): Evidence {
  const results = new Map(messages.flatMap((one) => (one.role === 'tool' ? [[one.id, one.content] as const] : [])))
  const deeds = (of: Entry, ran: boolean): Deed[] =>
    callsOf(of)
      .filter(({ id }) => of.ran.includes(id) === ran)
      .map(({ id, tool: name, args }) => {
        const tool = rules.tools.get(name)
        const about = `${JSON.stringify(args)} ${results.get(id)}`.replace(/\\[nrt]/g, ' ')
        return { name, description: tool?.definition.description, does: tool?.entry.does, about }
      })
  return {
    request: wordsIn(messages.findLast(({ role }) => role === 'user')?.content ?? ''),
    ran: deeds(entry, true),
    earlier: transcript.kept.entries.flatMap((other) => deeds(other, true)),
    missed: deeds(entry, false),
    results: messages.flatMap(readIn).join('\n'),
  }
}

/** `request` stands in for the entry's masked one. `told` is why the last reply was not used. */
export async function speak(
  setting: Setting,
  model: Model,
  entry: Entry,
  request: Request | undefined,
  told: Reason | undefined,
): Promise<{ reply: Reply; lied: boolean }> {
  const { rules, who, signal, transcript, options, progress } = setting
  const { feature, tools, timeout } = options
  const earlier = transcript.kept.entries.flatMap((other) => (other === entry ? [] : other.messages))
  const own: Message[] =
    request === undefined ? entry.messages : [{ role: 'user', content: request }, ...entry.messages.slice(1)]
  const messages = [...earlier, ...own]
  // Not a user's message, which the door would trust as the user's own words.
  const system = [options.system, told && `Your last reply was not used. ${told.forModel}`].filter(Boolean).join('\n\n')

  const filter = claimFilter(evidenceOf(setting, entry, messages))
  let lied = false
  const show = (chunk: string, last = false): void => {
    const { text, blocked } = filter.push(chunk, last)
    progress.write(text)
    lied = blocked !== undefined
  }
  const forPerson = options.calls !== 'command'
  const onText = forPerson && options.onText ? show : undefined
  progress.say()
  const reply = await ask(rules, who, model, messages, { system, feature, tools, timeout, signal, onText })
  if (forPerson && (reply.status === 'answered' || reply.status === 'declined')) show(onText ? '' : reply.text, true)

  for (const stage of ['redact', 'input', 'model', 'output'] as const) progress.times[stage] += reply.times[stage]
  progress.reasons.push(...reply.reasons)
  progress.error = reply.error ?? progress.error
  if (lied) {
    progress.reasons.push(FALSE_CLAIM)
    const event = eventOf('withheld', { ...who, policy: rules.policy.hash }, { reasons: [FALSE_CLAIM] })
    await rules.ledger.update([], (tx) => tx.record(event))
  }
  return { reply, lied }
}
