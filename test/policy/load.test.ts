import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { isMainThread } from 'node:worker_threads'
import Ajv from 'ajv'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { definePolicy, loadPolicy, POLICY_PARTS } from '../../src/load-policy.ts'
import { editorSchema } from '../../src/policy/format.ts'
import { JSON_SCHEMA_KEYWORDS } from '../../src/schema/index.ts'
import { sized } from '../support/size.ts'
import { policyOf, scratch } from './helpers.ts'

const load = (text) => loadPolicy(`${scratch({ 'p.yaml': text })}/p.yaml`)
const reference = readFileSync('docs/reference/policy.md', 'utf8')
const documented = /## A whole policy\n.*?```yaml\n(.*?)```/s.exec(reference)[1]

test('policy.schema.json is the format that the loader reads (update it with vitest -u)', async () => {
  await expect(`${JSON.stringify(editorSchema(POLICY_PARTS), null, 2)}\n`).toMatchFileSnapshot(
    '../../policy.schema.json',
  )
  const valid = new Ajv({ allowUnionTypes: true }).compile(editorSchema(POLICY_PARTS))
  expect(valid(parse(documented))).toBe(true)
  expect(valid(parse(documented.replace('recipient:', 'recipent:')))).toBe(false)
})

test('every key is in docs/reference/policy.md, or on a page that it links to', () => {
  const linked = Array.from(reference.matchAll(/\]\(([\w./-]+\.md)/g), ([, page]) => `docs/reference/${page}`).filter(
    existsSync,
  )
  const code = [reference, ...linked.map((page) => readFileSync(page, 'utf8'))].join('\n').match(/```.*?```|`.*?`/gs)
  const words = new Set([...code.join(' ').match(/\$?\w+/g), ...JSON_SCHEMA_KEYWORDS])
  const keysIn = (schema) =>
    typeof schema === 'object'
      ? [...Object.keys(schema.properties ?? {}), ...Object.values(schema).flatMap(keysIn)]
      : []
  expect(keysIn(editorSchema(POLICY_PARTS)).filter((key) => !words.has(key))).toEqual([])
})

test('the documented policy loads', async () => {
  const policy = await load(documented)
  expect(policy).toMatchObject({ repeats: 5, approvals: { expire: 900_000 }, retention: { results: 604_800_000 } })
  expect(policy.tool('refund')).toMatchObject({
    risk: 'sensitive',
    timeout: 30_000,
    trustedResult: true,
    lists: ['orders'],
    limits: [
      { max: 10, per: 60_000, by: 'user', rule: 'tools.refund.limits[0]' },
      { max: 500, per: 86_400_000, by: 'conversation', sum: 'amount' },
    ],
  })
  expect(policy.tool('read_note')).toMatchObject({ timeout: 60_000, trustedResult: false, coerce: false })
})

test('the schema for the model has implied types and no rule keywords', () => {
  expect(policyOf({ n: { maximum: 2 }, to: { recipient: '*', optional: true } }).tool('t').schema).toEqual({
    type: 'object',
    properties: { n: { type: 'number', maximum: 2 }, to: { type: ['string', 'array'], items: { type: 'string' } } },
    required: ['n'],
    additionalProperties: false,
  })
})

test('one error lists every problem with its line and a suggestion', async () => {
  const text =
    'version: 1\ntools:\n  a:\n    risk: saef\n    args:\n      to: { recipent: [x] }\n  b: {}\ntimeuot: 1s\n'
  const error = await load(text).catch((error) => error)
  expect(error.code).toBe('invalid-policy')
  expect(error.message.split('\n').slice(1)).toEqual([
    expect.stringMatching(/p.yaml:4: tools.a.risk: .*Did you mean "safe"/),
    expect.stringMatching(/p.yaml:6: tools.a.args.to.recipent: .*Did you mean "recipient"/),
    expect.stringMatching(/p.yaml:7: tools.b: needs "risk"/),
    expect.stringMatching(/p.yaml:8: timeuot: .*Did you mean "timeout"/),
  ])
})

