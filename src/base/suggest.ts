/** The known word that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  let best: string | undefined
  let least = Math.min(3, Math.max(1, Math.floor(word.length / 3))) + 1
  for (const candidate of known) {
    if (Math.abs(candidate.length - word.length) >= least) continue
    const edits = distance(word.toLowerCase(), candidate.toLowerCase())
    if (edits < least) [best, least] = [candidate, edits]
  }
  return best
}

/** A sentence that offers the nearest known word, or else the first few of them. */
export function suggest(word: string, known: readonly string[]): string {
  const near = known.find((name) => word.length > 2 && name.startsWith(word)) ?? nearest(word, known)
  if (near) return `Did you mean "${near}"?`
  return `Known here: ${known.slice(0, 12).join(', ') || 'none'}${known.length > 12 ? ', …' : '.'}`
}

/** Edit distance, where swapping two neighbours is one edit. */
function distance(a: string, b: string): number {
  let older: number[] = []
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j)
  const cell = (row: number[], j: number): number => row[j] ?? Number.POSITIVE_INFINITY
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cell(older, j - 2) : Number.POSITIVE_INFINITY
      const replace = cell(previous, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1)
      row.push(Math.min(replace, swap + 1, cell(previous, j) + 1, cell(row, j - 1) + 1))
    }
    older = previous
    previous = row
  }
  return cell(previous, b.length)
}
