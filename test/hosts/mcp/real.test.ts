// Real clients and real servers, under the policy that `init --mcp` drafts.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { doorward, scratch } from '../../cli/run.ts'
import { sized } from '../../support/size.ts'
import { CLIENTS, connect, real, textOf, writePolicy } from './clients.ts'

const KEY = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_')
const YES = { action: 'accept', content: {} }

/** Gives the words of the entry that `init` prints. */
async function init(cwd, server) {
  const { out } = await doorward(['init', '--mcp', '--', ...server], { cwd })
  return JSON.parse(out.slice(out.indexOf('{'))).mcpServers.doorward.args.slice(2)
}

describe.each(sized([CLIENTS[0], CLIENTS[2]], CLIENTS))('%s', (kind) => {
  test('the filesystem server', async () => {
    const [cwd, elsewhere] = [scratch(), scratch()]
    writeFileSync(join(cwd, 'app.conf'), `owner: kai@example.com\ntoken: ${KEY}\n`)
    writeFileSync(join(cwd, '.env'), 'A=1')
    writeFileSync(join(elsewhere, 'other.txt'), 'x')
    const [asked, answers] = [[], [{ action: 'decline' }, { action: 'accept', content: { grant: true } }]]
    const elicit = ({ message }) => asked.push(message) && answers.shift()
    const client = await connect(elsewhere, await init(cwd, real('filesystem', '.')), { kind, elicit })
    expect(await client.names()).toHaveLength(14)

    const read = await client.call('read_text_file', { path: 'app.conf' })
    expect(textOf(read)).toMatch(/^owner: kai@example.com\ntoken: \[SECRET_\w+\]\n$/)
    expect(read.structuredContent).toEqual({ content: textOf(read) })
    const [media] = (await client.call('read_media_file', { path: 'app.conf' })).content
    expect(atob(media.data ?? media.resource.blob)).toBe(textOf(read))
    for (const path of [
      join(elsewhere, 'other.txt'),
      '.env',
      'doorward.yaml',
      'doorward.lock.json',
      'doorward.checklist.json',
      '.doorward/door.db.key',
    ])
      expect(textOf(await client.call('read_text_file', { path }))).toContain('Nothing ran')

    expect((await client.call('write_file', { path: 'app.conf', content: textOf(read) })).isError).toBe(true)
    expect(readFileSync(join(cwd, 'app.conf'), 'utf8')).toContain(KEY)
    expect(asked).toEqual([])

    expect(textOf(await client.call('write_file', { path: 'no.md', content: 'a' }))).toContain('declined')
    expect(existsSync(join(cwd, 'no.md'))).toBe(false)
    for (const content of ['one', 'two']) await client.call('write_file', { path: 'new.md', content })
    expect(readFileSync(join(cwd, 'new.md'), 'utf8')).toBe('two')
    await client.call('write_file', { path: 'next.md', content: 'three' })
    expect(readFileSync(join(cwd, 'next.md'), 'utf8')).toBe('three')
    expect(asked).toEqual([expect.stringContaining('no.md'), expect.stringContaining('new.md')])
    expect((await doorward(['audit', 'verify'], { cwd })).code).toBe(0)
  })

  test('the everything server', async () => {
    const cwd = scratch()
    const sampled = []
    const sample = (params) =>
      sampled.push(params) && { role: 'assistant', model: 'm', content: { type: 'text', text: 'Fine.' } }
    const client = await connect(cwd, await init(cwd, real('everything')), { kind, elicit: () => YES, sample })
    await client.listTools()
    expect(textOf(await client.call('get-sum', { a: 1, b: 2 }))).toContain('3')
    expect((await client.call('get-tiny-image')).content[1].data).toMatch(/^iVBOR[\w+/=]+$/)
    expect((await client.call('get-structured-content', { location: 'Chicago' })).structuredContent).toHaveProperty(
      'humidity',
    )

    const steps = []
    await client.call(
      'trigger-long-running-operation',
      { duration: 0.4, steps: 2 },
      { onprogress: ({ progress }) => steps.push(progress) },
    )
    expect(steps[0]).toBe(1)

    const { resources } = await client.listResources()
    expect((await client.readResource({ uri: resources[0].uri })).contents[0].text).toBeTruthy()
    const prompt = await client.getPrompt({ name: 'args-prompt', arguments: { city: KEY } })
    expect(prompt.messages[0].content.text).toMatch(/\[SECRET_\w+\]/)

    expect(textOf(await client.call('trigger-sampling-request', { prompt: `Use ${KEY}` }))).toContain('Fine.')
    expect(sampled[0].messages[0].content.text).toMatch(/Use \[SECRET_\w+\]/)
  })
})

