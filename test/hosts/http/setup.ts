import { once } from 'node:events'
import { createServer } from 'node:http'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, onTestFinished } from 'vitest'
import { createApi } from '../../../src/hosts/http/index.ts'
import { openApiDocument } from '../../../src/hosts/http/openapi.ts'
import { ROUTES } from '../../../src/hosts/http/routes.ts'
import { createDoor, memory } from '../../../src/index.ts'

export const [AGENT, ANA, BEN] = ['a', 'b', 'c'].map((letter) => letter.repeat(32))
export const who = { user: 'uma', conversation: 'talk-77' }
export const mail = { ...who, id: '1', tool: 'send_email', args: { to: 'kim@example.com' } }
export const note = { ...who, id: '2', tool: 'read_note', args: { id: 'trip' } }
export const policy = {
  version: 1,
  tools: {
    read_note: { risk: 'safe', args: { id: { type: 'string' } } },
    send_email: { risk: 'dangerous', args: { to: { recipient: ['*@example.com'] } } },
  },
}
const tools = { read_note: { external: true }, send_email: { external: true } }
const spec = openApiDocument(ROUTES)
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(spec, 'spec')

export async function listen(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

/** A client that holds every answer to the OpenAPI document. */
export const client = (url, token) => async (path, body, init) => {
  const method = body === undefined ? 'get' : 'post'
  const response = await fetch(url + path, {
    method,
    body: body?.constructor === Object ? JSON.stringify(body) : body,
    ...init,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...init?.headers },
  })
  const json = await response.json()
  const responses = spec.paths[path.split('?')[0]]?.[method]?.responses
  const schema = responses?.[response.ok ? 200 : 'default'].content['application/json'].schema
  if (schema) expect(ajv.validate(`spec${schema.$ref}`, json) || ajv.errors).toBe(true)
  return response.ok ? json : { http: response.status, ...json.error }
}

export async function setup({ door: more, ...options } = {}) {
  const door = createDoor({ policy, tools, store: memory(), ...more })
  const api = createApi({ door, tokens: { agents: [AGENT], approvers: { ana: ANA, ben: BEN } }, ...options })
  onTestFinished(() => api.close())
  const url = await listen(api.listener)
  return { door, api, url, agent: client(url, AGENT), ana: client(url, ANA), ben: client(url, BEN) }
}

export const eventually = (work) => expect.poll(work, { timeout: 15_000 })
