// Puts a waiting call to the person at the client.
import type { JsonObject } from '../../base/json.ts'
import { visible } from '../../base/visible.ts'
import type { Door } from '../../chat/door.ts'
import type { Approval } from '../../door/types.ts'
import { flowOf } from '../../policy/flow/call.ts'
import { EMPTY_CONTEXT } from '../../policy/flow/context.ts'
import { applyFlowRules } from '../../policy/flow/rules.ts'
import type { Policy } from '../../policy/index.ts'
import type { Signature } from '../../policy/rules/approvers.ts'
import { onlyWrites } from '../../request/index.ts'
import { stillNeeded } from '../approvers.ts'
import { describeApproval } from '../terminal.ts'
import type { Asker } from './caller.ts'

/** The reasons for which a tool asks only until it has been granted. */
const NOT_GRANTED = ['untrusted-context', 'no-purpose']
/** A person's yes to these values is remembered, so a granted tool may use them again. */
const REMEMBERED = ['unnamed-destination', 'unnamed-object', 'not-a-reader', 'untraced-link', 'untyped-identifier']

/** The form's box for a grant, unless the tool has one already or calls like this one would ask all the same. */
function grantBox(policy: Policy, { tool: name, args, reasons }: Approval): JsonObject | undefined {
  const tool = policy.tool(name)
  if (tool?.risk !== 'sensitive' || !reasons.some(({ code }) => NOT_GRANTED.includes(code))) return undefined
  const flow = flowOf(tool, args)
  const left = applyFlowRules(flow, { ...EMPTY_CONTEXT, granted: [name], budget: policy.budget, onlyWrites })
  const files = new Set(flow.values.flatMap(({ roots, arg }) => (roots ? arg : [])))
  // A tool that may delete or move still asks for each file, and nobody deletes the same one twice.
  if (left.some(({ code, arg = '' }) => !REMEMBERED.includes(code) || files.has(arg))) return undefined
  const covered = files.size > 0 ? 'It may then change any file in its folders. Other new' : 'It then runs unasked. New'
  return {
    type: 'boolean',
    title: 'Allow this tool for the rest of the conversation',
    description: `${covered} objects and destinations still ask.`,
    default: false,
  }
}

/** A client that names no mode takes forms. */
export const takesForms = ({ capabilities: { elicitation } }: Asker): boolean =>
  Boolean(elicitation && (elicitation.form || !elicitation.url))

/** Resolves once the person has answered, or has closed the form: then the call still waits. Throws if the client fails. */
export async function elicit(
  door: Door,
  approval: Approval,
  caller: Asker,
  person: Signature,
  signal: AbortSignal,
): Promise<void> {
  const grant = grantBox(door.policy, approval)
  const others = stillNeeded(approval, person)
  const title = others ? `accept to say yes. The call also needs ${visible(others)}` : 'accept to run this call once'
  const message = [`Doorward: ${title}.`, '', ...describeApproval(approval)].join('\n')
  const requestedSchema = { type: 'object', properties: grant ? { grant } : ({} as JsonObject) }
  const { action, content } = await caller.ask('elicitation/create', { mode: 'form', message, requestedSchema }, signal)
  if (action === 'accept')
    await door.approve(approval.id, { ...person, grant: Boolean(grant) && (content as JsonObject)?.grant === true })
  else if (action === 'decline') await door.reject(approval.id, { by: person.by })
}
