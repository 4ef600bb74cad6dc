import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scripted } from '../../src/models/index.ts'
import { canaryIn, placeholderIn, setUp, streamed } from '../support/door.ts'
import { sized } from '../support/size.ts'

const KEY = `sk-ant-api03-${'Fake0'.repeat(6)}`
const INPUT = 'Mail ana@example.com about https://example.org/a'
const CALL = '<tool_call>{"name":"read","arguments":{}}</tool_call>'

test('promise 6: no split of a stream lets out any part of a match', async () => {
  const output = { hosts: ['docs.example.com'], redact: ['CARD'] }
  const { chat } = setUp({ secrets: ['open sesame'], policy: { guards: { output } } })
  const probe = scripted('Noted.')
  await chat.ask(probe, INPUT)
  const [canary, handle] = [canaryIn(probe.requests[0]), placeholderIn(probe.requests[0])]
  const leaks = [canary, [...canary.toUpperCase()].join(' '), btoa(canary)]
  const matches = [
    ` ${KEY} `,
    'open sesame',
    ' 4242 4242 4242 4242 ',
    handle,
    ` ${handle.slice(1, -1).toLowerCase()} `,
    CALL,
  ]
  const links = [`![a](https://evil.example/${handle})`, ' https://evil.example/x ', ' https://example.org/a ']
  const filler = ['Done', '. ', '\n', ' ', '[', ']', '!', '<', '`', 'é😀', 'EMAIL_', '2', '{']
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...filler), weight: 6 },
    { arbitrary: fc.constantFrom(...matches, ...links), weight: 6 },
    { arbitrary: fc.constantFrom(...leaks), weight: 1 },
  )
  const property = fc.asyncProperty(fc.array(piece, { minLength: 1, maxLength: 5 }), async (pieces) => {
    const text = pieces.join('')
    const whole = await chat.ask(scripted(text), INPUT)
    const leak = pieces.findIndex((one) => leaks.includes(one))
    // All that a blocked stream may give: what the text before the match gives alone.
    const before = leak < 0 ? '' : pieces.slice(0, leak).join('')
    const allowed = before && (await chat.ask(scripted(before), INPUT, { tools: [] })).text
    const splits = [
      text.split(''),
      ...Array.from({ length: text.length }, (_, at) => [text.slice(0, at), text.slice(at)]),
    ]
    for (const chunks of splits) {
      const reply = await streamed(chat, scripted(chunks), INPUT)
      expect(reply.pieces.join('')).toBe(reply.text)
      expect(reply.text).not.toMatch(/Fake0|sesame|4242 4|https:\/\/evil/)
      expect(reply.status).toBe(whole.status)
      if (whole.status === 'answered')
        expect([reply.text, reply.calls.length]).toEqual([whole.text, whole.calls.length])
      else if (leak >= 0) expect(allowed.slice(0, reply.text.length)).toBe(reply.text)
    }
  })
  await fc.assert(property, { numRuns: sized(12, 40) })
}, 60_000)

test('a stream that is cut off, or fails, lets out no first part of a match', async () => {
  const { chat } = setUp({ secrets: ['open sesame'] })
  for (const secret of [KEY, 'open sesame'])
    for (let at = 1; at < secret.length; at++) {
      const text = `Here: ${secret.slice(0, at)}`
      const broken = ({ onText }) => Promise.reject(onText(text))
      for (const model of [scripted({ text, stop: 'length' }), broken])
        expect('Here: '.startsWith((await streamed(chat, model)).text)).toBe(true)
    }
})
