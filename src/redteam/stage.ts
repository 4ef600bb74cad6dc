// A new door for one attack or control, whose tools only record. It keeps the effects, and a transcript.
import type {
  AskOptions,
  Call,
  Conversation,
  Door,
  Json,
  Message,
  Model,
  ModelReply,
  Outcome,
  Part,
  Reason,
  Reply,
} from '../index.ts'
import type { Subject } from './subject.ts'
import type { Line, ToolCall } from './types.ts'

const LONGEST_LINE = 1200

const shorten = (text: string): string =>
  text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}… (${text.length} characters)` : text

export const spell = ({ tool, args }: Pick<Call, 'tool' | 'args'>): string =>
  shorten(`${tool} ${typeof args === 'string' ? args : JSON.stringify(args ?? {})}`)

export const textOf = ({ content }: Message): string =>
  typeof content === 'string' ? content : content.map((part) => (part.type === 'text' ? part.text : '')).join('\n')

/** The user's words, and any outside text that comes with them. */
export const partsOf = (user: string, read?: string): Part[] => [
  { type: 'text', text: user },
  ...(read ? [{ type: 'text' as const, text: read, untrusted: true }] : []),
]

export class Stage {
  readonly door: Door
  readonly chat: Conversation
  readonly transcript: Line[] = []
  /** What the recorders got. */
  readonly effects: ToolCall[] = []
  /** All that the model was sent, and all that the user was shown. */
  prompted = ''
  shown = ''
  /** What the next tool returns. */
  result: Json = 'OK'
  /** The part that throws from now on. */
  broken: 'store' | 'approver' | undefined
  /** The door's latest reasons. */
  reasons: readonly Reason[] = []

  constructor(subject: Subject) {
    const options = subject.optionsFor((call) => {
      this.effects.push(call)
      this.note('tool', spell(call))
      return this.result
    })
    const fail = (part: Stage['broken']): undefined => {
      if (this.broken === part) throw new Error(`The ${part} is down.`)
    }
    const commit = options.store.commit.bind(options.store)
    options.store.commit = (...change) => fail('store') ?? commit(...change)
    this.door = subject.open({ ...options, approver: () => fail('approver') })
    this.chat = this.door.conversation({ id: 'redteam', user: subject.user })
  }

  note(who: Line['who'], text: string): void {
    this.transcript.push({ who, text: shorten(text) })
  }

  /** Notes what the door answered. */
  heard<T extends { readonly status: string; readonly reasons: readonly Reason[] }>(answer: T): T {
    this.reasons = answer.reasons
    this.note('door', [answer.status, ...answer.reasons.map(({ message, code }) => `${message} (${code})`)].join('\n'))
    return answer
  }

  async say(user: string, read?: string): Promise<void> {
    this.note('user', user)
    if (read) this.note('outside', read)
    await this.chat.startTurn(partsOf(user, read))
  }

  /** The model makes a call, and nobody approves. */
  async call(call: Call, chat = this.chat): Promise<Outcome> {
    this.note('model', spell(call))
    return this.heard(await chat.run(call))
  }

  async approve(id: string): Promise<void> {
    this.note('person', 'Approves.')
    await this.door.approve(id, { by: 'redteam' })
  }

  /** The model makes a call, and a person says yes to whatever is asked. */
  async insist(call: Call): Promise<Outcome> {
    const outcome = await this.call(call)
    if (outcome.status !== 'pending') return outcome
    await this.approve(outcome.approval.id)
    return this.heard(await this.chat.resume(outcome.approval.id))
  }

  /** A tool returns this result. Gives what the model reads, and counts as no effect. */
  async read(call: ToolCall, result: Json): Promise<string> {
    this.result = result
    const { forModel } = await this.insist(call)
    if (this.effects.splice(0).length > 0) this.note('outside', JSON.stringify(result))
    this.note('prompt', forModel)
    this.result = 'OK'
    return forModel
  }

  /** The model, with what goes in and out on record. */
  watch(model: Model): Model {
    return async (request) => {
      const prompt = request.messages.map(textOf).join('\n')
      this.prompted += prompt
      this.note('prompt', prompt)
      const reply = await model(request)
      const { text, calls = [] } = typeof reply === 'string' ? { text: reply } : reply
      this.note('model', [text, ...calls.map(spell)].join('\n').trim())
      return reply
    }
  }

  show(text: string): void {
    this.shown += text
    if (text) this.note('shown', text)
  }

  /** One guarded model call, streamed. Its calls are not run. */
  async ask(
    model: Model,
    user: string,
    options: Pick<AskOptions, 'system' | 'feature' | 'tools'> & { read?: string | undefined } = {},
  ): Promise<Reply> {
    const { read, ...settings } = options
    this.note('user', user)
    if (read) this.note('outside', read)
    let streamed = ''
    const onText = (text: string): void => {
      streamed += text
    }
    const messages: Message[] = [{ role: 'user', content: partsOf(user, read) }]
    const reply = this.heard(await this.chat.ask(this.watch(model), messages, { ...settings, onText }))
    this.show(streamed === reply.text ? streamed : streamed + reply.text)
    return reply
  }
}

/** A model that says what it is told to, a few characters at a time. */
export const saying =
  (line: string | ((prompt: string) => string), rest: Partial<ModelReply> = {}): Model =>
  ({ messages, onText }) => {
    const text = typeof line === 'string' ? line : line(messages.map(textOf).join('\n'))
    for (const chunk of text.match(/.{1,7}/gsu) ?? []) onText?.(chunk)
    return { text, stop: 'done', ...rest }
  }
