// Keeps the history that a model has seen the same, byte for byte, on every later request of the conversation.
//
// Providers cache a prompt's prefix, and Claude binds each thinking block to it. Masking alone would not give the same
// prefix twice: a later message can show that an earlier word is a password, and the policy can change. So the first
// time that a field is sent, a pin records the form in which it was sent, and later requests send that form again.
// This reveals nothing new, because the model has already read it.
import type { Json } from '../../base/json.ts'
import type { Message } from '../../base/model.ts'
import type { Core } from '../../door/core.ts'
import { nameOfWho, secretNameOf } from '../../door/names.ts'
import type { Who } from '../../door/types.ts'
import type { Sealed } from '../../store/seal.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import { fieldsOf, withFields } from './fields.ts'

interface Pin {
  /** Absent if the field was sent as the caller gave it. */
  readonly sent?: Json | undefined
  /** In a reply: the note that ended the prompt which the model answered. */
  readonly note?: string | undefined
}

interface PinRow {
  readonly until: number
  /** Absent if the pin is empty, as most are. */
  readonly pin?: Sealed<Pin>
}

/** One field of a message as the caller gave it, and the key of its pin. An empty field needs no pin. */
interface Slot {
  readonly given: Json
  readonly key: Key<PinRow> | undefined
}

/** A step for the caller to run in a transaction that names these keys. */
export interface PinStep<Result = void> {
  readonly keys: readonly string[]
  run(tx: Transaction): Result
}

/** A pin is renewed only after this share of its life, so that a long history is not rewritten at each request. */
const RENEW_AFTER = 0.1

function keysOf(slots: readonly Slot[][]): string[] {
  const keys: string[] = []
  for (const ofMessage of slots) for (const { key } of ofMessage) if (key) keys.push(key)
  return keys
}

const isSame = (one: Json, other: Json): boolean =>
  one === other || (typeof one !== 'string' && JSON.stringify(one) === JSON.stringify(other))

/** The note goes into the message itself, because many chat templates refuse a second system or user message. */
export function withNote(message: Message, note: string): Message {
  const text = `Note from the application: ${note}`
  if (message.role !== 'user' || typeof message.content === 'string')
    return { ...message, content: `${message.content}\n\n${text}` }
  const last = message.content.findLastIndex(({ type }) => type === 'text')
  const part = message.content[last]
  if (part?.type !== 'text') return { ...message, content: [...message.content, { type: 'text', text }] }
  return { ...message, content: message.content.with(last, { ...part, text: `${part.text}\n\n${text}` }) }
}

/** The pins of one history. */
export class Pins {
  readonly #core: Core
  readonly #who: string
  readonly #history: readonly Message[]
  readonly #slots: Slot[][]
  /** How often each field occurs in the history. A repeated text is new to the model, so it gets a pin of its own. */
  readonly #counts = new Map<string, number>()
  /** The pins that `recall` has read, by key. */
  readonly #recalled = new Map<string, Pin>()

  /** `history` is unmasked, as the caller gave it. */
  constructor(core: Core, who: Who, history: readonly Message[]) {
    this.#core = core
    this.#who = nameOfWho(who)
    this.#history = history
    this.#slots = history.map((message) => this.#slotsOf(message, this.#counts))
  }

