// The hook messages of Codex, which follows Claude Code's layout.
import { join } from 'node:path'
import type { JsonObject } from '../../base/json.ts'
import { claudeCode } from './claude-code.ts'
import { asText, badPayload, callIn, type Host, inFolder, textAt } from './host.ts'

/** Codex trims each line first, and counts U+0085 as a space. */
const FILE_LINE = /^[\s\u0085]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/s

/** A patch with the files that it names beside it, so that `path` rules can judge them. */
function patchArguments({ command, ...rest }: JsonObject): JsonObject {
  const files = { write: [] as string[], delete: [] as string[] }
  for (const line of String(command).split('\n')) {
    const [, verb, path = ''] = FILE_LINE.exec(line) ?? []
    if (verb) files[verb === 'Delete File' ? 'delete' : 'write'].push(path.trim())
  }
  const named = Object.entries(files).filter(([, paths]) => paths.length > 0)
  if (named.length === 0) throw badPayload('holds a patch that names no file')
  return { ...rest, patch: String(command), ...Object.fromEntries(named) }
}

export const codex: Host = {
  ...claudeCode,
  name: 'codex',
  title: 'Codex',
  settings: '.codex/hooks.json',
  userSettings: (home) => join(process.env.CODEX_HOME || join(home, '.codex'), 'hooks.json'),
  events: { prompt: 'UserPromptSubmit', before: 'PreToolUse', after: 'PostToolUse', stop: 'Stop' },
  editTool: 'apply_patch',
  hidesExitCode: true,
  limits: [
    'Codex skips the hooks until you trust this project and them: start codex here and open /hooks.',
    'A hook cannot ask here. The call is refused, with a line that approves it from another terminal.',
    "Codex 0.153 and older do not tell a hook a command's workdir, so its paths are judged from the wrong folder. Upgrade.",
    'Not every tool passes a hook: web search and typing into a running command may not.',
  ],

  // The message's `cwd` follows each command's `workdir`. The hook itself starts in the session's folder.
  startFolder: () => process.cwd(),
  call(payload) {
    const call = callIn(payload)
    if (call.tool === 'apply_patch') return { ...call, args: patchArguments(call.args) }
    const { workdir, ...args } = call.args
    return call.tool === 'Bash' && typeof workdir === 'string' ? inFolder(workdir, { ...call, args }) : call
  },
  prompt: (payload) => (payload.agent_id ? undefined : textAt(payload, 'prompt')),
  canAsk: () => false,
  replace: (output) => ({ decision: 'block', reason: asText(output) }),
  withhold: (reason) => ({ decision: 'block', reason }),
}
