// The tools that a client offers its model, and runs itself.

import { DoorwardError } from '../../base/error.ts'
import { isObject, type JsonObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import type { Conversation, ConversationOptions, Door } from '../../chat/door.ts'
import type { Tool } from '../../door/types.ts'
import { isHiddenFrom } from '../../policy/mode.ts'
import { HttpError } from '../http/error.ts'
import { asText, type OfferedTool, objectOf, objectsIn, type Translator } from './translator.ts'

export class ClientTools {
  /** Those that the model is told of, by name. */
  readonly shown = new Map<string, OfferedTool>()
  /** The names or types of those that the policy does not list, and of those that the provider would run. */
  readonly unlisted: string[] = []
  /** The request without the other tools. */
  readonly body: JsonObject

  constructor({ policy }: Door, api: Translator, body: JsonObject, roles: readonly string[] | undefined) {
    const given = objectsIn(body.tools ?? [], 'tools')
    const tools = given.filter((wire) => {
      const tool = api.toolOf(wire)
      const entry = typeof tool.name === 'string' ? policy.tool(tool.name) : undefined
      if (!entry) this.unlisted.push(asText(tool.name ?? wire.name ?? wire.type))
      return entry && !isHiddenFrom(policy, String(tool.name), roles) && this.shown.set(String(tool.name), tool)
    })
    // Providers refuse these fields in a request that has no tools.
    const { tools: _, tool_choice, parallel_tool_calls, ...rest } = body
    this.body = tools.length === given.length ? body : tools.length > 0 ? { ...body, tools } : rest
  }

  /** A model that must call one tool, and is not told of it, would answer with something that the client cannot use. */
  requireChosen({ tool_choice }: JsonObject): void {
    const { name = objectOf(objectOf(tool_choice).function).name } = objectOf(tool_choice)
    if (typeof name === 'string' && !this.shown.has(name))
      throw new HttpError(
        400,
        'unknown-tool',
        `\`tool_choice\` names ${quoted(name)}, which the policy does not allow here.`,
      )
  }

  /** The conversation for a model call. It needs only the names, and compiling every schema at each request would be slow. */
  forModel(door: Door, who: ConversationOptions): Conversation {
    const others = [...this.shown.keys()].filter((name) => !door.tools.some((tool) => tool.name === name))
    const tools = Object.fromEntries(others.map((name): [string, Tool] => [name, { external: true }]))
    return door.conversation(others.length > 0 ? { ...who, tools } : who)
  }

  /** The conversation for a call. If the client's schema cannot be enforced, only the arguments that the policy lists pass. */
  forCall(door: Door, who: ConversationOptions, name: string): Conversation {
    const args = this.shown.get(name)?.parameters
    try {
      if (isObject(args)) return door.conversation({ ...who, tools: { [name]: { external: true, args } } })
    } catch (error) {
      if (!(error instanceof DoorwardError && error.code === 'bad-tool')) throw error
    }
    return this.forModel(door, who)
  }
}
