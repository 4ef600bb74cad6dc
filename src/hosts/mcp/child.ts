// A server that runs as a child process. The SDK's own transport ends only that process, and does not say how it died.
import type { ChildProcess, ChildProcessByStdio } from 'node:child_process'
import type { Readable, Writable } from 'node:stream'
import { setTimeout } from 'node:timers/promises'
import spawn from 'cross-spawn'
import type { CommandConfig } from './config.ts'
import { LineTransport } from './lines.ts'

const GRACE_MS = 700
/** A process group of its own, so that whatever a launcher such as npx starts can be ended with it. */
const HAS_PROCESS_GROUPS = process.platform !== 'win32'

/** Ends a group once this process is gone, even if it was killed and could run no code: its end of the pipe closes. */
function killGroupOnExit(group: number): ChildProcess {
  const script = `read -r _; kill -s KILL -- -${group}`
  const watcher = spawn('/bin/sh', ['-c', script], { env: {}, stdio: ['pipe', 'ignore', 'ignore'], detached: true })
  return watcher.on('error', () => {})
}

/** The process starts at once. What it prints waits for `start`. */
export class ChildTransport extends LineTransport {
  readonly #process: ChildProcessByStdio<Writable, Readable, null>
  readonly #closed: Promise<void>
  #isOpen = true

  constructor({ command, args, env, cwd }: CommandConfig) {
    const options = { env, cwd, detached: HAS_PROCESS_GROUPS, windowsHide: true }
    const child = spawn.spawn(command, args, { ...options, stdio: ['pipe', 'pipe', 'inherit'] })
    super(child.stdout, child.stdin)
    this.#process = child
    const kill = (): void => this.#signal('SIGKILL')
    const watcher = HAS_PROCESS_GROUPS && child.pid ? killGroupOnExit(child.pid) : undefined
    process.once('exit', kill)
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      this.failure ??= `could not be started (${code === 'ENOENT' ? `there is no command ${command}` : code})`
    })
    child.on('exit', (code, signal) => {
      this.failure ??= signal ? `was ended by ${signal}` : `exited with code ${code}`
      kill()
    })
    this.#closed = new Promise((closed) => child.on('close', closed)).then(() => {
      process.off('exit', kill)
      watcher?.kill('SIGKILL')
      this.#isOpen = false
      this.onclose?.()
    })
  }

  override async start(): Promise<void> {
    if (this.failure) throw new Error(this.failure)
    await super.start()
  }

  #signal(signal: NodeJS.Signals): void {
    const { pid } = this.#process
    try {
      if (pid && this.#isOpen) process.kill(HAS_PROCESS_GROUPS ? -pid : pid, signal)
    } catch {
      // It is already gone.
    }
  }

  override async close(): Promise<void> {
    this.#process.stdin.end()
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      await Promise.race([this.#closed, setTimeout(GRACE_MS, undefined, { ref: false })])
      this.#signal(signal)
    }
    await super.close()
    await this.#closed
  }
}
