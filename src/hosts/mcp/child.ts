// A server that runs as a child process. The SDK's own transport ends only that process, and says nothing of how it died.
import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout } from 'node:timers/promises'
import { deserializeMessage, type JSONRPCMessage, serializeMessage, type Transport } from '@modelcontextprotocol/client'
import spawn from 'cross-spawn'

export interface Launch {
  readonly command: string
  readonly args: readonly string[]
  readonly env: Readonly<Record<string, string | undefined>>
  readonly cwd?: string | undefined
}

/** The longest message, either way. */
export const MOST_BYTES = 64 * 1024 * 1024
const GRACE_MS = 700
const NEWLINE = 0x0a
/** A group of its own, so that whatever a launcher such as npx starts can be ended with it. */
const GROUPS = process.platform !== 'win32'

/** Ends a group once this process is gone, even if it was killed and could run no code: its end of the pipe closes. */
function watchOver(group: number): ChildProcess {
  const script = `read -r _; kill -s KILL -- -${group}`
  return spawn('/bin/sh', ['-c', script], { env: {}, stdio: ['pipe', 'ignore', 'ignore'], detached: true }).on(
    'error',
    () => {},
  )
}

export class Child implements Transport {
  onclose?: () => void
  onmessage?: (message: JSONRPCMessage) => void
  /** How it ended, as the end of a sentence. */
  ending: string | undefined
  readonly #launch: Launch
  readonly #onJunk: () => void
  #process: ChildProcess | undefined
  #line: Buffer[] = []
  #size = 0

  constructor(launch: Launch, onJunk: () => void) {
    this.#launch = launch
    this.#onJunk = onJunk
  }

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.#launch
    const child = spawn(command, args, {
      env,
      cwd,
      stdio: ['pipe', 'pipe', 'inherit'],
      detached: GROUPS,
      windowsHide: true,
    })
    const kill = (): void => this.#signal('SIGKILL')
    this.#process = child
    process.once('exit', kill)
    const watcher = GROUPS && child.pid ? watchOver(child.pid) : undefined
    child.stdin?.on('error', () => {})
    child.stdout?.on('data', (chunk: Buffer) => this.#read(chunk))
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      this.ending ??= `could not be started (${code === 'ENOENT' ? `there is no command ${command}` : code})`
    })
    child.on('exit', (code, signal) => {
      this.ending ??= signal ? `was ended by ${signal}` : `exited with code ${code}`
      kill()
    })
    child.on('close', () => {
      process.off('exit', kill)
      watcher?.kill('SIGKILL')
      this.#process = undefined
      this.onclose?.()
    })
    await once(child, 'spawn')
  }

  #read(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length
      this.#size += end - start
      if (this.#size > MOST_BYTES) {
        this.ending ??= `was stopped for sending a message of more than ${MOST_BYTES >> 20} MB`
        this.#signal('SIGKILL')
        return
      }
      this.#line.push(chunk.subarray(start, end))
      if (chunk[end - 1] === NEWLINE) this.#deliver()
      start = end
    }
  }

  #deliver(): void {
    const line = Buffer.concat(this.#line).toString().trim()
    this.#line = []
    this.#size = 0
    try {
      if (line) this.onmessage?.(deserializeMessage(line))
    } catch {
      this.#onJunk()
    }
  }

  #signal(signal: NodeJS.Signals): void {
    const pid = this.#process?.pid
    try {
      if (pid) process.kill(GROUPS ? -pid : pid, signal)
    } catch {
      // It is already gone.
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#process?.stdin?.write(serializeMessage(message))
  }

  async close(): Promise<void> {
    const child = this.#process
    if (!child) return
    const closed = new Promise((resolve) => child.once('close', resolve))
    child.stdin?.end()
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      await Promise.race([closed, setTimeout(GRACE_MS, undefined, { ref: false })])
      this.#signal(signal)
    }
    child.stdout?.destroy()
    await closed
  }
}
