// A host may add tools and arguments at any upgrade. With `unlisted: ask`, a person decides on those that the policy lacks.

import type { ReasonCode } from '../base/codes.ts'
import { lazy } from '../base/lazy.ts'
import type { Reason } from '../base/reason.ts'
import { quoted } from '../base/visible.ts'
import { MOST_REASONS } from '../schema/index.ts'
import { NEEDS_APPROVAL } from './flow/reasons.ts'
import { SettingPath } from './setting-path.ts'
import { toolSetting } from './tool.ts'
import type { ToolPolicy, Verdict } from './types.ts'

const question = (code: ReasonCode, message: string): Reason => ({
  code,
  message,
  forModel: NEEDS_APPROVAL,
  rule: 'unlisted',
})

/** Makes the tool give `answer` for arguments that its entry does not name. */
export function withUnlisted(entry: ToolPolicy, answer: Verdict): ToolPolicy {
  if (answer === 'deny') return entry
  const check: ToolPolicy['check'] = (given, context) => {
    const stray = context.ownSchema ? [] : Object.keys(given).filter((name) => !entry.argNames.includes(name))
    const { args, reasons, asks } = entry.check(given, context, stray)
    for (const name of answer === 'ask' ? stray.slice(0, MOST_REASONS) : [])
      asks.push(question('unlisted-argument', `The policy lists no argument ${quoted(name)} for ${entry.name}.`))
    return { args, reasons, asks }
  }
  return { ...entry, check }
}

export function unknownTool(name: unknown): Reason {
  const shown = quoted(String(name))
  return {
    code: 'unknown-tool',
    message: `The policy lists no tool named ${shown}. To allow it, add it under tools.`,
    forModel: `There is no tool named ${shown}. Use one of the tools that you were given.`,
    rule: 'tools',
  }
}

const blankEntry = lazy(() =>
  SettingPath.read({}, (at) => toolSetting({}).read({ risk: 'dangerous' }, at.child('unlisted'))),
)

/** Stands in for a tool that is not listed: it takes any arguments, and always gives `answer`. */
export function unlistedTool(name: string, timeout: number, answer: 'ask' | 'deny'): ToolPolicy {
  const asked = question('unlisted-tool', `The policy lists no tool named ${quoted(String(name))}.`)
  return {
    ...blankEntry(),
    name,
    timeout,
    schema: { type: 'object' },
    rules: undefined,
    check: (args) => ({ args: { ...args }, reasons: answer === 'deny' ? [unknownTool(name)] : [], asks: [asked] }),
  }
}
