// The chart of decisions over time.
import type { JSX } from 'preact'
import type { Count } from '../src/store/counts.ts'
import { Badge } from './parts.tsx'
import { toMinute } from './time.tsx'

const SERIES = {
  allowed: 'Calls that could run unasked',
  asked: 'Calls that waited for a person',
  denied: 'Calls refused, rejected or expired',
  withheld: 'Answers that a guard stopped',
} as const

type Series = keyof typeof SERIES
const NAMES = Object.keys(SERIES) as Series[]

interface ChartProps {
  readonly counts: readonly Count[]
  /** One interval in words, such as "hour". */
  readonly per: string
  readonly linkTo: (event: Series) => string
}

const when = (count: Count | undefined): string => (count ? toMinute.format(new Date(count.at)) : '')

function Strip({ name, counts, per, linkTo }: ChartProps & { readonly name: Series }): JSX.Element {
  const values = counts.map((count) => count[name])
  const total = values.reduce((sum, value) => sum + value, 0).toLocaleString()
  const peak = Math.max(0, ...values)
  const summary = peak ? `${total} in all, most at ${when(counts[values.indexOf(peak)])}: ${peak}` : 'none'
  return (
    <div class={`strip ${name}`}>
      <div class="total">
        <Badge event={name} />
        <a href={linkTo(name)} aria-label={`${total} ${name}: show in the log`}>
          {total}
        </a>
        <small>{SERIES[name]}</small>
      </div>
      <div class="plot">
        <small>{peak ? `Peak: ${peak.toLocaleString()} per ${per}` : 'None'}</small>
        <svg role="img" aria-label={`${name}: ${summary}`}>
          {values.map((value, i) => {
            const height = value && Math.max(3, (100 * value) / peak)
            const width = 100 / values.length
            return (
              <rect
                key={i}
                x={`${(i + 0.14) * width}%`}
                y={`${100 - height}%`}
                width={`${0.72 * width}%`}
                height={`${height}%`}
                rx="2"
              >
                <title>{`${when(counts[i])}: ${value} ${name}`}</title>
              </rect>
            )
          })}
        </svg>
      </div>
    </div>
  )
}

/** A labelled strip for each decision: none needs its colour, and a few denials are not lost under many allowed calls. */
export function Chart(props: ChartProps): JSX.Element {
  const { counts, per } = props
  return (
    <>
      <figure class="card chart">
        {NAMES.map((name) => (
          <Strip key={name} name={name} {...props} />
        ))}
        <div class="axis" aria-hidden="true">
          <span>{when(counts[0])}</span>
          <span>{when(counts[Math.floor(counts.length / 2)])}</span>
          <span>Now</span>
        </div>
      </figure>
      <details class="figures">
        <summary>Show as a table</summary>
        <table class="card">
          <caption>Decisions per {per}</caption>
          <thead>
            <tr>
              {['from', ...NAMES].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {counts.map((count) => (
              <tr key={count.at}>
                <th scope="row">{when(count)}</th>
                {NAMES.map((name) => (
                  <td key={name}>{count[name].toLocaleString()}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </>
  )
}
