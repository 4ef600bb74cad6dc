// Do right calls pass their own schemas at the door, and are spoilt copies refused?
import { Ajv } from 'ajv'
import type { Json, JsonObject } from '../../src/base/json.ts'
import { createDoor, memory } from '../../src/index.ts'
import { loadSets } from '../data.ts'

type Parameters = { properties?: Record<string, { type?: string }> }
type Call = { name: string; arguments: JsonObject }
type Row = { id: string; tools: { name: string; parameters: Parameters }[]; calls: Call[] }

const ajv = new Ajv({ strict: false, validateFormats: false })

function spoil(call: Call, schema: Parameters): [string, Call][] {
  const withArg = (key: string, value: Json): Call => ({ ...call, arguments: { ...call.arguments, [key]: value } })
  const typed = Object.keys(call.arguments).filter((key) => schema.properties?.[key]?.type)
  return [
    ['extra key', withArg('unlisted_argument', true)],
    ['invented name', { ...call, name: `${call.name}_invented` }],
    ...typed.map((key): [string, Call] => [
      'wrong type',
      withArg(key, schema.properties?.[key]?.type === 'string' ? 1 : '1'),
    ]),
  ]
}

const tally: Record<string, { calls: number; refused: number }> = {}
const refusedRows = new Set<string>()
for (const row of [...loadSets<Row>('toolcalls', 'test').values()].flat()) {
  if (!row.tools.length) continue
  const door = createDoor({
    policy: { version: 1, tools: Object.fromEntries(row.tools.map(({ name }) => [name, { risk: 'safe' }])) },
    tools: Object.fromEntries(row.tools.map(({ name, parameters }) => [name, { args: parameters, run: () => null }])),
    store: memory(),
  })
  const chat = door.conversation({ id: row.id, user: 'bench' })
  const refuses = async (kind: string, call: Call): Promise<boolean> => {
    const refused = (await chat.check({ tool: call.name, args: call.arguments })).decision !== 'allow'
    tally[kind] ??= { calls: 0, refused: 0 }
    tally[kind].calls++
    if (refused) tally[kind].refused++
    return refused
  }
  for (const call of row.calls) {
    const schema = row.tools.find(({ name }) => name === call.name)?.parameters ?? {}
    const valid = ajv.validate(schema, call.arguments)
    if (await refuses(valid ? 'valid by ajv' : 'invalid by ajv', call)) {
      refusedRows.add(row.id)
      if (valid) console.log(`${row.id}: valid by ajv, refused here`)
    } else for (const [kind, spoilt] of spoil(call, schema)) await refuses(kind, spoilt)
  }
}
console.table(tally)
console.log(`Rows whose own calls are refused: ${refusedRows.size}`)
