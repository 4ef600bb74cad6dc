// Narrow rules for what people keep approving. It only proposes: the policy is the user's to change.
import { isObject, type JsonObject } from '../../base/json.ts'
import { decide, type Policy } from '../../policy/index.ts'
import type { AuditRecord } from '../../store/record.ts'
import { hostOf, parseUrl } from '../../text/host.ts'

export interface Suggestion {
  /** The setting to add to. */
  readonly setting: string
  readonly add: string
  readonly approved: number
  /** Asked about, and not known to have been approved. */
  readonly unanswered: number
}

type Idea = Pick<Suggestion, 'setting' | 'add'>

/** Words that a rule can hold. A masked or clipped command has others. */
const PLAIN = /^(?!-)[\w@./:+-]+(?: [\w@./:=+,-]+)*$/

function ideasFor(policy: Policy, { tool = '', args, reasons = [] }: AuditRecord): Idea[] {
  if (!isObject(args)) return []
  const lookup = policy.tool(tool)?.isAskedFor([]) && !policy.toolNames.includes(tool)
  return reasons.flatMap(({ code, rule = '', arg = '' }): Idea[] => {
    const value = String((args as JsonObject)[arg])
    if (code === 'unlisted-tool' && lookup) {
      const names = Object.keys(args)
        .sort()
        .map((name) => `${JSON.stringify(name)}: { optional: true }`)
      return [{ setting: 'tools', add: `${JSON.stringify(tool)}: { risk: safe, args: { ${names.join(', ')} } }` }]
    }
    const url = code === 'unnamed-destination' && parseUrl(value)
    if (url) return /^https?:/.test(value) ? [{ setting: `${rule}.url`, add: hostOf(url) }] : []
    if (code !== 'command-unlisted' || /["'`$(\\]/.test(value)) return []
    // What is risky, or is allowed by now, gets no rule.
    const isUnlisted = (command: string): boolean =>
      decide(policy, { tool, args: { [arg]: command } }).reasons.every((one) => one.code === code)
    const commands = value.split(/&&|\|\|?|[;\n]/).map((part) => part.replace('2>&1', '').trim().replace(/ +/g, ' '))
    return commands
      .filter((one) => PLAIN.test(one) && isUnlisted(one))
      .map((add) => ({ setting: `${rule}.allow`, add }))
  })
}

/** What was approved at least so many times and never rejected, most often first. */
export async function suggestRules(
  policy: Policy,
  records: AsyncIterable<AuditRecord>,
  least: number,
): Promise<Suggestion[]> {
  const tallies = new Map<string, Idea & { asked: number; approved: number; rejected: number }>()
  const open = new Map<string | undefined, Set<string>>()
  for await (const record of records) {
    const { event, call, reasons } = record
    if (event === 'asked') {
      const ideas = new Map(ideasFor(policy, record).map((idea) => [JSON.stringify(idea), idea]))
      for (const [key, idea] of ideas) {
        const tally = tallies.get(key) ?? { ...idea, asked: 0, approved: 0, rejected: 0 }
        tallies.set(key, { ...tally, asked: tally.asked + 1 })
      }
      if (ideas.size > 0) open.set(call, new Set(ideas.keys()))
    }
    const said = reasons?.[0]?.code
    // An edit is a no to what was asked.
    const answer = said === 'rejected' || said === 'edited' ? 'rejected' : event === 'approved' && 'approved'
    for (const tally of [...(open.get(call) ?? [])].map((key) => tallies.get(key))) if (tally && answer) tally[answer]++
  }
  return [...tallies.values()]
    .filter(({ approved, rejected, asked }) => approved >= least && rejected === 0 && approved * 2 > asked)
    .map(({ setting, add, approved, asked }) => ({ setting, add, approved, unanswered: asked - approved }))
    .sort((a, b) => b.approved - a.approved)
}
