import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { launch } from './run.ts'

const hasScript = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '')

const PROGRAM = `
  const { terminalApprover } = await import(process.env.MODULE)
  const approver = terminalApprover({ by: 'ops', roles: ['manager'] })
  const approvers = JSON.parse(process.env.APPROVERS ?? '{}')
  const stop = new AbortController()
  const approval = (tool) => ({ id: 'a1', tool, user: 'u1', conversation: 'c1', origins: [], summary: 'Do it', request: [], reasons: [], records: [], approvedBy: [], approvers: approvers[tool] ?? [], expiresAt: 'soon', args: { n: 1 }, display: '{"n": 1}' })
  process.on('SIGUSR2', () => stop.abort())
  console.log('pid ' + process.pid + ' ready')
  const answers = await Promise.all(['first', 'second'].map((tool) => approver(approval(tool), { signal: stop.signal })))
  console.log('answers', JSON.stringify(answers))`

const env = { NODE: process.execPath, MODULE: resolve('dist/terminal.js'), PROGRAM }

test('with no terminal there is no answer, whatever standard input says', async () => {
  const { child, done } = launch(process.execPath, ['--input-type=module', '-e', PROGRAM], { env })
  child.stdin.end('y\ny\n')
  expect((await done).out).toContain('answers [null,null]')
})

describe.skipIf(!hasScript)('on a terminal', () => {
  function open(more) {
    const session = launch('script', ['-qec', '"$NODE" --input-type=module -e "$PROGRAM" < /dev/null', '/dev/null'], {
      env: { ...env, ...more },
    })
    const answer = async (prompt, keys) => {
      await session.sees(prompt)
      session.child.stdin.write(keys)
    }
    const answers = async () => JSON.parse(/answers (.*)/.exec((await session.done).out)[1])
    return { ...session, answer, answers }
  }

  test('asks one at a time, and ignores keys typed ahead', async () => {
    const { child, answer, answers } = open()
    child.stdin.write('y\ny\n')
    await answer('Run it?', 'n\r')
    await answer('Why not?', 'Not today\r')
    await answer('Run it?', 'YES\r')
    expect(await answers()).toEqual([
      { approve: false, by: 'ops', reason: 'Not today' },
      { approve: true, by: 'ops', roles: ['manager'] },
    ])
  })

  test('asks only if a yes would count, and says who else is needed', async () => {
    const needs = (role) => [{ roles: [role], count: 2, self: false }]
    const { answer, answers, sees } = open({
      APPROVERS: JSON.stringify({ first: needs('owner'), second: needs('manager') }),
    })
    await answer('Run it?', 'y\r')
    await sees('It will not run yet: it also needs 1 person with the role manager')
    expect(await answers()).toEqual([null, { approve: true, by: 'ops', roles: ['manager'] }])
  })

  test('an edit is shown and confirmed, and Ctrl-D is no answer', async () => {
    const { answer, answers, sees } = open()
    await answer('Run it?', 'e\r')
    await answer('Arguments:', '\x15{"n": 2, "n": 3}\r')
    await sees('twice')
    await answer('Run it?', 'e\r')
    await answer('Arguments:', '\x15{"n": 2}\r')
    await answer('Run it?', 'y\r')
    await answer('second', '\x04')
    expect(await answers()).toEqual([{ approve: true, by: 'ops', roles: ['manager'], args: { n: 2 } }, null])
  })

  test('the signal closes the prompt and those that wait behind it', async () => {
    const { child, sees, answers } = open()
    let screen = ''
    child.stdout.on('data', (text) => (screen += text))
    await sees('Run it?')
    process.kill(Number(/pid (\d+)/.exec(screen)[1]), 'SIGUSR2')
    expect(await answers()).toEqual([null, null])
    expect(screen).not.toContain('second')
  })
})
