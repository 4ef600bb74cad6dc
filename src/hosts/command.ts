// Shell commands that are shown to a person or written into a host's settings.

/** Finds a local or a global install, and never downloads a package of that name. */
export const DOORWARD = 'npx --no-install doorward'

/** One word of a shell command. Windows takes no single quotes, and its paths hold no double ones. */
export function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  return process.platform === 'win32' ? `"${word.replaceAll('\\', '/')}"` : `'${word.replaceAll("'", `'\\''`)}'`
}

/** Shows the MCP tools that are withheld under the policy in this file. */
export const acceptCommand = (file: string | undefined): string =>
  `${DOORWARD} accept${file ? ` --policy ${shellWord(file)}` : ''}`
