// The kill switches.
import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Switch } from '../src/door/switches.ts'
import { post, type Switches } from './api.ts'
import { useAction, useFocus, useSettled } from './hooks.ts'
import { Icon, Problem, ReasonForm } from './parts.tsx'
import { Text } from './text.tsx'
import { Relative } from './time.tsx'

interface RowProps {
  readonly tool: string
  readonly about: string
  readonly off: Switch | undefined
  /** The switch for all tools is off. */
  readonly overruled?: boolean
}

function Row({ tool, about, off, overruled }: RowProps): JSX.Element {
  const [asking, setAsking] = useState<boolean>()
  const { busy, problem, act } = useAction()
  const settled = useSettled(off?.at)
  const heading = useFocus<HTMLElement>(asking === false)
  const name = tool === '*' ? 'All tools' : tool
  const disable = (reason: string): Promise<void> =>
    act(() => post('disable', { tool, reason }).then(() => setAsking(false)))
  const enable = (): Promise<void> => act(() => post('enable', { tool }))
  return (
    <li>
      <div class="row">
        <div class="what">
          <span class="row">
            <strong ref={heading} tabIndex={-1}>
              <Text of={name} />
            </strong>
            {(off || overruled) && (
              <span class="badge bad">
                <Icon name="power" />
                {off ? 'off' : 'off with all tools'}
              </span>
            )}
          </span>
          <small>
            {off ? (
              <>
                By <Text of={off.by} />, <Relative at={off.at} />
                {off.reason && <Text of={`: ${off.reason}`} />}
              </>
            ) : (
              <Text of={about} />
            )}
          </small>
        </div>
        {off ? (
          <button type="button" aria-label={`Switch on ${name}`} disabled={busy || !settled} onClick={enable}>
            Switch on
          </button>
        ) : (
          !asking && (
            <button
              type="button"
              class={tool === '*' ? 'solid bad' : undefined}
              aria-label={`Switch off ${name}`}
              onClick={() => setAsking(true)}
            >
              Switch off…
            </button>
          )
        )}
      </div>
      {asking && !off && (
        <ReasonForm
          label="Why? It is logged."
          verb="Switch off"
          disabled={busy}
          send={disable}
          cancel={() => setAsking(false)}
        />
      )}
      <Problem message={problem} />
    </li>
  )
}

export function SwitchBoard({ tools, disabled }: Switches): JSX.Element {
  const off = new Map(disabled.map((one) => [one.tool, one]))
  const about = new Map(
    tools.map(({ name, risk, description }) => [name, description ? `${risk} · ${description}` : risk]),
  )
  // A switch outlives its tool's entry, and must stay within reach.
  const names = [...new Set([...about.keys(), ...off.keys()])].filter((name) => name !== '*')
  return (
    <div class="stack narrow">
      <div>
        <h1>Kill switches</h1>
        <p class="soft">
          A tool that is off is denied from its next call, on every server, even if that call was approved.
        </p>
      </div>
      <ul class="card switches">
        <Row tool="*" about="Stops every call. The switches below stay as they are." off={off.get('*')} />
      </ul>
      <ul class="card switches">
        {names.map((name) => (
          <Row key={name} tool={name} about={about.get(name) ?? ''} off={off.get(name)} overruled={off.has('*')} />
        ))}
      </ul>
    </div>
  )
}
