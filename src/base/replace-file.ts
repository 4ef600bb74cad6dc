import { builtin } from './builtin.ts'

/** Writes a file under another name and then renames it, so that no other process ever reads half of it. */
export function replaceFile(
  file: string,
  text: string,
  options?: { readonly mode: number; readonly flush: boolean },
): void {
  const fs = builtin('node:fs')
  const temporary = `${file}.${crypto.randomUUID()}.tmp`
  try {
    fs.writeFileSync(temporary, text, { ...options, flag: 'wx' })
    fs.renameSync(temporary, file)
  } catch (error) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary)
    throw error
  }
}
