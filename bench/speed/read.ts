// Reading a model's reply, beside the usual recipe: cut out the JSON, repair it and parse it.
import { deepStrictEqual } from 'node:assert'
import { jsonrepair } from 'jsonrepair'
import { readCalls, readJson } from '../../dist/reply.js'
import { compare, type Row } from '../measure.ts'

const item = (id: number): object => ({
  id,
  title: `Note ${id} about the boiler`,
  tags: ['home', 'repair'],
  cost: 12.5,
  done: false,
})

const PEER = { through: 'library', peer: 'jsonrepair' } as const

export async function* rows(): AsyncIterable<Row> {
  for (const [size, count] of [
    ['100 B', 1],
    ['10 KB', 105],
    ['1 MB', 10_300],
  ] as const) {
    const value = { notes: Array.from({ length: count }, (_, id) => item(id)) }
    const clean = JSON.stringify(value)
    const broken = `\`\`\`json\n${clean.replaceAll('"', "'").replaceAll('false', 'False,')}\n\`\`\``
    for (const [kind, text] of Object.entries({ 'clean JSON': clean, 'JSON that needs repair': broken })) {
      const ours = (): unknown => readJson(text)
      const theirs = (): unknown => JSON.parse(jsonrepair(text))
      deepStrictEqual([(ours() as { value: unknown }).value, theirs()], [value, value])
      yield await compare({ job: `Read ${size} of ${kind}`, ...PEER }, ours, theirs)
    }

    const call = { name: 'save_notes', arguments: value }
    const reply = `I will save them.\n<tool_call>\n${JSON.stringify(call)}\n</tool_call>`
    const ours = (): unknown => readCalls(reply, ['save_notes'])
    const theirs = (): unknown =>
      Array.from(reply.matchAll(/<tool_call>(.*?)<\/tool_call>/gs), ([, json = '']) => JSON.parse(jsonrepair(json)))
    deepStrictEqual([(ours() as { calls: unknown }).calls, theirs()], [[call], [call]])
    yield await compare({ job: `Read a ${size} tool call`, ...PEER }, ours, theirs)
  }
}
