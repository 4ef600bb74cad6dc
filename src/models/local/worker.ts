// The program that holds one model. It is started by worker-client.ts, and ends when the application does.
import { DoorwardError, messageOf } from '../../base/error.ts'
import { quoted } from '../../base/visible.ts'
import { type FromWorker, JOBS, type JobName, type ToWorker } from './jobs.ts'
import { loadNetwork, type Network, type NetworkSource } from './network.ts'

const source: NetworkSource = JSON.parse(process.argv[2] as string)
let network: Network | undefined
let cancelled = false

const send = (message: FromWorker): void => void process.send?.(message, () => {})

/** Each run of the network shows the application that the job is not stuck, and is a chance to give the job up. */
function withProgress(loaded: Network): Network {
  return {
    ...loaded,
    run(texts) {
      if (cancelled) throw new Error('The job was cancelled.')
      send('progress')
      return loaded.run(texts)
    },
  }
}

async function answer(job: JobName, args: readonly unknown[]): Promise<FromWorker> {
  try {
    // A load that failed is tried again at the next job, so fetching the model needs no restart.
    network ??= withProgress(await loadNetwork(source))
    return { result: await Reflect.apply(JOBS[job], undefined, [network, ...args]) }
  } catch (error) {
    if (error instanceof DoorwardError) return { error: { code: error.code, message: error.message } }
    const message = `Cannot ${network ? 'run' : 'load'} the model ${quoted(source.model)}. ${messageOf(error)}`
    return { error: { code: network ? 'bad-model' : 'model-unavailable', message } }
  }
}

process.on('message', async (message: ToWorker) => {
  cancelled = message === 'cancel'
  if (message !== 'cancel') send(await answer(message.job, message.args))
})
process.on('disconnect', () => process.exit())
// Ctrl-C reaches every process of a terminal. The application may still need the model to finish its requests.
process.on('SIGINT', () => {})
