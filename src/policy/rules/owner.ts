// The `owner` rule: a value must be the conversation's user.
import { about, plain, refine, type Setting } from '../setting.ts'
import { Refusal, type Rule } from './rule.ts'

const NO_USER = new Refusal(
  'no-user',
  'must name the current user, and this conversation has none.',
  'Give the conversation a user.',
)
const NOT_OWNER = new Refusal('not-owner', 'must name the current user, and nobody else.')

const rule: Rule = {
  types: ['string', 'number'],
  needsValue: true,
  judge: (value, { user }) => (!user ? NO_USER : String(value) === user ? value : NOT_OWNER),
}

export const owner: Setting<Rule> = about(
  "The value must be the conversation's user.",
  refine(
    plain({ const: true }, 'true, or left out', (value) => value === true),
    () => rule,
  ),
)
