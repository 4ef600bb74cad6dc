// Step 4 of a call's path, and the only place where a tool runs.
import { Timeout, withTimeout } from '../../base/deadline.ts'
import { messageOf } from '../../base/error.ts'
import { because } from '../reasons.ts'
import type { Attempt } from './attempt.ts'
import type { Ending } from './calls.ts'
import { contextOf } from './context.ts'
import type { Permit } from './enforce.ts'
import { endingOf } from './record.ts'

/** It never rejects: a tool that throws or takes too long has failed. */
export async function runTool({ ticket, signal, extra }: Attempt, permit: Permit): Promise<Ending> {
  if (signal?.aborted) return { status: 'failed', reasons: [because.cancelled] }
  const { tool, args, running, profile } = permit
  const { code, entry } = tool
  try {
    const result = await withTimeout(entry.timeout, (deadline) =>
      code.run?.(
        args,
        Object.assign(contextOf({ ...ticket, profile }, deadline, signal), { call: ticket.call, extra }),
      ),
    )
    return endingOf({ result }, running)
  } catch (error) {
    const failed = endingOf({ error: messageOf(error) }, running)
    return error instanceof Timeout
      ? { ...failed, reasons: [because.timedOut(entry.timeout)], error: undefined }
      : failed
  }
}
