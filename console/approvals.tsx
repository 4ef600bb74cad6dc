// The queue. Nothing in it moves by itself, and only the reader changes which call is open.
import type { JSX } from 'preact'
import { useEffect, useLayoutEffect, useState } from 'preact/hooks'
import type { Approval } from '../src/door/types.ts'
import type { Queue } from './api.ts'
import { ApprovalCard } from './approval.tsx'
import { Empty, WIDE } from './parts.tsx'
import { linkTo } from './place.ts'
import { Text } from './text.tsx'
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
}

function Row({ approval, open, waits }: RowProps): JSX.Element {
  const { id, tool, user, conversation, askedAt } = approval
  return (
    <li class={waits ? undefined : 'gone'}>
      <a href={linkTo({ id })} aria-current={open}>
        <span class="row spread">
          <strong class="clip">
            <Text of={tool} />
          </strong>
          <small>{waits ? <Relative at={askedAt} /> : 'ended'}</small>
        </span>
        <small class="clip">
          <Text of={user} /> · <Text of={conversation} />
        </small>
      </a>
    </li>
  )
}

interface ApprovalsProps {
  readonly queue: Queue
  readonly id: string | undefined
  readonly online: boolean
}

export function Approvals({ queue: { approvals, total }, id, online }: ApprovalsProps): JSX.Element {
  const [rows, tidy] = useRows(approvals, id)
  const waiting = byId(approvals)
  const open = rows.find((row) => row.id === id)
  const next = approvals.find((approval) => approval.id !== id)
  useEffect(() => {
    if (!id && next && matchMedia(WIDE).matches) location.replace(linkTo({ id: next.id }))
  }, [id, next?.id])

  return (
    <div class="stack">
      <div class="row spread heading">
        <h1>Approvals</h1>
        {rows.some((row) => row !== open && !waiting.has(row.id)) && (
          <button type="button" class="quiet" onClick={tidy}>
            Clear ended calls
          </button>
        )}
      </div>
      {rows.length === 0 ? (
        <Empty icon="check" title="Nothing waits for you">
          A call that needs a person appears here as soon as it is made.
        </Empty>
      ) : (
        <div class={open ? 'inbox open' : 'inbox'}>
          <nav class="stack" aria-label="Waiting calls">
            <ol class="card queue">
              {rows.map((row) => (
                <Row key={row.id} approval={row} open={row === open} waits={waiting.has(row.id)} />
              ))}
            </ol>
            {total > approvals.length && <small>{total - approvals.length} more follow as these are answered.</small>}
          </nav>
          {open ? (
            <div>
              <a class="back" href={linkTo({})}>
                All waiting calls
              </a>
              <ApprovalCard
                key={open.id + open.display}
                approval={open}
                waits={waiting.has(open.id)}
                online={online}
                next={next?.id}
              />
            </div>
          ) : (
            <Empty icon="clock" title="No call is open">
              {id ? 'The call in that link is not in the queue.' : 'Choose one from the queue.'}
            </Empty>
          )}
        </div>
      )}
    </div>
  )
}
