import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import Anthropic from '@anthropic-ai/sdk'
import OpenAI from 'openai'
import { onTestFinished } from 'vitest'
import { anthropic, openaiChat, openaiResponses } from '../../src/models/index.ts'
import { FORMATS } from './provider-formats.ts'

export const ADAPTERS = ['openaiChat', 'openaiResponses', 'anthropic']

/** What the SDKs read of an account from the environment. Each value holds "of-the-account". */
export const ACCOUNT = {
  OPENAI_API_KEY: 'key-of-the-account',
  OPENAI_ADMIN_KEY: 'admin-of-the-account',
  OPENAI_ORG_ID: 'org-of-the-account',
  OPENAI_PROJECT_ID: 'project-of-the-account',
  OPENAI_CUSTOM_HEADERS: 'x-gateway: token-of-the-account',
  ANTHROPIC_API_KEY: 'key-of-the-account',
  ANTHROPIC_AUTH_TOKEN: 'token-of-the-account',
  ANTHROPIC_CUSTOM_HEADERS: 'x-gateway: token-of-the-account',
}

/**
 * A loopback server that speaks Chat Completions, Responses and Messages, with real SDK clients pointed at it.
 * It closes with the test. Each request takes the next answer; a function answers every request from then on.
 *
 * An answer is a string or `{ text, calls, stop, reasoning }`: `text` may be a list of chunks, a call is
 * `{ id, name, args }` with `args` as text, and `stop` is `done`, `length`, `refused` or a provider's own word.
 * To misbehave: `status` (an HTTP error), `body` or `events` (sent as given), `keep` (only so many events), `hang`.
 */
export async function provider(...answers) {
  const requests = []
  const server = createServer(async (request, response) => {
    const body = await json(request)
    const closed = once(response, 'close')
    requests.push({ path: request.url, headers: request.headers, body, closed })
    const given = typeof answers[0] === 'function' ? await answers[0](body) : answers.shift()
    const answer = typeof given === 'string' ? { text: given } : (given ?? { status: 500 })
    const { text = [], calls = [], stop = 'done', reasoning } = answer
    const made = FORMATS[request.url]({ chunks: [text].flat(), calls, stop, reasoning })
    if (answer.status || !body.stream) {
      if (answer.hang) return
      response.writeHead(answer.status ?? 200, { 'content-type': 'application/json' })
      response.end(JSON.stringify(answer.status ? { error: { message: 'No answer.' } } : (answer.body ?? made.body)))
      return
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of (answer.events ?? made.events).slice(0, answer.keep))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    if (!answer.hang) response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })

  const url = `http://127.0.0.1:${server.address().port}`
  const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'test', maxRetries: 0 })
  const claude = new Anthropic({ baseURL: url, apiKey: 'test', authToken: null, maxRetries: 0 })
  const adapters = { openaiChat, openaiResponses, anthropic }
  const model = (adapter = 'openaiChat', options = {}) =>
    adapters[adapter](adapter === 'anthropic' ? claude : openai, { model: 'test-model', ...options })
  return { url, requests, openai, anthropic: claude, model }
}
