import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { attest, checklist, redteam } from '../../src/redteam/index.ts'
import { doorward, scratch } from '../cli/run.ts'

const BY_HAND = 'threat-model prompts retrieval alerts other-logs escaping credentials versions detectors'.split(' ')
const NOTE = { file: { path: { root: 'notes', preset: 'coding', outside: 'deny' } } }
const SOUND = {
  version: 1,
  tools: { delete_note: { risk: 'dangerous', args: NOTE } },
  limits: [{ max: 20, per: '1h' }],
  retention: { log: '90d' },
}
const WEAK = { tools: { send_email: { risk: 'safe', args: { to: { type: 'string' } } } } }

function project(settings = {}, files = {}) {
  const cwd = scratch()
  mkdirSync(join(cwd, '.git'))
  const put = (name, value) => writeFileSync(join(cwd, name), typeof value === 'string' ? value : JSON.stringify(value))
  const all = { 'package-lock.json': {}, 'SECURITY.md': 'Write to security@example.com.', ...files }
  for (const [name, value] of Object.entries(all)) if (value) put(name, value)
  put('doorward.yaml', { ...SOUND, ...settings })
  const policy = join(cwd, 'doorward.yaml')
  const parts = async (options) =>
    Object.fromEntries(
      (await checklist({ policy, ...options })).items.flatMap(({ parts }) => parts.map((part) => [part.id, part])),
    )
  return { cwd, policy, put, parts, file: join(cwd, 'doorward.checklist.json') }
}

