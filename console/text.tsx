// Shows text and values that others wrote, with nothing hidden.
import type { JSX } from 'preact'
import { useMemo } from 'preact/hooks'
import type { Json } from '../src/base/json.ts'
import { visible } from '../src/base/visible.ts'

interface Run {
  readonly hidden: boolean
  text: string
}

/** Splits text into what shows by itself and what must be spelled out. */
function runsOf(text: string, lines: boolean): Run[] {
  if (visible(text) === text) return [{ hidden: false, text }]
  const runs: Run[] = []
  for (const character of text) {
    const shown = lines && character === '\n' ? character : visible(character)
    const hidden = shown !== character
    const last = runs.at(-1)
    if (last?.hidden === hidden) last.text += shown
    else runs.push({ hidden, text: shown })
  }
  return runs
}

/** Anything that a model, a user or a tool wrote. It cannot hide a part of itself or reorder its neighbours. */
export function Text({ of, lines = false }: { readonly of: string; readonly lines?: boolean }): JSX.Element {
  const runs = useMemo(() => runsOf(of, lines), [of, lines])
  return (
    <bdi class="text" dir="ltr">
      {runs.map(({ hidden, text }) => (hidden ? <mark title="Hidden character">{text}</mark> : text))}
    </bdi>
  )
}

interface ValueProps {
  readonly of: Json
  /** Its place in the arguments, such as `cc[0]`. */
  readonly path?: string
  /** What to show under the value at a place. */
  readonly note?: ((path: string) => JSX.Element[]) | undefined
}

function entriesOf(value: Json, path: string): { key: string; path: string; value: Json }[] {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).map(([key, inner]) =>
    Array.isArray(value)
      ? { key: `[${key}]`, path: `${path}[${key}]`, value: inner }
      : { key, path: path ? `${path}.${key}` : key, value: inner },
  )
}

/** Every place in a value. */
export const pathsOf = (value: Json, path = ''): string[] =>
  entriesOf(value, path).flatMap((entry) => [entry.path, ...pathsOf(entry.value, entry.path)])

/** A whole value, never clipped or folded: the part left out could be the one that matters. */
export function Value({ of, path = '', note }: ValueProps): JSX.Element {
  if (typeof of === 'string' && of.trim()) return <Text of={of} lines />
  const entries = entriesOf(of, path)
  if (entries.length === 0) return <span class="literal text">{visible(JSON.stringify(of))}</span>
  return (
    <dl class="value">
      {entries.map((entry) => (
        <div key={entry.key}>
          <dt>
            <Text of={entry.key} />
          </dt>
          <dd>
            <Value of={entry.value} path={entry.path} note={note} />
            {note?.(entry.path)}
          </dd>
        </div>
      ))}
    </dl>
  )
}
