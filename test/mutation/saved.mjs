// What the steps of a mutation run hand to each other, all of it in MUTATION_DIR.
import { createHash } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const pathOf = (name) => join(process.env.MUTATION_DIR, name)
export const hash = (...parts) => createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 10)
export const readBuild = () => JSON.parse(readFileSync(pathOf('build.json'), 'utf8'))
export const append = (name, row) => appendFileSync(pathOf(name), `${JSON.stringify(row)}\n`)

/** The last row that was appended for each key. */
export function readRows(name) {
  const lines = existsSync(pathOf(name)) ? readFileSync(pathOf(name), 'utf8').split('\n').filter(Boolean) : []
  return new Map(lines.map((line) => JSON.parse(line)).map((row) => [row.key, row]))
}

/** The place of the mutant's file among the paths that the command named, or -1. */
export const placeOf = ({ file }) => (process.env.MUTATE ?? '').split(' ').findIndex((path) => file.startsWith(path))
export const isChosen = (mutant) => placeOf(mutant) >= 0
