// Compiles the rules of every tool. It needs the whole policy, since a condition may name any tool, kind or lookup.
import type { ASTNode } from '@marcbachmann/cel-js'
import { messageOf } from '../../base/error.ts'
import type { Reason } from '../../base/reason.ts'
import type { JsonSchema } from '../../schema/index.ts'
import { NEEDS_APPROVAL } from '../flow/reasons.ts'
import type { ResultPolicy } from '../flow/result.ts'
import type { SettingPath } from '../setting-path.ts'
import { newTrace } from './apply.ts'
import { type CelLibrary, Engine } from './engine.ts'
import { ANYONE_ELSE, type WrittenRule } from './format.ts'
import { MissingRecord } from './functions.ts'
import { dataOf, factsOf } from './given.ts'
import { shapeOfSchema } from './shape.ts'
import { isReserved, type Names, Translation } from './translate.ts'
import { checkAllowCondition } from './trust.ts'
import type { LookupPolicy, OwnerRule, RecordSource, RuleSources, ToolRules } from './types.ts'

/** The fields of a tool's entry that rules need. */
interface ToolWithRules {
  readonly risk: string
  readonly schema: JsonSchema
  readonly result: ResultPolicy
  readonly rules?: ReadonlyMap<string, WrittenRule> | undefined
  readonly define?: ReadonlyMap<string, string> | undefined
}

interface PolicyWithRules {
  readonly tools: ReadonlyMap<string, ToolWithRules>
  readonly define?: ReadonlyMap<string, string> | undefined
  readonly lookups?: ReadonlyMap<string, LookupPolicy> | undefined
}

function reasonOf(name: string, { then, say }: WrittenRule): Reason {
  const own = { allow: 'allows this call', ask: 'asks for approval', deny: 'does not allow this call' }[then]
  const message = say ?? `The rule ${name} ${own}.`
  const forModel = { allow: 'The call is allowed.', ask: NEEDS_APPROVAL, deny: message }[then]
  return { code: 'rule', message, forModel, rule: name }
}

function checkExamples({ applies }: OwnerRule, { examples = [] }: WrittenRule, at: SettingPath): void {
  at.each(examples, ({ args = {}, applies: expected, ...given }, place) => {
    const holds = at.child(place).orFail(() => {
      try {
        return applies(dataOf(args, factsOf(given)), newTrace())
      } catch (error) {
        const lacks =
          error instanceof MissingRecord && `it has no such record under ${error.record.from}.${error.record.kind}`
        throw new Error(`cannot be evaluated: ${lacks || messageOf(error)}.`)
      }
    })
    if (holds !== expected) at.child(place).fail(`says applies: ${expected}, but the condition is ${holds}.`)
  })
}

function parseDefinitions(engine: Engine, written: PolicyWithRules['define'], at: SettingPath): [string, ASTNode][] {
  return at.each([...(written ?? [])], ([name, source]) => {
    if (isReserved(name) || !/^[a-z]\w*$/i.test(name))
      at.child(name).fail('must be a name of your own, made of letters, digits and underscores.')
    return [name, at.child(name).orFail(() => engine.parse(source))]
  })
}

function compileTool(
  engine: Engine,
  { risk, rules = new Map() }: ToolWithRules,
  names: Names,
  at: SettingPath,
): ToolRules {
  const translations: Translation[] = []
  const list = at.each([...rules], ([name, written]: [string, WrittenRule]) => {
    const { when, then: decision, approvers = ANYONE_ELSE } = written
    if (decision === 'allow' && risk === 'dangerous')
      at.child(name, 'then').fail('can allow nothing, since a dangerous tool always asks. Make the tool sensitive.')
    const rule = at.child(name, 'when').orFail((): OwnerRule => {
      const condition = engine.parse(when)
      const translation = new Translation(condition, names)
      translations.push(translation)
      return {
        name,
        decision,
        reason: reasonOf(name, written),
        approvers: decision === 'ask' ? { ...approvers, rule: name } : undefined,
        constrains: decision === 'allow' ? checkAllowCondition(condition, names) : [],
        applies: engine.compile(translation),
      }
    })
    checkExamples(rule, written, at.child(name, 'examples'))
    return rule
  })
  const all = (root: keyof Translation['reads']): string[] => [
    ...new Set(translations.flatMap(({ reads }) => [...reads[root]])),
  ]
  return {
    list,
    reads: { seen: all('seen'), calls: all('calls'), lookups: all('lookup') },
    sourcesOf: (kind) => (names.seen.get(kind) ?? []).filter(({ isLookup }) => isLookup).map(({ name }) => name),
  }
}

function sourcesByKind({ tools }: PolicyWithRules): Names['seen'] {
  const kinds = new Map<string, RecordSource[]>()
  const withIds = [...tools].filter(([, { result }]) => result.id !== undefined)
  for (const [name, { risk, result }] of withIds) {
    const { kind = '', id = '', trusted } = result
    const hasSafeSource = withIds.some(([, other]) => other.result.kind === kind && other.risk === 'safe')
    const source = { name, id, trusted, isLookup: risk === 'safe' || !hasSafeSource }
    kinds.set(kind, [...(kinds.get(kind) ?? []), source])
  }
  return kinds
}

/** `cel` is called only if some tool has rules. */
export function compileRules(policy: PolicyWithRules, cel: () => CelLibrary, at: SettingPath): Map<string, ToolRules> {
  const { tools, lookups = [] } = policy
  const ruled = [...tools].filter(([, { rules }]) => rules?.size)
  if (ruled.length === 0) return new Map()
  const engine = new Engine(cel())
  const shared = parseDefinitions(engine, policy.define, at.child('define'))
  const calls = new Map(Array.from(tools, ([name, { schema }]) => [name, shapeOfSchema(schema)]))
  const seen = sourcesByKind(policy)
  const lookup = new Map([...lookups].map(([kind, { trusted }]) => [kind, [{ name: `lookups.${kind}`, trusted }]]))
  return new Map(
    at.each(ruled, ([name, tool]) => {
      const defined = new Map([...shared, ...parseDefinitions(engine, tool.define, at.child('tools', name, 'define'))])
      const names = { args: shapeOfSchema(tool.schema), calls, seen, lookup, defined }
      return [name, compileTool(engine, tool, names, at.child('tools', name, 'rules'))]
    }),
  )
}

/** All that any rule reads. */
export function allSources(all: readonly ToolRules[]): RuleSources {
  const union = (key: keyof RuleSources): string[] => [...new Set(all.flatMap(({ reads }) => reads[key]))]
  return { seen: union('seen'), calls: union('calls'), lookups: union('lookups') }
}
