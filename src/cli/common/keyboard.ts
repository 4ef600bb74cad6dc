// The keyboard of a chat, which an approval prompt can borrow.
import { createInterface, type Interface } from 'node:readline'

export interface Keys {
  line(text: string): void
  /** Ctrl-C. */
  interrupt(): void
  /** Ctrl-D. */
  end(): void
}

/** Reads typed lines all the time, so that "stop" is heard during a turn. */
export class Keyboard {
  #keys: Keys | undefined
  #reader: Interface | undefined

  open(keys: Keys): void {
    this.#keys = keys
    this.#reader = createInterface({ input: process.stdin, output: process.stdout, prompt: '> ' })
    this.#reader.on('line', keys.line).on('SIGINT', keys.interrupt).on('close', keys.end)
  }

  prompt(): void {
    this.#reader?.prompt(true)
  }

  close(): void {
    if (this.#keys) this.#reader?.off('close', this.#keys.end).close()
    this.#keys = this.#reader = undefined
  }

  /** Stops reading the terminal while `work` uses it. Two readers would each get only some of the keys. */
  async pauseDuring<T>(work: () => T | PromiseLike<T>): Promise<T> {
    const keys = this.#keys
    this.close()
    try {
      return await work()
    } finally {
      if (keys) this.open(keys)
    }
  }
}
