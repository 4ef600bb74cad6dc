// Takes a waiting call through the check and the decision, as its run would, and stores nothing. An approver is thus told
// beforehand what would stop the call, and an edit is judged before it is accepted. The run itself checks once more.
import type { JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { originsOf } from '../../policy/flow/index.ts'
import { recordsToShow } from '../../policy/rules/apply.ts'
import { compileSchema, reasonFor } from '../../schema/index.ts'
import type { Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { type BoundTool, createToolbox } from '../toolbox.ts'
import type { Waiting } from './calls.ts'
import { checkApproved } from './check.ts'
import { type CallDecision, decideCall, type StoredFacts } from './decide.ts'
import { CallRows } from './facts.ts'
import type { Unfetched } from './lookups.ts'

/** The door that can judge this call. A process that has only the store may have none. */
export type CoreFor = (waiting: Waiting) => Core | undefined | Promise<Core | undefined>

export interface Recheck {
  /** Why the call would be denied if it ran now. */
  readonly obstacles: readonly Reason[]
  /** What the approvers would be shown and asked about these arguments. */
  readonly question?: Required<Pick<Waiting, 'reasons' | 'origins' | 'records' | 'approvers'>>
  /** With a grant, a call like this one would raise fewer questions. */
  readonly grantHelps?: boolean
}

/** Only the process that has the tool's code can enforce some schemas. Here those pass, and the run checks them. */
function validatorOf({ definition }: Waiting): NonNullable<BoundTool['validate']> {
  try {
    return compileSchema(definition?.schema as JsonObject)
  } catch {
    return (value) => ({ value })
  }
}

/** The tool as the asking process has it. Another process, such as the server, may have it without its schema, or not at all. */
function toolFor({ policy, tools }: Core, waiting: Waiting): BoundTool | undefined {
  const { ticket, definition } = waiting
  const local = tools.get(ticket.tool)
  const entry = policy.tool(ticket.tool)
  if (!entry || (!local && entry.lists.length > 0)) return local
  const tool = local ?? createToolbox(policy, { [entry.name]: { external: true } }).get(entry.name)
  const isUnchanged = definition ? definition.entry === entry.hash : ticket.policy === policy.hash
  const isSame = tool?.hash === waiting.entry && (tool.validate !== undefined || !definition?.ownSchema)
  return tool && isUnchanged && !isSame ? { ...tool, hash: waiting.entry, validate: validatorOf(waiting) } : tool
}

async function bySchemaAlone(waiting: Waiting, edit: JsonObject | undefined): Promise<Recheck> {
  const checked = edit && (await validatorOf(waiting)(edit))
  return { obstacles: checked && 'problems' in checked ? checked.problems.map(reasonFor) : [] }
}

function grantHelps(
  tx: Transaction,
  rows: CallRows,
  decide: (facts: StoredFacts) => CallDecision,
  now: CallDecision,
): boolean {
  const facts = rows.read(tx)
  Object.assign(facts.known, { granted: [rows.call.tool.entry.name] })
  const remaining = new Set(decide(facts).reasons.map(({ code }) => code))
  return now.decision === 'ask' && now.reasons.some(({ code }) => !remaining.has(code))
}

export async function recheck(coreFor: CoreFor, waiting: Waiting, edit?: JsonObject): Promise<Recheck> {
  const { ticket } = waiting
  const core = await coreFor(waiting)
  const tool = core && toolFor(core, waiting)
  if (!core || (!tool && core.policy.tool(ticket.tool))) return bySchemaAlone(waiting, edit)

  const checked = await checkApproved(
    { core: { ...core, tools: new Map(tool && [[ticket.tool, tool]]) }, ticket, profile: undefined, external: true },
    {
      ...waiting,
      args: edit ?? waiting.args,
      approved: { by: '', edited: Boolean(edit || waiting.edited), grant: false },
    },
  )
  if ('refusal' in checked) return { obstacles: checked.refusal.reasons }

  // Without its approval, the decision also says why these arguments need a person.
  const rows = new CallRows(core, ticket, { ...checked, approval: undefined })
  const decide = (facts: StoredFacts): CallDecision => decideCall(rows.call, { ...facts, rejectedEarlier: false })
  const judge = (tx: Transaction): Recheck | Unfetched => {
    const facts = rows.read(tx)
    const decided = decide(facts)
    const { decision, reasons, rules, approvers } = decided
    const records = recordsToShow(rules)
    return (
      rows.lookups.needed(tx, decided) ?? {
        obstacles: decision === 'deny' ? reasons : [],
        question: {
          reasons: decision === 'ask' ? reasons : waiting.reasons.filter(({ arg }) => arg === undefined),
          origins: originsOf(checked.flow, facts.known, { records, attributes: rows.call.profile?.attributes }),
          records,
          approvers,
        },
        grantHelps: grantHelps(tx, rows, decide, decided),
      }
    )
  }
  // A lookup that fails here says nothing of the one that the run will make.
  return rows.lookups.untilFetched(
    () => core.ledger.update(rows.keys, judge),
    () => ({ obstacles: [] }),
  )
}
