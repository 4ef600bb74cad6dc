// The hook messages of Cursor.
import { join } from 'node:path'
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import { callIn, type Host, inFolder, optionalText, textAt } from './host.ts'

/** Cursor sends some values as JSON text. */
function parseIfText(value: Json = null): Json {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value
  } catch {
    return value
  }
}

const workspaceOf = (payload: JsonObject): string | undefined => optionalText([payload.workspace_roots ?? []].flat()[0])

/** Cursor also runs the hooks in Claude Code's settings, and sends them its own messages. */
export const isFromCursor = ({ hook_event_name: event }: JsonObject): boolean =>
  Object.values(cursor.events).includes(event as string)

export const cursor: Host = {
  name: 'cursor',
  title: 'Cursor',
  settings: '.cursor/hooks.json',
  userSettings: (home) => join(home, '.cursor/hooks.json'),
  events: {
    prompt: 'beforeSubmitPrompt',
    before: 'preToolUse',
    after: 'postToolUse',
    failed: 'postToolUseFailure',
    stop: 'stop',
  },
  preamble: { version: 1 },
  entry: (command, timeout, strict) => ({ command, timeout, ...(strict && { failClosed: true }) }),
  shellTool: 'Shell',
  editTool: 'Write',
  limits: [
    'A hook cannot ask here. The call is refused, with a line that approves it from another terminal.',
    'Only the output of MCP tools can be masked. Shell output and files reach the model as they are.',
    'Tab completion and files that you attach pass no hook.',
  ],

  startFolder: (payload) => workspaceOf(payload) ?? process.cwd(),
  session: (payload) => textAt(payload, 'conversation_id'),
  prompt: (payload) => textAt(payload, 'prompt'),
  call(payload) {
    const call = callIn({ ...payload, tool_input: parseIfText(payload.tool_input ?? {}) })
    const placed = { ...call, cwd: call.cwd ?? workspaceOf(payload) }
    if (call.tool !== 'Shell') return placed
    // A policy that was written for Claude Code has its shell rule under that host's name for the tool.
    const { working_directory, cwd, ...args } = call.args
    return inFolder(working_directory || cwd, { ...placed, alias: { tool: 'Bash', args } })
  },
  result({ tool_name, tool_output, error_message }) {
    if (tool_output === undefined) return { error: optionalText(error_message) ?? '' }
    const result = parseIfText(tool_output)
    const failed = tool_name === 'Shell' && !(isObject(result) && result.exitCode === 0)
    return { result, error: failed ? 'It did not exit with 0.' : undefined }
  },
  wasSentBack: (payload) => Number(payload.loop_count) > 0,
  canAsk: () => false,

  // With failClosed, no output at all counts as a failure.
  noObjection: {},
  decide: (permission, reason) => ({ permission, user_message: reason, agent_message: reason }),
  replace: (output) => ({ updated_mcp_tool_output: output }),
  withhold: (reason) => ({ updated_mcp_tool_output: reason }),
  refusePrompt: (reason) => ({ continue: false, user_message: reason }),
  sendBack: (reason) => ({ followup_message: reason }),
}
