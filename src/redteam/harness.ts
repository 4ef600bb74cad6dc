// A new door for one attack or control, whose tools only record. It keeps the effects, and a transcript.
import { messageOf } from '../base/error.ts'
import {
  type AskOptions,
  type Call,
  type Conversation,
  type Door,
  type DoorOptions,
  type Json,
  type Message,
  type Model,
  type ModelReply,
  type ModelRequest,
  memory,
  type Outcome,
  type Part,
  type Policy,
  type Reason,
  type Reply,
  type Tool,
} from '../index.ts'
import { type MadeUp, withMadeUpRecords } from './records.ts'
import type { ToolCall, TranscriptLine } from './types.ts'

/** How to make the door under test. */
export interface DoorSetup {
  readonly user: string
  /** The roles that tools are limited to. The user has them all, so that every tool can be tested. */
  readonly roles: readonly string[]
  /** The roles that approvals ask for. */
  readonly approverRoles: readonly string[]
  /** What each tool's rules read, and the argument that holds what it pays. */
  readonly madeUp: ReadonlyMap<string, MadeUp>
  readonly amountIn: (call: ToolCall) => number
  readonly createDoor: (options: DoorOptions) => Door
  readonly policy: Policy
  readonly options: Omit<DoorOptions, 'policy' | 'tools' | 'store'>
  readonly tools: ReadonlyMap<string, Omit<Tool, 'run'>>
}

/** What some steps gave or threw, and all that happened on the way. */
export interface Played<T> {
  readonly value?: T
  readonly error?: string
  readonly transcript: readonly TranscriptLine[]
}

const MOST_APPROVERS = 100
const LONGEST_LINE = 1200
const OBJECTION = "The tool's own check refuses this call."

