/** Lays out a table as lines of text. Each column is as wide as its widest cell, and `gap` goes between them. */
export function alignColumns(rows: readonly (readonly string[])[], gap: string): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0))
  const padded = rows.map((row) => row.map((cell, column) => cell.padEnd(width(column))))
  return padded.map((row) => row.join(gap).trimEnd())
}
