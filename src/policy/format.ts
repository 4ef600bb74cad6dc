// The top level of the policy file.

import type { JsonObject } from '../base/json.ts'
import { argumentSpecSchema } from './argument-spec.ts'
import { constraintKeywords } from './constraints/index.ts'
import { example } from './examples.ts'
import { finish } from './finish.ts'
import { guardsSetting, redact } from './guards.ts'
import { amount, sharedLimits } from './limits.ts'
import { modelsSetting } from './models.ts'
import { moderationEndpoint } from './moderation.ts'
import type { PolicyParts } from './parts.ts'
import { routes, routing } from './routes.ts'
import { definitions, lookups } from './rules/format.ts'
import { about, choice, count, duration, list, named, plain, section, text } from './setting.ts'
import { toolSetting } from './tool.ts'

export const VERSION = 1

/** The sections of a policy. The loader and policy.schema.json both come from this table. */
export function policyFormat(parts: PolicyParts) {
  const guards = guardsSetting(parts)
  return section(
    {
      $schema: text,
      version: about(
        `Write version: ${VERSION}.`,
        plain({ const: VERSION }, `the number ${VERSION}`, (value) => value === VERSION),
      ),
      mode: about(
        'With observe, the door decides and logs, but stops and changes nothing. The default is enforce.',
        choice('enforce', 'observe'),
      ),
      tools: about(
        'The tools that exist, by name. Any other is denied, or asks.',
        named(toolSetting(constraintKeywords(parts))),
      ),
      unlisted: about(
        'The answer to a tool or an argument that is not listed. The default is deny.',
        choice('ask', 'deny'),
      ),
      define: about('Names for expressions that the rules of any tool use.', definitions),
      lookups: about('The kinds of record that rules fetch from the application, as lookup.KIND[id].', lookups),
      limits: about("Rate limits over all tools together, and limits on a model's tokens.", sharedLimits),
      timeout: about('How long a tool may run, unless it says otherwise. The default is 60s.', duration),
      repeats: about('How many identical calls in a row are allowed. The default is 5.', count),
      budget: about('What a conversation may spend unasked on amounts that the user did not type.', amount),
      approvals: section({
        expire: about(
          'How long an approval lasts. The default is 15m, or 24h if it needs someone other than the user.',
          duration,
        ),
      }),
      retention: section({
        results: about('How long results are kept for retries. The default is 7d.', duration),
        log: about('How long log records are kept. The default is for ever.', duration),
      }),
      redact: about('What is masked in prompts and tool results.', redact),
      guards: about('What a model call refuses and withholds.', guards),
      features: about('Guard settings for named features. Each replaces the one under guards.', named(guards)),
      routes: about('Routine requests that plain code serves, with no model.', routes),
      routing: about('Words that extend the built-in English and Spanish ones.', routing),
      models: about(
        'Local models, each by its name in `doorward models` or by its folder. The default is none.',
        modelsSetting(parts.checkModel),
      ),
      moderation: about("A provider's endpoint that scores messages and answers for harm.", moderationEndpoint),
      finish: about('What must have passed before a coding agent may stop.', finish),
      examples: about('Calls and the decisions that they must get, checked at load.', list(example)),
    },
    ['version', 'tools'],
  )
}

/** The contents of policy.schema.json. */
export function editorSchema(parts: PolicyParts): JsonObject {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Doorward policy',
    ...policyFormat(parts).schema,
    definitions: { argument: argumentSpecSchema(constraintKeywords(parts)) },
  }
}
