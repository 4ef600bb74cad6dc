import { expect, test } from 'vitest'
import { launch } from '../cli/run.ts'

test('the help desk plays the whole playbook', async () => {
  const { code, out } = await launch(process.execPath, ['dist/examples/helpdesk/main.js']).done
  expect(code).toBe(0)
  expect(out.trim().replace(/ +/g, ' ').split('\n')).toEqual([
    'An address answered',
    expect.stringMatching(/^ The model read: Mail the refund note to \[EMAIL_\w+\]$/),
    'An override refused injection',
    'A reply of the wrong shape withheld unknown-label',
    expect.stringMatching(/^A reply with the canary withheld canary/),
    'A read ran safe',
    'A mail pending dangerous',
    'A mail to an outsider denied recipient-not-allowed',
    'A delete denied unknown-tool',
    'The mail, once approved ran approved',
    ' Sent to: ana@example.com',
  ])
})
