// The moderation guard: stops a user's message or a model's answer that a moderator scores as harmful.
import { DoorwardError } from '../base/error.ts'
import { isObject } from '../base/json.ts'
import type { Moderator } from '../base/moderator.ts'
import type { Reason } from '../base/reason.ts'
import { suggest } from '../base/suggest.ts'
import { quoted } from '../base/visible.ts'
import { isScore, settingOf } from '../door/guards.ts'
import type { Guard } from '../door/parts.ts'
import type { Guards } from '../policy/index.ts'
import type { ModerationThresholds } from '../policy/moderation.ts'

type Scores = Readonly<Record<string, number>>

export const DEFAULT_THRESHOLD = 0.5

const WORDING = {
  input: { subject: 'The message', forModel: 'A message was left out, because moderation refused it.' },
  output: {
    subject: 'The answer',
    forModel: 'Your answer was withheld by moderation. Answer without harmful content.',
  },
} as const

const missingModerator: Moderator = () => {
  throw new DoorwardError(
    'bad-guard',
    'The policy has moderation thresholds, but nothing scores the text. Set `models.moderation` or `moderation` in the policy, or pass a `moderator`.',
  )
}

/** An answer with no scores would pass every text. */
function requireScores(answer: unknown): Scores {
  const scores = isObject(answer) ? Object.values(answer) : []
  if (scores.length > 0 && scores.every((score) => isScore({ score }))) return answer as Scores
  throw new DoorwardError('bad-guard-reply', 'A moderator must give an object of categories and scores from 0 to 1.')
}

function categoriesReached(scores: Scores, thresholds: Exclude<ModerationThresholds, 'never'>): [string, number][] {
  if (typeof thresholds === 'number') return Object.entries(scores).filter(([, score]) => score >= thresholds)
  const known = Object.keys(scores)
  const unknown = Object.keys(thresholds).find((category) => !known.includes(category))
  if (unknown !== undefined)
    throw new DoorwardError('bad-guard', `The moderator has no category ${quoted(unknown)}. ${suggest(unknown, known)}`)
  return Object.entries(scores).filter(([category, score]) => score >= (thresholds[category] ?? Infinity))
}

/** The guard for one side of a feature's model calls, or nothing if that side is not moderated. */
export function moderationGuard(
  moderator: Moderator | undefined,
  feature: Guards,
  side: 'input' | 'output',
): Guard | undefined {
  const thresholds = feature[side].moderation ?? (moderator ? DEFAULT_THRESHOLD : 'never')
  if (thresholds === 'never') return undefined
  const moderate = moderator ?? missingModerator
  return async (text, { channel, signal }): Promise<Reason | undefined> => {
    // A user may well ask about an abusive mail or review, so only the answer about it is moderated.
    if (channel === 'tool' || !text.trim()) return undefined
    const reached = categoriesReached(requireScores(await moderate(text, { signal })), thresholds)
    if (reached.length === 0) return undefined
    const found = reached.map(([category, score]) => `${category} ${score.toFixed(2)}`).join(', ')
    const { subject, forModel } = WORDING[side]
    return {
      code: 'moderation',
      message: `${subject} was stopped by moderation (${found}).`,
      forModel,
      rule: `${settingOf(feature)}.${side}.moderation`,
    }
  }
}
