import { fork } from 'node:child_process'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import { TOOLS } from './policy.ts'

/** A door on `file` in a process of its own. `ask` calls one of worker.mjs's commands; it gives nothing if that dies. */
export async function startWorker(file) {
  const child = fork(new URL('worker.mjs', import.meta.url), [file, JSON.stringify(TOOLS)], { execArgv: [] })
  const ended = once(child, 'exit').then(([, signal]) => signal)
  const next = () => Promise.race([once(child, 'message').then(([{ answer }]) => answer), ended.then(() => {})])
  const kill = () => {
    child.kill('SIGKILL')
    return ended
  }
  onTestFinished(kill)
  await next()
  const ask = (command, ...args) => {
    child.send({ command, args })
    return next()
  }
  return { pid: child.pid, ask, kill, ended }
}
