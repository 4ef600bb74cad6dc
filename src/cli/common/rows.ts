// A file of rows with named columns: JSON lines, a JSON list, or CSV from a spreadsheet.
import Papa from 'papaparse'
import { badInput, objectOf, textOf } from './input.ts'

type Fields = Readonly<Record<string, unknown>>
/** A row, and where it stands in the file, such as "Line 3". */
export type PlacedRow = [place: string, fields: Fields]

const DELIMITERS = [',', ';', '\t', '|']

export const normalized = (value: unknown): string =>
  String(value ?? '')
    .trim()
    .toLowerCase()

function jsonRows(text: string): PlacedRow[] {
  if (text.trimStart().startsWith('['))
    return (objectOf(`{"rows":${text}}`, 'The file').rows as Fields[]).map((row, at) => [`Item ${at + 1}`, row ?? {}])
  return text.split(/\r\n?|\n/).flatMap((line, at): PlacedRow[] => {
    const place = `Line ${at + 1}`
    return line.trim() ? [[place, objectOf(line, place)]] : []
  })
}

/** The header is the first line that names the columns, and it shows the separator. */
function csvRows(text: string, columns: readonly string[]): PlacedRow[] {
  const lines = text.split(/\r\n?|\n/)
  for (const [at, line] of lines.entries())
    for (const delimiter of DELIMITERS) {
      const names = line.split(delimiter).map((name) => normalized(name.replaceAll('"', '')))
      if (columns.every((column) => names.includes(column))) return csvBody(lines, at + 1, delimiter, names)
    }
  throw badInput(`The file has no header with the columns "${columns.join('" and "')}". Add one, or write JSON lines.`)
}

/** The parser takes quotes only around a whole cell. People also pad such a cell, or start a plain one with a quotation. */
function tidyQuotes(csv: string, delimiter: string): string {
  const startsQuoted = new RegExp(`(?<=^|[\\n${delimiter}]) *("[^"]*(?:""[^"]*)*")([^\\n${delimiter}]*)`, 'g')
  return csv.replace(startsQuoted, (_, quoted: string, rest: string) =>
    rest.trim() ? `"${(quoted + rest).replaceAll('"', '""')}"` : quoted,
  )
}

function csvBody(lines: readonly string[], start: number, delimiter: string, names: readonly string[]): PlacedRow[] {
  const rows: PlacedRow[] = []
  const body = tidyQuotes(lines.slice(start).join('\n'), delimiter)
  const { data, errors } = Papa.parse<string[]>(body, { delimiter, newline: '\n' })
  const unclosed = errors[0]?.row
  let line = start + 1
  for (const [index, cells] of data.entries()) {
    const place = `Line ${line}`
    if (index === unclosed) throw badInput(`The quotation marks do not pair up on line ${line}. Check them.`)
    if (cells.slice(names.length).some(normalized))
      throw badInput(`${place} has more cells than the header. Put quotation marks around its text.`)
    if (cells.some(normalized))
      rows.push([place, Object.fromEntries(names.map((name, at) => [name, cells[at]?.trim()]))])
    line += cells.join().split('\n').length
  }
  return rows
}

/** The rows, with the names of their fields in lower case. `columns` are those that a CSV header must have. */
export async function readRows(file: string, columns: readonly string[]): Promise<PlacedRow[]> {
  const text = await textOf(undefined, file)
  const rows = /^\s*[{[]/.test(text) ? jsonRows(text) : csvRows(text, columns)
  return rows.map(([place, fields]) => [
    place,
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [normalized(name), value])),
  ])
}