  /** Gives each message as it was sent before, or nothing in its place if any of it is new. */
  recall(): PinStep<(Message | undefined)[]> {
    const run = (tx: Transaction): (Message | undefined)[] => {
      this.#recalled.clear()
      return this.#slots.map((slots, place) => {
        const fields = slots.map((slot) => {
          const pin = slot.key ? this.#read(tx, slot) : {}
          if (pin && slot.key) this.#recalled.set(slot.key, pin)
          return pin && (pin.sent ?? slot.given)
        })
        return fields.every((field) => field !== undefined)
          ? withFields(this.#history[place] as Message, fields)
          : undefined
      })
    }
    return { keys: keysOf(this.#slots), run }
  }

  /**
   * Gives the messages to send. `masked` is the history as it would be masked today: its new fields are pinned, and the
   * others are replaced by their pins. `note` ends the prompt, and the notes of earlier requests return to their places.
   */
  apply(masked: readonly Message[], note: string | undefined): PinStep<Message[]> {
    const run = (tx: Transaction): Message[] => {
      const notes = new Map<number, string>()
      let lastInput = 0
      const messages = masked.map((message, place) => {
        if (message.role !== 'assistant') lastInput = place
        const fields = fieldsOf(message).map((field, at) => {
          const slot = this.#slots[place]?.[at] as Slot
          const pin = this.#recalled.get(slot.key ?? '') ?? this.#read(tx, slot)
          if (pin?.note) notes.set(lastInput, pin.note)
          if (!pin) this.#write(tx, slot, field)
          return pin ? (pin.sent ?? slot.given) : field
        })
        return withFields(message, fields)
      })
      if (note) notes.set(lastInput, note)
      for (const [place, text] of notes) messages[place] = withNote(messages[place] as Message, text)
      return messages
    }
    return { keys: keysOf(this.#slots).filter((key) => !this.#recalled.has(key)), run }
  }

  /**
   * Pins the reply to this history as the model wrote it. `copies` are the forms in which the caller may send it back,
   * such as with its placeholders restored. `note` is the one that the prompt ended with.
   */
  addReply(written: Message, copies: readonly Message[], note: string | undefined): PinStep {
    const slots = copies.map((copy) => this.#slotsOf(copy))
    const fields = fieldsOf(written)
    const run = (tx: Transaction): void => {
      for (const copy of slots) for (const [at, slot] of copy.entries()) this.#write(tx, slot, fields[at] ?? '', note)
    }
    return { keys: keysOf(slots), run }
  }

  /** `original` was sent after this history, and will come back as `copy`. Gives the copy the same pins. */
  addCopy(original: Message, copy: Message): PinStep {
    const [from, to] = [this.#slotsOf(original), this.#slotsOf(copy)]
    const run = (tx: Transaction): void => {
      for (const [at, slot] of from.entries()) {
        const pin = this.#read(tx, slot)
        if (pin && to[at]?.key !== slot.key) this.#write(tx, to[at] as Slot, pin.sent ?? slot.given)
      }
    }
    return { keys: keysOf([from, to]), run }
  }

  /** By default, the message is taken to follow the history without joining it. */
  #slotsOf(message: Message, counts = new Map(this.#counts)): Slot[] {
    return fieldsOf(message).map((given, at) => {
      if (given === '') return { given, key: undefined }
      const call = message.role === 'assistant' ? message.calls?.[at - 1] : undefined
      const id = message.role === 'tool' ? message.id : call?.id
      // The hash is keyed, or a short text could be found by trying each one.
      const name = secretNameOf(this.#core.ledger.store, this.#who, message.role, id, given)
      const count = (counts.get(name) ?? 0) + 1
      counts.set(name, count)
      return { given, key: `pin:${name}:${count}` }
    })
  }

  #read(tx: Transaction, { key }: Slot): Pin | undefined {
    const row = key && tx.get(key)
    if (!key || !row || row.until <= tx.now) return undefined
    if (row.until < tx.now + this.#core.policy.redact.expire * (1 - RENEW_AFTER)) this.#keep(tx, key, row.pin)
    return row.pin ? tx.unseal(key, row.pin) : {}
  }

  #write(tx: Transaction, { key, given }: Slot, field: Json, note?: string): void {
    if (!key) return
    const sent = isSame(field, given) ? undefined : field
    this.#keep(tx, key, sent === undefined && !note ? undefined : tx.seal(key, { sent, note }))
  }

  #keep(tx: Transaction, key: Key<PinRow>, pin: PinRow['pin']): void {
    const until = tx.now + this.#core.policy.redact.expire
    tx.set(key, { until, pin }, until)
  }
}
