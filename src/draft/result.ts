// A tool's `result` declaration, from the names of its records' fields. It trusts no field: only the owner can know that.

import { withoutServer } from '../base/tool-name.ts'
import { kindOf } from '../policy/flow/values.ts'
import type { Definition } from './definitions.ts'
import { inList, wordsOf } from './words.ts'

const isId = inList('ids')
const isTitle = inList('titles')
const isAuthor = inList('authors')
const isAudience = inList('audiences')
const isEditor = inList('editors')

/** The fields under each setting of `result`. An empty list means that the setting is left out. */
export function guessResult({ name, resultFields = [] }: Definition): Record<string, readonly string[]> {
  const fieldsWhere = (fits: (word: string | undefined) => boolean): string[] =>
    resultFields.filter(
      (field) =>
        /^\w+$/.test(field) &&
        fits(
          wordsOf(field)
            .join(' ')
            .replace(/ with$/, ''),
        ),
    )
  // `search_files_by_name` returns files.
  const words = wordsOf(withoutServer(name))
  const end = words.findIndex((word) => ['by', 'in', 'for', 'from', 'of'].includes(word))
  const kind = kindOf(words.slice(1, end < 0 ? undefined : end).at(-1) ?? '')
  const id = kind ? fieldsWhere((field) => isId(field) || field === `${kind} id`).slice(0, 1) : []
  const parties = [...fieldsWhere(isAuthor), ...fieldsWhere(isAudience)]
  // A sender can be forged, but a service sets the owner. So the user's own records can be called by name.
  const owner = id.length > 0 ? fieldsWhere((field) => field === 'owner') : []
  return {
    kind: id.length > 0 ? [kind] : [],
    id,
    name: id.length > 0 ? fieldsWhere(isTitle).slice(0, 1) : [],
    destinations: parties,
    readers: parties,
    writers: owner.length > 0 ? [...owner, ...fieldsWhere(isEditor)] : [],
  }
}
