// Coding agents put text of their own into the user's messages: instructions from the project, and files that have changed.
// It is sent as system text, so that it is masked but never counts as something that the user asked for.
import type { Part } from '../../base/model.ts'
import type { TextMapper } from '../prompt-texts.ts'
import type { Translator } from './translator.ts'

const CONTEXT = /^\s*(?:<system-reminder>|<environment_context>|# AGENTS\.md instructions)/

const contextIn = (part: Part): string | undefined =>
  part.type === 'text' && CONTEXT.test(part.text) ? part.text : undefined

function mapUser(parts: readonly Part[], mapper: TextMapper): string[] | undefined {
  const context = parts.map(contextIn).map((text) => text && mapper.system(text))
  const own = parts.filter((_, at) => context[at] === undefined)
  const mapped = own.length > 0 ? mapper.user(own) : []
  const next = mapped?.values()
  return next && context.map((text) => text ?? (next.next().value as string))
}

export const withAgentContext = (api: Translator): Translator => ({
  ...api,
  mapItem: (item, mapper) => api.mapItem(item, { ...mapper, user: (parts) => mapUser(parts, mapper) }),
})
