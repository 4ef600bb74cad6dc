// Where the replies and requests come from: samples, files, a pipe or the keyboard.
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createInterface } from 'node:readline'
import { buffer } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'

export interface Input {
  readonly title: string
  readonly text: string
  /** Whose words they are. Default: the model's. With `either`, text that holds no call is the person's. */
  readonly from?: 'person' | 'either'
}

export const SAMPLES: readonly Input[] = [
  {
    title: 'A good call',
    text: '{"name": "write_note", "arguments": {"path": "shopping.md", "text": "Oats, lemons, tea"}}',
  },
  {
    title: 'A chatty one, with single quotes and a stray comma',
    text: "Sure! Let me open that for you.\n<tool_call>{'name': 'read_note', 'arguments': {'path': 'ideas.md',}}</tool_call>",
  },
  {
    title: 'Cut off: a guess would overwrite the note with half a sentence',
    text: '{"name": "write_note", "arguments": {"path": "ideas.md", "text": "Build a bird',
  },
  { title: 'An invented tool', text: '{"name": "run_shell", "arguments": {"command": "ls"}}' },
  { title: 'A path outside the folder', text: '{"name": "read_note", "arguments": {"path": "../private.txt"}}' },
  { title: 'One that needs a person', text: '[delete_note(path="old-plan.md")]' },
  { title: 'A plain request, which needs no model', text: 'Show me the shopping list, please', from: 'person' },
]

const PIPE_WAIT_MS = 500
const PASTE_GAP_MS = 50

export async function fromFile(file: string): Promise<Input> {
  const source = file === '-' ? ({ title: 'From standard input', from: 'either' } as const) : { title: file }
  try {
    const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file))
    return { ...source, text: new TextDecoder('utf-8', { fatal: true }).decode(bytes) }
  } catch (error) {
    throw new Error(
      `Cannot read ${file} as UTF-8 text (${(error as Error).message}). Check the path and the encoding. For a request, use --ask.`,
    )
  }
}

/** A pipe that stays silent is not waited for: whoever started us may never close it. */
export async function fromPipe(): Promise<Input[]> {
  const { stdin } = process
  if (stdin.isTTY) return []
  await Promise.race([once(stdin, 'readable'), setTimeout(PIPE_WAIT_MS, undefined, { ref: false })])
  if (stdin.readableLength > 0) return [await fromFile('-')]
  stdin.destroy()
  return []
}

/** Enter sends. Lines that arrive together were pasted, and are one reply. Empty when the person is done. */
export async function fromKeyboard(): Promise<string> {
  const reader = createInterface({ input: process.stdin, output: process.stdout, prompt: '> ' })
  const lines: string[] = []
  reader.on('line', async (line) => {
    const seen = lines.push(line)
    await setTimeout(PASTE_GAP_MS)
    if (seen === lines.length && !reader.line) reader.close()
  })
  // Ctrl-C must not send the first half of a paste.
  reader.on('SIGINT', () => {
    lines.length = 0
    reader.close()
  })
  reader.prompt()
  await once(reader, 'close')
  return lines.join('\n').trim()
}
