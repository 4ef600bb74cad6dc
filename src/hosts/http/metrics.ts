// Prometheus metrics from a door's events and the API's requests.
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
const BUCKETS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, Number.POSITIVE_INFINITY]

export function toolOf({ tool }: DoorEvent, { policy }: WatchOptions): string | undefined {
  const current = typeof policy === 'function' ? policy() : policy
  return tool === undefined || current.tool(tool) ? tool : '(unlisted)'
}

const heading = (name: string, type: string, help: string): string =>
  `# HELP doorward_${name} ${help}\n# TYPE doorward_${name} ${type}\n`

export const gauge = (name: string, help: string, value: number): string =>
  `${heading(name, 'gauge', help)}doorward_${name} ${value}\n`

const label = (name: string, value = ''): string =>
  `${name}="${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`

/** A counter's series, by their labels. */
class Counter {
  readonly #series = new Map<string, number>()
  readonly #name: string
  readonly #help: string

  constructor(name: string, help: string) {
    this.#name = name
    this.#help = help
  }

  add(labels: string): void {
    // Your own guards choose their codes, so even those may have no end.
    const key = this.#series.size < MOST_SERIES || this.#series.has(labels) ? labels : 'overflow="true"'
    this.#series.set(key, (this.#series.get(key) ?? 0) + 1)
  }

  toString(): string {
    const lines = Array.from(this.#series, ([labels, count]) => `doorward_${this.#name}{${labels}} ${count}\n`)
    return heading(this.#name, 'counter', this.#help) + lines.join('')
  }
}

/** How long the requests to each route took. */
class Durations {
  readonly #routes = new Map<string, { readonly buckets: number[]; sum: number }>()

  add(route: string, seconds: number): void {
    const series = this.#routes.get(route) ?? { buckets: BUCKETS.map(() => 0), sum: 0 }
    for (const [i, bound] of BUCKETS.entries()) series.buckets[i] = (series.buckets[i] ?? 0) + Number(seconds <= bound)
    series.sum += seconds
    this.#routes.set(route, series)
  }

  toString(): string {
    const name = 'http_request_duration_seconds'
    const lines = [...this.#routes].flatMap(([route, { buckets, sum }]) => [
      ...BUCKETS.map((bound, i) => `_bucket{${route},le="${Number.isFinite(bound) ? bound : '+Inf'}"} ${buckets[i]}`),
      `_sum{${route}} ${sum}`,
      `_count{${route}} ${buckets.at(-1)}`,
    ])
    return (
      heading(name, 'histogram', 'How long requests took.') + lines.map((line) => `doorward_${name}${line}\n`).join('')
    )
  }
}

/** Counts what a door decides. No label names a user or a conversation, or holds an argument. */
export function createMetrics(options: WatchOptions): Metrics {
  const events = new Counter('events_total', 'Decisions and endings.')
  const reasons = new Counter('reasons_total', 'The reasons for decisions and endings.')
  const requests = new Counter('http_requests_total', 'Requests that were answered.')
  const durations = new Durations()
  return {
    onEvent(record) {
      const event = label('event', record.event)
      events.add(`${event},${label('tool', toolOf(record, options))}`)
      for (const { code } of record.reasons ?? []) reasons.add(`${event},${label('code', code)}`)
    },
    onRequest(path, status, seconds) {
      const route = label('route', path)
      requests.add(`${route},status="${status}"`)
      durations.add(route, seconds)
    },
    text: () => [events, reasons, requests, durations].join(''),
  }
}
