// OpenTelemetry spans from a door's events.
import type { DoorEvent } from '../../store/record.ts'
import { toolOf, type WatchOptions } from './metrics.ts'

/** What is needed of an OpenTelemetry tracer. It is passed in, so it is always the application's own. */
export interface Tracer {
  startSpan(
    name: string,
    options: { startTime: Date; attributes: Record<string, string | string[] | undefined> },
  ): { setStatus(status: { code: number }): unknown; end(time: Date): void }
}

const ERROR = 2
/** Past this, the oldest start is forgotten: its end went to another server. */
const MOST_OPEN = 10_000

/** An `onEvent` that makes a span of each tool call and model call, from its start to its end, and of each other decision. */
export function createSpans(options: WatchOptions & { readonly tracer: Tracer }): (event: DoorEvent) => void {
  const open = new Map<string | undefined, string>()
  return (record) => {
    const { event, call, at, feature, policy } = record
    if (event === 'allowed' || event === 'prompted') {
      const [oldest] = open.keys()
      if (open.size >= MOST_OPEN) open.delete(oldest)
      return void open.set(call, open.get(call) ?? at)
    }
    const ofTool = event === 'ran' || event === 'failed'
    const ends = ofTool || ['answered', 'refused', 'withheld', 'unanswered'].includes(event)
    const tool = toolOf(record, options)
    const name = ofTool ? `execute_tool ${tool}` : `doorward ${ends ? 'ask' : event}`
    const span = options.tracer.startSpan(name, {
      startTime: new Date((ends && open.get(call)) || at),
      attributes: {
        'gen_ai.operation.name': ofTool ? 'execute_tool' : undefined,
        'gen_ai.tool.name': tool,
        'doorward.event': event,
        'doorward.reasons': record.reasons?.map(({ code }) => code),
        'doorward.feature': feature,
        'doorward.policy': policy,
      },
    })
    if (ends) open.delete(call)
    if (event === 'failed' || event === 'unanswered') span.setStatus({ code: ERROR })
    span.end(new Date(at))
  }
}
