// The queue. Nothing in it moves by itself, and only the reader changes which call is open.
import type { JSX } from 'preact'
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Approval } from '../src/door/types.ts'
import { titleOf } from '../src/policy/summary.ts'
import { get, type Queue } from './api.ts'
import { ApprovalCard } from './approval.tsx'
import { useInSight, useKeys, useLoaded, useThrottled } from './hooks.ts'
import { Empty, Icon, StatusBadge, WIDE } from './parts.tsx'
import { linkTo } from './place.ts'
import { Summary, Text } from './text.tsx'
import { Relative } from './time.tsx'

const byId = (approvals: readonly Approval[]): Map<string, Approval> => new Map(approvals.map((one) => [one.id, one]))

/** A call that has ended keeps its row until `tidy`, or until the tab is out of sight. New ones join at the end. */
function useRows(approvals: readonly Approval[], open: string | undefined): [Approval[], () => void] {
  const [seen, setSeen] = useState(approvals)
  const rows = [...byId([...seen, ...approvals]).values()]
  const tidy = (): void => setSeen(rows.filter((row) => row.id === open || approvals.includes(row)))
  useLayoutEffect(() => (document.hidden ? tidy() : setSeen(rows)), [approvals])
  return [rows, tidy]
}

interface RowProps {
  readonly approval: Approval
  readonly open: boolean
  readonly waits: boolean
  readonly version: unknown
}

/** To check a call again may run the application's lookups, so only the rows on the screen are checked, and not at every change. */
const RECHECK_MS = 3000

/** The time for which a call has waited or, if something would now stop it, a badge that says so. */
function Waiting({ approval: { id, askedAt }, version }: Pick<RowProps, 'approval' | 'version'>): JSX.Element {
  const element = useRef<HTMLSpanElement>(null)
  const inSight = useInSight(element)
  const checkedVersion = useThrottled(version, RECHECK_MS)
  const isBlocked = useRef(false)
  const { value } = useLoaded(async () => {
    if (inSight) isBlocked.current = (await get('call', { id })).call.obstacles.length > 0
    return isBlocked.current
  }, inSight && checkedVersion)
  return (
    <span ref={element}>
      {value ? (
        <span class="badge bad">
          <Icon name="warning" />
          Cannot run
        </span>
      ) : (
        <Relative at={askedAt} />
      )}
    </span>
  )
}

/** A row whose call has left the queue follows that call to its end. */
function Row({ approval, open, waits, version }: RowProps): JSX.Element {
  const { id, user, approvedBy } = approval
  const lastVersion = useRef<unknown>(undefined)
  const hasEnded = useRef(false)
  if (!waits && !hasEnded.current) lastVersion.current = version
  const { value } = useLoaded(async () => (waits ? undefined : (await get('call', { id })).call), lastVersion.current)
  const call = waits ? undefined : value
  hasEnded.current = call !== undefined && !call.approval && call.status !== 'running'
  return (
    <li id={`row-${id}`} class={waits ? undefined : 'gone'}>
      <a href={linkTo({ id })} aria-current={open}>
        <strong>
          <Summary of={call?.summary ?? approval.summary} />
        </strong>
        <span class="row spread">
          <small class="clip">
            <Text of={user} />
          </small>
          <small>
            {waits && approvedBy.length > 0 && `${approvedBy.length} approved · `}
            {call ? <StatusBadge status={call.status} /> : <Waiting approval={approval} version={version} />}
          </small>
        </span>
      </a>
    </li>
  )
}

interface Filter {
  readonly words: string
  readonly tool: string
  readonly mine: boolean
}

/** It outlives the view, so that a look at the log does not clear it. */
let lastFilter: Filter = { words: '', tool: '', mine: false }

interface FiltersProps {
  readonly filter: Filter
  readonly tools: readonly string[]
  readonly change: (filter: Partial<Filter>) => void
}

function Filters({ filter, tools, change }: FiltersProps): JSX.Element {
  const search = useRef<HTMLInputElement>(null)
  useKeys({ '/': () => search.current?.focus() })
  return (
    <div class="queue-filters">
      <input
        ref={search}
        type="search"
        aria-label="Find a call"
        placeholder="Find…"
        value={filter.words}
        onInput={({ currentTarget }) => change({ words: currentTarget.value })}
      />
      <select
        aria-label="Action"
        value={filter.tool}
        onInput={({ currentTarget }) => change({ tool: currentTarget.value })}
      >
        <option value="">All actions</option>
        {tools.map((tool) => (
          <option key={tool} value={tool}>
            {titleOf(tool)}
          </option>
        ))}
      </select>
      <label class="check">
        <input type="checkbox" checked={filter.mine} onChange={() => change({ mine: !filter.mine })} />
        Only those that I can approve
      </label>
    </div>
  )
}

