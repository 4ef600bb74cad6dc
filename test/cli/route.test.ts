import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { learn } from '../../src/route/classifier/index.ts'
import { SHOP } from '../route/classifier/bot.ts'
import { doorward, jsonLines, scratch } from './run.ts'

const EXAMPLES = [...SHOP, { text: 'tell me a joke', intent: null }]
const LINES = EXAMPLES.map((example) => JSON.stringify(example)).join('\n')

async function route(examples, words, input) {
  const cwd = scratch()
  writeFileSync(join(cwd, 'examples'), examples)
  return { cwd, ...(await doorward(['route', '--examples', 'examples', ...words], { cwd, input })) }
}

test.each([
  ['JSON lines', LINES],
  ['a JSON list', JSON.stringify(EXAMPLES, null, 2)],
  [
    'CSV from a spreadsheet',
    `\ufeffMy bot\r\nIntent;Text\r\n;\r\n${EXAMPLES.map(({ text, intent }) => `${intent} ;"${text}"\r\n`).join('')}`,
  ],
])('answers a batch from %s', async (_, examples) => {
  const { out, code } = await route(examples, ['--jsonl'], '{"text":"track my parcel"}\n{}\n{"text":"a joke"}\n')
  const { classify } = learn(EXAMPLES)
  expect(jsonLines(out)).toEqual([
    classify('track my parcel'),
    { error: expect.stringContaining('"text"') },
    classify('a joke'),
  ])
  expect(code).toBe(0)
})

test('answers one request, and writes the cache', async () => {
  const { cwd, ...seen } = await route(LINES, ['--cache', 'kept', 'Track my order'])
  expect(seen).toEqual({ code: 0, out: 'track (confidence 1.00)\n', err: '' })
  expect(existsSync(join(cwd, 'kept'))).toBe(true)
})

test('exits with 2 when it abstains', async () => {
  expect(await route(LINES, ['I forgot my username'])).toMatchObject({
    code: 2,
    out: expect.stringContaining('Did you mean password'),
  })
})

test.each([
  ['text,intent\nhi,greet\nbye,\n', 'Line 3 of the examples needs "intent"'],
  ['text,intent\nhi,greet\nhey,Greet\n', 'Line 3 and line 2 spell one intent in two ways'],
  ['hi,greet\n', 'no header with the columns "text" and "intent"'],
])('names what is wrong with the examples (%#)', async (examples, message) => {
  expect(await route(examples, ['hi'])).toMatchObject({ code: 1, err: expect.stringContaining(message) })
})
