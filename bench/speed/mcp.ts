// The proxy beside a direct connection to the filesystem server. `npx tsx bench/speed/mcp.ts` also follows its memory.
import { execFileSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { sqlite } from '../../dist/sqlite.js'
import { compare, type Row } from '../measure.ts'

const SERVER = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js')
const LINE = 'The harbour office opens at nine, and the ferry timetable changes in spring.\n'
const TERMS = { conversation: 1, by: null, user: 1, tool: 1, codes: '1', event: 'ran' }

async function connect(args: string[]) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    stderr: 'ignore',
    maxBufferSize: 2 ** 26,
  })
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(transport)
  async function read(path: string): Promise<void> {
    const result = await client.request({
      method: 'tools/call',
      params: { name: 'read_text_file', arguments: { path } },
    })
    if (result.isError) throw new Error(JSON.stringify(result.content))
  }
  return { read, pid: transport.pid, close: () => client.close() }
}

async function setUp() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'doorward-bench-')))
  const [small, large, policy] = ['small.txt', 'large.txt', 'doorward.json'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ]
  writeFileSync(small, LINE)
  writeFileSync(large, LINE.repeat(5e6 / LINE.length))
  const tools = { read_text_file: { risk: 'safe', args: { path: { path: '.' } } } }
  writeFileSync(policy, JSON.stringify({ version: 1, repeats: 1e9, tools }))
  const direct = await connect([SERVER, folder])
  const proxied = await connect([
    resolve('dist/cli.js'),
    'mcp',
    '--policy',
    policy,
    '--',
    process.execPath,
    SERVER,
    folder,
  ])
  const store = sqlite(join(folder, 'floor.db'))
  async function close(): Promise<void> {
    await Promise.all([direct.close(), proxied.close(), store.close()])
    rmSync(folder, { recursive: true })
  }
  return { small, large, direct, proxied, store, close }
}

export async function* rows(): AsyncGenerator<Row> {
  const { small, large, direct, proxied, store, close } = await setUp()
  let seq = 0
  const write = (): Promise<void> =>
    store.commit(['head'], () => ({
      put: ['head', `call:${crypto.randomUUID()}`].map((key) => ({ key, value: LINE, due: ++seq })),
      remove: [],
      append: [{ ...TERMS, id: seq, at: Date.now(), call: randomInt(2 ** 31), text: LINE.repeat(6) }],
    }))
  try {
    for (let i = 0; i < 1000; i++) await Promise.all([proxied.read(small), direct.read(small)])
    yield await compare(
      'MCP: a small call',
      () => proxied.read(small),
      'a direct call',
      () => direct.read(small),
    )
    yield await compare(
      'MCP: a small call',
      () => proxied.read(small),
      'a direct call and two durable writes',
      () => direct.read(small).then(write).then(write),
    )
    yield await compare(
      'MCP: a 5 MB result',
      () => proxied.read(large),
      'a direct call',
      () => direct.read(large),
    )
  } finally {
    await close()
  }
}

if (process.argv[1] === import.meta.filename) {
  for await (const row of rows()) console.log(row)
  const { small, proxied, close } = await setUp()
  for (let calls = 50; calls <= 100_000; calls += 50) {
    await Promise.all(Array.from({ length: 50 }, () => proxied.read(small)))
    if (calls % 10_000 > 0) continue
    const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(proxied.pid)]))
    console.log(`${calls} calls: ${Math.round(kilobytes / 1024)} MB`)
  }
  await close()
}
