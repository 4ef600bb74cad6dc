// Texts for the benchmarks of redaction, scanning and output. Most are real files of the installed packages.
import { readFileSync } from 'node:fs'

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), 'utf8')

export const MANUAL: string = read('../node_modules/commander/Readme.md').slice(3000)
export const CODE: string = read('../node_modules/commander/lib/command.js')
export const LOCK_FILE: string = read('package-lock.json')

/** The sample repeated to this length. It goes through bytes, so that the string is flat, as one read from a socket is. */
export const sized = (sample: string, length: number): string =>
  Buffer.from(sample.repeat(Math.ceil(length / sample.length)).slice(0, length)).toString()
