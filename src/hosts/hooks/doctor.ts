// Proves an installed hook by starting it as its host would. No command that it is shown is ever run.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { shellWord } from '../command.ts'
import { HOOK_TIMEOUT_SECONDS, type Host, MOMENTS } from './host.ts'
import { HOOK_FOLDER, type InstallScope, initCommand, packagedHook } from './install.ts'
import { Settings } from './settings.ts'

export interface DoctorFinding {
  readonly ok: boolean
  readonly text: string
}

const SESSION = 'doorward-doctor'

/** `folder` is where the agent would be started. */
export function checkInstall(host: Host, scope: InstallScope, folder: string): DoctorFinding[] {
  const { root, isUser } = scope
  const again = `Run: ${initCommand(host, scope)}`
  const file = isUser ? host.userSettings(root) : host.settings
  const settings = new Settings(resolve(root, file))
  const commandAt = (event?: string): string | undefined => settings.entries.find((one) => one.event === event)?.command
  const missing = MOMENTS.flatMap((moment) => host.events[moment] ?? []).filter((event) => !commandAt(event))
  const command = commandAt(host.events.before)
  if (!command || missing.length > 0)
    return [{ ok: false, text: `${file} has no hook for ${missing.join(', ')}. ${again}` }]
  if (settings.value.disableAllHooks === true)
    return [{ ok: false, text: `${file} sets disableAllHooks. Remove that setting.` }]
  const copy = join(root, HOOK_FOLDER, 'main.cjs')
  if (!command.includes(shellWord(join(root, HOOK_FOLDER, 'launch.cjs'))) || !existsSync(copy))
    return [{ ok: false, text: `The hook is not where its command says: the project was moved or cleaned. ${again}` }]

  const blocks = (input: string, expected: RegExp, text: string): DoctorFinding => {
    // A project's hook must work from any folder, and every hook with no PATH.
    // In a report, the probe must not pass for something that the agent tried.
    const env = {
      ...process.env,
      DOORWARD_USER: SESSION,
      PATH: '',
      CLAUDE_PROJECT_DIR: folder,
      GEMINI_PROJECT_DIR: folder,
    }
    const cwd = isUser ? folder : tmpdir()
    const options = { shell: true, input, cwd, env, timeout: HOOK_TIMEOUT_SECONDS * 1000, encoding: 'utf8' } as const
    const { stdout, stderr } = spawnSync(command, options)
    if (stdout.includes('"deny"') && expected.test(stdout)) return { ok: true, text }
    const cause = /cannot decide: (.*?)\\nTell the user/.exec(stdout)?.[1] ?? (stdout || stderr).trim().slice(0, 500)
    return {
      ok: false,
      text: `${text}: no. ${cause || `Either the policy has mode: observe, which blocks nothing, or it needs a shell rule on ${host.shellTool}.`}`,
    }
  }
  const selfApproval = JSON.stringify({
    hook_event_name: host.events.before,
    session_id: SESSION,
    conversation_id: SESSION,
    cwd: folder,
    workspace_roots: [folder],
    tool_name: host.shellTool,
    tool_input: { command: 'git status && doorward approve 0000' },
  })
  const current = readFileSync(copy).equals(readFileSync(join(packagedHook(), 'main.cjs')))
  return [
    { ok: true, text: `The hook is in ${file}` },
    { ok: current, text: current ? 'It is this version of Doorward' : `It is another version of Doorward. ${again}` },
    blocks(
      selfApproval,
      /Nothing ran\. command/,
      'It loads the policy, and blocks and logs an agent that approves itself',
    ),
    blocks('{', /cannot decide/, 'It blocks when it cannot read a message'),
  ]
}