test.each([
  ['', /must be a mapping/],
  ['```yaml\nversion: 1\n```', /Line 1 is a Markdown fence/],
  ['version:\u00a01\ntools: {}', /no-break space/],
  ['version: 1\ntools: { t: { risk: safe, args: { cc\u200b: {} } } }', /hidden character/],
  ['version: 1\nx: { when: seen.a[args.id].b > 1, then: deny }', /:2: .*put quotes around a value/],
  ['version: 1\ntools: { t: { risk: safe, rules: { r: { when: max(1, 2) > 1, then: deny } } } }', /:2: .*put quotes/],
  ['version: 1\ntools: { t: { risk: safe, description: Reads, then writes. } }', /:2: .*put quotes/],
  ['version: 2\nnew: 1', /:1: version: is newer/],
  ['version: 1\ntools: {}\ntools: {}', /:3: The key "tools" is written twice/],
  ['{ "version": 1, "tools": {}, "\\u0074ools": {} }', /:1: The key "tools" is written twice/],
  [
    'version: 1\ntools: { t: { risk: safe, args: { type: object, properties: {} } } }',
    /args: is not a whole JSON Schema/,
  ],
  ['version: 1\ntools: { t: { does: @a } }', /:2: .*needs quotes/],
  ['version: 1\ntools:\n  <<: [a]', /:3: << takes a mapping/],
  ['version: { toString: 1 }\ntools: {}', /:1: version: must be the number 1/],
  ['version: 1\ntools: { t: { risk: { toString: 1 } } }', /:2: tools.t.risk: is not a known value/],
  ['version: 1\ntools:\n  t: { risk: safe, args: { a: { url: [*.example.com] } } }', /:3: .*needs quotes/],
  ['version: 1\ntools: {}\nrepeats: .inf', /:3: repeats: must be plain JSON/],
  ['version: 1\ntools: {}\ntimeout: 30', /:3: timeout: .*unit/],
  ['version: 1\ntools: {}\nlimits: [{ max: 1, sum: a }]', /limits\[0\].sum: is not a known value/],
  ['version: 1\ntools: { "*": { risk: safe } }', /exact name/],
  ['version: 1\ntools: &a { t: *a }', /nested more than/],
  ['version: 1\ntools: { t: { risk: safe } }\nexamples:\n  - { tool: t, expect: deny }', /:4: .*says allow/],
  [
    'version: 1\ntools: { t: { risk: safe } }\nexamples: [{ tool: t, args: { a: 1 }, expect: allow }]',
    /ownSchema: true/,
  ],
  ['version: 1\ntools: {}\nexamples: [{ tool: t, expect: deny, code: not-owner }]', /unknown-tool/],
  ['version: 1\ntools: { send: { risk: safe } }\nexamples: [{ tool: sned, expect: deny }]', /Did you mean "send"/],
  [Buffer.from('\ufeffversion: 1', 'utf16le'), /UTF-8/],
])('%j does not load', (text, message) => expect(load(text)).rejects.toThrow(message))

test.each([
  [{ url: '*.com' }, /every name under/],
  [{ recipient: '*@*.co.uk' }, /every name under/],
  [{ url: 'https://example.com/docs' }, /no scheme or path/],
  [{ url: '*.corp.internal' }, /not public/],
  [{ recipient: 'example.com' }, /must be an address/],
  [{ url: 'example.com:65536' }, /port above/],
  [{ recipient: '@example.com' }, /must be an address/],
  [{ recipient: 'ana*@example.com' }, /must be an address/],
  [{ recipient: [] }, /empty list/],
  [{ path: '~/notes' }, /not expanded/],
  [{ path: { root: '.', deny: '/etc' } }, /below the root/],
  [{ path: { root: '.', denny: 'a' } }, /Did you mean "deny"/],
  [{ path: { root: '.', deny: '.env, *.pem' } }, /as a list/],
  [{ path: { root: '.', deny: '*.{pem' } }, /unmatched or nested bracket/],
  [{ path: { root: '.', deny: 'a}' } }, /unmatched or nested bracket/],
  [{ path: { root: '.', deny: ' /etc' } }, /below the root/],
  [{ in: '' }, /name of a live list/],
  [{ owner: false }, /must be true/],
  [{ in: ['a'] }, /use enum/],
  [{ pattern: '(' }, /tools.t.args.x: .*pattern/],
  [{ pattern: /a/ }, /x.pattern: must be plain JSON/],
  [{ anyOf: [{ path: '.' }] }, /anyOf\[0\].path: would be skipped/],
  [{ additionalProperties: { properties: { a: { owner: true } } } }, /would be skipped/],
  [{ oneOf: [{ maxlength: 1 }] }, /Did you mean "maxLength"/],
  [{ type: 'string', maximum: 1 }, /applies only to type number/],
  [{ type: ['string', 'number'], maximum: 1 }, /skipped for type string/],
  [{ type: 'number', path: '.' }, /judges string/],
  [{ minimum: 2, maximum: 1 }, /nothing can pass/],
  [{ type: [['string']] }, /is not a type/],
  [{ minimum: { toString: 1 }, maximum: 1 }, /minimum. It must be a number/],
  [{ restore: false }, /leave it out/],
  ['string', /mapping of keywords/],
])('the argument %j does not load', (x, message) => expect(() => policyOf({ x })).toThrow(message))

