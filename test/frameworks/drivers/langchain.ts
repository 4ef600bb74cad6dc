import { BaseChatModel } from '@langchain/core/language_models/chat_models'
import { AIMessage, AIMessageChunk } from '@langchain/core/messages'
import { ChatGenerationChunk } from '@langchain/core/outputs'
import { Command, MemorySaver } from '@langchain/langgraph'
import { createAgent, humanInTheLoopMiddleware, providerStrategy, tool } from 'langchain'

export { guard } from '../../../src/hosts/frameworks/langchain.ts'

export function modelOf(next) {
  const ending = (cut) => ({
    response_metadata: { finish_reason: cut ? 'length' : 'stop' },
    usage_metadata: { input_tokens: 3, output_tokens: 4, total_tokens: 7 },
  })
  const thinking = (text) => ({ type: 'thinking', thinking: text, signature: 'sig-123' })
  class Scripted extends BaseChatModel {
    _llmType() {
      return 'scripted'
    }
    bindTools = () => this
    async _generate(messages) {
      const { chunks, calls, reasoning, cut, fault } = next(messages)
      await fault?.()
      const text = chunks.join('')
      const content = reasoning ? [thinking(reasoning), { type: 'text', text }] : text
      const tool_calls = calls.map(({ id, tool, args }) => ({ id, name: tool, args }))
      return { generations: [{ text, message: new AIMessage({ content, tool_calls, ...ending(cut) }) }] }
    }
    async *_streamResponseChunks(messages, _options, run) {
      const { chunks, calls, reasoning, cut, fault } = next(messages)
      const halves = ({ id, tool, args }, index) => [
        { id, name: tool, index, args: JSON.stringify(args).slice(0, 5) },
        { index, args: JSON.stringify(args).slice(5) },
      ]
      for (const fields of [
        ...(reasoning ? [{ content: [{ ...thinking(reasoning), index: 0 }] }] : []),
        ...chunks.map((text) => ({ content: reasoning ? [{ type: 'text', text, index: 1 }] : text })),
        ...calls.flatMap(halves).map((half) => ({ content: '', tool_call_chunks: [half] })),
        { content: '', ...ending(cut) },
      ]) {
        if (fields.response_metadata && (await fault?.()) === 'ends') return
        const message = new AIMessageChunk({ response_metadata: { model_provider: 'openai' }, ...fields })
        const chunk = new ChatGenerationChunk({ text: message.text, message })
        yield chunk
        await run?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk })
      }
    }
  }
  return new Scripted({})
}

export const toolsOf = (specs) =>
  specs.map(({ name, schema, run, asks }) =>
    tool((args) => run(args), { name, schema, description: '', metadata: { asks } }),
  )

export const hosted = [{ type: 'web_search_20250305', name: 'web_search' }]

export function session({ streams, output, signal }) {
  const checkpointer = new MemorySaver()
  const config = { configurable: { thread_id: 't' } }
  let interrupts = []
  async function send(parts, input) {
    const asking = parts.tools.filter(({ metadata }) => metadata.asks).map(({ name }) => [name, true])
    const middleware = asking.length ? [humanInTheLoopMiddleware({ interruptOn: Object.fromEntries(asking) })] : []
    const agent = createAgent({
      systemPrompt: 'Be brief.',
      checkpointer,
      middleware,
      ...parts,
      ...(output && { responseFormat: providerStrategy(output) }),
    })
    const events = []
    try {
      if (streams)
        for await (const event of await agent.stream(input, { ...config, signal: signal(), streamMode: 'messages' }))
          events.push(event)
      else await agent.invoke(input, { ...config, signal: signal() })
    } catch (error) {
      throw Object.assign(error, { events })
    }
    const { values, tasks } = await agent.graph.getState(config)
    const open = tasks.flatMap((task) => task.interrupts)
    if (open.length) interrupts = open
    const last = values.messages.at(-1)
    const asked = open.flatMap(({ value }) => value.actionRequests.map(({ args }) => args))
    return { text: last.text, events: [events, values.messages], asked, tokens: last.usage_metadata?.output_tokens }
  }
  const decide = (parts, decision) =>
    send(
      parts,
      new Command({
        resume: Object.fromEntries(
          interrupts.map(({ id, value }) => [id, { decisions: value.actionRequests.map(() => decision) }]),
        ),
      }),
    )
  return {
    say: (parts, content) => send(parts, { messages: [{ role: 'user', content }] }),
    answer: (parts, yes) => decide(parts, { type: yes ? 'approve' : 'reject' }),
    decide,
    saver: () => [checkpointer, 'put', 'putWrites'],
    alter(change) {
      const visit = (holder) => {
        for (const [key, value] of Object.entries(holder))
          if (value instanceof Uint8Array)
            holder[key] = new TextEncoder().encode(change(new TextDecoder().decode(value)))
          else if (value && typeof value === 'object') visit(value)
      }
      visit([checkpointer.storage, checkpointer.writes])
    },
  }
}
