// A whole hook call as a host makes it: a shell, a new process, the policy, the decision and its durable record.
import { execFileSync, execSync } from 'node:child_process'
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { compare, type Row } from '../measure.ts'

const built = (name: string): string => fileURLToPath(new URL(`../../dist/${name}`, import.meta.url))

/** Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, and would flatter the ratio. */
const env = {}

async function* rowsOf(cwd: string): AsyncGenerator<Row> {
  execFileSync(process.execPath, [built('cli.js'), 'init', '--agent', 'claude-code'], { cwd })
  const { hooks } = JSON.parse(readFileSync(join(cwd, '.claude/settings.local.json'), 'utf8'))
  const send = (hook_event_name: string, fields: object): void => {
    const input = JSON.stringify({ hook_event_name, session_id: 'bench', cwd, ...fields })
    const said = execSync(hooks[hook_event_name][0].hooks[0].command, { input, env, encoding: 'utf8' })
    if (said) throw new Error(said)
  }
  const call = { tool_name: 'Bash', tool_input: { command: 'git log --oneline | head -5 && npm test' } }
  let calls = 0
  const before = (): void => send('PreToolUse', { ...call, tool_use_id: `call_${++calls}` })
  const stdout = readFileSync(new URL('../../src/door/call/run.ts', import.meta.url), 'utf8').slice(0, 4000)
  const both = (): void => {
    before()
    send('PostToolUse', {
      ...call,
      tool_use_id: `call_${calls}`,
      tool_response: { stdout, stderr: '', interrupted: false },
    })
  }
  const bare = (): unknown => execSync(`"${process.execPath}" -e 0`, { env })
  const load = (): unknown => execSync(`"${process.execPath}" "${built('index.js')}"`, { env })

  both()
  yield await compare('hook, before a shell command', before, 'node -e 0', bare)
  yield await compare('hook, before and after, 4 KB of output', both, 'node -e 0, twice', () => [bare(), bare()])
  yield await compare('starting Node with the root entry', load, 'node -e 0', bare)
}

export async function* rows(): AsyncGenerator<Row> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'doorward-bench-')))
  try {
    yield* rowsOf(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
