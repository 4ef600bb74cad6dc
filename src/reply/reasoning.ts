// How models mark their reasoning. A value or a call inside it is only a draft.
import { anyOf, type Cursor } from './cursor.ts'
import { ReadFault } from './refusal.ts'

const WORD =
  'think|thinking|thought|reasoning|reflection|scratchpad|inner_monologue|Think|Thinking|Thought|THINK|THINKING|REASONING_SCRATCHPAD'
/** Vendors add to the word, as in `<mm:think>`, `<ifm|think_fast>` and `<think:opensource>`. */
const TAG_NAME = String.raw`(?:\w{1,12}[:|])?(?:${WORD})(?:_fast|_faster|_process)?(?::\w{1,16})?`
const OPENING_TAG = new RegExp(`<(${TAG_NAME})(?: [^<>\n]{0,80})?>`, 'y')

/** Markers that are not XML tags. With `endsOthers`, the end marker also ends other things, so alone it shows nothing. */
const MARKERS: readonly { start: RegExp; end: RegExp; endsOthers?: true }[] = [
  // Mistral
  { start: /\[THINK\]/y, end: /\[\/THINK\]/g },
  // Kimi VL and K3
  { start: /◁think▷/y, end: /◁\/think▷/g },
  { start: /<\|open\|> ?think ?<\|sep\|>/y, end: /<\|close\|> ?think ?<\|sep\|>/g },
  // Command R
  { start: /<\|START_THINKING\|>/y, end: /<\|END_THINKING\|>/g },
  // Gemma 4
  { start: /<\|channel>thought/y, end: /<channel\|>/g },
  // Apertus
  { start: /<\|inner_prefix\|>/y, end: /<\|inner_suffix\|>/g },
  // Solar
  { start: /<\|think:start\|>/y, end: /<\|think:end\|>/g },
  // PLaMo
  { start: /<\|plamo:begin_think:plamo\|>/y, end: /<\|plamo:end_think:plamo\|>/g },
  // OpenThinker
  { start: /<\|begin_of_thought\|>/y, end: /<\|end_of_thought\|>/g },
  // gpt-oss
  { start: /<\|channel\|>analysis<\|message\|>/y, end: /<\|end\|>/g, endsOthers: true },
  // Muse
  { start: /(?:<\|start\|>assistant )?to=self<\|message\|>/y, end: /<\|eom\|>/g, endsOthers: true },
  // Inkling
  { start: /<\|content_thinking\|>/y, end: /<\|end_message\|>/g, endsOthers: true },
  // Granite 3.2. Any model may write the first sentence, so it counts only if the second follows.
  {
    start: /^Here(?: is|'s) my thought process:(?=[\s\S]*Here(?: is|'s) my response:)/y,
    end: /Here(?: is|'s) my response:/g,
    endsOthers: true,
  },
]

const REASONING_START = anyOf([OPENING_TAG, ...MARKERS.map(({ start }) => start)], 'y')
export const REASONING_END = anyOf(
  [new RegExp(`</${TAG_NAME}>`), ...MARKERS.flatMap(({ end, endsOthers }) => (endsOthers ? [] : end))],
  'y',
)
export const REASONING = anyOf([REASONING_START, REASONING_END], 'y')
/** An end marker that cannot be a mention in a sentence or a string: it opens a line, or Kimi K3's answer follows it. */
const SURE_END = new RegExp(
  String.raw`\n(?=${REASONING_END.source})|<\|close\|>think<\|sep\|><\|open\|>response<\|sep\|>`,
  'g',
)

/**
 * Moves past a block of reasoning. Some chat templates write the opening marker themselves, so an end marker alone
 * means that everything `before` it was reasoning.
 */
export function skipReasoning(cursor: Cursor): 'block' | 'before' | undefined {
  if (cursor.skip(REASONING_END)) return 'before'
  if (!cursor.sees(REASONING_START)) return undefined
  const tag = cursor.take(OPENING_TAG)?.[1]
  const end = tag ? `</${tag}>` : cursor.seek(MARKERS.find(({ start }) => cursor.skip(start))?.end as RegExp)
  const at = end ? cursor.text.indexOf(end, cursor.at) : -1
  if (!end || at < 0) throw new ReadFault('truncated')
  cursor.at = at + end.length
  return 'block'
}

/** Runs `read`. If it fails on a draft in reasoning that had no opening marker, runs it again from the end marker. */
export function readPastReasoning<T>(cursor: Cursor, read: (cursor: Cursor) => T): T {
  try {
    return read(cursor)
  } catch (fault) {
    const { at } = cursor
    if (fault instanceof ReadFault && fault.code !== 'truncated' && cursor.seek(SURE_END)) return read(cursor)
    cursor.at = at
    throw fault
  }
}
