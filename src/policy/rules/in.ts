// The `in` rule: a value must be in one of the application's live lists.
import { quoted } from '../../base/visible.ts'
import { about, plain, refine, type Setting } from '../setting.ts'
import { Refusal, type Rule } from './rule.ts'

const listName = plain<string>(
  { type: 'string', minLength: 1 },
  'the name of a live list. For fixed values, use enum',
  (value) => typeof value === 'string' && value !== '',
)

export const liveList: Setting<Rule> = about(
  'The name of a live list from the application. The value must be in it.',
  refine(listName, (list): Rule => {
    const missing = new Refusal('list-missing', 'cannot be checked now.', `Supply the live list ${quoted(list)}.`)
    const absent = new Refusal(
      'not-in-list',
      'is not one of the values available now.',
      `See the list ${quoted(list)}.`,
    )
    return {
      types: ['string', 'number'],
      liveList: list,
      isListed: () => true,
      judge(value, { lists }) {
        const values = lists?.[list]
        if (!Array.isArray(values)) return missing
        return values.includes(value) ? value : absent
      },
    }
  }),
)
