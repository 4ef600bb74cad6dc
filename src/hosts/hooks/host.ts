// The interface that each coding agent's file implements. Those files translate messages, and decide nothing.
import { resolve } from 'node:path'
import { DoorwardError } from '../../base/error.ts'
import { isObject, type Json, type JsonObject } from '../../base/json.ts'

/**
 * The moments at which a hook is called: the user sends a prompt, a tool is about to run, it has run, it has failed,
 * or the agent wants to stop.
 */
export const MOMENTS = ['prompt', 'before', 'after', 'failed', 'stop'] as const
export type Moment = (typeof MOMENTS)[number]

/** What marks a command in a host's settings as Doorward's. */
export const HOOK_COMMAND = /\.doorward[\\/]+hook[\\/]+launch\.cjs/

/** The time-out that the host is given. */
export const HOOK_TIMEOUT_SECONDS = 30

/** The error of a call that did not fail, but that cannot count as a passed step. */
export const UNPROVEN = 'No sign that it passed.'

export interface HostCall {
  readonly tool: string
  readonly args: JsonObject
  /** The same before and after the call. */
  readonly handle: string
  readonly cwd: string | undefined
  /** The call as another tool's, which is judged in its place if the policy lists only that one. */
  readonly alias?: Pick<HostCall, 'tool' | 'args'> | undefined
}

export interface HostResult {
  readonly result?: Json | undefined
  /** Set unless the tool is known to have finished well. */
  readonly error?: string | undefined
}

export interface Host {
  readonly name: string
  readonly title: string
  /** The file in which it keeps a project's hooks. */
  readonly settings: string
  /** Where it keeps the hooks for all of a user's projects. */
  userSettings(home: string): string
  /** The host's own name for each moment that it has a hook for. */
  readonly events: Readonly<Partial<Record<Moment, string>>>
  /** What a settings file needs beside its hooks. */
  readonly preamble?: JsonObject
  /** One item of an event's list. With `strict`, the host must block if the command fails. */
  entry(command: string, seconds: number, strict: boolean): JsonObject
  readonly shellTool: string
  readonly editTool: string
  /** The host does not show a command's exit code, so a `finish` step must print a word when it passes. */
  readonly hidesExitCode?: true
  /** What it cannot enforce, or the user must still do. */
  readonly limits: readonly string[]

  /** The folder in which the user started the agent. The agent cannot move it, as it can a call's `cwd`. */
  startFolder(payload: JsonObject): string
  session(payload: JsonObject): string
  /** The user's own words. Nothing, if a machine wrote the prompt. */
  prompt(payload: JsonObject): string | undefined
  call(payload: JsonObject): HostCall
  result(payload: JsonObject): HostResult
  /** Whether a hook has already sent the agent back to work in this turn. */
  wasSentBack(payload: JsonObject): boolean
  canAsk(payload: JsonObject): boolean

  /** The reply that means no objection, for a host that needs some output. */
  readonly noObjection?: JsonObject
  decide(verdict: 'ask' | 'deny', reason: string): JsonObject
  /** The reply that makes the model read this in place of a tool's output. */
  replace(output: Json): JsonObject
  /** The reply that keeps an output from the model when its shape is not known. */
  withhold(reason: string): JsonObject
  refusePrompt(reason: string): JsonObject
  sendBack(reason: string): JsonObject
}

export const badPayload = (problem: string): DoorwardError =>
  new DoorwardError('bad-payload', `The host's message ${problem}.`)

export function textAt(payload: JsonObject, key: string): string {
  const value = payload[key]
  if (typeof value === 'string') return value
  throw badPayload(`has no text under "${key}"`)
}

export const optionalText = (value: Json | undefined): string | undefined =>
  (typeof value === 'string' && value) || undefined

export const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value))

/** The call in the folder that one of its arguments names. */
export function inFolder(folder: Json | undefined, call: HostCall): HostCall {
  const path = optionalText(folder)
  return path ? { ...call, cwd: resolve(call.cwd ?? '', path) } : call
}

/**
 * A call to an MCP server, under the name that `init --mcp` lists it by: `notes/read_file`.
 * Doorward's own proxy has put the server's name before the tool's once already.
 */
export function asServerTool(call: HostCall, server: Json | undefined, tool: Json | undefined): HostCall {
  if (typeof server !== 'string' || typeof tool !== 'string') return call
  const isFromProxy = server === 'doorward' || tool.startsWith(`${server}__`)
  const name = isFromProxy && tool.includes('__') ? tool.replace('__', '/') : `${server}/${tool}`
  return { ...call, alias: { tool: name, args: call.args } }
}

/** The fields that most hosts share. */
export function callIn(payload: JsonObject): HostCall {
  const tool = textAt(payload, 'tool_name')
  const { tool_input: args = {} } = payload
  if (!isObject(args)) throw badPayload('has no object under "tool_input"')
  const handle = optionalText(payload.tool_use_id) ?? JSON.stringify([tool, args])
  const [, server, own] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? []
  return asServerTool({ tool, args: args as JsonObject, handle, cwd: optionalText(payload.cwd) }, server, own)
}
