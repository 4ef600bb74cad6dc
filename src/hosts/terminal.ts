// An approver that asks on the terminal.
import { closeSync, openSync } from 'node:fs'
import { userInfo } from 'node:os'
import { createInterface } from 'node:readline/promises'
import { setTimeout } from 'node:timers/promises'
import { ReadStream, WriteStream } from 'node:tty'
import { aboutTheUser } from '../base/about-the-user.ts'
import { DoorwardError } from '../base/error.ts'
import { visible } from '../base/visible.ts'
import type { Answer, Approval, Approver, ApproverContext } from '../door/types.ts'
import type { Signature } from '../policy/rules/approvers.ts'
import { readArguments } from '../reply/json.ts'
import { causeOf } from '../reply/refusal.ts'
import { mayApprove, stillNeeded } from './approvers.ts'

export { visible }

export interface TerminalOptions {
  /** Who answers, for the log. Default: the login name. */
  readonly by?: string | undefined
  /** Their roles. They are not asked about a call for which their yes would not count. */
  readonly roles?: readonly string[] | undefined
}

interface Terminal {
  readonly input: ReadStream
  readonly output: WriteStream
}

interface Dialogue {
  show(lines: readonly string[]): void
  ask(prompt: string, draft?: string): Promise<string>
}

/** Keys that arrive this soon were typed before the call was shown, so they are ignored. */
const TYPE_AHEAD_MS = 150

/** An approval as lines that are safe to print: who asks for what, why, and every argument. */
export function describeApproval(approval: Approval): string[] {
  const row = (label: string, text: string): string => visible(`  ${label.padEnd(10)} ${text}`)
  return [
    visible(`${approval.tool}  (${approval.id})`),
    row('for', `${approval.user}, in conversation ${approval.conversation}`),
    row('action', approval.summary),
    ...approval.request.map((message) => row('user said', message)),
    ...approval.reasons.map(({ message }) => row('because', message)),
    ...approval.origins.map(({ arg, message }) => row('origin', `${arg}: ${aboutTheUser(message)}`)),
    ...approval.records.map(({ kind, id, record }) => row('record', `${kind} ${id}: ${JSON.stringify(record)}`)),
    ...(approval.approvedBy.length > 0 ? [row('yes from', approval.approvedBy.join(', '))] : []),
    ...(approval.approvers.length > 0 ? [row('needs', stillNeeded(approval))] : []),
    row('expires', approval.expiresAt),
    ...approval.display.split('\n').map((line, place) => row(place ? '' : 'arguments', line)),
  ]
}

/** An account in a container often has no login name. */
function loginName(): string {
  try {
    return userInfo().username
  } catch {
    throw new DoorwardError('bad-name', 'This account has no name for the log. Pass one as terminalApprover({ by }).')
  }
}

/** The controlling terminal, not standard input: that may carry data, and data must never answer. */
function openTerminal(): Terminal | undefined {
  const [keys, screen] = process.platform === 'win32' ? ['\\\\.\\CONIN$', '\\\\.\\CONOUT$'] : ['/dev/tty', '/dev/tty']
  let reading: number
  try {
    reading = openSync(keys, 'r+')
  } catch {
    return undefined
  }
  const writing = openSync(screen, 'r+')
  return {
    input: closeOriginalDescriptor(new ReadStream(reading), reading),
    output: closeOriginalDescriptor(new WriteStream(writing), writing),
  }
}

/** Node mostly reopens a terminal for itself, and then never closes the descriptor that it was given. */
function closeOriginalDescriptor<Stream extends ReadStream | WriteStream>(stream: Stream, given: number): Stream {
  const own = (stream as { _handle?: { fd?: number } })._handle?.fd ?? -1
  if (own >= 0 && own !== given) closeSync(given)
  return stream
}

async function askAbout(
  { show, ask }: Dialogue,
  approval: Approval,
  person: Signature,
  { checkEdit }: ApproverContext,
): Promise<Answer | undefined> {
  const { by } = person
  let shown = approval
  show(['', ...describeApproval(shown)])
  for (;;) {
    const choice = (await ask('Run it? [y]es, [n]o, [e]dit, [l]ater, [g]rant the tool too: ')).trim().toLowerCase()
    const args = shown === approval ? undefined : shown.args
    if (/^(?:y|yes|g|grant)$/.test(choice)) {
      const needed = stillNeeded(shown, person)
      if (args && approval.approvedBy.length > 0) show(['It will not run yet: your edit voids the earlier answers.'])
      else if (needed) show([visible(`It will not run yet: it also needs ${needed}.`)])
      return { approve: true, ...person, args, ...(choice.startsWith('g') && { grant: true }) }
    }
    if (/^no?$/.test(choice))
      return { approve: false, by, reason: (await ask('Why not? (optional): ')).trim() || undefined }
    if (/^l(ater)?$/.test(choice)) return undefined
    if (!/^e(dit)?$/.test(choice)) continue
    const typed = await ask('Arguments: ', visible(JSON.stringify(shown.args)))
    if (!typed.trim()) continue
    const read = readArguments(typed)
    if ('refused' in read) {
      show([`Nothing changed. The edit ${causeOf(read.refused)}.`])
      continue
    }
    const checked = await checkEdit?.(read.value)
    if (checked && 'refused' in checked) show([visible(checked.refused.message)])
    else {
      shown = checked?.approval ?? {
        ...approval,
        origins: [],
        args: read.value,
        display: JSON.stringify(read.value, null, 2),
      }
      show(['', ...describeApproval(shown)])
    }
  }
}

async function prompt(
  { input, output }: Terminal,
  approval: Approval,
  person: Signature,
  context: ApproverContext,
): Promise<Answer | undefined> {
  const { signal } = context
  const closed = new AbortController()
  const abandon = (): void => closed.abort()
  // Ctrl-C is only a key while the terminal is raw.
  const interrupt = (): void => {
    abandon()
    input.setRawMode(false)
    process.kill(process.pid, 'SIGINT')
  }
  output.on('error', abandon)
  input.on('error', abandon).setRawMode(true).resume()
  await setTimeout(TYPE_AHEAD_MS)
  const reader = createInterface({ input, output, signal, historySize: 0 })
  reader.on('close', abandon).on('error', abandon).on('SIGINT', interrupt)
  const dialogue: Dialogue = {
    show: (lines) => output.write(`${lines.join('\n')}\n`),
    ask(question, draft) {
      const answer = reader.question(question, { signal: closed.signal })
      if (draft) reader.write(draft)
      return answer
    },
  }
  try {
    return await askAbout(dialogue, approval, person, context)
  } catch (error) {
    // Ctrl-D, a terminal that went away or an approval that expired: no answer.
    if (closed.signal.aborted || (error as Error).name === 'AbortError') return undefined
    throw error
  } finally {
    reader.close()
  }
}

/** Asks on the controlling terminal, one call at a time. With no terminal it gives no answer, so the call stays pending. */
export function terminalApprover({ by, roles = [] }: TerminalOptions = {}): Approver {
  let queue: Promise<unknown> = Promise.resolve()
  return (approval, context) => {
    const answer = queue.then(async () => {
      const terminal = context.signal.aborted ? undefined : openTerminal()
      if (!terminal) return undefined
      try {
        const person = { by: by ?? loginName(), roles }
        return mayApprove(approval, person) ? await prompt(terminal, approval, person, context) : undefined
      } finally {
        terminal.input.destroy()
        terminal.output.destroy()
      }
    })
    queue = answer.catch(() => {})
    return answer
  }
}
