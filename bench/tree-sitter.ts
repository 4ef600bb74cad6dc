import { createRequire } from 'node:module'

const require = createRequire(import.meta.url)
const { Language, Parser } = require('web-tree-sitter')

await Parser.init()
const parser = new Parser().setLanguage(await Language.load(require.resolve('tree-sitter-bash/tree-sitter-bash.wasm')))

/** The name of each command that tree-sitter-bash finds in a line, or none if it cannot parse the line. */
export function commandsIn(line: string): string[] {
  const tree = parser.parse(line)
  const names: { text: string }[] = tree.rootNode.hasError ? [] : tree.rootNode.descendantsOfType('command_name')
  const found = names.map(({ text }) => text)
  tree.delete()
  return found
}
