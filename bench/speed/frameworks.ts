// One request to a Mastra agent whose model answers at once: a tool call, then a streamed answer. The agent is made
// for each request, as on a server. Doorward also checks, records and scans, which neither peer does.
import { createDoor, memory } from '../../dist/index.js'
import { guard } from '../../dist/mastra.js'
import { compare, type Row } from '../measure.ts'

process.env.MASTRA_TELEMETRY_DISABLED = '1'
const { Agent } = await import('@mastra/core/agent')
const { RegexFilterProcessor } = await import('@mastra/core/processors')
const { createTool } = await import('@mastra/core/tools')

const door = createDoor({ policy: { version: 1, tools: { search: { risk: 'safe' } } }, store: memory() })
const inputSchema = { type: 'object', properties: { query: { type: 'string' } } } as const
const tools = {
  search: createTool({ id: 'search', description: 'Search', inputSchema, execute: async () => ['Lunch'] }),
}
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } }
const WORDS = 'The meeting moved to noon, and the room is still the same one. '.split(/(?<= )/)

function modelOf(chunks: number): object {
  const call = [{ type: 'tool-call', toolCallId: 'c', toolName: 'search', input: '{"query":"lunch"}' }]
  const deltas = Array.from({ length: chunks }, (_, i) => ({
    type: 'text-delta',
    id: 't',
    delta: WORDS[i % WORDS.length],
  }))
  const answer = [{ type: 'text-start', id: 't' }, ...deltas, { type: 'text-end', id: 't' }]
  const doStream = async ({ prompt }: { prompt: { role: string }[] }): Promise<object> => {
    const [parts, unified] = prompt.at(-1)?.role === 'tool' ? [answer, 'stop'] : [call, 'tool-calls']
    return { stream: ReadableStream.from([...parts, { type: 'finish', finishReason: { unified }, usage }]) }
  }
  return {
    specificationVersion: 'v3',
    provider: 'bench',
    modelId: 'm',
    supportedUrls: {},
    doStream,
    doGenerate: doStream,
  }
}

async function request(parts: object): Promise<void> {
  const agent = new Agent({ id: 'a', name: 'a', instructions: 'Be brief.', ...parts } as never)
  const text = await (await agent.stream('When is lunch with kim@example.com?')).text
  if (!text.startsWith('The meeting')) throw new Error('The agent did not answer')
}

export async function* rows(): AsyncGenerator<Row> {
  const filter = [new RegexFilterProcessor({ presets: ['pii', 'secrets'], strategy: 'redact' })]
  for (const chunks of [20, 500]) {
    const model = modelOf(chunks)
    const job = `A Mastra request: one call, ${chunks} chunks`
    const ours = (): Promise<void> => request(guard(door, { id: crypto.randomUUID(), user: 'ana', model, tools }))
    yield compare(job, ours, 'Mastra with no guard', () => request({ model, tools }))
    yield compare(job, ours, "Mastra's RegexFilterProcessor", () =>
      request({ model, tools, inputProcessors: filter, outputProcessors: filter }),
    )
  }
}
