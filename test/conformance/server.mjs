// The tools, resources and prompts that the suite's scenarios ask a server to have.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import * as mcp from '@modelcontextprotocol/sdk/types.js'

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const WAV = 'UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQIAAAAAAA=='
const STRING = { type: 'string' }

const text = (value) => ({ type: 'text', text: value })
const image = { type: 'image', data: PNG, mimeType: 'image/png' }
const embedded = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'Embedded.' } })
const object = (properties) => ({ type: 'object', properties })
const pause = () => new Promise((resolve) => setTimeout(resolve, 50))
const titled = ['a', 'b'].map((value) => ({ const: value, title: value.toUpperCase() }))

const eliciting =
  (properties) =>
  async (_, { sendRequest }) => {
    const params = { message: 'Please fill this in.', requestedSchema: object(properties) }
    return [text(JSON.stringify(await sendRequest({ method: 'elicitation/create', params }, mcp.ElicitResultSchema)))]
  }

const TOOLS = {
  test_simple_text: () => [text('Plain text.')],
  test_image_content: () => [image],
  test_audio_content: () => [{ type: 'audio', data: WAV, mimeType: 'audio/wav' }],
  test_embedded_resource: () => [embedded('test://embedded-resource')],
  test_multiple_content_types: () => [text('Three kinds.'), image, embedded('test://mixed-content-resource')],
  test_error_handling: () => [text('It failed on purpose.')],
  test_reconnection: () => [text('Still here.')],
  json_schema_2020_12_tool: () => [text('Taken.')],
  async test_tool_with_logging(_, { sendNotification }) {
    for (const data of ['Started', 'Working', 'Done']) {
      await sendNotification({ method: 'notifications/message', params: { level: 'info', data } })
      await pause()
    }
    return [text('Logged.')]
  },
  async test_tool_with_progress(_, { sendNotification, _meta: { progressToken } = {} }) {
    for (const progress of [0, 50, 100]) {
      await sendNotification({ method: 'notifications/progress', params: { progressToken, progress, total: 100 } })
      await pause()
    }
    return [text('Finished.')]
  },
  async test_sampling({ prompt }, { sendRequest }) {
    const params = { messages: [{ role: 'user', content: text(prompt) }], maxTokens: 100 }
    return [(await sendRequest({ method: 'sampling/createMessage', params }, mcp.CreateMessageResultSchema)).content]
  },
  test_elicitation: eliciting({ username: STRING, email: STRING }),
  test_elicitation_sep1034_defaults: eliciting({
    name: { ...STRING, default: 'John Doe' },
    age: { type: 'integer', default: 30 },
    score: { type: 'number', default: 95.5 },
    status: { ...STRING, enum: ['active', 'inactive', 'pending'], default: 'active' },
    verified: { type: 'boolean', default: true },
  }),
  test_elicitation_sep1330_enums: eliciting({
    untitledSingle: { ...STRING, enum: ['a', 'b'] },
    titledSingle: { ...STRING, oneOf: titled },
    legacyEnum: { ...STRING, enum: ['a', 'b'], enumNames: ['A', 'B'] },
    untitledMulti: { type: 'array', items: { ...STRING, enum: ['a', 'b'] } },
    titledMulti: { type: 'array', items: { anyOf: titled } },
  }),
}

const SCHEMAS = {
  test_sampling: object({ prompt: STRING }),
  test_elicitation: object({ message: STRING }),
  json_schema_2020_12_tool: {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    $defs: { address: object({ street: STRING, city: STRING }) },
    ...object({ name: STRING, address: { $ref: '#/$defs/address' } }),
    additionalProperties: false,
  },
}

const PROMPTS = {
  test_simple_prompt: () => [text('A plain prompt.')],
  test_prompt_with_arguments: ({ arg1, arg2 }) => [text(`With ${arg1} and ${arg2}.`)],
  test_prompt_with_embedded_resource: ({ resourceUri }) => [embedded(resourceUri), text('Read it.')],
  test_prompt_with_image: () => [image, text('Look at it.')],
}

export const TOOL_NAMES = Object.keys(TOOLS)

export function createServer() {
  const capabilities = { tools: {}, prompts: {}, resources: { subscribe: true }, completions: {}, logging: {} }
  const server = new Server({ name: 'conformance', version: '1' }, { capabilities })
  const on = (schema, answer) => server.setRequestHandler(schema, ({ params }, extra) => answer(params, extra))
  const described = (name) => ({ name, description: 'For the suite.' })

  on(mcp.ListToolsRequestSchema, () => ({
    tools: TOOL_NAMES.map((name) => ({ ...described(name), inputSchema: SCHEMAS[name] ?? object({}) })),
  }))
  on(mcp.CallToolRequestSchema, async ({ name, arguments: args }, extra) => ({
    content: await TOOLS[name](args, extra),
    isError: name === 'test_error_handling',
  }))
  on(mcp.ListPromptsRequestSchema, () => ({ prompts: Object.keys(PROMPTS).map(described) }))
  on(mcp.GetPromptRequestSchema, ({ name, arguments: args }) => ({
    messages: PROMPTS[name](args).map((content) => ({ role: 'user', content })),
  }))
  on(mcp.ListResourcesRequestSchema, () => ({ resources: [{ ...described('text'), uri: 'test://static-text' }] }))
  on(mcp.ReadResourceRequestSchema, ({ uri }) => ({
    contents: [
      uri.endsWith('binary')
        ? { uri, mimeType: 'image/png', blob: PNG }
        : { uri, mimeType: 'text/plain', text: `Of ${uri}` },
    ],
  }))
  on(mcp.SubscribeRequestSchema, () => ({}))
  on(mcp.UnsubscribeRequestSchema, () => ({}))
  on(mcp.CompleteRequestSchema, () => ({ completion: { values: ['paris'] } }))
  return server
}
