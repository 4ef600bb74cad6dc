// npx tsx bench/quality/redact.ts DATA_FOLDER [SPLIT]: the share of labelled values hidden whole, and the precision.
import { redact, type Span } from '../../src/text/redact/index.ts'
import { loadSets } from '../data.ts'

/** Each source has its own names for the types. */
const GROUPS = {
  identifiers:
    /EMAIL|CORREO|PHONE|CREDIT_?CARD|IBAN|SSN|IP_ADDRESS|PASSPORT|LICENSE(?!PLATE)|NATIONALID|IDCARD|TAX|PASSWORD|TOKEN|ACCOUNT|ROUTING|AADHAR|^PAN$|^ID_|_ID$/,
  names: /PERSON|FIRSTNAME|SURNAME|NOMBRE/,
  streets: /STREET|BUILDINGNUM|CALLE/,
}

const lettersOf = (text: string, { start, end }: Span): number[] =>
  [...text.slice(start, end).matchAll(/[\p{L}\p{N}]/gu)].map(({ index }) => start + index)
const percent = (outcomes: readonly boolean[]): number =>
  Number(((100 * outcomes.filter(Boolean).length) / outcomes.length).toFixed(1))

const table: Record<string, Record<string, number>> = {}
for (const [source, rows] of loadSets<{ text: string; spans: Span[] }>('pii', process.argv[3] ?? 'test')) {
  const outcomes: Record<string, boolean[]> = { identifiers: [], names: [], streets: [], precision: [] }
  for (const { text, spans } of rows) {
    const hidden = new Set(redact(text).spans.flatMap((span) => lettersOf(text, span)))
    const labelled = new Set(spans.flatMap((span) => lettersOf(text, span)))
    for (const at of hidden) outcomes.precision?.push(labelled.has(at))
    for (const span of spans) {
      const group = Object.entries(GROUPS).find(([, types]) => types.test(span.type))?.[0]
      if (group) outcomes[group]?.push(lettersOf(text, span).every((at) => hidden.has(at)))
    }
  }
  table[source] = Object.fromEntries(Object.entries(outcomes).map(([name, list]) => [name, percent(list)]))
}
console.table(table)
