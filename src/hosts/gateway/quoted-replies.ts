// Many applications shorten a history by having the model sum it up, and then send the summary as a user's message or as
// system text. If the model had read untrusted text, so has the summary. The gateway therefore remembers a few sentences
// of each such reply, as keyed hashes, and looks for them where a history begins anew.
import type { Core } from '../../door/core.ts'
import { secretNameOf } from '../../door/names.ts'
import type { Key } from '../../store/transaction.ts'

/** A sentence is known by its last characters, so that a label in front of it changes nothing. Shorter ones are too common. */
const ENDING_LENGTH = 32
const MOST_PER_REPLY = 6
/** A tag, a quotation mark and an escaped line break count, because a summary may be wrapped in XML or JSON. */
const SENTENCE_END = /[.!?](?=[\s<"\\]|$)|[\n\r<"。！？]|\\[n"]/

const endingsIn = (text: string): string[] =>
  text
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim().slice(-ENDING_LENGTH))
    .filter((ending) => ending.length === ENDING_LENGTH)

const keyOf = ({ ledger }: Core, user: string, ending: string): Key<true> =>
  `gateway-quote:${secretNameOf(ledger.store, user, ending)}`

/** The rows that stand for a reply. What it repeats from `prompts` is left out, since the next request may well say that again. */
export function keysOfReply(core: Core, user: string, reply: string, prompts: readonly string[]): Key<true>[] {
  const endings = endingsIn(reply)
  const step = Math.ceil(endings.length / MOST_PER_REPLY)
  return endings
    .filter((ending, at) => (endings.length - 1 - at) % step === 0 && !prompts.some((text) => text.includes(ending)))
    .map((ending) => keyOf(core, user, ending))
}

/** Those of the texts that quote a reply which this user got after untrusted text had been read. */
export async function textsWithQuotes(core: Core, user: string, texts: readonly string[]): Promise<string[]> {
  const keys = texts.map((text) => [...new Set(endingsIn(text))].map((ending) => keyOf(core, user, ending)))
  if (keys.every((some) => some.length === 0)) return []
  return core.ledger.read(keys.flat(), (tx) => texts.filter((_, at) => keys[at]?.some((key) => tx.has(key))))
}
