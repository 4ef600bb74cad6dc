// Prometheus metrics from a door's events and the API's requests.
import { memoized } from '../../base/lazy.ts'
import type { Policy } from '../../policy/index.ts'
import type { DoorEvent } from '../../store/record.ts'

export interface WatchOptions {
  /** Only its tools are named, since a model can put anything in a tool's name. A function, if it is reloaded. */
  readonly policy: Policy | (() => Policy)
}

/** One process's counters. */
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
  const current = typeof policy === 'function' ? policy() : policy
  return tool === undefined || current.tool(tool) ? tool : '(unlisted)'
}

const label = (name: string, value = ''): string =>
  `${name}="${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`

/** One metric's series. Each is named by what follows the metric's name, such as `_sum{route="/health"}`. */
class Metric {
  readonly #series = new Map<string, number>()
  readonly #name: string
  readonly #heading: string

  constructor(type: 'counter' | 'gauge' | 'histogram', name: string, help: string) {
    this.#name = `doorward_${name}`
    this.#heading = `# HELP ${this.#name} ${help}\n# TYPE ${this.#name} ${type}\n`
  }

  add(series: string, amount = 1): this {
    // Your own guards choose their codes, so even those may have no end.
    const key = this.#series.size < MOST_SERIES || this.#series.has(series) ? series : '{overflow="true"}'
    this.#series.set(key, (this.#series.get(key) ?? 0) + amount)
    return this
  }

  toString(): string {
    return this.#heading + Array.from(this.#series, ([series, value]) => `${this.#name}${series} ${value}\n`).join('')
  }
}

export const gauge = (name: string, help: string, value: number): string =>
  String(new Metric('gauge', name, help).add('', value))

/** Counts what a door decides. No label names a user or a conversation, or holds an argument. */
export function createMetrics(options: WatchOptions): Metrics {
  const events = new Metric('counter', 'events_total', 'Decisions and endings.')
  const reasons = new Metric('counter', 'reasons_total', 'The reasons for decisions and endings.')
  const requests = new Metric('counter', 'http_requests_total', 'Requests that were answered.')
  const durations = new Metric('histogram', 'http_request_duration_seconds', 'How long requests took.')
  // Spelling these names for each request would take as long as deciding on its call.
  const seriesOfRoute = memoized((path) => {
    const route = label('route', path)
    const buckets = BUCKETS.map((bound) => ({ series: `_bucket{${route},le="${bound}"}`, bound }))
    return { route, buckets, all: `_bucket{${route},le="+Inf"}`, sum: `_sum{${route}}`, count: `_count{${route}}` }
  }, MOST_SERIES)
  const labelOf = (name: string): ((value: string) => string) => memoized((value) => label(name, value), MOST_SERIES)
  const [eventLabel, toolLabel, codeLabel] = [labelOf('event'), labelOf('tool'), labelOf('code')]
  return {
    onEvent(record) {
      const event = eventLabel(record.event)
      events.add(`{${event},${toolLabel(toolOf(record, options) ?? '')}}`)
      for (const { code } of record.reasons ?? []) reasons.add(`{${event},${codeLabel(code)}}`)
    },
    onRequest(path, status, seconds) {
      const { route, buckets, all, sum, count } = seriesOfRoute(path)
      requests.add(`{${route},status="${status}"}`)
      for (const { series, bound } of buckets) durations.add(series, Number(seconds <= bound))
      durations.add(all).add(sum, seconds).add(count)
    },
    text: () => [events, reasons, requests, durations].join(''),
  }
}
