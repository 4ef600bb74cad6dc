// What the server says now, read once a second.
// It polls: a browser gives a host six connections, and a stream in each of six tabs would leave none to answer with.
import { useEffect, useState } from 'preact/hooks'
import { get, type Queue, Refused, type State, type Switches } from './api.ts'

const POLL_MS = 1000
/** An approval can expire without a write, so the lists are also read this often. */
const STALE_MS = 10_000

export interface Snapshot {
  readonly name: string
  readonly state: State
  readonly queue: Queue
  readonly switches: Switches
  readonly readAt: number
}

export interface Live {
  /** The last that is known. */
  readonly snapshot?: Snapshot | undefined
  readonly trouble?: 'signed-out' | 'server' | 'store'
  /** The server's own words. */
  readonly detail?: string | undefined
}

async function read(old: Snapshot | undefined): Promise<Live> {
  const state = await get('state')
  if (state.head === undefined) return { snapshot: old, trouble: 'store' }
  const same = old?.state.head === state.head && old.state.policy.hash === state.policy.hash
  if (same && Date.now() - old.readAt < STALE_MS) return { snapshot: { ...old, state } }
  const [{ name }, queue, switches] = await Promise.all([get('me'), get('approvals'), get('switches')])
  return { snapshot: { name, state, queue, switches, readAt: Date.now() } }
}

function failed(error: unknown, snapshot: Snapshot | undefined): Live {
  if (!(error instanceof Refused)) return { snapshot, trouble: 'server' }
  if (error.status === 401) return { trouble: 'signed-out' }
  if (error.status === 403) return { trouble: 'signed-out', detail: error.message }
  return { snapshot, trouble: 'server', detail: error.message }
}

export function useLive(): Live {
  const [live, setLive] = useState<Live>({})
  useEffect(() => {
    let wanted = true
    let timer = 0
    async function poll(old?: Snapshot): Promise<void> {
      const next = await read(old).catch((error) => failed(error, old))
      if (!wanted) return
      setLive(next)
      if (next.trouble !== 'signed-out') timer = window.setTimeout(poll, POLL_MS, next.snapshot)
    }
    void poll()
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [])
  return live
}
