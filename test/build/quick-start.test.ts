// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are programs
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { inAscii, withLazyConstants } from '../../scripts/quick-start.ts'

const resultOf = (code: string) => JSON.stringify(runInNewContext(`(function () {${code}\n})()`))

test('a constant is computed once, and only if it is read', () => {
  const code = `
    let computed = ''
    const note = (name, value) => ((computed += name), value)
    const UNUSED = note('unused', [])
    const TABLE = note('table', [0])
    var Shape = class { static made = note('shape') }
    const hidden = (TABLE) => TABLE
    TABLE[0]++
    result = [{ TABLE }, hidden(2), computed]`
  expect(resultOf(`${withLazyConstants(code)}\nreturn result`)).toBe('[{"TABLE":[1]},2,"table"]')
})

test.each([
  "'é😀' + `ß${'ж'}`",
  "{ é: /^[à-ÿ😀]\\é$/.source.length > 0 && /^[😀]$/u.test('😀') && /\\é/.test('é') }",
  "'\\\\é'",
  'String.raw`\\d é ${1}\\u00\\w ${(2, String.raw`ü\\n${3}`)}\\``',
  '((parts, ...inserts) => [parts, parts.raw, inserts])`é\\n${1}${2}`',
])('in ASCII, %s means the same', (expression) => {
  const code = `result = ${expression}`
  expect(inAscii(code)).toMatch(/^\p{ASCII}*$/u)
  expect(resultOf(`${inAscii(code)}\nreturn result`)).toBe(resultOf(`${code}\nreturn result`))
})

test('a class keeps its name, a regular expression its meaning, and an export its value', () => {
  const code = 'var Shape = class {}\nconst WORD = /\\p{L}\\/[\'"]/gu\nresult = [Shape.name, "é/\'".match(WORD)]'
  expect(resultOf(`${withLazyConstants(code)}\nreturn result`)).toBe('["Shape",["é/\'"]]')
  expect(withLazyConstants('const LIST = [1]\nexport { LIST as a }')).toContain('const LIST = [1]')
})
