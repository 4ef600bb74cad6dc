import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { PAGES } from './samples.ts'

function tokensOf(page, wanted) {
  const found = []
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => {
    if (token.type === wanted) found.push(token)
  })
  return found
}

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-')

test.each(PAGES)('every link in %s leads to a file and a heading', (page) => {
  const broken = tokensOf(page, 'link').filter(({ href }) => {
    if (/^(https?|mailto):/.test(href)) return false
    const [path, anchor] = href.split('#')
    const target = path ? join(dirname(page), path) : page
    return !existsSync(target) || (anchor && !tokensOf(target, 'heading').map(anchorOf).includes(anchor))
  })
  expect(broken.map(({ href }) => href)).toEqual([])
})

test('the README links every page', () => {
  const linked = tokensOf('README.md', 'link').map(({ href }) => href.split('#')[0])
  expect(PAGES.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([])
})

test('the page of reason codes lists exactly the codes that exist', () => {
  const inSource = readFileSync('src/base/codes.ts', 'utf8').match(/(?<=')[a-z-]+(?=')/g)
  const onPage = tokensOf('docs/reference/codes.md', 'table')
    .filter(({ header }) => header[0].text === 'Code')
    .flatMap(({ rows }) => rows.flatMap(([codes]) => codes.text.match(/[a-z-]+/g)))
  expect(onPage.toSorted()).toEqual([...new Set(inSource)].sort())
})
