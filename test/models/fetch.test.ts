import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { CATALOG } from '../../src/models/local/catalog.ts'
import { fetchModel } from '../../src/models/local/fetch.ts'
import { folderOf, verifiedFolder } from '../../src/models/local/files.ts'
import { doorward, scratch } from '../cli/run.ts'

const FILES = { 'config.json': '{}', 'model.safetensors': 'weights '.repeat(1000) }
const pin = (text) => ({ bytes: text.length, sha256: createHash('sha256').update(text).digest('hex') })
const MODEL = {
  ...CATALOG[0],
  name: 'tiny',
  repository: 'owner/tiny',
  files: Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, pin(text)])),
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

/** A hub that serves the config as it should, and the weights as `serveWeights` does. */
async function hub(serveWeights = (response) => response.end(FILES['model.safetensors'])) {
  const asked = []
  const url = await listen(
    createServer((request, response) => {
      asked.push(request.url)
      if (request.url.endsWith('config.json')) response.end(FILES['config.json'])
      else serveWeights(response, request)
    }),
  )
  vi.stubEnv('HF_ENDPOINT', `${url}/`)
  return { asked, url }
}

let kept: string
beforeEach(() => {
  kept = scratch()
  vi.stubEnv('DOORWARD_MODELS', kept)
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'])
    for (const spelling of [name, name.toLowerCase()]) vi.stubEnv(spelling, undefined)
})
afterEach(() => vi.unstubAllEnvs())

test('asks for the pinned revision, and asks nothing the second time', async () => {
  const { asked } = await hub()
  expect([await fetchModel(MODEL), await fetchModel(MODEL)]).toEqual([true, false])
  expect(asked).toEqual(Object.keys(FILES).map((file) => `/owner/tiny/resolve/${MODEL.revision}/${file}`))
  expect(readFileSync(join(await verifiedFolder(MODEL), 'model.safetensors'), 'utf8')).toBe(FILES['model.safetensors'])
})

test('removes what a killed fetch left behind, but not what a running one is writing', async () => {
  await hub()
  const [killed, running] = ['a', 'b'].map((id) => `${folderOf(MODEL)}.${id}.part`)
  for (const folder of [killed, running]) mkdirSync(folder)
  utimesSync(killed, new Date(0), new Date(0))
  await fetchModel(MODEL)
  expect(readdirSync(kept).map((name) => join(kept, name))).toEqual([folderOf(MODEL), running])
})

test('follows a redirect, as the hub gives for large files', async () => {
  await hub((response, { url }) =>
    url === '/store' ? response.end(FILES['model.safetensors']) : response.writeHead(302, { location: '/store' }).end(),
  )
  expect(await fetchModel(MODEL)).toBe(true)
})

test.each([
  ['other bytes', (response) => response.end('x'.repeat(8000)), 'does not have the pinned SHA-256'],
  ['too few bytes', (response) => response.end('weights '), 'does not have the pinned SHA-256'],
  ['a body with no end', (response) => response.write('x'.repeat(9000)), 'does not have the pinned SHA-256'],
  ['a cut connection', (response) => response.write('weights ', () => response.destroy()), 'The download failed'],
  ['a refusal', (response) => response.writeHead(403).end(), 'The hub answered 403 for model.safetensors'],
])('%s leaves nothing behind', async (_, serveWeights, message) => {
  await hub(serveWeights)
  await expect(fetchModel(MODEL)).rejects.toThrow(message)
  expect(readdirSync(kept)).toEqual([])
})

test('an interrupted download leaves nothing behind', async () => {
  const stop = new AbortController()
  await hub((response) => response.write('weights ', () => stop.abort()))
  await expect(fetchModel(MODEL, { signal: stop.signal })).rejects.toThrow('interrupted')
  expect(readdirSync(kept)).toEqual([])
})

test('an altered file is refused, and the next fetch repairs it', async () => {
  await hub()
  await fetchModel(MODEL)
  writeFileSync(join(folderOf(MODEL), 'config.json'), '[]')
  await expect(verifiedFolder(MODEL)).rejects.toThrow('config.json is missing or was altered. Run: doorward models')
  expect(await fetchModel(MODEL)).toBe(true)
  expect(await verifiedFolder(MODEL)).toBe(folderOf(MODEL))
})

test('goes through the proxy that the environment names', async () => {
  const { url } = await hub()
  const { host, port } = new URL(url)
  const tunnels = new Set()
  const proxy = createServer().on('connect', (request, socket) => {
    tunnels.add(request.url)
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(connect(Number(port), '127.0.0.1').on('error', () => {})).pipe(socket)
  })
  vi.stubEnv('HTTP_PROXY', await listen(proxy))
  await fetchModel(MODEL)
  expect([...tunnels]).toEqual([host])
})

test('an error does not repeat a password in HF_ENDPOINT', async () => {
  vi.stubEnv('HF_ENDPOINT', (await hub()).url.replace('//', '//ana:hunter2@'))
  const { message } = await fetchModel(MODEL).catch((error) => error)
  expect(message).toContain('Check HF_ENDPOINT')
  expect(message).not.toContain('hunter2')
})

test.each(['.', 'tiny', `tiny@${MODEL.revision.slice(0, 8)}`])('copies from %s in a folder', async (inner) => {
  const { asked } = await hub()
  const from = scratch()
  await expect(fetchModel(MODEL, { from })).rejects.toThrow('It must hold config.json, model.safetensors')
  mkdirSync(join(from, inner), { recursive: true })
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(from, inner, name), text)
  expect([await fetchModel(MODEL, { from }), asked]).toEqual([true, []])
})

describe('doorward models', () => {
  test('lists the catalog', async () => {
    const { out } = await doorward(['models'], { env: { DOORWARD_MODELS: kept } })
    expect(out).toMatch(/^all-MiniLM-L6-v2 +router, topics +English +91 MB +Apache-2.0 +no$/m)
  })

  test("fetches what the policy names, and keeps nothing that is not the publisher's", async () => {
    const { url, asked } = await hub()
    const cwd = scratch()
    writeFileSync(join(cwd, 'doorward.yaml'), 'version: 1\ntools: {}\nmodels: { names: bert-base-NER }')
    const { code, err } = await doorward(['models', 'fetch'], { cwd, env: { DOORWARD_MODELS: kept, HF_ENDPOINT: url } })
    expect(err).toMatch(/^doorward: Cannot fetch bert-base-NER. Its config.json does not have the pinned SHA-256.*\n$/)
    expect([code, asked.length, readdirSync(kept)]).toEqual([1, 1, []])
  })
})
