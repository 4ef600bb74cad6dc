// The code samples in the manual.
import { readdirSync, readFileSync } from 'node:fs'
import { marked } from 'marked'

export const PAGES = [
  ...readdirSync('.').filter((name) => name.endsWith('.md')),
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
  'examples/README.md',
]

/** The fenced blocks of a page, such as `docs/concepts.md`, each with the line that it starts on. */
export function samplesOf(page) {
  const source = readFileSync(page, 'utf8')
  const samples = []
  marked.walkTokens(marked.lexer(source), ({ type, lang, text, raw }) => {
    if (type === 'code')
      samples.push({ page, lang, text, line: source.slice(0, source.indexOf(raw)).split('\n').length })
  })
  return samples
}
