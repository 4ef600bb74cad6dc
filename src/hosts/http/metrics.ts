import type { Policy } from '../../policy/index.ts'
import type { DoorEvent } from '../../store/record.ts'

export interface WatchOptions {
  /** Only its tools are named, since a model can put anything in a tool's name. A function, if it is reloaded. */
  readonly policy: Policy | (() => Policy)
}

export interface Metrics {
  /** Give it to the door. */
  readonly onEvent: (event: DoorEvent) => void
  readonly onRequest: (route: string, status: number, seconds: number) => void
  /** In Prometheus's text format. */
  readonly text: () => string
}

const MOST_SERIES = 5000
const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60]

export function toolOf({ tool }: DoorEvent, { policy }: WatchOptions): string | undefined {
  const { toolNames } = typeof policy === 'function' ? policy() : policy
  return tool === undefined || toolNames.includes(tool) ? tool : '(unlisted)'
}

const heading = (name: string, type: string, help: string): string =>
  `# HELP doorward_${name} ${help}\n# TYPE doorward_${name} ${type}\n`

export const gauge = (name: string, help: string, value: number): string =>
  `${heading(name, 'gauge', help)}doorward_${name} ${value}\n`

const label = (name: string, value = ''): string =>
  `${name}="${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`

/** A metric's series, each under its suffix and labels. */
class Family {
  readonly #series = new Map<string, number>()
  readonly #name: string
  readonly #heading: string

  constructor(name: string, type: 'counter' | 'histogram', help: string) {
    this.#name = name
    this.#heading = heading(name, type, help)
  }

  add(series: string, amount = 1): void {
    // Your own guards choose their codes, so even those may have no end.
    const key = this.#series.size < MOST_SERIES || this.#series.has(series) ? series : '{overflow="true"}'
    this.#series.set(key, (this.#series.get(key) ?? 0) + amount)
  }

  toString(): string {
    return this.#heading + [...this.#series].map(([key, value]) => `doorward_${this.#name}${key} ${value}\n`).join('')
  }
}

/** Counts what a door decides. No label names a user or a conversation, or holds an argument. */
export function createMetrics(options: WatchOptions): Metrics {
  const events = new Family('events_total', 'counter', 'Decisions and endings.')
  const reasons = new Family('reasons_total', 'counter', 'The reasons for them.')
  const requests = new Family('http_requests_total', 'counter', 'Requests that were answered.')
  const times = new Family('http_request_duration_seconds', 'histogram', 'How long those took.')
  return {
    onEvent(record) {
      const event = label('event', record.event)
      events.add(`{${event},${label('tool', toolOf(record, options))}}`)
      for (const { code } of record.reasons ?? []) reasons.add(`{${event},${label('code', code)}}`)
    },
    onRequest(path, status, seconds) {
      const route = label('route', path)
      requests.add(`{${route},status="${status}"}`)
      for (const bound of BUCKETS) times.add(`_bucket{${route},le="${bound}"}`, Number(seconds <= bound))
      times.add(`_bucket{${route},le="+Inf"}`)
      times.add(`_sum{${route}}`, seconds)
      times.add(`_count{${route}}`)
    },
    text: () => [events, reasons, requests, times].join(''),
  }
}
