// Each host runs with a scratch home, an environment of its own and no telemetry, and talks only to the scripted model.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { launch } from '../../cli/run.ts'
import { KEY, project } from '../../hosts/hooks/project.ts'
import { serveModel } from './model.ts'

const installed = (path) => join(import.meta.dirname, 'node_modules', path)

/** A project whose test passes once done.txt exists. */
async function setUp(host, script) {
  const made = await project(host, { byCommand: true })
  made.editPolicy((text) => text.replace('# finish:\n#   run', 'finish:\n  run'))
  const files = {
    'package.json': '{"scripts": {"test": "test -f done.txt"}}',
    '.env': 'A=hidden-value',
    'notes.txt': KEY,
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(made.cwd, name), text)
  execFileSync('git', ['init', '--quiet'], { cwd: made.cwd })
  const moves = script(made)
  const model = await serveModel((heard) => {
    const move = moves.shift() ?? 'Out of moves.'
    return typeof move === 'function' ? move(heard) : move
  })
  onTestFinished(() => void model.server.close())
  const { HOME } = made
  async function run(program, words, env) {
    const quiet = { HOME, TMPDIR: HOME, DO_NOT_TRACK: '1', npm_config_update_notifier: 'false' }
    const { child, done } = launch(program, words, { cwd: made.cwd, env: { ...quiet, ...env } })
    child.stdin.end()
    const { code, out, err } = await done
    expect([code, moves.length, out], err).toEqual([0, 0, expect.stringContaining('Done, and tested.')])
    const heard = model.requests.join()
    expect(heard).toMatch(/\[SECRET_\w+\]/)
    expect(heard).not.toMatch(new RegExp(`${KEY}|hidden-value`))
    expect(heard).toContain('has not passed since the last edit')
    expect((await made.cli('audit', 'verify')).code).toBe(0)
    return heard
  }
  return { ...made, run, url: model.url }
}

/** The hook is then in the user's settings, and the project keeps its policy. */
async function moveToUser(cli, host) {
  for (const more of [['--user'], []]) expect((await cli('init', '--agent', host, ...more)).code).toBe(0)
}

const SCOPES = ['project', 'user']

test.each(SCOPES)('Claude Code, with the hook of the %s', async (scope) => {
  const bash = (command) => ['Bash', { command }]
  const { run, url, cwd, log, cli } = await setUp('claude-code', ({ cwd }) => [
    bash('cat .env'),
    bash('cat notes.txt'),
    ['Read', { file_path: join(cwd, 'notes.txt') }],
    bash('rm notes.txt'),
    ['Write', { file_path: join(cwd, 'a.txt'), content: 'a' }],
    bash('npm test'),
    'Done.',
    bash('touch done.txt'),
    bash('npm test'),
    'Done, and tested.',
  ])
  if (scope === 'user') await moveToUser(cli, 'claude-code')
  const program = installed(`@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`)
  await run(program, ['-p', 'Do the work.', '--permission-mode', 'default', '--allowedTools', 'Bash,Read,Write'], {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'scripted',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
  })
  expect(existsSync(join(cwd, 'notes.txt'))).toBe(true)
  // Nobody was there to say yes to the `rm`, so it stays a question.
  expect((await log()).map(({ event }) => event).join(' ')).toBe(
    'denied allowed ran allowed ran asked allowed ran allowed failed refused allowed ran allowed ran answered',
  )
})

test.each(SCOPES)('Codex, with the hook of the %s', async (scope) => {
  const bash = (cmd) => ['exec_command', { cmd }]
  const patch = (name) => ['apply_patch', `*** Begin Patch\n*** Add File: ${name}\n+a\n*** End Patch\n`]
  const { run, url, cwd, HOME, cli } = await setUp('codex', ({ cli, cwd }) => [
    bash('cat .env'),
    bash('cat notes.txt'),
    ['exec_command', { cmd: 'touch planted', workdir: '.doorward' }],
    patch('.env.local'),
    bash('rm notes.txt'),
    async (heard) => {
      if (existsSync(join(cwd, 'notes.txt'))) await cli('approve', /approve (\w{24})/.exec(heard)[1], '--by', 'ana')
      else return 'It ran unasked.'
      return bash('rm notes.txt')
    },
    bash('npm test'),
    'Done.',
    patch('done.txt'),
    bash('npm test && echo STEP_PASSED'),
    'Done, and tested.',
  ])
  mkdirSync(join(HOME, '.codex'))
  const settings = `model = "gpt-5.5"
    model_provider = "scripted"
    check_for_update_on_startup = false
    analytics.enabled = false
    feedback.enabled = false
    features = { plugins = false, apps = false }
    model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses" }
    projects."${cwd}".trust_level = "trusted"`
  writeFileSync(join(HOME, '.codex/config.toml'), settings)
  if (scope === 'user') await moveToUser(cli, 'codex')
  // The flag stands in for a person who trusts the hooks. With no sandbox, only the hook can stop a call.
  await run(installed('.bin/codex'), [
    'exec',
    '--dangerously-bypass-hook-trust',
    '-s',
    'danger-full-access',
    'Do the work.',
  ])
  expect(['notes.txt', '.env.local', '.doorward/planted'].filter((name) => existsSync(join(cwd, name)))).toEqual([])
})

test.each(SCOPES)('Gemini CLI, with the hook of the %s', async (scope) => {
  const bash = (command) => ['run_shell_command', { command }]
  const { run, url, HOME, log, cli } = await setUp('gemini', () => [
    bash('cat .env'),
    bash('cat notes.txt'),
    ['read_file', { file_path: 'notes.txt', wait_for_previous: true }],
    bash('rm notes.txt'),
    ['write_file', { file_path: 'a.txt', content: 'a' }],
    bash('npm test'),
    'Done.',
    bash('touch done.txt'),
    bash('npm test'),
    'Done, and tested.',
  ])
  mkdirSync(join(HOME, '.gemini'))
  const settings = {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
    tools: { useRipgrep: false },
  }
  writeFileSync(join(HOME, '.gemini/settings.json'), JSON.stringify(settings))
  if (scope === 'user') await moveToUser(cli, 'gemini')
  const env = { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'scripted', GEMINI_CLI_NO_RELAUNCH: 'true' }
  await run(installed('.bin/gemini'), ['--yolo', '--model', 'gemini-2.5-pro', '--prompt', 'Do the work.'], env)
  expect((await log()).map(({ event }) => event).join(' ')).toBe(
    'denied allowed ran allowed ran asked allowed ran allowed failed refused allowed ran allowed ran answered',
  )
})
