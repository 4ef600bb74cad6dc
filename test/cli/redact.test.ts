import { expect, test } from 'vitest'
import { doorward, jsonLines, scratch } from './run.ts'

test('redacts an argument, and keeps the layout of piped text', async () => {
  const cwd = scratch()
  expect(await doorward(['redact', 'Mail a@x.org'], { cwd })).toEqual({ code: 0, out: 'Mail [EMAIL_1]\n', err: '' })
  const input = '\uFEFFa@x.org\tb@y.org\r\n4242424242424242'
  const { out } = await doorward(['redact', '--only', 'contact', '--except', '*@y.org'], { cwd, input })
  expect(out).toBe('[EMAIL_1]\tb@y.org\r\n4242424242424242')
})

test('answers each line with text and spans, and goes on after a bad one', async () => {
  const { out } = await doorward(['redact', '--jsonl'], {
    cwd: scratch(),
    input: '{"text": 1}\n{"text": "😀 a@x.org"}\n',
  })
  expect(jsonLines(out)).toEqual([
    { error: expect.stringContaining('"text"') },
    { text: '😀 [EMAIL_1]', spans: [{ type: 'EMAIL', start: 3, end: 10 }] },
  ])
})

test('an unknown kind is an error that lists the known ones', async () => {
  const answer = await doorward(['redact', '--only', 'mail', 'a@x.org'], { cwd: scratch() })
  expect(answer).toEqual({ code: 1, out: '', err: expect.stringContaining('contact') })
})