function matches({ summary, user, conversation, tool, args }: Approval, filter: Filter): boolean {
  if (filter.tool && tool !== filter.tool) return false
  const words = filter.words.toLowerCase().split(/\s+/).filter(Boolean)
  const text = words.length > 0 ? [summary, user, conversation, JSON.stringify(args)].join(' ').toLowerCase() : ''
  return words.every((word) => text.includes(word))
}

interface ApprovalsProps {
  readonly queue: Queue
  readonly id: string | undefined
  readonly online: boolean
  readonly version: unknown
}

export function Approvals({
  queue: { approvals, total, mayApprove },
  id,
  online,
  version,
}: ApprovalsProps): JSX.Element {
  const [all, tidy] = useRows(approvals, id)
  const [filter, setFilter] = useState(lastFilter)
  lastFilter = filter
  const waiting = byId(approvals)
  const isForOthers = (row: Approval): boolean => waiting.has(row.id) && !mayApprove.includes(row.id)
  const rows = all.filter((row) => row.id === id || (matches(row, filter) && !(filter.mine && isForOthers(row))))
  const place = rows.findIndex((row) => row.id === id)
  // From the open call to the end, and then from the top, so that a call that was skipped comes last.
  const others = [...rows.slice(place + 1), ...rows.slice(0, Math.max(place, 0))].filter((row) => waiting.has(row.id))
  const next = others[0]?.id
  const go = (to: string | undefined): unknown => to && location.assign(linkTo({ id: to }))
  useKeys({ j: () => go(next), k: () => go(others.at(-1)?.id) })

  useEffect(() => {
    if (!id && next && matchMedia(WIDE).matches) location.replace(linkTo({ id: next }))
  }, [id, next])
  const lastOpened = useRef(id)
  useLayoutEffect(() => {
    lastOpened.current = id ?? lastOpened.current
    document.getElementById(`row-${lastOpened.current}`)?.scrollIntoView({ block: id ? 'nearest' : 'center' })
    if (id) scrollTo(0, 0)
  }, [id])

  return (
    <div class={id ? 'stack approvals open' : 'stack approvals'}>
      <div class="row spread heading">
        <h1>Approvals</h1>
        {all.some((row) => row.id !== id && !waiting.has(row.id)) && (
          <button type="button" class="quiet" onClick={tidy}>
            Clear answered calls
          </button>
        )}
      </div>
      {all.length === 0 && !id ? (
        <Empty icon="check" title="Nothing waits for you">
          A call that needs a person appears here as soon as it is made.
        </Empty>
      ) : (
        <div class="inbox">
          <nav class="stack" aria-label="Waiting calls">
            <Filters
              filter={filter}
              tools={[...new Set([...all.map(({ tool }) => tool), filter.tool])].filter(Boolean)}
              change={(change) => setFilter({ ...filter, ...change })}
            />
            <ol class="card queue">
              {rows.map((row) => (
                <Row key={row.id} approval={row} open={row.id === id} waits={waiting.has(row.id)} version={version} />
              ))}
            </ol>
            {rows.length < all.length && <small>The filter hides {all.length - rows.length}.</small>}
            {total > approvals.length && <small>{total - approvals.length} more follow as these are answered.</small>}
            <small class="keys">
              <kbd>J</kbd> next, <kbd>K</kbd> previous, <kbd>A</kbd> then <kbd>Enter</kbd> approve, <kbd>E</kbd> edit,{' '}
              <kbd>R</kbd> reject, <kbd>/</kbd> find
            </small>
          </nav>
          {id ? (
            <div class="stack">
              <div class="row spread back">
                <a href={linkTo({})}>All waiting calls</a>
                {next && <a href={linkTo({ id: next })}>Next</a>}
              </div>
              <ApprovalCard key={id} id={id} version={version} online={online} next={next} />
            </div>
          ) : (
            <Empty icon="clock" title="No call is open">
              Choose one from the queue.
            </Empty>
          )}
        </div>
      )}
    </div>
  )
}
