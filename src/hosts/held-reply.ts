// Feeds a provider's reply to the door's guards piece by piece. The framework adapters and the gateway share it.
import { callsIn } from '../base/messages.ts'
import type { ModelCall, ModelReply, ModelRequest } from '../base/model.ts'
import { newId } from '../chat/generate/calls.ts'

/** A bit of the model's reply. A `part` passes whole, and `aside` is the text in it that a person may be shown. */
export type ReplyPiece<Part> =
  | { readonly text: string }
  | { readonly call: ModelCall; readonly part?: Part }
  | { readonly part: Part; readonly aside?: string | undefined }
  | Pick<ModelReply, 'stop' | 'usage'>

/**
 * Holds back the parts of one reply that are not text. Those that came before the text are released with its first
 * words, and the others once the whole reply has passed the guards.
 */
export class HeldReply<Part> {
  readonly beforeText: Part[] = []
  readonly afterText: { readonly call?: ModelCall; readonly part?: Part }[] = []
  /** What the model threw, unmasked. */
  error: unknown

  /** Reads the model's whole reply. If that fails, the error is thrown and also kept. */
  collect(pieces: AsyncIterable<ReplyPiece<Part>>, request: ModelRequest): Promise<ModelReply> {
    return this.#collect(pieces, request).catch((error) => {
      this.error = error
      throw error
    })
  }

  async #collect(
    pieces: AsyncIterable<ReplyPiece<Part>>,
    { messages, onText, onAside }: ModelRequest,
  ): Promise<ModelReply> {
    // Some models reuse ids, and a call under an old id would pass for a retry.
    const taken = new Set(['', ...callsIn(messages).map(({ id }) => id)])
    let text = ''
    let aside = ''
    let ending: Pick<ModelReply, 'stop' | 'usage'> = { stop: 'incomplete' }
    for await (const piece of pieces) {
      if ('stop' in piece) ending = piece
      else if ('text' in piece) {
        if (!piece.text) continue
        if (!text && aside) onAside?.(aside)
        text += piece.text
        onText?.(piece.text)
      } else if ('call' in piece) {
        const id = taken.has(piece.call.id) ? newId() : piece.call.id
        taken.add(id)
        this.afterText.push({ ...piece, call: { ...piece.call, id } })
      } else {
        aside += piece.aside ?? ''
        if (text || this.afterText.length > 0) this.afterText.push(piece)
        else this.beforeText.push(piece.part)
      }
    }
    if (aside) onAside?.(aside)
    return { ...ending, text, calls: this.afterText.flatMap(({ call }) => call ?? []) }
  }
}
