// A scripted model on the loopback interface, in Anthropic's, OpenAI's and Google's streaming formats.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A tool and its input, or the text that ends a turn. */
export type Move = [tool: string, input: object | string] | string

function anthropic(move: Move, id: string) {
  const usage = { input_tokens: 1, output_tokens: 1 }
  const [content_block, delta, stop_reason] =
    typeof move === 'string'
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: move }, 'end_turn']
      : [
          { type: 'tool_use', id, name: move[0], input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(move[1]) },
          'tool_use',
        ]
  return [
    { type: 'message_start', message: { id: `msg_${id}`, type: 'message', role: 'assistant', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage },
    { type: 'message_stop' },
  ]
}

function openai(move: Move, id: string) {
  const item =
    typeof move === 'string'
      ? { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: move }] }
      : typeof move[1] === 'string'
        ? { type: 'custom_tool_call', call_id: id, name: move[0], input: move[1] }
        : { type: 'function_call', call_id: id, name: move[0], arguments: JSON.stringify(move[1]) }
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id } },
  ]
}

function google(move: Move) {
  const part = typeof move === 'string' ? { text: move } : { functionCall: { name: move[0], args: move[1] } }
  return [{ type: 'message', candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]
}

/** `next` gives each move, and sees all that the host has sent so far. Requests with no tools are the host's own errands. */
export async function serveModel(next: (heard: string) => Move | Promise<Move>) {
  const requests: string[] = []
  const server = createServer(async (request, response) => {
    const body = (await json(request).catch(() => ({}))) as { tools?: []; messages?: []; input?: []; contents?: [] }
    const conversation = body.messages ?? body.input ?? body.contents
    if (!conversation) return void response.writeHead(404).end()
    const heard = JSON.stringify(conversation)
    requests.push(heard)
    const move = body.tools?.length ? await next(heard) : 'Fine.'
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of (body.messages ? anthropic : body.input ? openai : google)(move, `call_${requests.length}`))
      response.write(`${body.contents ? '' : `event: ${event.type}\n`}data: ${JSON.stringify(event)}\n\n`)
    response.end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { url: `http://127.0.0.1:${(server.address() as { port: number }).port}`, requests, server }
}
