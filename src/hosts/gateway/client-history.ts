// A history as the client sent it. Hashes of its beginnings let the gateway recognise the replies that it gave earlier.
import { createHash, type Hash } from 'node:crypto'
import type { JsonObject } from '../../base/json.ts'
import type { TextMapper } from '../prompt-texts.ts'
import type { Translator } from './translator.ts'

/** One reply in a history: the items from `start` up to `end`. */
export interface PastReply {
  readonly start: number
  end: number
  /** The hashes of the history up to the end of this reply, and up to the start of the next one. */
  hash: string
  nextHash: string
}

export interface ClientResult {
  readonly id: string
  readonly tool: string | undefined
  readonly text: string
  readonly failed: boolean
}

const digestOf = (hash: Hash): string => hash.copy().digest('base64')

export class ClientHistory {
  readonly items: readonly JsonObject[]
  readonly replies: PastReply[] = []
  /** The tool of each call, by its id. */
  readonly calls = new Map<string, string>()
  /** The ids of the calls whose results are not marked as errors. */
  readonly succeeded = new Set<string>()
  /** The results that follow the last reply. */
  readonly newResults: ClientResult[] = []
  /** A hash that is the same for a retry of this request, and differs for any other. */
  readonly requestHash: string
  endsWithUser = false
  /** All system texts and texts of the user's. */
  readonly prompts: string[] = []
  /** The texts of the user's last message. */
  lastUserTexts: readonly string[] = []
  readonly #api: Translator
  readonly #hash = createHash('sha256')

  /** Throws if the request holds something that cannot be guarded. */
  constructor(api: Translator, body: JsonObject, items: readonly JsonObject[]) {
    this.#api = api
    this.items = items
    // The system text has a hash of its own, because many applications put the time of day in it.
    const system = createHash('sha256')
    let failed: readonly string[] = []
    const hashing = hashingMapper(this.#hash)
    const mapper: TextMapper = {
      assistant: hashing.assistant,
      system: (text) => {
        system.update(text)
        this.prompts.push(text)
        return text
      },
      user: (parts) => {
        const texts = hashing.user(parts)
        this.endsWithUser = true
        this.lastUserTexts = texts ?? []
        for (const text of this.lastUserTexts) this.prompts.push(text)
        return texts
      },
      call: (call) => {
        this.calls.set(call.id, call.tool)
        return hashing.call(call)
      },
      result: (id, tool, text) => {
        this.endsWithUser = false
        if (!failed.includes(id)) this.succeeded.add(id)
        this.newResults.push({ id, tool: this.calls.get(id), text, failed: failed.includes(id) })
        return hashing.result(id, tool, text)
      },
    }
    api.request(body, mapper, '', () => [])
    for (const [at, item] of items.entries()) {
      const reply = api.isFromModel(item) ? this.#replyAt(at) : undefined
      failed = api.failedCalls?.(item) ?? []
      api.mapItem(item, mapper)
      if (reply) Object.assign(reply, { end: at + 1, hash: digestOf(this.#hash) })
    }
    this.#endInput()
    this.requestHash = system.update(digestOf(this.#hash)).digest('base64')
  }

  /** The hash that a reply to this history will have when it comes back. */
  hashWith(reply: readonly JsonObject[]): string {
    const hash = this.#hash.copy()
    for (const item of reply) this.#api.mapItem(item, hashingMapper(hash))
    return digestOf(hash)
  }

  /** The reply that the item at this place belongs to. */
  #replyAt(at: number): PastReply {
    const last = this.replies.at(-1)
    if (last?.end === at) return last
    this.#endInput()
    this.newResults.length = 0
    this.endsWithUser = false
    const reply = { start: at, end: at, hash: '', nextHash: '' }
    this.replies.push(reply)
    return reply
  }

  #endInput(): void {
    const last = this.replies.at(-1)
    if (last) last.nextHash = digestOf(this.#hash)
  }
}

/** Clients trim and join the texts of a reply, and respell its arguments. The hash does not depend on any of that. */
function hashingMapper(hash: Hash): TextMapper {
  const add = (kind: string, text: string): string => {
    hash.update(`\0${kind} ${text.length}\0`).update(text)
    return text
  }
  return {
    system: (text) => text,
    user: (parts) => parts.map((part) => add('user', part.type === 'text' ? part.text : '')),
    assistant(text) {
      hash.update(text.replace(/[\s\0]+/g, ''))
      return text
    },
    call({ id, args }) {
      add('call', id)
      return args
    },
    result: (id, _, text) => add(`result ${id}`, text),
  }
}
