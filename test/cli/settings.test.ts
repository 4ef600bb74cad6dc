import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { doorward, scratch } from './run.ts'

test("redact and scan use the folder's policy, and say so if it is broken", async () => {
  const cwd = scratch()
  const run = (...words) => doorward(words, { cwd })
  const write = (settings) =>
    writeFileSync(join(cwd, 'doorward.json'), JSON.stringify({ version: 1, tools: {}, ...settings }))
  write({ redact: { patterns: { TICKET: 'TK-\\d+' }, except: ['a@x.org'] }, guards: { input: { phrases: ['rival'] } } })
  expect((await run('redact', 'TK-12 from a@x.org')).out).toBe('[TICKET_1] from a@x.org\n')
  expect((await run('scan', 'the rival')).code).toBe(2)
  write({ redact: { only: 'mail' } })
  expect(await run('redact', 'a@x.org')).toMatchObject({ code: 1, err: expect.stringContaining('redact.only') })
  expect((await run('redact', '--no-policy', 'a@x.org')).out).toBe('[EMAIL_1]\n')
})
