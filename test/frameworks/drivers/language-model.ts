/** A scripted model of the AI SDK's interface. */
export function languageModel(next, specificationVersion) {
  const usage = { inputTokens: { total: 3 }, outputTokens: { total: 4 } }
  const signed = { providerMetadata: { test: { signature: 'sig-123' } } }
  const reply = (options) => {
    const { chunks, calls, reasoning, cut, fault } = next(options.prompt)
    const made = calls.map(({ id, tool, args }) => ({
      type: 'tool-call',
      toolCallId: id,
      toolName: tool,
      input: JSON.stringify(args),
    }))
    return {
      chunks,
      made,
      reasoning,
      fault,
      finishReason: { unified: cut ? 'length' : made.length ? 'tool-calls' : 'stop' },
    }
  }
  const block = (type, deltas, end = {}) => [
    { type: `${type}-start`, id: type },
    ...deltas.map((delta) => ({ type: `${type}-delta`, id: type, delta })),
    { type: `${type}-end`, id: type, ...end },
  ]
  return {
    specificationVersion,
    // Mastra adapts schemas to the provider.
    provider: 'openai.chat',
    modelId: 'gpt-4o',
    supportsStructuredOutputs: true,
    supportedUrls: {},
    async doGenerate(options) {
      const { chunks, made, reasoning, fault, finishReason } = reply(options)
      await fault?.()
      const text = chunks.join('')
      const content = [
        ...(reasoning ? [{ type: 'reasoning', text: reasoning, ...signed }] : []),
        ...(text ? [{ type: 'text', text }] : []),
        ...made,
      ]
      return { content, finishReason, usage, warnings: [], response: { body: { text } } }
    },
    async doStream(options) {
      const { chunks, made, reasoning, fault, finishReason } = reply(options)
      async function* parts() {
        yield { type: 'stream-start', warnings: [] }
        if (reasoning) yield* block('reasoning', [reasoning], signed)
        if (chunks.length) yield* block('text', chunks)
        yield* made
        if ((await fault?.()) !== 'ends') yield { type: 'finish', finishReason, usage }
      }
      return { stream: ReadableStream.from(parts()) }
    },
  }
}
