// Reads `models`: which local model does which job.

import { builtin } from '../base/builtin.ts'
import { about, refine, type Setting, section, text } from './setting.ts'

export type ModelUse = 'router' | 'topics' | 'names' | 'injection' | 'moderation'

/** For each job that a local model does: its name in the catalog, or its folder. */
export type ModelChoices = { readonly [Use in ModelUse]?: string }

/** Throws if the model cannot do the job. */
export type ModelCheck = (model: string, use: ModelUse) => void

/** A folder is written as a path, so that it can never be taken for a misspelt name. */
export const isFolder = (model: string): boolean => /^(?:\.{1,2}(?:[\\/]|$)|[\\/]|[a-z]:[\\/])/i.test(model)

export function modelsSetting(check: ModelCheck): Setting<ModelChoices> {
  const model = (use: ModelUse): Setting<string> =>
    refine(text, (written, at) => {
      at.orFail(() => check(written, use))
      if (!isFolder(written)) return written
      const { dirname, resolve } = builtin('node:path')
      return resolve(dirname(at.source.file ?? '.'), written)
    })
  return section({
    router: about('Recognises routes by the meaning of their examples.', model('router')),
    topics: about('Tells requests that are in scope from those that are not.', model('topics')),
    names: about('Finds names and places that no label gives away.', model('names')),
    injection: about('Gives one more opinion on whether a text is a prompt injection.', model('injection')),
    moderation: about('Finds harmful text in requests and answers.', model('moderation')),
  })
}