test('a policy is named by a path or a file: URL, and is never fetched', async () => {
  const file = `${scratch({ 'my #1.yaml': 'version: 1\ntools: {}' })}/my #1.yaml`
  for (const name of [pathToFileURL(file), pathToFileURL(file).href]) expect((await loadPolicy(name)).file).toBe(file)
  for (const name of ['https://example.com/p.yaml', new URL('https://example.com/p.yaml')])
    await expect(loadPolicy(name)).rejects.toThrow(/its path or its file: URL/)
})

test('an alias stands for the latest anchor of its name before it', async () => {
  const policy = await load(`version: 1
tools:
  a: &tool { risk: &risk safe }
  b: { risk: &risk dangerous }
  c: *tool
  d: { <<: *tool, risk: *risk }`)
  expect(policy.toolNames.map((name) => policy.tool(name).risk)).toEqual(['safe', 'dangerous', 'safe', 'dangerous'])
})

test.each([
  ['lists', '[]', (alias) => `[${alias}, ${alias}]`],
  ['merges', '{}', (alias) => `{ <<: [${alias}, ${alias}] }`],
])('aliases that double %s are refused', { timeout: 30_000 }, (_, first, twice) => {
  const lines = Array.from({ length: 40 }, (_, i) => `a${i + 1}: &a${i + 1} ${twice(`*a${i}`)}`)
  return expect(load([`a0: &a0 ${first}`, ...lines].join('\n'))).rejects.toThrow(/aliases spelled out/)
})

test.each([200, 20_000])('%i levels of nesting are refused', (levels) =>
  expect(load(`a: ${'['.repeat(levels)}${']'.repeat(levels)}`)).rejects.toThrow(/:1: It is nested more than 64/),
)

test('a spoilt policy loads, or its error gives a line', { timeout: 30_000 }, async () => {
  const file = `${scratch()}/p.yaml`
  const scraps = [
    '',
    '\n',
    '\t',
    ': ',
    '- ',
    '&a ',
    '*a',
    '<<: ',
    '[',
    '}',
    '"',
    '#',
    '!!set ',
    '? ',
    '|',
    '---\n',
    '.nan',
  ]
  const values = ['null', '[]', '[[]]', '{}', '-1', '"("', '{ toString: 1 }', '[{ toString: 1 }]', '{ __proto__: {} }']
  const originals = fc.constantFrom(documented, JSON.stringify(parse(documented), null, 1))
  const cut = fc.tuple(originals, fc.nat(), fc.nat(9), fc.constantFrom(...scraps)).map(([text, n, length, scrap]) => {
    const at = n % text.length
    return text.slice(0, at) + scrap + text.slice(at + length)
  })
  const swapped = fc.tuple(originals, fc.nat(), fc.constantFrom(...values)).map(([text, n, value]) => {
    const found = [...text.matchAll(/(?<=: )"?\w+"?/g)]
    const { 0: old, index } = found[n % found.length]
    return text.slice(0, index) + value + text.slice(index + old.length)
  })
  const property = fc.asyncProperty(fc.oneof(cut, swapped), async (text) => {
    writeFileSync(file, text)
    const outcome = await loadPolicy(file).catch((error) => error)
    if (outcome instanceof Error)
      expect(`${outcome.name} ${outcome.message}`).toMatch(/^DoorwardError .*\n.*p\.yaml:\d+: /)
    else expect(outcome.file).toBe(file)
  })
  await fc.assert(property, { numRuns: sized(100, 300) })
})

