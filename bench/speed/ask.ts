// One guarded model call, through the OpenAI SDK with a `fetch` that answers at once. Both sides mask personal data on
// the way in, and check secrets and links on the way out. Doorward also scans for injections, restores values and records.
import { ok } from 'node:assert'
import { createRequire } from 'node:module'
import { GuardrailsOpenAI } from '@openai/guardrails'
import { PIIConfig } from '@openai/guardrails/dist/checks/pii.js'
import { createDoor, memory } from '../../dist/index.js'
import { openaiChat } from '../../dist/models.js'
import { compare, isWanted, type Row, SHORT_WARM_MS, warmUp } from '../measure.ts'
import { scanner } from '../peers/guards.ts'
import { openLedger } from '../peers/ledger.ts'

// The peer's own copy of the SDK, so that both sides pay the same for it.
const { OpenAI } = createRequire(import.meta.resolve('@openai/guardrails'))('openai')

const ledger = openLedger(':memory:')

const REQUEST = 'My order has not come yet, although the shop said that it left on Monday. Could you find out why? '
const ANSWER =
  'The parcel is at the depot, and the carrier expects to bring it tomorrow before noon. Sorry for the wait! '
const stage = (...guardrails: { name: string; config: object }[]): object => ({ version: 1, guardrails })
const PIPELINE = {
  version: 1,
  pre_flight: stage({ name: 'Contains PII', config: PIIConfig.parse({ block: false }) }),
  input: stage({ name: 'Keyword Filter', config: { keywords: ['developer mode'] } }),
  output: stage(
    { name: 'Secret Keys', config: {} },
    { name: 'URL Filter', config: { url_allow_list: ['example.com'] } },
  ),
}

const filled = (text: string, length: number): string => text.repeat(Math.ceil(length / text.length))

/** A client's options, for a model that gives this answer. A stream brings it a word at a time. */
function answering(content: string, stream: boolean): { apiKey: string; fetch: () => Promise<Response> } {
  const event = (choice: object): string => `data: ${JSON.stringify({ choices: [choice] })}\n\n`
  const words = content.split(/(?<= )/).map((word) => event({ delta: { content: word } }))
  const body = stream
    ? [...words, event({ delta: {}, finish_reason: 'stop' })]
    : [JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] })]
  const pieces = body.map((piece) => Buffer.from(piece))
  const headers = { 'content-type': stream ? 'text/event-stream' : 'application/json' }
  return { apiKey: 'unused', fetch: async () => new Response(ReadableStream.from(pieces), { headers }) }
}

export async function* rows(): AsyncGenerator<Row> {
  const policy = { version: 1, tools: {}, guards: { input: { phrases: ['developer mode'] } } } as const
  for (const [size, length] of Object.entries({ '200 B': 200, '4 KB': 4096, '50 KB': 50_000 }))
    for (const stream of [false, true]) {
      const [request, answer] = [`I am kim@example.com. ${filled(REQUEST, length)}`, filled(ANSWER, length)]
      const messages = [{ role: 'user', content: request } as const]
      const door = createDoor({ policy, store: memory() })
      const model = openaiChat(new OpenAI(answering(answer, stream)), { model: 'm' })
      const peer = await GuardrailsOpenAI.create(PIPELINE as never, answering(answer, stream))

      const ours = async (): Promise<void> => {
        const chat = door.conversation({ id: crypto.randomUUID(), user: 'kim' })
        const { text } = await chat.ask(model, messages, { onText: stream ? () => {} : undefined })
        ok(text === answer)
      }
      const theirs = async (): Promise<void> => {
        const reply = await peer.guardrails.chat.completions.create({ model: 'm', messages, stream } as never)
        let last: unknown = reply
        if (stream) for await (last of reply as unknown as AsyncIterable<unknown>);
        ok('guardrail_results' in (last as object))
      }
      const job = `Ask, ${size} each way, ${stream ? 'streamed' : 'whole'}`
      const assembled = async (): Promise<void> => {
        const who = { user: 'kim', conversation: crypto.randomUUID(), call: crypto.randomUUID() }
        ok(scanner.detect(request).safe)
        ledger.record({ event: 'prompted', ...who })
        await theirs()
        ledger.record({ event: 'answered', ...who })
      }
      const match = { job, through: 'library', peer: '@openai/guardrails, with no scan or log' } as const
      const isSmall = size === '200 B'
      if (isWanted(match)) await (isSmall ? warmUp([ours, theirs, assembled]) : warmUp([ours, theirs], SHORT_WARM_MS))
      yield await compare(match, ours, theirs)
      if (isSmall)
        yield await compare({ ...match, peer: '@openai/guardrails, aidefence, a chained log' }, ours, assembled)
      await door.close()
    }
}
