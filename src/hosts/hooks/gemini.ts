// The hook messages of Gemini CLI.
import { join } from 'node:path'
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import { asServerTool, asText, callIn, type Host, inFolder, textAt } from './host.ts'

const SHELL = 'run_shell_command'
/** The shell tool says so in its text when a command failed or has not ended. */
const NOT_PASSED = /^(?:Exit Code: (?!0$)|Signal: |Command (?:is running|moved|was|injection))/m

export const gemini: Host = {
  name: 'gemini',
  title: 'Gemini CLI',
  settings: '.gemini/settings.json',
  userSettings: (home) => join(process.env.GEMINI_CLI_HOME || home, '.gemini/settings.json'),
  events: { prompt: 'BeforeAgent', before: 'BeforeTool', after: 'AfterTool', stop: 'AfterAgent' },
  entry: (command, seconds) => ({ hooks: [{ name: 'doorward', type: 'command', command, timeout: seconds * 1000 }] }),
  shellTool: SHELL,
  editTool: 'replace',
  limits: [
    'Gemini CLI runs project hooks only in a folder that you trust.',
    "A hook's question would override your own deny rules. So the call is refused, with a line that approves it from another terminal.",
    'If the hook hangs past its time-out, Gemini CLI runs the tool.',
    'Files that you attach with @ reach the model without a hook.',
  ],

  startFolder: () => process.env.GEMINI_PROJECT_DIR || process.cwd(),
  session: (payload) => textAt(payload, 'session_id'),
  // The text of attached files follows what the user typed.
  prompt: (payload) => textAt(payload, 'prompt').split('--- Content from referenced files ---')[0],
  call(payload) {
    const call = callIn(payload)
    // Gemini CLI adds this to every tool's arguments. It only orders the calls.
    const { wait_for_previous, ...args } = call.args
    const { server_name, tool_name } = (isObject(payload.mcp_context) ? payload.mcp_context : {}) as JsonObject
    return inFolder(call.tool === SHELL && args.dir_path, asServerTool({ ...call, args }, server_name, tool_name))
  },
  result({ tool_name, tool_response }) {
    const { llmContent: result = null, error } = (isObject(tool_response) ? tool_response : {}) as JsonObject
    const failed = error || (tool_name === SHELL && NOT_PASSED.test(asText(result)))
    return { result: result as Json, error: failed ? 'It did not finish well.' : undefined }
  },
  wasSentBack: (payload) => payload.stop_hook_active === true,
  // A hook's "ask" replaces the decision of Gemini's own policy, even the user's "deny", and no message shows that policy.
  canAsk: () => false,

  decide: (decision, reason) => ({ decision, reason }),
  replace: (output) => ({ decision: 'deny', reason: asText(output) }),
  withhold: (reason) => ({ decision: 'deny', reason }),
  refusePrompt: (reason) => ({ decision: 'deny', reason }),
  sendBack: (reason) => ({ decision: 'deny', reason }),
}
