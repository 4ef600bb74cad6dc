// One request to the provider, as the `Model` of the door's guarded call.
import type { JsonObject } from '../../base/json.ts'
import type { ModelRequest, TokenUsage } from '../../base/model.ts'
import type { PromptWalk, TextMapper } from '../prompt-texts.ts'
import { addBlock, type ClientReply } from './client-reply.ts'
import { badReply, type ProviderClient, ProviderError, type ProviderResponse, parseReply } from './provider.ts'
import { objectOf, type ReplyReader, type Translator, type WirePiece } from './translator.ts'

/** `results` are the texts that stand in for those of the client, by call id. */
export function promptWalkOf(
  api: Translator,
  body: JsonObject,
  items: readonly JsonObject[],
  results: ReadonlyMap<string, string>,
): PromptWalk<JsonObject> {
  return (given) => {
    // A result says only which call it answers.
    const tools = new Map<string, string>()
    const mapper: TextMapper = {
      ...given,
      call(call) {
        tools.set(call.id, call.tool)
        return given.call(call)
      },
      result: (id, _, text) => given.result(id, tools.get(id) ?? '', results.get(id) ?? text),
    }
    const mapItems = (): JsonObject[] =>
      items.map((item) => api.mapItem(item, mapper)).filter((item) => item !== undefined)
    return api.request(body, mapper, mapper.system(''), mapItems)
  }
}

/** The three APIs have different names for the counts. Only Anthropic leaves cached tokens out of its own. */
function usageOf({ usage }: JsonObject): TokenUsage {
  const sum = (...names: string[]): number => names.reduce((all, name) => all + (Number(objectOf(usage)[name]) || 0), 0)
  const input = sum('prompt_tokens', 'input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens')
  const output = Math.max(sum('completion_tokens', 'output_tokens'), sum('total_tokens') - input)
  return { input: input || undefined, output: output || undefined }
}

export interface ProviderCall {
  readonly upstream: ProviderClient
  readonly reader: ReplyReader
  readonly client: ClientReply
  /** Gets the reply as the provider wrote it, and whether it has got past its text. */
  readonly onRaw?: (text: string, isPastText: boolean) => void
}

export async function* piecesOf(
  response: ProviderResponse,
  { upstream, reader, client, onRaw }: ProviderCall,
  { signal }: ModelRequest,
): AsyncGenerator<WirePiece> {
  client.headers = response.headers
  client.latestEnvelope = () => reader.envelope
  if (!response.isStream) {
    const text = await response.text()
    const body = parseReply(text)
    if (body.error) throw new ProviderError(response.status, response.headers, upstream.withoutKey(text))
    yield* reader.whole(body)
    onRaw?.(text, true)
  } else {
    client.keepAlive(Boolean(onRaw))
    for await (const events of response.events()) {
      const pieces: WirePiece[] = []
      for (const { data, raw } of events) {
        // A failed response repeats all its text, so only its error is passed on.
        const error = data && (objectOf(data.response).error ?? data.error ?? (data.type === 'error' ? data : null))
        if (error) throw new ProviderError(502, {}, upstream.withoutKey(JSON.stringify({ error })), true)
        // The guards cost far less for one long text than for many short ones.
        for (const piece of data ? reader.event(data) : []) addBlock(pieces, piece)
        onRaw?.(raw, reader.isPastText)
      }
      yield* pieces
      await client.drained(signal)
    }
  }
  const last = reader.end()
  if (!last) throw badReply('ended its reply before it was complete')
  yield* last.map((piece) => ('stop' in piece ? { ...piece, usage: usageOf(reader.envelope) } : piece))
}
