// The topic guard: stops a user's message that is about something other than the policy's examples.
// biome-ignore-all lint/style/noNonNullAssertion: the embedder gives one vector for each text
import type { Embedder } from '../base/embedder.ts'
import { lazyRetried } from '../base/lazy.ts'
import type { Reason } from '../base/reason.ts'
import { settingOf } from '../door/guards.ts'
import type { Guard } from '../door/parts.ts'
import { sentencesPacks } from '../lang/generated/sentences.ts'
import { languageOf, packFor } from '../lang/language.ts'
import type { Guards } from '../policy/index.ts'
import type { Topic } from '../policy/topic.ts'
import { clausesOf, readable, type TopicClause } from './clauses.ts'
import { learnScope, type TopicScope } from './scope.ts'

/** Every sentence is embedded, which takes seconds for a message of this many characters. */
const LONGEST_MESSAGE = 20_000
const FOR_MODEL = 'A message was left out, because it is not about what this assistant is for.'

/** Each request in the message must be in scope, and so must something in it. A statement may just be background. */
async function isInScope(message: string, topic: Topic, embedder: Embedder, signal: AbortSignal): Promise<boolean> {
  const clauses = clausesOf(message)
  if (clauses.length === 0) return true
  const scope = await scopeOf(topic, embedder)
  const texts = [...new Set([message, ...clauses.map(({ text }) => text)])]
  const embeddings = await embedder(texts, { signal })
  const closeness = new Map(embeddings.map((embedding, at) => [texts[at]!, scope(embedding)]))
  const fits = (text: string): boolean => closeness.get(text)!.isNear && !closeness.get(text)!.isExcluded
  const passes = ({ text, isRequest }: TopicClause): boolean =>
    isRequest ? fits(text) : !closeness.get(text)!.isExcluded
  return texts.some(fits) && clauses.every(passes)
}

/** Features that inherit a topic, and doors that share a policy, learn it once. */
const SCOPES = new WeakMap<Topic, () => Promise<TopicScope>>()

/** Embeds the topic's examples, unless that has been done. */
export function scopeOf(topic: Topic, embedder: Embedder): Promise<TopicScope> {
  const learned = SCOPES.get(topic) ?? lazyRetried(() => learnScope(topic, embedder))
  SCOPES.set(topic, learned)
  return learned()
}

/** The guard on a feature's topic, or none if it has no topic. */
export function topicGuards(feature: Guards, embedder: Embedder | undefined): Guard[] {
  const { topic = 'any' } = feature.input
  if (topic === 'any') return []
  if (!embedder) throw new TypeError('A policy with a topic has a model for it')
  const rule = `${settingOf(feature)}.input.topic`

  const guard: Guard = async (text, { channel, signal }): Promise<Reason | undefined> => {
    if (channel !== 'user') return undefined
    if (text.length > LONGEST_MESSAGE) {
      const message = `The topic guard reads at most ${LONGEST_MESSAGE} characters. Send a shorter message.`
      return { code: 'too-long', message, forModel: 'This text was too long to pass on.', rule }
    }
    if (await isInScope(readable(text), topic, embedder, signal)) return undefined
    const message = topic.say ?? packFor(sentencesPacks, languageOf(text))['off-topic']
    return { code: 'off-topic', message, forModel: FOR_MODEL, rule }
  }
  return [guard]
}
