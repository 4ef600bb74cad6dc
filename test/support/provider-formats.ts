// One answer in each API's words: whole (`body`) and streamed (`events`).

/** A call's arguments arrive in two halves, unless they are given as a list of pieces. */
const piecesOf = (args) => (Array.isArray(args) ? args : [args.slice(0, args.length / 2), args.slice(args.length / 2)])

function chat({ chunks, calls, stop }) {
  const finish_reason = { done: calls.length ? 'tool_calls' : 'stop', refused: 'stop' }[stop] ?? stop
  const refusal = stop === 'refused' ? 'That is not something I can do.' : null
  const callOf = ({ id, name }, args) => ({ id, type: 'function', function: { name, arguments: args } })
  const tool_calls = calls.length ? calls.map((call) => callOf(call, piecesOf(call.args).join(''))) : undefined
  const message = { role: 'assistant', content: chunks.join('') || null, refusal, tool_calls }
  const deltas = [
    { role: 'assistant', content: '', refusal },
    ...chunks.map((content) => ({ content })),
    ...calls.flatMap((call, index) => [
      { tool_calls: [{ index, ...callOf(call, '') }] },
      ...piecesOf(call.args).map((part) => ({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
  ]
  const chunk = (delta, finish_reason) => ({ choices: [{ index: 0, delta, finish_reason }] })
  return {
    body: { object: 'chat.completion', choices: [{ index: 0, message, finish_reason }] },
    events: [...deltas.map((delta) => chunk(delta, null)), chunk({}, finish_reason)],
  }
}

function responses({ chunks, calls, stop, reasoning }) {
  const content = chunks.length ? [{ type: 'output_text', text: chunks.join(''), annotations: [] }] : []
  if (stop === 'refused') content.push({ type: 'refusal', refusal: 'That is not something I can do.' })
  const output = [
    ...(reasoning ? [{ type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: reasoning }] : []),
    ...(content.length ? [{ type: 'message', id: 'msg_1', role: 'assistant', status: 'completed', content }] : []),
    ...calls.map(({ id, name, args }) => ({
      type: 'function_call',
      call_id: id,
      name,
      arguments: piecesOf(args).join(''),
    })),
  ]
  const status = stop === 'done' || stop === 'refused' ? 'completed' : 'incomplete'
  const incomplete_details = status === 'completed' ? null : { reason: stop === 'length' ? 'max_output_tokens' : stop }
  const body = { object: 'response', status, incomplete_details, output }
  const events = [
    { type: 'response.created', response: { object: 'response', status: 'in_progress', output: [] } },
    ...chunks.map((delta) => ({ type: 'response.output_text.delta', item_id: 'msg_1', delta })),
    ...output.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
    { type: `response.${status}`, response: body },
  ]
  return { body, events }
}

function messages({ chunks, calls, stop, reasoning }) {
  const done = calls.length ? 'tool_use' : 'end_turn'
  const stop_reason = { done, length: 'max_tokens', refused: 'refusal' }[stop] ?? stop
  const thought = [
    { type: 'thinking', thinking: '', signature: '' },
    { type: 'thinking_delta', thinking: 'Let me see.' },
    { type: 'signature_delta', signature: reasoning },
  ]
  const blocks = [
    ...(reasoning ? [thought] : []),
    ...(chunks.length ? [[{ type: 'text', text: '' }, ...chunks.map((text) => ({ type: 'text_delta', text }))]] : []),
    ...calls.map(({ id, name, args }) => [
      { type: 'tool_use', id, name, input: {} },
      ...piecesOf(args).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    ]),
  ]
  const message = { type: 'message', role: 'assistant', content: [], stop_reason: null }
  const events = [
    { type: 'message_start', message },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason } },
    { type: 'message_stop' },
  ]
  return {
    events,
    get body() {
      const uses = calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: JSON.parse(args || '{}') }))
      const said = chunks.length ? [{ type: 'text', text: chunks.join('') }] : []
      return { ...message, content: [...said, ...uses], stop_reason }
    },
  }
}

export const FORMATS = { '/v1/chat/completions': chat, '/v1/responses': responses, '/v1/messages': messages }
