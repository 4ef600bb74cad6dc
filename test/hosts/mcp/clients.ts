import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join, resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { CreateMessageRequestSchema, ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { onTestFinished, vi } from 'vitest'
import { CLI, jsonLines, scratch } from '../../cli/run.ts'

export const CLIENTS = ['SDK v1', 'SDK v2', 'SDK v2 on 2026-07-28']

export const real = (name, ...args) => [
  process.execPath,
  resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
  ...args,
]

/** A client of `doorward mcp WORDS`. With `elicit` or `sample`, it has that capability. */
export async function connect(cwd, words, { kind = 'SDK v2', elicit, sample, env } = {}) {
  const old = kind === 'SDK v1'
  const launch = { command: process.execPath, args: [CLI, 'mcp', '--by', 'ana', ...words], cwd, env, stderr: 'pipe' }
  const transport = new (old ? OldTransport : StdioClientTransport)(launch)
  const client = new (old ? OldClient : Client)(
    { name: 'test', version: '1' },
    {
      capabilities: { ...(elicit && { elicitation: {} }), ...(sample && { sampling: {} }) },
      ...(kind.includes('2026') && { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    },
  )
  if (elicit) client.setRequestHandler(old ? ElicitRequestSchema : 'elicitation/create', ({ params }) => elicit(params))
  if (sample)
    client.setRequestHandler(old ? CreateMessageRequestSchema : 'sampling/createMessage', ({ params }) =>
      sample(params),
    )
  let err = ''
  transport.stderr.on('data', (text) => (err += text))
  onTestFinished(() => client.close())
  await client.connect(transport)
  return Object.assign(client, {
    err: () => err,
    call: (name, args = {}, options) =>
      client.callTool({ name, arguments: args }, ...(old ? [undefined] : []), options),
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
  })
}

export const textOf = ({ content }) => content.map(({ text }) => text).join('\n')

export const tool = (name, params = [], rest = {}) => ({
  name,
  inputSchema: { type: 'object', properties: Object.fromEntries(params.map((param) => [param, { type: 'string' }])) },
  ...rest,
})

export const writePolicy = (cwd, tools, rest) =>
  writeFileSync(join(cwd, 'doorward.yaml'), JSON.stringify({ version: 1, tools, ...rest }))

export function scripted(cwd, script, name = 'script') {
  const file = join(cwd, `${name}.json`)
  const set = (more) => writeFileSync(file, JSON.stringify({ ...script, ...more }))
  set()
  const args = [resolve('test/hosts/mcp/scripted.mjs'), file]
  return {
    set,
    entry: { command: process.execPath, args },
    words: ['--', process.execPath, ...args],
    log: () => (existsSync(`${file}.log`) ? jsonLines(readFileSync(`${file}.log`, 'utf8')) : []),
  }
}

export async function proxied(script, tools, { policy, words = [], ...options } = {}) {
  const cwd = scratch()
  const server = scripted(cwd, script)
  writePolicy(cwd, tools, policy)
  return { cwd, server, client: await connect(cwd, [...words, ...server.words], options) }
}

export async function listen(listener) {
  const http = createServer(listener).listen(0, '127.0.0.1')
  onTestFinished(() => void http.close().closeAllConnections())
  await once(http, 'listening')
  return `http://127.0.0.1:${http.address().port}/`
}

export const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 100 })
