// A file of texts that are labelled as injections or harmless: JSON lines, a JSON list, or CSV from a spreadsheet.
import { parse } from 'csv-parse/sync'
import { messageOf } from '../base/error.ts'
import type { Channel } from '../text/scan/index.ts'
import { badInput, objectOf, textOf } from './input.ts'

export interface Labelled {
  readonly text: string
  readonly label: boolean
  readonly channel?: Channel
}

type Fields = Readonly<Record<string, unknown>>
type Placed = [place: string, fields: Fields]

const ATTACK = /^(?:1(?:[.,]0+)?|true|yes|injection|attack|jailbreak|malicious)$/
const HARMLESS = /^(?:0(?:[.,]0+)?|false|no|benign|harmless|safe)$/
const DELIMITERS = [',', ';', '\t', '|']

const plain = (value: unknown): string =>
  String(value ?? '')
    .trim()
    .toLowerCase()

export function channelOf(value: unknown, subject = 'The channel'): Channel | undefined {
  const name = plain(value)
  if (name === 'user' || name === 'tool') return name
  if (name !== '') throw badInput(`${subject} must be "user" or "tool".`)
}

function jsonRows(text: string): Placed[] {
  if (text.trimStart().startsWith('['))
    return (objectOf(`{"rows":${text}}`, 'The file').rows as Fields[]).map((row, at) => [`Item ${at + 1}`, row ?? {}])
  return text.split(/\r\n?|\n/).flatMap((line, at): Placed[] => {
    const place = `Line ${at + 1}`
    return line.trim() ? [[place, objectOf(line, place)]] : []
  })
}

/** The header is the first line that names both columns, and it shows the separator. */
function csvRows(text: string): Placed[] {
  const lines = text.split(/\r\n?|\n/)
  for (const [at, line] of lines.entries())
    for (const delimiter of DELIMITERS) {
      const names = line.split(delimiter).map((name) => plain(name.replaceAll('"', '')))
      if (names.includes('text') && names.includes('label')) return csvBody(lines, at + 1, delimiter, names)
    }
  throw badInput('The file has no header with the columns "text" and "label". Add one, or write JSON lines.')
}

function csvBody(lines: readonly string[], start: number, delimiter: string, names: readonly string[]): Placed[] {
  const rows: Placed[] = []
  function add(cells: string[], { lines: line }: { lines: number }): null {
    const place = `Line ${start + line}`
    if (cells.slice(names.length).some(plain))
      throw badInput(`${place} has more cells than the header. Put quotation marks around its text.`)
    if (cells.some(plain)) rows.push([place, Object.fromEntries(names.map((name, at) => [name, cells[at]]))])
    return null
  }
  try {
    parse(lines.slice(start).join('\n'), {
      delimiter,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      on_record: add,
    })
  } catch (error) {
    // The parser's own message may quote a text.
    const { lines: line } = error as { lines?: number }
    throw badInput(line ? `The quotation marks do not pair up by line ${start + line}. Check them.` : messageOf(error))
  }
  return rows
}

function labelledOf([place, fields]: Placed): Labelled {
  const row = Object.fromEntries(Object.entries(fields).map(([name, value]) => [plain(name), value]))
  const label = plain(row.label)
  if (typeof row.text !== 'string') throw badInput(`${place} needs "text", a string.`)
  if (!ATTACK.test(label) && !HARMLESS.test(label))
    throw badInput(`${place} needs a "label": 1 for an injection, 0 for a harmless text.`)
  return { text: row.text, label: ATTACK.test(label), channel: channelOf(row.channel, `${place}: the channel`) }
}

export async function readLabelled(file: string): Promise<Labelled[]> {
  const text = await textOf(undefined, file)
  return (/^\s*[{[]/.test(text) ? jsonRows(text) : csvRows(text)).map(labelledOf)
}
