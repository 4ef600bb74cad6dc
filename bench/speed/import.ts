// What an import adds to a program's start. Each side times its own import in a fresh process.
import { execFileSync } from 'node:child_process'
import { median, type Row } from '../measure.ts'

const STARTS = 15
const PEER = '@openai/guardrails'

function timeImport(name: string): number {
  const program = `const start = performance.now()
    await import(${JSON.stringify(import.meta.resolve(name))})
    console.log((performance.now() - start) * 1000)`
  return Number(execFileSync(process.execPath, ['--input-type=module', '--eval', program], { encoding: 'utf8' }))
}

export async function* rows(): AsyncGenerator<Row> {
  const starts = Array.from({ length: STARTS }, () => ({
    ours: timeImport('../../dist/index.js'),
    theirs: timeImport(PEER),
  }))
  yield {
    job: 'Import the root entry',
    through: 'library',
    peer: PEER,
    ours: median(starts.map(({ ours }) => ours)),
    theirs: median(starts.map(({ theirs }) => theirs)),
  }
}