test('with no elicitation, a call is pending until `doorward approve`, and then runs once', async () => {
  const cwd = scratch()
  const client = await connect(cwd, ['--wait', '0', ...(await init(cwd, real('filesystem', '.')))])
  const write = async () => textOf(await client.call('write_file', { path: 'a.md', content: 'x' }))
  const [, id] = /doorward approve (\w+)/.exec(await write())
  expect(await write()).toContain(id)
  expect((await doorward(['approve', id], { cwd })).code).toBe(0)
  expect(await write()).toContain('Successfully wrote')
  expect(await write()).toContain('Nothing ran yet')
})

test('the policy, the lock and the store are denied with no path rule', async () => {
  const cwd = scratch()
  mkdirSync(join(cwd, 'sub'))
  writePolicy(cwd, { read_text_file: { risk: 'safe' }, move_file: { risk: 'safe' } })
  const client = await connect(cwd, ['--', ...real('filesystem', cwd)])
  const detours = ['./'.repeat(3000), `${'x'.repeat(300)}/../`, 'doorward.yaml/x/../../', `file://${cwd}/`]
  const paths = [join(cwd, 'sub/../doorward.lock.json'), '.doorward/door.db']
  for (const path of [...paths, ...['', ...detours].map((start) => `${start}doorward.yaml`)])
    expect(textOf(await client.call('read_text_file', { path }))).toContain('off limits')
  expect(textOf(await client.call('move_file', { source: '.doorward', destination: 'x' }))).toContain('off limits')
})

test('a folder that holds the policy cannot be moved, but can be listed', async () => {
  const top = scratch()
  const cwd = join(top, 'project')
  mkdirSync(cwd)
  writePolicy(cwd, { list_directory: { risk: 'safe' }, move_file: { risk: 'safe' } })
  const client = await connect(cwd, ['--', ...real('filesystem', top)])
  expect(textOf(await client.call('move_file', { source: cwd, destination: join(top, 'x') }))).toContain('off limits')
  expect(textOf(await client.call('list_directory', { path: cwd }))).toContain('doorward.yaml')
})

test('a key is masked in a file that is not UTF-8, and other bytes stay', async () => {
  const cwd = scratch()
  writePolicy(cwd, { read_text_file: { risk: 'safe' }, read_media_file: { risk: 'safe' } })
  const client = await connect(cwd, ['--', ...real('filesystem', cwd)])
  for (const [encoding, start] of [
    ['latin1', 'café'],
    ['utf16le', '\ufeffcafé'],
  ] as const) {
    const path = join(cwd, `${encoding}.txt`)
    writeFileSync(path, `${start} token: ${KEY}`, encoding)
    expect(textOf(await client.call('read_text_file', { path }))).toMatch(/token: \[SECRET_\w+\]$/)
    const [{ resource }] = (await client.call('read_media_file', { path })).content
    expect(Buffer.from(resource.blob, 'base64').toString(encoding).replace(/_\w+/, '')).toBe(`${start} token: [SECRET]`)
  }
})

test('what the policy does not list is no way round, and a task comes back masked', async () => {
  const cwd = scratch()
  writePolicy(cwd, { 'simulate-research-query': { risk: 'safe' }, 'prompts/get': { risk: 'safe' } })
  const client = await connect(cwd, ['--', ...real('everything')], { kind: 'SDK v1' })
  await expect(client.readResource({ uri: 'demo://resource/dynamic/text/1' })).rejects.toThrow('Method not found')
  expect(textOf(await client.call('prompts/get', { name: 'simple-prompt' }))).toContain('no tool named')
  expect(textOf(await client.call('simulate-research-query', { topic: KEY }))).toMatch(/Report: \[SECRET_\w+\]/)
})

test('a draft names a folder of the project as the server was given it, so that the policy can be shared', async () => {
  const cwd = scratch()
  for (const folder of ['docs', 'data']) mkdirSync(join(cwd, folder))
  await init(cwd, real('filesystem', 'docs', join(cwd, 'data')))
  expect(readFileSync(join(cwd, 'doorward.yaml'), 'utf8')).toMatch(/root: \["\.\/docs", "[^."].*data"\]/)
})

test('a file of servers cannot hold its own proxy', async () => {
  const entry = { command: 'no-such-program', args: ['mcp', '--servers', 'servers.json'] }
  const cwd = scratch()
  writeFileSync(join(cwd, 'servers.json'), JSON.stringify({ mcpServers: { doorward: entry } }))
  const { code, err } = await doorward(['init', '--mcp', '--servers', 'servers.json'], { cwd })
  expect(code).toBe(1)
  expect(err).toContain('would start itself')
})
