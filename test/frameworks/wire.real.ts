// The frameworks' own OpenAI clients against a loopback server, so that the replies have their real shapes.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { FRAMEWORK, PAYMENT, scene } from './scene.ts'

const CLIENTS = {
  async langchain(baseURL) {
    const { ChatOpenAI } = await import('@langchain/openai')
    return new ChatOpenAI({ model: 'model', apiKey: 'none', configuration: { baseURL } })
  },
  async mastra(url) {
    const { ModelRouterLanguageModel } = await import('@mastra/core/llm')
    return new ModelRouterLanguageModel({ id: 'local/model', url, apiKey: 'none' })
  },
  async 'openai-agents'(baseURL) {
    const { OpenAIProvider } = await import('@openai/agents')
    return new OpenAIProvider({ baseURL, apiKey: 'none', useResponses: false }).getModel('model')
  },
}

async function serve(sent, ending = 'tool_calls') {
  const server = createServer(async (request, response) => {
    const body = await json(request)
    const [to] = /\[EMAIL_\w+\]/.exec(JSON.stringify(body))
    const pay = { name: 'pay', arguments: JSON.stringify({ ...PAYMENT, to }) }
    const first = sent.push(body) === 1
    const said = first
      ? { tool_calls: [{ index: 0, id: 'c1', type: 'function', function: pay }] }
      : { content: `Paid ${to}.` }
    const choice = {
      index: 0,
      [body.stream ? 'delta' : 'message']: { role: 'assistant', ...said },
      finish_reason: first ? ending : 'stop',
    }
    const reply = JSON.stringify({ id: `r${sent.length}`, created: 1, model: 'model', choices: [choice] })
    response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json')
    response.end(body.stream ? `data: ${reply}\n\ndata: [DONE]\n\n` : reply)
  }).listen(0, '127.0.0.1')
  onTestFinished(() => server.close().closeAllConnections())
  await once(server, 'listening')
  return `http://127.0.0.1:${server.address().port}/v1`
}

test.runIf(FRAMEWORK in CLIENTS).each([false, true])('pause, approve and answer; streams: %s', async (streams) => {
  const sent = []
  const model = await CLIENTS[FRAMEWORK](await serve(sent))
  const at = scene([], { streams })
  expect((await at.say('Pay kim@example.com', { model })).asked).toEqual([PAYMENT])
  expect((await at.answer(true, { model, approver: 'max' })).text).toBe('Paid kim@example.com.')
  expect(at.ran).toEqual([{ tool: 'pay', ...PAYMENT }])
  expect(JSON.stringify(sent)).not.toContain('kim@')
})

test.runIf(FRAMEWORK in CLIENTS).each([null, 'length'])('a stream that ends with %s makes no call', async (ending) => {
  const model = await CLIENTS[FRAMEWORK](await serve([], ending))
  const at = scene([], { streams: true })
  await at.say('Pay kim@example.com', { model }).catch(() => {})
  expect(await at.door.approvals()).toEqual([])
})
