// One request of a client, with what every step of answering it needs.
import type { JsonObject } from '../../base/json.ts'
import type { ModelReply, ModelRequest } from '../../base/model.ts'
import type { ClaimCheckOptions } from '../../chat/claims.ts'
import { type ConversationOptions, coreOf, type Door } from '../../chat/door.ts'
import { newId } from '../../chat/generate/calls.ts'
import { isBroken } from '../../chat/generate/reasons.ts'
import type { Reply } from '../../chat/generate/types.ts'
import { placeholdersIn } from '../../door/mask/placeholder.ts'
import type { Outcome, Started } from '../../door/types.ts'
import { HeldReply } from '../held-reply.ts'
import { HttpError } from '../http/error.ts'
import { type PromptWalk, parseIfJson, readMessages, writeMessages } from '../prompt-texts.ts'
import { ClientHistory } from './client-history.ts'
import type { ClientReply } from './client-reply.ts'
import { ClientTools } from './client-tools.ts'
import type { ClientIdentity } from './identity.ts'
import { type FinishedReply, GatewayMemory } from './memory.ts'
import { type ProviderCall, piecesOf, promptWalkOf } from './model-call.ts'
import type { ProviderClient } from './provider.ts'
import type { StoredHistory } from './stored-responses.ts'
import {
  type CallBlock,
  type ReplyBlock,
  type Translator,
  textOfBlocks,
  unguardable,
  type WirePiece,
} from './translator.ts'

export interface ClientRequest {
  /** The door as it is now: a policy may be reloaded while a request waits. */
  readonly door: () => Door
  readonly api: Translator
  readonly upstream: ProviderClient
  readonly path: string
  readonly request: Request
  readonly body: JsonObject
  readonly identity: ClientIdentity
  readonly stored: StoredHistory | undefined
  readonly client: ClientReply
  /** Aborts when the client leaves. */
  readonly signal: AbortSignal
}

export interface AskingOptions extends Pick<ProviderCall, 'onRaw'> {
  /** What follows the history. */
  readonly tries?: readonly JsonObject[]
  /** Gets the guarded text, and what the model sent before it. */
  readonly show?: (block: ReplyBlock) => void
}

export interface ModelAnswer {
  readonly reply: Reply
  /** The parts that have not been shown. */
  readonly parts: ReplyBlock[]
  /** The model's calls, with the arguments that it wrote. */
  readonly calls: CallBlock[]
  /** The ids that the provider gave them. */
  readonly givenIds: string[]
}

/** A stream may run for longer than `ask` waits by default. */
const MODEL_TIMEOUT_MS = 3_600_000

export class Exchange {
  readonly from: ClientRequest
  readonly history: ClientHistory
  readonly tools: ClientTools
  readonly memory: GatewayMemory
  /** The reply that the client was expected to get, and the write that remembers it. */
  #expected: { readonly hash: string; readonly saved: Promise<void> } | undefined

  /** Throws if the request holds something that cannot be guarded. */
  constructor(from: ClientRequest) {
    const { door, api, body, identity, stored } = from
    const [unguarded] = api.unguardedFields(body)
    if (unguarded) throw unguardable(`a request with \`${unguarded}\``)
    this.from = from
    this.history = new ClientHistory(api, body, [...(stored?.items ?? []), ...api.itemsOf(body)])
    this.tools = new ClientTools(door(), api, body, identity.roles)
    this.memory = new GatewayMemory(coreOf(door()), identity, this.history)
  }

  get who(): ConversationOptions {
    const { user, userFields, roles, session, isCodingAgent } = this.from.identity
    // What a coding agent adds to the user's messages has no label, and anyone may have written it.
    return { id: this.memory.conversation, user: { ...userFields, id: user }, roles, session, untrusted: isCodingAgent }
  }

  /** Finds the conversation, and tells the door what has happened since the model last spoke. */
  async reportNewMessages(): Promise<void> {
    const { memory, history } = this
    await memory.load()
    const chat = this.from.door().conversation(this.who)
    const hasQuotes = await memory.findQuotes()
    if (memory.isForeign || hasQuotes) await chat.markUntrusted()
    for (const { id, text, failed } of history.newResults) {
      const outcome = await chat.report(id, failed ? { error: text } : { result: parseIfJson(text) })
      if (outcome.reasons.some(isBroken)) throw new Error(outcome.reasons.map(({ message }) => message).join(' '))
      const isWithheld = outcome.status === 'ran' && outcome.masked === undefined
      if (isWithheld || outcome.reasons.some(({ code }) => code === 'edited'))
        await memory.replaceResult(id, outcome.forModel)
    }
    if (history.endsWithUser && !memory.isNew) await chat.startTurn()
  }

