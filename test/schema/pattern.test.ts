import fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { linearPattern } from '../../src/schema/index.ts'
import { sized } from '../support/size.ts'

const { source } = fc.letrec<{ source: string; piece: string }>((tie) => ({
  source: fc
    .array(fc.array(tie('piece'), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((options) => options.map((pieces) => pieces.join('')).join('|')),
  piece: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...String.raw`a b+ . .* \s \S? \w{2} [^a] [\u0061-c]{1,2} \p{L} 😀 \. ^ $ \b`.split(' ')),
    fc.tuple(fc.constantFrom('=', '!', '<=', '<!'), tie('source')).map(([kind, body]) => `(?${kind}${body})`),
    fc.tuple(tie('source'), fc.constantFrom('', '*', '+?', '{2,}', '{0,2}')).map(([body, n]) => `(${body})${n}`),
  ),
}))
const text = fc.string({ unit: fc.constantFrom(...'aab. \n\r\u00a0é😀'), maxLength: 6 })

test('agrees with the built-in engine', () => {
  fc.assert(
    fc.property(source, fc.array(text, { minLength: 10 }), (source, texts) => {
      // Anchored, because the engine also tries empty matches in the middle of a surrogate pair.
      const native = new RegExp(`^[^]*?(?:${source})`, 'u')
      expect(texts.map(linearPattern(source).test)).toEqual(texts.map((text) => native.test(text)))
    }),
    { numRuns: sized(500, 1500) },
  )
})

test.each([
  [z.regexes.email.source, 'ann@example.com', 'a..b@example.com'],
  [z.regexes.hostname.source, 'example.com', `${'a.'.repeat(200)}com`],
  [z.regexes.duration.source, 'P1DT2H', 'P1DT'],
  ['^(?!\\.)(?!.*\\.\\.)[\\w.]+$', 'a.b', 'a..b'],
  ['^[\\w-.]+\\_\\-{x}$', 'a-._-{x}', 'a/_-{x}'],
  ['^\\S+$', 'ab', 'a\u00a0b'],
])('%s', (source, good, bad) => {
  expect([good, bad].map(linearPattern(source).test)).toEqual([true, false])
})

test.each(['^(a+)+$', '(?=(a|aa)+$)', '(a*)*(?<=(a+)+b)'])('%s finishes on a long near miss', (source) => {
  expect(linearPattern(source).test(`${'a'.repeat(200_000)}!`)).toBe(false)
})

test.each([
  '(a)\\1',
  '(?<n>a)\\k<n>',
  '(',
  '\\Aa\\Z',
  '(?i)a',
  '(a{999}){999}',
  '(?=.{9000})(?=.{9000})',
  '(?=a)'.repeat(27),
])('refuses %s', (source) => {
  expect(() => linearPattern(source)).toThrow(expect.objectContaining({ code: 'bad-pattern' }))
})

test('a match that would take minutes throws, and is no answer either way', { timeout: 30_000 }, () => {
  const text = Array.from({ length: 100_000 }, (_, i) => i.toString(2)).join('')
  expect(() => linearPattern('1[01]{3000}x').test(text)).toThrow(/takes too long/)
})

test('any source is refused clearly, or means what it means to the built-in engine', () => {
  const unit = fc.constantFrom(
    ...String.raw`a - \ [ ] [^ ( ) (?: (?= (?<! { } {2} , * ? | ^ $ . \w \b \x61 😀`.split(' '),
  )
  const property = fc.property(fc.string({ unit, maxLength: 6 }), fc.array(text), (source, texts) => {
    const attempt = (make) => {
      try {
        return make()
      } catch (error) {
        return error
      }
    }
    const ours = attempt(() => linearPattern(source))
    if (attempt(() => new RegExp(source, 'u')) instanceof Error)
      return !(ours instanceof Error) || ours.code === 'bad-pattern'
    return texts.every((text) => ours.test(text) === new RegExp(`^[^]*?(?:${source})`, 'u').test(text))
  })
  fc.assert(property, { numRuns: 1000 })
})
