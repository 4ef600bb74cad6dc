// Loading a policy and deciding on a call. Both sides list each tool and put one condition on its argument.
// Only Doorward also checks types and unknown keys, and checks the policy itself when it loads.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Validator } from '@cfworker/json-schema'
import { Ajv } from 'ajv'
import { load as parseYaml } from 'js-yaml'
import { decide, definePolicy, loadPolicy } from '../../dist/index.js'
import { casbin, casbinEnforcer, casbinModel } from '../casbin.ts'
import { compare, type Row } from '../measure.ts'

const BOUND = { name: 'a bound', entry: { maximum: 200 }, test: 'r.value <= p.limit', limit: '200', good: 50, bad: 900 }
const RECIPIENT = {
  name: 'a recipient',
  entry: { recipient: '*@example.com' },
  test: 'regexMatch(r.value, p.limit)',
  limit: '^[^@]+@example\\.com$',
  good: 'ana@example.com',
  bad: 'ana@example.net',
}

const namesOf = (size: number): string[] => Array.from({ length: size }, (_, i) => `tool_${i}`)

/** Goes round the calls, so that casbin, which stops at its first match, gets its average case. */
function cycling<T>(calls: T[], run: (call: T) => boolean): () => boolean {
  let next = 0
  return () => run(calls[next++ % calls.length] as T)
}

async function deciding(
  { name, entry, test, limit, good, bad }: typeof BOUND | typeof RECIPIENT,
  size: number,
): Promise<Row> {
  const tools = namesOf(size)
  // A stride through the list, so that a short round also reaches both of its ends.
  const calls = tools.map((_, i) => ({ tool: `tool_${(i * 617) % size}`, args: { value: i % 5 ? good : bad } }))
  const policy = definePolicy({
    version: 1,
    tools: Object.fromEntries(tools.map((tool) => [tool, { risk: 'safe', args: { value: entry } }])),
  })
  const enforcer = await casbinEnforcer(tools, test, limit)
  const ours = cycling(calls, (call) => decide(policy, call).decision === 'allow')
  const theirs = cycling(calls, ({ tool, args }) => enforcer.enforceSync(tool, args.value))
  for (const { args } of calls)
    if (ours() !== (args.value === good) || theirs() !== (args.value === good)) throw new Error('Wrong decision')
  return compare({ job: `Decide on ${name}, ${size} tools`, through: 'library', peer: 'casbin' }, ours, theirs)
}

/**
 * ajv generates code for a schema, which costs once and pays on each later call. Doorward generates none, so that it runs
 * where `eval` is forbidden, and nor does @cfworker/json-schema. Both peers leave a pattern to the backtracking engine,
 * whereas Doorward's takes linear time on any text.
 */
async function* checking(): AsyncIterable<Row> {
  const properties = {
    sku: { type: 'string', pattern: '^[A-Z]{3}-\\d+$' },
    count: { type: 'integer', minimum: 1 },
  } as const
  const item = { type: 'object', properties, required: ['sku', 'count'], additionalProperties: false } as const
  const lines = { type: 'array', items: item } as const
  const args = { lines: Array.from({ length: 20 }, (_, i) => ({ sku: `ABC-${i}`, count: i + 1 })) }
  const whole = { type: 'object', properties: { lines }, additionalProperties: false } as const
  const ajv = new Ajv()
  const compileOurs = (): (() => boolean) => {
    const policy = definePolicy({ version: 1, tools: { order: { risk: 'safe', args: { lines } } } })
    return () => decide(policy, { tool: 'order', args }).decision === 'allow'
  }
  const compileTheirs = (): (() => boolean) => {
    const valid = ajv.removeSchema().compile(whole)
    return () => valid(args)
  }
  const [ours, theirs] = [compileOurs(), compileTheirs()]
  if (!ours() || !theirs()) throw new Error('Wrong decision')
  const match = { through: 'library', peer: 'ajv' } as const
  yield await compare(
    { job: 'Compile a schema, check once', ...match },
    () => compileOurs()(),
    () => compileTheirs()(),
  )
  yield await compare({ job: 'Check 20 records against it', ...match }, ours, theirs)
  const validator = new Validator(JSON.parse(JSON.stringify(whole)))
  if (!validator.validate(args).valid) throw new Error('Wrong decision')
  const interpreted = { ...match, job: 'Check 20 records against it', peer: '@cfworker/json-schema' }
  yield await compare(interpreted, ours, () => validator.validate(args).valid)
}

/**
 * The same job by hand: parse the file, check it against policy.schema.json, and compile each tool's arguments, which
 * finds a malformed schema. The check of the file is compiled beforehand, and is not timed.
 */
function loaderByHand(): (file: string) => unknown {
  const ajv = new Ajv({ strict: false })
  const isPolicy = ajv.compile<{ tools: Record<string, { args: object }> }>(
    JSON.parse(readFileSync(new URL('../../policy.schema.json', import.meta.url), 'utf8')),
  )
  return (file) => {
    const policy = parseYaml(readFileSync(file, 'utf8'))
    if (!isPolicy(policy)) throw new Error('Wrong policy')
    ajv.removeSchema()
    return Object.values(policy.tools).map(({ args }) =>
      ajv.compile({ type: 'object', properties: args, required: Object.keys(args), additionalProperties: false }),
    )
  }
}

/** casbin splits lines of CSV and checks nothing, so a misspelt tool or bound shows only when a call is decided. */
async function* loading(folder: string): AsyncIterable<Row> {
  const [policy, model, rules] = [join(folder, 'doorward.yaml'), join(folder, 'model.conf'), join(folder, 'rules.csv')]
  writeFileSync(model, casbinModel(BOUND.test))
  const loadByHand = loaderByHand()
  for (const size of [1000, 10]) {
    const entries = namesOf(size).map(
      (tool) => `  ${tool}:\n    risk: safe\n    args:\n      value: { maximum: 200 }\n`,
    )
    writeFileSync(policy, `version: 1\ntools:\n${entries.join('')}`)
    writeFileSync(
      rules,
      namesOf(size)
        .map((tool) => `p, ${tool}, 200\n`)
        .join(''),
    )
    const match = { job: `Load a policy of ${size} tools`, through: 'library', peer: 'casbin' } as const
    yield await compare(
      match,
      () => loadPolicy(policy),
      () => casbin.newEnforcer(model, rules),
    )
    yield await compare(
      { ...match, peer: 'js-yaml and ajv' },
      () => loadPolicy(policy),
      () => loadByHand(policy),
    )
  }
  // With an empty environment, since a variable such as NODE_EXTRA_CA_CERTS slows every start of Node.
  const node = (...args: string[]): Buffer =>
    execFileSync(process.execPath, args, { cwd: new URL('..', import.meta.url), env: {} })
  const cli = fileURLToPath(new URL('../../dist/bin/cli.js', import.meta.url))
  const script = `require('casbin').newEnforcer(...process.argv.slice(1)).then((e) => console.log(e.enforceSync('tool_5', 50)))`
  yield await compare(
    { job: 'Check one call', through: 'command line', peer: 'a casbin script' },
    () => node(cli, 'check', 'tool_5', '{"value": 50}', '--policy', policy),
    () => node('-e', script, model, rules),
  )
}

export async function* rows(): AsyncIterable<Row> {
  for (const job of [BOUND, RECIPIENT]) for (const size of [20, 1000]) yield await deciding(job, size)
  yield* checking()
  const folder = mkdtempSync(join(tmpdir(), 'doorward-bench-'))
  try {
    yield* loading(folder)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