  /** One guarded model call. With `onRaw`, the provider gets the client's request as it is. */
  async ask({ tries = [], show, onRaw }: AskingOptions): Promise<ModelAnswer> {
    const { door, api, body, identity, signal } = this.from
    const { memory, tools } = this
    const walk = promptWalkOf(api, tools.body, [...memory.items, ...tries], new Map(memory.state.results))
    let [held, reader, givenIds] = [new HeldReply<JsonObject>(), api.reader(), [] as string[]]

    const model = async (asked: ModelRequest): Promise<ModelReply> => {
      ;[held, reader, givenIds] = [new HeldReply<JsonObject>(), api.reader(), []]
      const written = await held.collect(this.#pieces(walk, asked, { reader, onRaw }, givenIds), asked)
      if (tries.length === 0) this.#saveEarly(written)
      return written
    }
    const onText = (text: string): void => {
      for (const part of held.beforeText.splice(0)) show?.({ part })
      show?.({ text, fields: reader.textFields })
    }
    const messages = readMessages(walk, (text) => identity.untrusted || memory.isQuote(text))
    const options: ClaimCheckOptions = {
      tools: [...tools.shown.keys()],
      signal,
      onText,
      timeout: MODEL_TIMEOUT_MS,
      checkClaims: true,
      ranByClient: this.history.succeeded,
      ...(api.wantsJson(body) && !onRaw && { schema: {} }),
    }
    const reply = await tools.forModel(door(), this.who).ask(model, messages, options)

    signal.throwIfAborted()
    const [reason] = reply.reasons
    if (reason?.code === 'model-failed' && held.error) throw held.error
    if (reason?.code === 'timeout') throw new HttpError(502, reason.code, 'The provider took more than an hour.')
    if (reply.status === 'failed' || (reply.status !== 'answered' && reason && isBroken(reason)))
      throw new Error(`${reason?.message} ${reply.error ?? ''}`)
    const fields = new Map(held.afterText.map(({ call, part }) => [call?.id, part]))
    const later = held.afterText.flatMap(({ call, part }) => (call || !part ? [] : [part]))
    return {
      reply,
      parts: [...held.beforeText, ...later].map((part) => ({ part })),
      calls: (reply.message.calls ?? []).map(({ id, tool, args }) => ({
        id,
        tool,
        args: args as JsonObject,
        fields: fields.get(id),
      })),
      givenIds,
    }
  }

  /** Sends the prompt to the provider, and gives its reply. `givenIds` gets the id that the provider gave each call. */
  async *#pieces(
    walk: PromptWalk<JsonObject>,
    asked: ModelRequest,
    { reader, onRaw }: Pick<ProviderCall, 'reader' | 'onRaw'>,
    givenIds: string[],
  ): AsyncGenerator<WirePiece> {
    const { api, upstream, path, request, body, client } = this.from
    const prompt = onRaw ? body : writeMessages(walk, asked.messages)
    const sent = asked.wantsUsage && !onRaw ? (api.withUsage?.(prompt) ?? prompt) : prompt
    const response = await upstream.send(path, request, sent, asked.signal)
    for await (const piece of piecesOf(response, { upstream, reader, client, onRaw }, asked)) {
      if ('call' in piece) givenIds.push(piece.call.id)
      // A call under an old id would pass for a retry, also if the history no longer shows the old one.
      const isUsed = 'call' in piece && this.memory.state.usedIds.includes(piece.call.id)
      yield isUsed ? { ...piece, call: { ...piece.call, id: newId() } } : piece
    }
  }

  /**
   * Most answers reach the client as the model wrote them. Remembering such an answer now lets the write share a commit
   * with the door's record of it, which saves a wait for the disk. If a guard then changes it, `finish` writes again.
   */
  #saveEarly({ text = '', calls = [], stop }: ModelReply): void {
    if (stop !== 'done' || calls.length > 0 || !text.trim() || placeholdersIn(text).length > 0) return
    const hash = this.history.hashWith(this.from.api.replyItems([{ text }]))
    const saved = this.memory.finish({ hash, text, forModel: undefined, callIds: [], settled: [] })
    // A failure matters only if `finish` relies on this write, and is thrown there.
    saved.catch(() => {})
    this.#expected = { hash, saved }
  }

  /** `handle` is the id under which the client will send the result. */
  start({ id, tool, args, untyped }: CallBlock, handle = id): Promise<Started | Outcome> {
    const { door, signal } = this.from
    signal.throwIfAborted()
    // The model may repeat a call that still waits, and that must not open a second question.
    return this.tools.forCall(door(), this.who, tool).start({ id, tool, args, untyped }, { handle, rejoin: true })
  }

  /** Remembers the reply that the client is about to have. */
  async finish(shown: readonly ReplyBlock[], reply: Omit<FinishedReply, 'hash' | 'text'>): Promise<void> {
    const { api, body, stored, client } = this.from
    const items = api.replyItems(shown)
    const hash = this.history.hashWith(items)
    const isPlain = !reply.forModel && reply.callIds.length === 0 && reply.settled.length === 0
    await Promise.all([
      isPlain && this.#expected?.hash === hash
        ? this.#expected.saved
        : this.memory.finish({ ...reply, hash, text: textOfBlocks(shown) }),
      stored?.add(client.id, [...api.itemsOf(body), ...items]),
    ])
  }
}
