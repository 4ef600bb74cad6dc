// Runs jobs on one model, in a process of its own. A thread would not do: a crash in the runtime's native code would
// take the application with it, and a thread that hangs there cannot be stopped.
import type { ChildProcess } from 'node:child_process'
import { builtin } from '../../base/builtin.ts'
import { untilAborted } from '../../base/deadline.ts'
import { DoorwardError } from '../../base/error.ts'
import { quoted } from '../../base/visible.ts'
import type { FromWorker, JobArguments, JobName, JobResult, ToWorker } from './jobs.ts'
import type { NetworkSource } from './network.ts'

/** The most jobs that may wait for one model. */
export const MOST_WAITING = 1000
/** A worker that shows no progress for this long is ended. */
export const STUCK_MS = 120_000

interface QueuedJob {
  readonly message: ToWorker
  readonly resolve: (result: unknown) => void
  readonly reject: (error: unknown) => void
}

function startProcess(source: NetworkSource): ChildProcess {
  // Found through the package, so that it is also found from an application's bundle.
  const root = builtin('node:module')
    .createRequire(import.meta.url)
    .resolve('doorward/package.json')
  const program = builtin('node:path').join(root, '../dist/model-worker.js')
  return builtin('node:child_process').fork(program, [JSON.stringify(source)], {
    execArgv: [],
    serialization: 'advanced',
    // The application's output may be a protocol, as with MCP.
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    // Official builds of ONNX Runtime report usage unless this is set before they load.
    env: { ORT_DISABLE_TELEMETRY: '1', ...process.env },
  })
}

/** The process starts with the first job, and again after a crash. While idle, it does not keep the application alive. */
export class ModelWorker {
  readonly #source: NetworkSource
  readonly #waiting = new Set<QueuedJob>()
  #running: QueuedJob | undefined
  #child: ChildProcess | undefined
  #watchdog: ReturnType<typeof setTimeout> | undefined

  constructor(source: NetworkSource) {
    this.#source = source
  }

  async run<Name extends JobName>(job: Name, args: JobArguments<Name>, signal?: AbortSignal): Promise<JobResult<Name>> {
    signal?.throwIfAborted()
    if (this.#waiting.size >= MOST_WAITING)
      throw this.#error(`has ${MOST_WAITING} texts waiting. Send fewer at once, or choose a smaller model.`)
    let queued!: QueuedJob
    const done = new Promise((resolve, reject) => {
      queued = { message: { job, args }, resolve, reject }
    })
    this.#waiting.add(queued)
    try {
      this.#next()
      return (await (signal ? untilAborted(signal, done) : done)) as JobResult<Name>
    } finally {
      this.#waiting.delete(queued)
      if (this.#running === queued) this.#cancel()
    }
  }

  /** Ends the process, which frees the model's memory. A later job starts it again. */
  stop(): void {
    this.#end('was closed while it was working. Close a door only after its last call.')
  }

  #error(problem: string): DoorwardError {
    return new DoorwardError('model-unavailable', `The model ${quoted(this.#source.model)} ${problem}`)
  }

  #start(): ChildProcess {
    const child = startProcess(this.#source)
    const crashed = (cause: unknown): void => {
      if (this.#child === child)
        this.#end(`stopped (${cause}). It starts again at the next call. If this repeats, check the machine's memory.`)
    }
    child.on('error', crashed)
    child.on('exit', (code, signal) => crashed(signal ?? `exit code ${code}`))
    child.on('message', (message: FromWorker) => this.#child === child && this.#receive(message))
    child.unref()
    child.channel?.unref()
    return child
  }

  #next(): void {
    const [job] = this.#waiting
    if (this.#running || !job) return
    this.#child ??= this.#start()
    this.#child.send(job.message)
    this.#waiting.delete(job)
    this.#running = job
    // This timer is also what keeps the application alive until the answer comes.
    const stuck = `gave no answer for ${STUCK_MS / 1000} seconds and was stopped. Try again, or choose a smaller model.`
    this.#watchdog = setTimeout(() => this.#end(stuck), STUCK_MS)
  }

  #cancel(): void {
    this.#child?.send('cancel' satisfies ToWorker)
  }

  #receive(message: FromWorker): void {
    if (message === 'progress') return void this.#watchdog?.refresh()
    const job = this.#finish()
    if ('error' in message) job?.reject(new DoorwardError(message.error.code, message.error.message))
    else job?.resolve(message.result)
    this.#next()
  }

  #finish(): QueuedJob | undefined {
    const job = this.#running
    this.#running = undefined
    clearTimeout(this.#watchdog)
    return job
  }

  #end(problem: string): void {
    this.#child?.kill('SIGKILL')
    this.#child = undefined
    for (const job of [this.#finish(), ...this.#waiting]) job?.reject(this.#error(problem))
    this.#waiting.clear()
  }
}
