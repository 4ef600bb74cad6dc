import { ok } from 'node:assert'
import { PIIConfig, pii } from '@openai/guardrails/dist/checks/pii.js'
import { redact } from '../../dist/redact.js'
import { compare, type Row } from '../measure.ts'
import { mask } from '../peers/guards.ts'
import { CODE, LOCK_FILE, sized } from '../texts.ts'

const guardrails = PIIConfig.parse({ block: false })

/** Only the first 20 parts hold addresses and numbers: the time of one peer grows with the square of their number. */
const user = (n: number): string => (n < 20 ? `user${n}@example.com` : `user${n}`)

/** Each starts with a value that every side finds. */
const PARTS = {
  prose: (n: number): string =>
    `Please write to ${user(n)} about the delivery, which was due on Monday and has still not arrived. ` +
    'We have asked the warehouse twice. They say that the parcel left in good order, but the carrier has no record of it. ' +
    `If it is not here in ${n % 30} days, I would like a refund. Maria Gonzalez can confirm the details on ${n < 20 ? '415-555-0132' : 'request'}. ` +
    'The rest of the order was fine, and we would be glad to buy from you again once this has been put right.\n',
  logs: (n: number): string =>
    `{"user":"${user(n)}","time":"2026-03-01T12:30:45.123Z","level":"info","path":"/api/orders/${n}","status":200}\n` +
    `2026-03-01 12:30:46 INFO worker finished job ${n} in 35 ms, request 550e8400-e29b-41d4-a716-446655440000\n` +
    '    at processTicksAndRejections (node:internal/process/task_queues:95:5)\n',
}

const written = (part: (n: number) => string): string => Array.from({ length: 4000 }, (_, n) => part(n)).join('')
const TEXTS = {
  prose: written(PARTS.prose),
  logs: written(PARTS.logs),
  code: `// Written by ${user(0)}\n${CODE}`,
  JSON: LOCK_FILE.replace('{', `{\n  "author": "${user(0)}",`),
}
const SIZES = { '200 B': 200, '4 KB': 4096, '1 MB': 1 << 20 }

const MASTRA = { peer: 'Mastra + secretlint', run: mask }
const GUARDRAILS = { peer: '@openai/guardrails', run: (text: string): unknown => pii({}, text, guardrails) }

/** Each size meets the peer that is faster at it. At 4 KB they are close, so both run. */
const JOBS = [
  ['200 B', 'prose', GUARDRAILS],
  ['200 B', 'logs', GUARDRAILS],
  ['4 KB', 'prose', GUARDRAILS],
  ['4 KB', 'logs', GUARDRAILS],
  ['4 KB', 'code', GUARDRAILS],
  ['4 KB', 'logs', MASTRA],
  ['1 MB', 'prose', MASTRA],
  ['1 MB', 'logs', MASTRA],
  ['1 MB', 'code', MASTRA],
  ['1 MB', 'JSON', MASTRA],
] as const

export async function* rows(): AsyncIterable<Row> {
  for (const [size, kind, { peer, run }] of JOBS) {
    const text = sized(TEXTS[kind], SIZES[size])
    const [ours, theirs] = [(): unknown => redact(text), (): unknown => run(text)]
    for (const side of [ours, theirs]) ok(JSON.stringify(await side()).includes('EMAIL'))
    yield await compare({ job: `Redact ${size} of ${kind}`, through: 'library', peer }, ours, theirs)
  }
}
