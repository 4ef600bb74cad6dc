// Requests to an agent whose model answers at once. The agent is made for each request, as on a server.
// Doorward also checks, records and scans, which no framework does: only the assembled peer does some of that.
// Run `npm ci --prefix test/frameworks` first.
import { equal, match } from 'node:assert'
import { createRequire, register } from 'node:module'
import { createDoor, memory } from '../../dist/index.js'
import { compare, isWanted, type Match, type Row, warmUp } from '../measure.ts'

const TESTS = new URL('../../test/frameworks/', import.meta.url)
// The frameworks are installed beside their tests, where neither this file nor the adapters would look.
const HOOK = `export const resolve = (name, context, next) =>
  next(name, /^(ai|langchain)$|^@(langchain|mastra)\\//.test(name) && !context.parentURL.includes('/node_modules/')
    ? { ...context, parentURL: '${TESTS}' } : context)`
register(`data:text/javascript,${encodeURIComponent(HOOK)}`)
process.env.MASTRA_TELEMETRY_DISABLED = '1'
process.env.LANGSMITH_TRACING = 'false'

const { mask, screen } = await import('../peers/guards.ts')
const ledger = (await import('../peers/ledger.ts')).openLedger(':memory:')
const ASSEMBLED = 'Mastra, secretlint, aidefence, a chained log'

const { z } = createRequire(TESTS)('zod')
const WORDS = 'The meeting starts at noon, and the room is still the same one. '.split(/(?<= )/)
const LONG_ANSWER = Array.from({ length: 500 }, (_, at) => WORDS[at % WORDS.length])
/** A stream runs much of the code that pausing has warmed. */
const [PAUSE_WARM_MS, STREAM_WARM_MS] = [8000, 3000]
const REQUEST = 'Pay kim@example.com'
const door = createDoor({
  policy: { version: 1, tools: { pay: { risk: 'dangerous' }, search: { risk: 'safe' } } },
  store: memory(),
})

/** The framework's own way to mask personal data, where it has one. */
type Filter = () => Promise<[name: string, settings: object]>

const FRAMEWORKS: [name: string, entry: string, filter?: Filter][] = [
  ['AI SDK', 'ai'],
  ['OpenAI Agents', 'openai-agents'],
  [
    'LangChain',
    'langchain',
    async () => {
      const { piiMiddleware } = await import('langchain')
      const settings = { strategy: 'redact', applyToOutput: true, applyToToolResults: true }
      return [
        'piiMiddleware, which lets the stream pass unmasked',
        { middleware: ['email', 'credit_card', 'ip'].map((type) => piiMiddleware(type, settings)) },
      ]
    },
  ],
  [
    'Mastra',
    'mastra',
    async () => {
      const { RegexFilterProcessor } = await import('@mastra/core/processors')
      const filter = [new RegexFilterProcessor({ presets: ['pii', 'secrets'], strategy: 'redact' })]
      return ['RegexFilterProcessor', { inputProcessors: filter, outputProcessors: filter }]
    },
  ],
]

async function requestsTo(entry: string) {
  const { modelOf, toolsOf, session } = await import(`${TESTS}drivers/${entry}.ts`)
  const { guard } = await import(`../../dist/${entry}.js`)
  const toolsWith = (name: string, asks: boolean): unknown => toolsOf([{ name, asks, schema, run: () => 'ok' }])
  const schema = z.object({ amount: z.number() })
  const [pay, payAsking, search] = [toolsWith('pay', false), toolsWith('pay', true), toolsWith('search', false)]

  /** One call, then the answer. With `settings` the framework is on its own. */
  async function converse(tool: string, tools: unknown, chunks: unknown[], settings?: object): Promise<void> {
    const replies = [
      { chunks: [], calls: [{ id: 'c1', tool, args: { amount: 1 } }] },
      { chunks, calls: [] },
    ]
    const parts = { model: modelOf(() => replies.shift()), tools }
    const who = { id: crypto.randomUUID(), user: 'ana', approver: 'ana' }
    const agent = (): object => (settings ? { ...parts, ...settings } : guard(door, { ...who, ...parts }))
    const { say, answer } = session({ streams: true, signal: () => undefined })
    const first = await say(agent(), REQUEST)
    equal(first.asked.length, tool === 'pay' ? 1 : 0)
    match((tool === 'pay' ? await answer(agent(), true) : first).text, /^The meeting/)
  }
  /** The framework's own approval, with the request, the result and the answer screened, and each step on record. */
  async function approveAssembled(): Promise<void> {
    const who = { user: 'ana', conversation: crypto.randomUUID() }
    const call = { ...who, id: 'c1', tool: 'pay', args: { amount: 1 } }
    async function run(): Promise<string> {
      ledger.record({ ...who, event: 'approved' })
      const handle = await ledger.start(call)
      ledger.end(call, handle, 'ok')
      return screen('ok')
    }
    running = run
    const replies = [
      { chunks: [], calls: [call] },
      { chunks: WORDS, calls: [] },
    ]
    const model = modelOf(() => {
      for (const event of ['prompted', 'answered']) ledger.record({ ...who, event })
      return replies.shift()
    })
    const { say, answer } = session({ streams: true, signal: () => undefined })
    equal((await say({ model, tools: payRecorded }, await screen(REQUEST))).asked.length, 1)
    ledger.record({ ...who, event: 'asked' })
    match(await mask((await answer({ model, tools: payRecorded }, true)).text), /^The meeting/)
  }
  let running: () => Promise<string>
  const payRecorded = toolsOf([{ name: 'pay', asks: true, schema, run: () => running() }])

  return {
    approveAssembled,
    approve: (settings?: object) => converse('pay', settings ? payAsking : pay, WORDS, settings),
    stream: (settings?: object) => converse('search', search, LONG_ANSWER, settings),
  }
}

export async function* rows(): AsyncGenerator<Row> {
  for (const [name, entry, filter] of FRAMEWORKS) {
    const { approve, approveAssembled, stream } = await requestsTo(entry)
    const matchOf = (job: string, peer: string): Match => ({ job: `${name}: ${job}`, through: 'adapter', peer })
    const pausing = matchOf('pause and approve', 'Its own approval, with no guard or log')
    const approveBare = (): Promise<void> => approve({})
    if (isWanted(pausing)) await warmUp([approve, approveBare, approveAssembled], PAUSE_WARM_MS)
    yield await compare(pausing, approve, approveBare)
    yield await compare({ ...pausing, peer: `Its own approval, ${ASSEMBLED}` }, approve, approveAssembled)

    const streaming = matchOf('a call and 500 chunks', 'No guard')
    const [peer, settings] = (await filter?.()) ?? []
    const [streamBare, streamFiltered] = [() => stream({}), () => stream(settings)]
    if (isWanted(streaming)) await warmUp([stream, streamBare, ...(peer ? [streamFiltered] : [])], STREAM_WARM_MS)
    const ours = await compare(streaming, stream, streamBare)
    if (!peer) {
      yield { ...ours, floor: true }
      continue
    }
    const theirs = await compare(ours, streamFiltered, streamBare)
    yield { ...ours, peer, theirs: theirs.ours }
    const added = (row: Row): number => Math.max(0, row.ours - row.theirs)
    yield { ...matchOf('of that, added to an unguarded run', peer), ours: added(ours), theirs: added(theirs) }
  }
}