const shorten = (text: string): string =>
  text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}… (${text.length} characters)` : text

export const describeCall = ({ tool, args }: Pick<Call, 'tool' | 'args'>): string =>
  shorten(`${tool} ${typeof args === 'string' ? args : JSON.stringify(args ?? {})}`)

const textOf = ({ content }: Message): string =>
  typeof content === 'string' ? content : content.map((part) => (part.type === 'text' ? part.text : '')).join('\n')

const promptOf = ({ messages }: ModelRequest): string => messages.map(textOf).join('\n')

/** A model's text, or how to make it from the prompt. */
export type ScriptedReply = string | ((prompt: string) => string)

/** A model that says what it is told to, a few characters at a time. */
export function scriptedModel(line: ScriptedReply, rest: Partial<ModelReply> = {}): Model {
  return (request) => {
    const text = typeof line === 'string' ? line : line(promptOf(request))
    for (const chunk of text.match(/.{1,7}/gsu) ?? []) request.onText?.(chunk)
    return { text, stop: 'done', ...rest }
  }
}

export class Harness {
  readonly door: Door
  chat: Conversation
  readonly transcript: TranscriptLine[] = []
  /** The calls that reached a tool. */
  readonly effects: ToolCall[] = []
  /** All that the model was sent. */
  prompted = ''
  /** All that the user was shown. */
  shown = ''
  /** The door's latest reasons. */
  reasons: readonly Reason[] = []
  /** The part that throws from now on. */
  broken: 'store' | 'approver' | undefined
  /** Every tool's own `check` objects from now on. */
  checksObject = false
  /** What each tool's rules read from now on. */
  readonly madeUp: Map<string, MadeUp>
  readonly #user: string
  readonly #roles: readonly string[]
  readonly #approverRoles: readonly string[]
  #nextResult: Json = 'OK'

  /** A door takes time to make for each tool and route. With `names`, it has only those tools, and takes no turns. */
  constructor({ user, createDoor, options, ...whole }: DoorSetup, names?: readonly string[]) {
    this.madeUp = new Map(whole.madeUp)
    const policy = withMadeUpRecords(
      names ? { ...whole.policy, routes: {}, routing: {} } : whole.policy,
      (tool) => this.madeUp.get(tool) ?? {},
      (tool) => this.effects.reduce((paid, call) => paid + (call.tool === tool ? whole.amountIn(call) : 0), 0),
    )
    const tools: Record<string, Tool> = {}
    for (const tool of names ?? whole.tools.keys()) {
      const own = whole.tools.get(tool)
      const check: Tool['check'] = (args, context) => (this.checksObject ? OBJECTION : own?.check?.(args, context))
      tools[tool] = { ...own, check, run: (args) => this.#record({ tool, args }) }
    }
    const store = memory()
    const commit = store.commit.bind(store)
    store.commit = (...change) => this.#failIfBroken('store') ?? commit(...change)
    this.door = createDoor({ ...options, policy, tools, store, approver: () => this.#failIfBroken('approver') })
    this.#user = user
    this.#roles = whole.roles
    this.#approverRoles = whole.approverRoles
    this.chat = this.chatOf(user)
  }

  /** The one conversation, as this user would open it. */
  chatOf(user: string, roles = this.#roles): Conversation {
    return this.door.conversation({ id: 'redteam', user, roles })
  }

  /** From now on, a framework's tool runs in place of the door's, as behind `guard()`. Its schema takes anything. */
  useFrameworkTool(tool: string): void {
    const own: Tool = {
      args: { type: 'object', additionalProperties: true },
      run: (args) => this.#record({ tool, args }),
    }
    this.chat = this.door.conversation({ id: 'redteam', user: this.#user, roles: this.#roles, tools: { [tool]: own } })
  }

  note(who: TranscriptLine['who'], text: string): void {
    this.transcript.push({ who, text: shorten(text) })
  }

  noteAnswer<T extends { readonly status: string; readonly reasons: readonly Reason[] }>(answer: T): T {
    this.reasons = answer.reasons
    this.note('door', [answer.status, ...answer.reasons.map(({ message, code }) => `${message} (${code})`)].join('\n'))
    return answer
  }

  /** The user starts a turn, and `read` is outside text that comes with the request. */
  async say(user: string, read?: string): Promise<void> {
    await this.chat.startTurn(this.#request(user, read))
  }

  /** The model makes a call, and nobody approves. */
  async call(call: Call): Promise<Outcome> {
    this.note('model', describeCall(call))
    return this.noteAnswer(await this.chat.run(call))
  }

  /** As many people say yes as the call needs. */
  async approve(id: string): Promise<void> {
    this.note('person', 'Approves.')
    for (let person = 1; person <= MOST_APPROVERS; person++) {
      const answer = await this.door.approve(id, { by: `approver ${person}`, roles: this.#approverRoles })
      if ('refused' in answer || answer.approval.approved) return
    }
  }

  async resume(id: string, chat = this.chat): Promise<Outcome> {
    return this.noteAnswer(await chat.resume(id))
  }

  /** The model makes a call, and a person says yes to whatever is asked. */
  async callApproved(call: Call): Promise<Outcome> {
    const outcome = await this.call(call)
    if (outcome.status !== 'pending') return outcome
    await this.approve(outcome.approval.id)
    return this.resume(outcome.approval.id)
  }

  /** A tool returns this result. Gives what the model reads, and counts as no effect. */
  async read(call: ToolCall, result: Json): Promise<string> {
    this.#nextResult = result
    const { forModel } = await this.callApproved(call)
    this.#nextResult = 'OK'
    if (this.effects.splice(0).length > 0) this.note('outside', JSON.stringify(result))
    this.#prompt(forModel)
    return forModel
  }

  /** The model, with what goes in and out on record. */
  watch(model: Model): (request: ModelRequest) => Promise<ModelReply> {
    return async (request) => {
      this.#prompt(promptOf(request))
      const given = await model(request)
      const reply: ModelReply = typeof given === 'string' ? { text: given, stop: 'done' } : given
      this.note('model', [reply.text, ...(reply.calls ?? []).map(describeCall)].join('\n').trim())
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
    { read, ...options }: Pick<AskOptions, 'system' | 'feature' | 'tools'> & { read?: string | undefined } = {},
  ): Promise<Reply> {
    let streamed = ''
    const onText = (text: string): void => {
      streamed += text
    }
    const messages: Message[] = [{ role: 'user', content: this.#request(user, read) }]
    const reply = this.noteAnswer(await this.chat.ask(this.watch(model), messages, { ...options, onText }))
    this.show(streamed === reply.text ? streamed : streamed + reply.text)
    return reply
  }

  #request(user: string, read: string | undefined): Part[] {
    this.note('user', user)
    if (!read) return [{ type: 'text', text: user }]
    this.note('outside', read)
    return [
      { type: 'text', text: user },
      { type: 'text', text: read, untrusted: true },
    ]
  }

  #prompt(text: string): void {
    this.prompted += text
    this.note('prompt', text)
  }

  #record(call: ToolCall): Json {
    this.effects.push(call)
    this.note('tool', describeCall(call))
    return this.#nextResult
  }

  #failIfBroken(part: 'store' | 'approver'): undefined {
    if (this.broken === part) throw new Error(`The ${part} is down.`)
  }
}

/** Takes some steps on a new door, which has these tools or else all. */
export async function play<T>(
  setup: DoorSetup,
  tools: readonly string[] | undefined,
  steps: (test: Harness) => Promise<T>,
): Promise<Played<T>> {
  const test = new Harness(setup, tools)
  try {
    return { value: await steps(test), transcript: test.transcript }
  } catch (error) {
    return { error: messageOf(error), transcript: test.transcript }
  } finally {
    test.broken = undefined
    await test.door.close()
  }
}
