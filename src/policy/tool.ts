// Reads one tool's entry and compiles it.

import { digest } from '../base/digest.ts'
import { messageOf } from '../base/error.ts'
import { canonical, isObject, type JsonObject } from '../base/json.ts'
import { compileJsonSchema } from '../schema/index.ts'
import { type ArgumentSpec, argumentAt, argumentSpecs, specsIn, toSchema, withResolvedRoots } from './argument-spec.ts'
import { compileArguments } from './arguments.ts'
import type { ConstraintKeywords } from './constraints/constraint.ts'
import { PRIVATE, result as resultPolicy } from './flow/result.ts'
import { argumentKindsOf, compileValues, roleOf, wordsInName } from './flow/values.ts'
import { summedArgument, toolLimits } from './limits.ts'
import { approvers, definitions, rules } from './rules/format.ts'
import {
  about,
  choice,
  duration,
  flag,
  list,
  oneOrMore,
  type Setting,
  type SettingValue,
  section,
  text,
} from './setting.ts'
import type { SettingPath } from './setting-path.ts'
import type { ToolPolicy } from './types.ts'

const fieldsOfTool = (args: Setting<Map<string, ArgumentSpec>>) =>
  section(
    {
      risk: about(
        'One of safe (runs), sensitive (asks once untrusted text was read) and dangerous (always asks).',
        choice('safe', 'sensitive', 'dangerous'),
      ),
      description: about('Shown to the model.', text),
      summary: about('The sentence that an approver reads, such as: Refund {amount} for order {order_id}.', text),
      does: about(
        'Verbs for what it does, beyond its name. A request may use them, and an answer claim them.',
        list(text),
      ),
      args: about('Each argument, with JSON Schema keywords and constraint keywords.', args),
      unlisted: about(
        'The answer to an argument that is not under args. The default is that of the policy.',
        choice('allow', 'ask', 'deny'),
      ),
      result: about(
        'Which fields of the result identify something, who can write them, and who may read it.',
        resultPolicy,
      ),
      coerce: about(
        'Convert arguments that were sent as text, such as "5", to their type. The default is false.',
        flag,
      ),
      timeout: about('How long the tool may run.', duration),
      limits: about('Rate limits and budgets for this tool.', toolLimits),
      roles: about('Only users with one of these roles have this tool. From others it is hidden.', oneOrMore(text)),
      define: about("Names for expressions that this tool's rules use.", definitions),
      rules: about("The owner's rules, by name. All apply, and the strictest wins.", rules),
      approvers: about('Who must approve whenever a call of this tool asks.', approvers),
    },
    ['risk'],
  )

/** A tool's entry, before the policy gives it its name and the default time-out. */
type CompiledTool = Omit<ToolPolicy, 'name' | 'timeout' | 'rules'> & {
  readonly timeout?: number
  /** As written. They are compiled once every tool has been read. */
  readonly rules?: SettingValue<typeof rules>
  readonly define?: SettingValue<typeof definitions>
}

export function toolSetting(keywords: ConstraintKeywords): Setting<CompiledTool> {
  const specs = argumentSpecs(keywords)
  const fields = fieldsOfTool({
    schema: specs.schema,
    read: (written, at) =>
      isObject(written) && written.type === 'object'
        ? at.fail('is not a whole JSON Schema. Write what stands under its properties, such as id: { type: string }.')
        : specs.read(written, at),
  })
  return { schema: fields.schema, read: (written, at) => compileTool(fields.read(written, at), written, at) }
}

const WHOLE_FOLDER_VERB =
  /^(?:move|mv|rename|copy|cp|duplicate|delete|remove|rm|rmdir|trash|erase|wipe|purge|zip|tar|compress|archive|backup|upload|sync)$/

/** Whether a tool's name or its `does` says that it acts on all that a folder holds. The name of its server does not count. */
export const takesWholeFolders = (name: string, does: readonly string[] = []): boolean =>
  [name.replace(/^mcp__.*?__|^.*\//, ''), ...does].flatMap(wordsInName).some((word) => WHOLE_FOLDER_VERB.test(word))

/**
 * An MCP server may start a relative path in the folder where it runs, or in the folder that it serves. A host that
 * cannot rewrite the path does not know which, so the path must pass when it is read either way.
 */
function alsoFromRoot(check: ToolPolicy['check']): ToolPolicy['check'] {
  return (given, context, unlisted) => {
    const here = check(given, context, unlisted)
    if (context.cwd === undefined || here.reasons.length > 0) return here
    const { reasons, asks } = check(given, { ...context, cwd: undefined }, unlisted)
    return { ...here, reasons, asks: here.asks.length > 0 ? here.asks : asks }
  }
}

function compileTool(
  read: SettingValue<ReturnType<typeof fieldsOfTool>>,
  written: unknown,
  at: SettingPath,
): CompiledTool {
  const { args = new Map<string, ArgumentSpec>(), result = PRIVATE, coerce = false, limits = [], ...rest } = read
  const name = String(at.key)
  if (!/^[^\s*]+$/.test(name)) at.fail("must be one tool's exact name, with no wildcard or space.")
  at.each(limits, ({ sum }, i) => sum && args.set(sum, summedArgument(args, sum, at.child('limits', i, 'sum'))))
  const hasConstraints = [...args.values()].some((arg) => arg.hasConstraints)
  const setting = at.child('args').name
  const all: ArgumentSpec = { setting, keywords: { type: 'object' }, constraints: [], hasConstraints, properties: args }
  // The summary decides nothing, so rewording it leaves waiting calls valid.
  const { args: properties = {}, summary, ...settings } = written as JsonObject
  const parts = specsIn(all)
  const schema = toSchema(all, false)
  const compiled = compileCheck(all, schema, at.child('args'))
  const check = name.includes('/') ? alsoFromRoot(compiled) : compiled
  return {
    hash: digest(canonical([name, settings, withResolvedRoots({ properties }, all)])),
    schema,
    argNames: [...args.keys()],
    lists: [...new Set(parts.flatMap(({ constraints }) => constraints).flatMap(({ liveList }) => liveList ?? []))],
    result,
    trustedResult: result.trusted === true,
    coerce,
    limits,
    restores: parts.flatMap(({ restore = [] }) => (restore === true ? [] : restore)),
    argument: (path) => argumentAt(all, path),
    check: takesWholeFolders(name, rest.does)
      ? (given, context, unlisted) => check(given, { ...context, takesWholeFolders: true }, unlisted)
      : check,
    declares: [...new Set(parts.flatMap((part) => roleOf(part) ?? []))],
    argumentKinds: () => argumentKindsOf(all),
    valuesOf: compileValues(all),
    ...rest,
  }
}

function compileCheck(all: ArgumentSpec, schema: JsonObject, at: SettingPath): ToolPolicy['check'] {
  try {
    return compileArguments(all, schema)
  } catch (error) {
    // Compiled one by one, the arguments at fault are reported with their own lines.
    at.each([...(all.properties ?? [])], ([name, arg]) =>
      at.child(name).orFail(() => compileJsonSchema(toSchema(arg, false))),
    )
    return at.fail(messageOf(error))
  }
}
