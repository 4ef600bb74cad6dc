import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'

/** The rows of each `DATA/AREA/SOURCE.SPLIT.jsonl.gz`, by source. DATA is the script's first argument. */
export function loadSets<Row>(area: string, split: string, data = process.argv[2]): Map<string, Row[]> {
  if (!data) throw new Error('Name the data folder. docs/measurements.md describes its layout.')
  const ending = `.${split}.jsonl.gz`
  const files = readdirSync(join(data, area)).filter((file) => file.endsWith(ending))
  return new Map(
    files.sort().map((file) => {
      const text = gunzipSync(readFileSync(join(data, area, file))).toString()
      const lines = text.split('\n').filter(Boolean)
      return [file.slice(0, -ending.length), lines.map((line): Row => JSON.parse(line))]
    }),
  )
}