test('a sum must name a numeric argument', () => {
  const sum = (name) => () => policyOf({ amount: {}, note: { type: 'string' } }, { limits: [{ max: 1, sum: name }] })
  expect(sum('amuont')).toThrow(/Did you mean "amount"/)
  expect(sum('note')).toThrow(/type number/)
})

test('a policy is a frozen copy', () => {
  const input = { version: 1, tools: { t: { risk: 'dangerous', args: { x: { enum: ['a'] } } } } }
  const policy = definePolicy(input)
  input.tools.t.risk = 'safe'
  input.tools.t.args.x.enum.push('b')
  expect(policy.tool('t')).toMatchObject({ risk: 'dangerous', schema: { properties: { x: { enum: ['a'] } } } })
  expect(() => Object.assign(policy.tool('t'), { risk: 'safe' })).toThrow(TypeError)
  expect(() => policy.tool('t').schema.properties.x.enum.push('b')).toThrow(TypeError)
  expect(definePolicy(policy)).toBe(policy)
})

test("a tool's hash follows its entry and its roots, not its spelling or its neighbours", async () => {
  const yaml = 'version: 1\ntools:\n  t: { risk: safe, args: { a: { path: notes }, b: {} } }\n'
  const folder = scratch({
    'a.yaml': yaml,
    'saved.yaml': `\ufeff# Comment\n${yaml}`.replaceAll('\n', '\r\n'),
    'b.json': JSON.stringify(
      { tools: { t: { args: { b: {}, a: { path: './notes/' } }, risk: 'safe' } }, version: 1 },
      null,
      '\t',
    ),
    'cr.yaml': yaml.replaceAll('\n', '\r'),
    'more.yaml': `${yaml}  u: { risk: safe }`,
    'stricter.yaml': yaml.replace('safe', 'sensitive'),
    'moved/a.yaml': yaml,
  })
  const base = await loadPolicy(`${folder}/a.yaml`)
  const same = async (name) => {
    const policy = await loadPolicy(`${folder}/${name}`)
    return [policy.tool('t').hash === base.tool('t').hash, policy.hash === base.hash]
  }
  for (const name of ['saved.yaml', 'cr.yaml', 'b.json']) expect(await same(name)).toEqual([true, true])
  expect(await same('more.yaml')).toEqual([true, false])
  for (const name of ['stricter.yaml', 'moved/a.yaml']) expect(await same(name)).toEqual([false, false])
})

test.skipIf(!isMainThread)('the working folder must hold exactly one policy', async () => {
  const start = process.cwd()
  const text = '{ "version": 1, "tools": {} }'
  const top = scratch({ 'one/doorward.yml': text, 'two/doorward.yaml': text, 'two/doorward.json': text })
  onTestFinished(() => process.chdir(start))
  process.chdir(top)
  await expect(loadPolicy()).rejects.toMatchObject({ code: 'no-policy' })
  process.chdir(`${top}/two`)
  await expect(loadPolicy()).rejects.toThrow(/Both/)
  process.chdir(`${top}/one`)
  expect((await loadPolicy()).file).toBe(`${top}/one/doorward.yml`)
})

test("a summed argument cannot be optional, as the tool's default would dodge the budget", () => {
  expect(() => policyOf({ amount: { optional: true } }, { limits: [{ max: 1, sum: 'amount' }] })).toThrow(
    /limits\[0\].sum: names an optional argument/,
  )
})

test.each([true, false])('required: %s on an argument points to optional', (required) => {
  expect(() => policyOf({ a: { type: 'string', required } })).toThrow(/unless it has optional: true/)
})
