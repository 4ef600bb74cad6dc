// The tools that clients offered in observe mode, from which `doorward init --seen` drafts a policy.
import { isObject, type JsonObject } from '../../base/json.ts'
import type { Core } from '../../door/core.ts'
import { nameOf } from '../../door/names.ts'
import { type Sealed, unseal } from '../../store/seal.ts'
import type { Store } from '../../store/store.ts'
import { type Key, valuesOf } from '../../store/transaction.ts'
import { parseIfJson } from '../prompt-texts.ts'
import type { ClientResult } from './client-history.ts'
import type { OfferedTool } from './translator.ts'

export interface SeenTool {
  readonly definition: JsonObject
  /** The names of the fields that its results had. No value is kept. */
  readonly resultFields: readonly string[]
}

type ToolKey = Key<{ readonly key: string; readonly tool: Sealed<SeenTool> }>

const PREFIX: ToolKey = 'gateway-tool:'
const MOST_FIELDS = 40
const MOST_REMEMBERED = 10_000
/** A key that is not such a name may be data, such as an address. */
const FIELD_NAME = /^[a-z_]{1,40}$/i

function fieldsIn(text: string): string[] {
  const [record] = [parseIfJson(text)].flat()
  return isObject(record) ? Object.keys(record).filter((name) => FIELD_NAME.test(name)) : []
}

export class SeenTools {
  /** What this process has stored, so that most requests write nothing. */
  readonly #stored = new Set<string>()

  async add(
    { ledger, policy }: Core,
    tools: ReadonlyMap<string, OfferedTool>,
    results: readonly ClientResult[],
  ): Promise<void> {
    const news = [...tools].flatMap(([name, { description = '', parameters = {} }]) => {
      const definition = { name, description, parameters }
      const fields = results.filter(({ tool }) => tool === name).flatMap(({ text }) => fieldsIn(text))
      const hash = nameOf(definition, fields)
      const key: ToolKey = PREFIX + nameOf(name)
      return this.#stored.has(hash) ? [] : { key, hash, definition, fields }
    })
    if (news.length === 0) return
    await ledger.update(
      news.map(({ key }) => key),
      (tx) => {
        for (const { key, definition, fields } of news) {
          const row = tx.get(key)
          const earlier = row ? tx.unseal(key, row.tool).resultFields : []
          const resultFields = [...new Set([...earlier, ...fields])].slice(0, MOST_FIELDS)
          tx.set(key, { key, tool: tx.seal(key, { definition, resultFields }) }, tx.now + policy.redact.expire)
        }
      },
    )
    if (this.#stored.size > MOST_REMEMBERED) this.#stored.clear()
    for (const { hash } of news) this.#stored.add(hash)
  }
}

export async function seenTools(store: Store): Promise<SeenTool[]> {
  const tools = (await valuesOf(store, PREFIX)).map(({ key, tool }) => unseal(store, key, tool))
  return tools.sort((a, b) => String(a.definition.name).localeCompare(String(b.definition.name)))
}
