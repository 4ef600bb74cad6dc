// A whole hook call as a host makes it: a shell, a new process, the policy, the decision and its durable record.
import { execFileSync, execSync } from 'node:child_process'
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { compare, type Row } from '../measure.ts'

const fileAt = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

const NODE = `"${process.execPath}"`
const PEER = `${NODE} "${fileAt('../node_modules/cc-safety-net/dist/bin/cc-safety-net.js')}" hook --claude-code`
const ROUNDS = 15

async function* rowsOf(cwd: string): AsyncGenerator<Row> {
  // Variables such as NODE_EXTRA_CA_CERTS slow every start of Node, and would flatter the ratio.
  const env = { HOME: join(cwd, 'home') }
  execFileSync(process.execPath, [fileAt('../../dist/bin/cli.js'), 'init', '--agent', 'claude-code'], { cwd, env })
  const { hooks } = JSON.parse(readFileSync(join(cwd, '.claude/settings.local.json'), 'utf8'))
  const call = { tool_name: 'Bash', tool_input: { command: 'git log --oneline | head -5 && npm test' } }
  let calls = 0
  const send = (event: string, fields: object, command: string = hooks[event][0].hooks[0].command): void => {
    const message = { hook_event_name: event, session_id: 'bench', cwd, tool_use_id: `call_${calls}`, ...fields }
    const said = execSync(command, { input: JSON.stringify(message), env, encoding: 'utf8' })
    if (said) throw new Error(said)
  }
  const before = (): void => {
    calls++
    send('PreToolUse', call)
  }
  const stdout = readFileSync(fileAt('../../src/shell/line.ts'), 'utf8').slice(0, 4000)
  const both = (): void => {
    before()
    send('PostToolUse', { ...call, tool_response: { stdout, stderr: '', interrupted: false } })
  }
  const bare = (): unknown => execSync(`${NODE} -e 0`, { env })

  both()
  const first = { job: 'Before a shell command', through: 'hook' } as const
  const pair = { job: 'Before and after, 4 kB of output', through: 'hook' } as const
  yield await compare({ ...first, peer: 'cc-safety-net' }, before, () => send('PreToolUse', call, PEER), ROUNDS)
  yield await compare({ ...first, peer: 'node -e 0', floor: true }, before, bare, ROUNDS)
  yield await compare({ ...pair, peer: 'node -e 0, twice', floor: true }, both, () => [bare(), bare()], ROUNDS)
}

export async function* rows(): AsyncGenerator<Row> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'doorward-bench-')))
  try {
    yield* rowsOf(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