test('nothing is ticked by default, and the exit code follows the list', async () => {
  const { cwd, file, put } = project()
  const first = await doorward(['checklist', '--json'], { cwd })
  const open = JSON.parse(first.out).items.flatMap(({ parts }) => parts.filter(({ status }) => status !== 'checked'))
  expect(open.map(({ id, why }) => [id, why])).toEqual(BY_HAND.map((id) => [id, 'unattested']))
  expect([first.code, existsSync(file)]).toEqual([3, false])

  expect((await doorward(['checklist', 'attest', ...BY_HAND], { cwd })).err).toContain('--by')
  await doorward(['checklist', 'attest', ...BY_HAND, '--by', 'ana\u001b[2J'], { cwd })
  const second = await doorward(['checklist'], { cwd })
  expect(second.code).toBe(0)
  expect(second.out).toMatch(/1\. The threat model: attested.*By ana\\u001b\[2J on \d{4}-.*7\. Readiness: checked/s)

  put('doorward.yaml', { ...SOUND, retention: {} })
  expect(await doorward(['checklist'], { cwd })).toMatchObject({ code: 2, out: expect.stringContaining('Lapsed') })
})

test('an attestation stands in another clone and after a comment, and lapses with a setting or a release', async () => {
  const { cwd, policy, put, parts } = project()
  await attest(['threat-model', 'retrieval'], { policy, by: 'ana', release: '1.0' })
  const clone = scratch()
  cpSync(cwd, clone, { recursive: true })
  writeFileSync(join(clone, 'doorward.yaml'), `# Reviewed.\r\n${readFileSync(policy, 'utf8')}`)
  expect(await parts({ policy: join(clone, 'doorward.yaml'), release: '1.1' })).toMatchObject({
    'threat-model': { why: 'lapsed' },
    retrieval: { status: 'attested' },
  })
  put('doorward.yaml', { ...SOUND, repeats: 4 })
  expect((await parts()).retrieval).toMatchObject({ status: 'open', why: 'lapsed' })
})

test.each([
  ['retention', { retention: {} }, {}],
  ['limits', { limits: [] }, {}],
  ['redaction', { redact: { only: ['secrets', 'cards', 'ids', 'contact'] } }, {}],
  ['redaction', { redact: { except: ['*@*'] } }, {}],
  ['redaction', {}, { 'doorward.lock.json': { version: 1, pinned: {} } }],
  ['libraries', {}, { 'package-lock.json': null, 'package.json': {} }],
  ['mcp-tools', {}, { 'doorward.lock.json': { version: 1, pinned: {}, waiting: { a: {} } } }],
  ['mcp-tools', {}, { 'doorward.lock.json': 'broken' }],
  ['red-team', WEAK, {}],
  ['red-team', {}, { 'doorward.redteam.yaml': 'cases: 5' }],
])('%s fails with %j %j, and cannot be attested', async (id, settings, files) => {
  const { policy, file } = project(settings, files)
  await expect(attest(['retrieval', id], { policy, by: 'ana' })).rejects.toThrow('fails its check')
  expect(existsSync(file)).toBe(false)
})

test('an entry written by hand passes no failed check, and no day to come', async () => {
  const { policy, file, put, parts } = project({ retention: {} })
  await attest(['retrieval'], { policy, by: 'ana' })
  const { retrieval } = JSON.parse(readFileSync(file, 'utf8')).attestations
  const attestations = { retention: retrieval, prompts: { ...retrieval, date: '2999-01-01' }, retrieval }
  put(
    'doorward.checklist.json',
    `\ufeff${JSON.stringify({ version: 1, attestations }, null, 2).replaceAll('\n', '\r\n')}`,
  )
  expect(await parts()).toMatchObject({
    retention: { why: 'failed' },
    prompts: { why: 'lapsed' },
    retrieval: { status: 'attested' },
  })
})

test('what a check cannot tell is left to a person, and so is an accepted hole', async () => {
  const { policy, put, parts } = project(WEAK, { 'SECURITY.md': 'To do.' })
  const holes = (await redteam({ policy })).failures.map(({ id }) => [id, 'Reviewed.'])
  put('doorward.redteam.yaml', { accept: Object.fromEntries(holes) })
  await attest(['contact'], { policy, by: 'ana' })
  expect(await parts()).toMatchObject({ contact: { status: 'attested' }, 'red-team': { why: 'unattested' } })
})

test.each([
  ['{"version": 2}', 'newer Doorward'],
  ['<<<<<<< HEAD\n{}', 'checklist.json:1'],
  ['{"version": 1, "attestations": {"alerts": {}, "alerts": {}}}', 'written twice'],
  ['{"version": 1, "attestations": {"alerts": {"by": "-"}}}', "a person's name"],
  ['{"version": 1, "attestations": {"alerts": {"by": "ana", "date": "01/02/2026"}}}', 'a day such as'],
])('the file %j is refused and left alone', async (text, cause) => {
  const { policy, file } = project({}, { 'doorward.checklist.json': text })
  await expect(attest(['retrieval'], { policy, by: 'ana' })).rejects.toThrow(cause)
  expect(readFileSync(file, 'utf8')).toBe(text)
})

test('a misspelt part and a blank name are refused', async () => {
  const { policy } = project()
  await expect(attest(['retreival'], { policy, by: 'ana' })).rejects.toThrow('Did you mean "retrieval"')
  await expect(attest(['retrieval'], { policy, by: ' ' })).rejects.toThrow('name of the person')
})

test('an empty release, as from an unset variable, is refused', async () => {
  const { policy } = project()
  await attest(['threat-model'], { policy, by: 'ana', release: '1.0' })
  await expect(checklist({ policy, release: '' })).rejects.toThrow('name of the release')
})

test('a contact is found in security.txt, past a file that has none', async () => {
  const { parts } = project({}, { 'SECURITY.md': 'See security.txt.', 'security.txt': 'Contact: mailto:s@example.com' })
  expect((await parts()).contact).toMatchObject({ status: 'checked', detail: 'security.txt gives an address.' })
})

test('a door that masks less by default fails on redaction', async () => {
  expect((await project().parts({ redactByDefault: ['secrets'] })).redaction.why).toBe('failed')
})

test('--tools reaches the red team, and a module that stays busy holds up no command', async () => {
  const busy = 'setInterval(() => {}, 1000)\n'
  const strict = `${busy}export const guards = { input: [() => 'No.'] }`
  const { cwd } = project({}, { 'strict.mjs': strict, 'empty.mjs': busy })
  const run = (...words) => doorward(words, { cwd })
  const list = await run('checklist', '--json', '--tools', 'strict.mjs')
  expect([list.code, JSON.parse(list.out).items[6].parts[0]]).toMatchObject([2, { id: 'red-team', why: 'failed' }])
  const refused = await run('checklist', 'attest', 'red-team', '--by', 'ana', '--tools', 'strict.mjs')
  expect(refused).toMatchObject({ code: 1, err: expect.stringContaining('fails its check') })
  const report = await run('redteam', '--json', '--tools', 'strict.mjs')
  expect([report.code, JSON.parse(report.out).ok]).toEqual([2, false])
  expect(await run('redteam', '--tools', 'empty.mjs')).toMatchObject({
    code: 1,
    err: expect.stringContaining('export'),
  })
})
