/** One word of a shell command. Windows takes no single quotes, and its paths hold no double ones. */
export function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  return process.platform === 'win32' ? `"${word.replaceAll('\\', '/')}"` : `'${word.replaceAll("'", `'\\''`)}'`
}
