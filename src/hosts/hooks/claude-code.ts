// The hook messages of Claude Code.
import { join } from 'node:path'
import { isObject } from '../../base/json.ts'
import { callIn, type Host, optionalText, textAt, UNPROVEN } from './host.ts'

export const claudeCode: Host = {
  name: 'claude-code',
  title: 'Claude Code',
  // The command holds this machine's paths, so it goes in the file that is not shared.
  settings: '.claude/settings.local.json',
  userSettings: (home) => join(process.env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
  events: {
    prompt: 'UserPromptSubmit',
    before: 'PreToolUse',
    after: 'PostToolUse',
    failed: 'PostToolUseFailure',
    stop: 'Stop',
  },
  entry: (command, timeout, strict) => ({
    hooks: [{ type: 'command', command, timeout, ...(strict && { onFailure: 'block' }) }],
  }),
  shellTool: 'Bash',
  editTool: 'Edit',
  limits: [
    'The output of a command that fails, or that Monitor watches, cannot be masked.',
    'Files that you attach with @ reach the model without a hook.',
    'With no terminal (claude -p), a call that asks is refused.',
  ],

  startFolder: () => process.env.CLAUDE_PROJECT_DIR || process.cwd(),
  session: (payload) => textAt(payload, 'session_id'),
  prompt(payload) {
    const { source, agent_id } = payload
    const prompt = textAt(payload, 'prompt')
    // Notices from background tasks arrive as prompts. Versions that name no source wrap them in a tag.
    const typed = source === undefined ? !/^\s*<[a-z-]+[ >]/.test(prompt) : source === 'user' || source === 'sdk'
    return typed && !agent_id ? prompt : undefined
  },
  call(payload) {
    const call = callIn(payload)
    if (call.tool !== 'Monitor' || call.args.command === undefined) return call
    // It runs a shell command in the background, so the one list of allowed commands serves both tools.
    const { timeout_ms, persistent, ...args } = call.args
    return { ...call, alias: { tool: 'Bash', args } }
  },
  result({ tool_name, tool_input: input, tool_response: result, error }) {
    if (result === undefined) return { error: optionalText(error) ?? '' }
    // It reports exit code 1 of some programs, such as diff, as a success with an interpretation.
    const unfinished =
      (isObject(result) && (result.backgroundTaskId || result.interrupted || result.returnCodeInterpretation)) ||
      (isObject(input) && input.run_in_background) ||
      tool_name === 'Monitor'
    return { result, error: unfinished ? UNPROVEN : undefined }
  },
  wasSentBack: (payload) => payload.stop_hook_active === true,
  canAsk: (payload) => payload.permission_mode !== 'dontAsk',

  decide: (permissionDecision, permissionDecisionReason) => ({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
  }),
  replace: (updatedToolOutput) => ({ hookSpecificOutput: { hookEventName: 'PostToolUse', updatedToolOutput } }),
  // It would ignore a replacement of the wrong shape, and show the model the original.
  withhold: (stopReason) => ({ continue: false, stopReason }),
  refusePrompt: (reason) => ({ decision: 'block', reason }),
  sendBack: (reason) => ({ decision: 'block', reason }),
}
