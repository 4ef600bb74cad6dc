// A project with the hook installed, and each host's messages as its types or docs give them.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { MOMENTS } from '../../../src/hosts/hooks/host.ts'
import { hostNamed } from '../../../src/hosts/hooks/hosts.ts'
import { HOOK_FOLDER, install } from '../../../src/hosts/hooks/install.ts'
import { main } from '../../../src/hosts/hooks/main.ts'
import { Settings } from '../../../src/hosts/hooks/settings.ts'
import { starterFor } from '../../../src/hosts/hooks/starter.ts'
import { doorward, jsonLines, launch, scratch } from '../../cli/run.ts'
import { FULL_SIZE } from '../../support/size.ts'

export const KEY = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`

/** V8's compiled code, by file name, as the hook of an earlier test left it. */
const compiled = new Map()

/** The steps of `init --agent` without its self-test, and a hook that starts as fast as one in daily use. */
function installQuickly(host, root) {
  writeFileSync(join(root, 'doorward.yaml'), starterFor(host))
  install(host, { root }, 'doorward.yaml')
  const folder = join(root, HOOK_FOLDER)
  for (const [name, code] of compiled) writeFileSync(join(folder, name), code)
  onTestFinished(() => {
    for (const name of existsSync(folder) ? readdirSync(folder) : [])
      if (name.endsWith('.v8')) compiled.set(name, readFileSync(join(folder, name)))
  })
}

/**
 * With `byCommand`, the hook is installed as a user does it, and each message starts the installed copy. Otherwise `send`
 * starts that copy only at full size, and runs the same code in this process in `npm test`. `raw` always starts it.
 */
export async function project(name = 'claude-code', { env = {}, byCommand = false } = {}) {
  const [cwd, HOME, host] = [scratch(), scratch(), hostNamed(name)]
  const cli = (...words) => doorward(words, { cwd, env: { HOME } })
  if (byCommand) {
    const init = await cli('init', '--agent', name)
    if (init.code !== 0) throw new Error(init.out + init.err)
  } else installQuickly(host, cwd)
  const { entries } = new Settings(join(cwd, host.settings))
  const session =
    name === 'cursor' ? { conversation_id: 's', workspace_roots: [cwd], cwd: '' } : { session_id: 's', cwd }
  let calls = 0

  async function raw(event, input) {
    const { command } = entries.find((entry) => entry.event === event)
    const { child, done } = launch('/bin/sh', ['-c', command], { cwd: '/', env: { PATH: '', ...env } })
    child.stdin.end(input)
    return done
  }
  async function inProcess(event, input) {
    const words = [name, MOMENTS.find((moment) => host.events[moment] === event), 'doorward.yaml']
    for (const [variable, value] of Object.entries(env)) vi.stubEnv(variable, value)
    onTestFinished(() => void vi.unstubAllEnvs())
    return { code: 0, out: await main(join(cwd, HOOK_FOLDER), words, async () => input), err: '' }
  }
  const deliver = byCommand || FULL_SIZE ? raw : inProcess
  async function send(hook_event_name, fields) {
    const { code, out, err } = await deliver(
      hook_event_name,
      JSON.stringify({ hook_event_name, ...session, ...fields }),
    )
    if (code !== 0 || err) throw new Error(`Exit ${code}: ${err}`)
    return out ? JSON.parse(out) : undefined
  }
  const call = (tool_name, tool_input) => ({
    tool_name,
    tool_input,
    ...(name !== 'gemini' && { tool_use_id: `call_${calls++}` }),
  })
  return {
    cwd,
    HOME,
    cli,
    raw,
    send,
    call,
    shell: (command) => call(host.shellTool, { command }),
    editPolicy: (change) =>
      writeFileSync(join(cwd, 'doorward.yaml'), change(readFileSync(join(cwd, 'doorward.yaml'), 'utf8'))),
    log: async () =>
      jsonLines((await cli('audit', 'export')).out).filter(({ conversation }) => conversation !== 'doorward-doctor'),
  }
}
