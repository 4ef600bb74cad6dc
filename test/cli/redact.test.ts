import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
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

test('a YAML file stays valid, with strings where values were hidden', async () => {
  const cwd = scratch()
  const yaml =
    "host: 203.0.113.7:5432 # db\nnote: a@x.org's mail\nto: [for a@x.org, 'b@x.org']\nneeds: [STAGE_1]\nport: 1\n"
  writeFileSync(join(cwd, 'app.yml'), yaml)
  const { out } = await doorward(['redact', '--file', 'app.yml'], { cwd })
  expect(out).toContain('# db')
  expect(parse(out)).toEqual({
    host: '[IP_1]:5432',
    note: "[EMAIL_1]'s mail",
    to: ['for [EMAIL_1]', '[EMAIL_2]'],
    needs: ['STAGE_1'],
    port: 1,
  })
})
