// Loads a policy with the default parts plugged in: shell judging, the coding preset, redaction and scanning.
import { builtin } from './base/builtin.ts'
import { DoorwardError } from './base/error.ts'
import type { Json } from './base/json.ts'
import { requireKnown } from './base/misuse.ts'
import { quoted } from './base/visible.ts'
import { checkModel } from './models/local/catalog.ts'
import { isKeyword } from './policy/argument-spec.ts'
import type { Constraint } from './policy/constraints/constraint.ts'
import { constraintKeywords } from './policy/constraints/index.ts'
import { buildPolicy, hasRules, isLoaded } from './policy/define.ts'
import type { PolicyInput } from './policy/input.ts'
import { findPolicy, readPolicy } from './policy/load.ts'
import type { PolicyParts } from './policy/parts.ts'
import type { CelLibrary } from './policy/rules/engine.ts'
import type { Policy } from './policy/types.ts'
import { createRedactor } from './redact/index.ts'
import { chosenTypes } from './redact/options.ts'
import { createScanner, THRESHOLDS } from './scan/index.ts'
import { codingFiles } from './shell/coding-files.ts'
import { shell } from './shell/index.ts'
import { type SqlParser, sqlKeyword, usesSql } from './sql/index.ts'

/** For a caller that cannot await an import. */
function requireCel(): CelLibrary {
  try {
    return builtin('node:module').createRequire(import.meta.url)('@marcbachmann/cel-js')
  } catch {
    throw new DoorwardError(
      'needs-node',
      'This policy has rules, and the CEL library cannot be loaded here without waiting. Pass `await loadPolicy(policy)` in its place.',
    )
  }
}

/** Not by `import`, because a bundler would follow that to the parser's Node modules and fail in every worker. */
const requireSqlParser = (): SqlParser => builtin('node:module').createRequire(import.meta.url)('libpg-query')

export const POLICY_PARTS: PolicyParts = {
  cel: requireCel,
  constraints: { shell, sql: sqlKeyword() },
  filePresets: { coding: codingFiles },
  maskedTypes: chosenTypes,
  checkPattern: (type, source) => createRedactor({ patterns: { [type]: source } }),
  checkPhrase: (phrase) => createScanner({ phrases: [phrase] }),
  checkModel,
  injectionThresholds: THRESHOLDS,
}

export interface PolicyOptions {
  /** Your own keywords for `args`. Each function gets its keyword's setting, and throws if that is wrong. */
  readonly constraints?: Readonly<Record<string, (setting: Json) => Constraint>>
}

function partsWith(options: PolicyOptions): PolicyParts {
  // `files.map(loadPolicy)` passes a number here.
  if (typeof options === 'object') requireKnown(options, ['constraints'], 'A policy')
  const constraints = { ...POLICY_PARTS.constraints }
  for (const [keyword, compile] of Object.entries(options.constraints ?? {})) {
    if (isKeyword(keyword, constraintKeywords(POLICY_PARTS)))
      throw new DoorwardError(
        'bad-option',
        `${quoted(keyword)} is a built-in keyword. Give your constraint another name.`,
      )
    constraints[keyword] = { schema: {}, read: (setting, at) => at.orFail(() => compile(setting as Json)) }
  }
  return { ...POLICY_PARTS, constraints }
}

/** The parts for one policy's data. The CEL library and the SQL parser are loaded only if the policy needs them. */
export async function partsFor(input: unknown, options: PolicyOptions = {}): Promise<PolicyParts> {
  const parts = partsWith(options)
  const library = hasRules(input) && (await import('@marcbachmann/cel-js'))
  const parser = usesSql(input) ? requireSqlParser() : undefined
  await parser?.loadModule()
  return {
    ...parts,
    constraints: { ...parts.constraints, sql: sqlKeyword(parser) },
    ...(library && { cel: () => library }),
  }
}

/** Checks a policy given as an object, and freezes a copy of it. Roots are relative to the working folder. */
export function definePolicy(input: PolicyInput | Policy, options: PolicyOptions = {}): Policy {
  return isLoaded(input) ? input : buildPolicy(input, {}, partsWith(options))
}

/**
 * Loads a policy from a YAML or JSON file, named by its path or its `file:` URL, or from an object.
 * With neither, it looks in the working folder. A bad policy throws one `DoorwardError` that lists its problems.
 */
export async function loadPolicy(
  from: string | URL | PolicyInput | Policy = findPolicy(),
  options: PolicyOptions = {},
): Promise<Policy> {
  const { input, source } =
    typeof from === 'string' || from instanceof URL ? await readPolicy(from) : { input: from, source: {} }
  return isLoaded(input) ? input : buildPolicy(input, source, await partsFor(input, options))
}
