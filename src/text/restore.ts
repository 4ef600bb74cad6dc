import type { Filter } from './stream.ts'

const WORD = /(\[?)(\w+)(\]?)/g
const REST_OF_WORD = /^\w*/

const bare = (placeholder: string): string => placeholder.replace(/^\[|\]$/g, '').toLowerCase()

/** Where the text's last, unfinished word starts, with its bracket. */
function tailOf(text: string): number {
  let start = text.length
  while (start > 0 && /\w/.test(text.charAt(start - 1))) start--
  return text[start - 1] === '[' ? start - 1 : start
}

function startsAny(sorted: readonly string[], start: string): boolean {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle] as string) < start) low = middle + 1
    else high = middle
  }
  return sorted[low]?.startsWith(start) ?? false
}

/**
 * Puts values back in place of placeholders such as `[EMAIL_1]`, also where a model dropped the brackets or changed
 * the case. A restored value is never read again. `onRestore` hears each placeholder that was used.
 */
export function restoreFilter(
  values: Iterable<readonly [placeholder: string, value: string]>,
  onRestore?: (placeholder: string) => void,
): Filter {
  const byName = new Map(Array.from(values, (entry) => [bare(entry[0]), entry]))
  if (byName.size === 0) return { push: (text) => ({ text }) }
  const names = [...byName.keys()].sort()
  const restore = (written: string, open: string, word: string, close: string): string => {
    const found = byName.get(word.toLowerCase())
    if (!found) return written
    onRestore?.(found[0])
    return open && close ? found[1] : open + found[1] + close
  }
  let held = ''
  /** What went out last ends inside a word that is no placeholder. */
  let inWord = false
  return {
    push(chunk, last) {
      const passing = inWord ? (REST_OF_WORD.exec(chunk)?.[0] ?? '') : ''
      const text = held + chunk.slice(passing.length)
      if (!text) return { text: passing }
      const start = last ? text.length : tailOf(text)
      const begun = bare(text.slice(start))
      inWord = !startsAny(names, begun)
      held = inWord ? '' : text.slice(start)
      return { text: passing + text.slice(0, text.length - held.length).replace(WORD, restore) }
    },
  }
}
