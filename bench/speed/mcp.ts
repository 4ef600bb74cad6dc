// `doorward mcp` in front of the filesystem server, beside Civic's proxy and beside no proxy at all.
// Run this file itself to see the proxy's memory over 100,000 calls.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { compare, type Match, type Row } from '../measure.ts'
import { openLog } from '../peers/guards.ts'

const SERVER = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js')
const PASSTHROUGH = resolve('bench/peers/passthrough.mjs')
const LINE = 'The harbour office opens at nine, and the ferry timetable changes in spring.\n'
const GUARDED = "Civic's passthrough, Mastra, secretlint, aidefence, two unmasked SQLite rows"
const KEEPING = "Civic's passthrough, Mastra, secretlint, aidefence, a chained log"

interface Connection {
  readonly pid: number | null
  read(path: string): Promise<void>
  close(): Promise<void>
}

async function connect(args: string[]): Promise<Connection> {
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

/** A folder with a policy and two files, and the arguments that start the proxy in front of it. */
function setUp(): { folder: string; small: string; large: string; proxy: string[] } {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'doorward-bench-')))
  function save(name: string, text: string): string {
    writeFileSync(join(folder, name), text)
    return join(folder, name)
  }
  const tools = { read_text_file: { risk: 'safe', args: { path: { path: '.' } } } }
  const policy = save('doorward.json', JSON.stringify({ version: 1, repeats: 1e9, tools }))
  const proxy = ['dist/bin/cli.js', 'mcp', '--policy', policy, '--', process.execPath, SERVER, folder]
  return { folder, small: save('small.txt', LINE), large: save('large.txt', LINE.repeat(5e6 / LINE.length)), proxy }
}

const times = (count: number, work: () => unknown): Promise<unknown> => Promise.all(Array.from({ length: count }, work))

export async function* rows(): AsyncGenerator<Row> {
  const { folder, small, large, proxy } = setUp()
  const sides = await Promise.all([
    connect(proxy),
    connect(['--import', 'tsx', PASSTHROUGH, SERVER, folder, '--guard']),
    connect(['--import', 'tsx', PASSTHROUGH, SERVER, folder, '--ledger']),
    connect([SERVER, folder]),
  ])
  const [ours, guarded, keeping, direct] = sides
  const log = openLog(join(folder, 'floor.db'))
  const logged: Connection = {
    ...direct,
    async read(path) {
      log.write({ path })
      await direct.read(path)
      log.write({ path })
    },
  }
  const beside = <Side>(
    match: Omit<Match, 'through'>,
    [a, b]: [Side, Side],
    work: (side: Side) => unknown,
    rounds?: number,
  ) =>
    compare(
      { ...match, through: 'MCP' },
      () => work(a),
      () => work(b),
      rounds,
    )
  const floor = { peer: 'a direct call and two SQLite rows', floor: true } as const
  try {
    for (let i = 0; i < 60; i++) await Promise.all(sides.map((side) => times(50, () => side.read(small))))
    yield await beside({ job: 'A small call', peer: GUARDED }, [ours, guarded], (side) => side.read(small))
    yield await beside({ job: 'A small call', peer: KEEPING }, [ours, keeping], (side) => side.read(small))
    yield await beside({ job: 'A small call', ...floor }, [ours, logged], (side) => side.read(small))
    yield await beside({ job: '64 small calls at once', peer: GUARDED }, [ours, guarded], (side) =>
      times(64, () => side.read(small)),
    )
    yield await beside({ job: '64 small calls at once', peer: KEEPING }, [ours, keeping], (side) =>
      times(64, () => side.read(small)),
    )
    yield await beside({ job: 'A 5 MB result', peer: GUARDED }, [ours, guarded], (side) => side.read(large), 3)
    yield await beside({ job: 'A 5 MB result', ...floor }, [ours, logged], (side) => side.read(large), 3)
    const bare = { job: 'Start, call once and stop', peer: "Civic's passthrough with no hook" }
    yield await beside(
      bare,
      [proxy, [PASSTHROUGH, SERVER, folder]],
      async (args) => {
        const side = await connect(args)
        await side.read(small).finally(side.close)
      },
      5,
    )
  } finally {
    await Promise.all(sides.map((side) => side.close()))
    rmSync(folder, { recursive: true })
  }
}

if (process.argv[1] === import.meta.filename) {
  const { folder, small, proxy } = setUp()
  const { read, pid, close } = await connect(proxy)
  for (let calls = 50; calls <= 100_000; calls += 50) {
    await times(50, () => read(small))
    if (calls % 10_000 > 0) continue
    const kilobytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)]))
    console.log(`${calls} calls: ${Math.round(kilobytes / 1024)} MB`)
  }
  await close()
  rmSync(folder, { recursive: true })
}
