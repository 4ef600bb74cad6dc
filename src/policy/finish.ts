// What must have passed before an agent may stop.
import type { ReasonCode } from '../base/codes.ts'
import type { JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { checkArguments } from './decide.ts'
import { about, count, oneOrMore, refine, section, text } from './setting.ts'
import type { DecisionContext, Policy, ProposedCall } from './types.ts'

const TRIES = 3

const command = refine(text, (written, at) =>
  /[;|\n]|(?<![&>])&(?!&)/.test(written)
    ? at.fail('must fail when its check fails, so it may not hold ; | or a single &.')
    : written.trim(),
)

export const finish = refine(
  section(
    {
      run: about('The shell commands that must pass after the last edit, such as npm test.', oneOrMore(command)),
      tries: about(`How often an agent is sent back before it may stop anyway. The default is ${TRIES}.`, count),
    },
    ['run'],
  ),
  ({ run, tries = TRIES }) => ({ run, tries }),
)

/** What may follow a command without hiding its failure. */
const HARMLESS_END = /(?: 2>&1)?(?: && echo \w+)?$/

/** Which of the `finish.run` commands a call runs, if any. It must be the whole command: `npm test || true` proves nothing. */
export function finishStepOf(policy: Policy, { command }: JsonObject): string | undefined {
  if (typeof command !== 'string') return undefined
  const line = command.trim()
  return policy.finish?.run.find((step) => step === line || step === line.replace(HARMLESS_END, ''))
}

const note = (code: ReasonCode, message: string, rule: string): Reason => ({ code, message, forModel: '', rule })

export const finishRuleOf = (policy: Policy, step: string): string => `finish.run[${policy.finish?.run.indexOf(step)}]`

/**
 * Notes for the log that say that the call is a finish step, or may edit files. The stop hook reads them to see which
 * steps must still pass.
 */
export function finishNotes(
  policy: Policy,
  call: ProposedCall & { args: JsonObject },
  context: DecisionContext,
): Reason[] {
  if (!policy.finish) return []
  const step = finishStepOf(policy, call.args)
  // In another folder, the same words run other tests.
  const inPolicyFolder = context.cwd === undefined || policy.file?.replace(/[\\/][^\\/]*$/, '') === context.cwd
  if (step && inPolicyFolder)
    return [note('finish-step', 'It is a step that finishing needs.', finishRuleOf(policy, step))]
  const { reasons, asks } = checkArguments(policy, call, { ...context, readOnly: true })
  const edits = reasons.length > 0 || asks.some(({ code }) => code !== 'command-sends')
  return edits ? [note('may-edit', 'It may change files.', 'finish')] : []
}
