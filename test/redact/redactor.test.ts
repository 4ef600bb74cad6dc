import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parseDocument } from 'yaml'
import { createRedactor, redact } from '../../src/redact/index.ts'
import { sized } from '../support/size.ts'
import { marked, plain, SAMPLES } from './samples.ts'

const redactor = createRedactor()
const mark = (_, value) => `«${value}»`

describe.each(Object.entries(SAMPLES))('%s', (_, samples) => {
  test('hides what is marked and nothing else', () => {
    expect(samples.map((sample) => redactor.text(plain(sample), mark).text)).toEqual(samples.map(marked))
  })

  test('a second pass changes nothing', () => {
    const once = samples.map((sample) => redact(plain(sample)).text)
    expect(once.map((text) => redact(text).text)).toEqual(once)
  })
})

test('a value keeps its number, and numbers that the text holds are skipped', () => {
  expect(redact('a@x.org b@x.org a@x.org [EMAIL_1]').text).toBe('[EMAIL_2] [EMAIL_3] [EMAIL_2] [EMAIL_1]')
  expect(redact('😀 a@x.org').spans).toEqual([{ type: 'EMAIL', start: 3, end: 10 }])
})

test('JSON text stays JSON when a number is hidden', () => {
  const json = '{"phone": 4155550132, "cards": [4242424242424242, 5555555555554444]}'
  const hidden = { phone: '[PHONE_1]', cards: ['[CARD_1]', '[CARD_2]'] }
  expect(JSON.parse(redact(json).text)).toEqual(hidden)
  expect(JSON.parse(JSON.parse(redact(JSON.stringify(json)).text))).toEqual(hidden)
})

test('brackets do not shelter a value', () => {
  expect(redact('[CARD 4242424242424242] [a@x.org]').text).toBe('[CARD [CARD_1]] [[EMAIL_1]]')
})

describe('options', () => {
  const text = 'a@example.com, b@x.org, 4242424242424242'

  test('only and except', () => {
    expect(createRedactor({ only: ['cards'] }).text(text).text).toBe('a@example.com, b@x.org, [CARD_1]')
    const some = createRedactor({ only: ['EMAIL'], except: ['*@EXAMPLE.com'] })
    expect(some.text(`${text} a@example.com.evil.org`).text).toBe(
      'a@example.com, [EMAIL_1], 4242424242424242 [EMAIL_2]',
    )
  })

  test('patterns leave placeholders whole and cannot be made to backtrack', () => {
    const own = createRedactor({ patterns: { TICKET: '\\bTK-\\d+', WORD: '[A-Z]{5}', SLOW: '(a+)+b' } })
    expect(own.text('TK-12 xTK-3 [EMAIL_1] HELLO').text).toBe('[TICKET_1] xTK-3 [EMAIL_1] [WORD_1]')
    expect(own.find('a'.repeat(20_000))).toEqual([])
  })

  test('a registered secret goes in every spelling, whatever else is set', () => {
    const own = createRedactor({ secrets: ['open "sesame"'], only: [], except: ['*'] })
    const hidden = own.text('xopen "sesame" open \\"sesame\\" open%20%22sesame%22', () => '#')
    expect(hidden.text).toBe('x# # #')
  })

  test.each([
    [{ only: ['emails'] }, 'knows no "emails"'],
    [{ secret: [] }, 'no setting "secret"'],
    [{ secrets: [undefined] }, 'list of strings'],
    [{ secrets: [''] }, 'under 4 characters'],
    [{ patterns: { ticket: 'a' } }, 'upper-case'],
    [{ patterns: { A: '(' } }, 'cannot be used'],
    [{ patterns: { A: 'a(?=b)' } }, 'looks ahead'],
  ])('%j is refused', (options, message) => {
    expect(() => createRedactor(options)).toThrow(message)
  })
})

describe('values', () => {
  test('keys are cues, and the shape stays', () => {
    const value = { password: 'a "b"\nc', ssn: 178051120, first_name: 'Xiu', phones: ['5550132'], name: 'notes.txt' }
    expect(redactor.value({ ...value, size: 5550132, ok: true, none: null })).toEqual({
      ...{ password: '[SECRET_1]', ssn: '[ID_1]', first_name: '[NAME_1]', phones: ['[PHONE_1]'] },
      ...{ name: 'notes.txt', size: 5550132, ok: true, none: null },
    })
  })

  test.each(['my secret password', 'a\\', 'Secret123', '$ecret', 'one two three.'])(
    'the password %j goes whole',
    (password) => {
      expect(redactor.value({ password })).toEqual({ password: '[SECRET_1]' })
    },
  )

  test('a neighbouring field can be the cue', () => {
    expect(redactor.value({ name: 'DB_PASSWORD', value: 'open sesame' }).value).toBe('[SECRET_1]')
    expect(redactor.value([{ name: 'Zuri Mbeki', email: null }, { name: 'Blue Widget' }])).toEqual([
      { name: '[NAME_1]', email: null },
      { name: 'Blue Widget' },
    ])
  })

  test('a file that starts with a key loses only the key', () => {
    expect(redactor.value({ content: `gh${'p'}_${'aB3'.repeat(12)}\nthe rest` })).toEqual({
      content: '[SECRET_1]\nthe rest',
    })
  })

  test('keys are redacted too, and no field is lost', () => {
    const value = { 'a@x.org': 'b@x.org', 'b@x.org': '[EMAIL_1]' }
    expect(redactor.value(value)).toEqual({ '[EMAIL_2]': '[EMAIL_3]', '[EMAIL_3]': '[EMAIL_1]' })
    expect(Object.values(redactor.value(value, () => '#'))).toEqual(['#', '[EMAIL_1]'])
    expect(Object.keys(redactor.value(JSON.parse('{"__proto__": 1}')))).toEqual(['__proto__'])
  })

  test('image data and opaque fields stay whole, but their keys shelter nothing else', () => {
    const data = `AAAA/AI${'za'}${'FAKE0'.repeat(7)}/AAA=`
    const value = [{ type: 'image', mimeType: 'image/png', data }, { signature: data }]
    expect(redactor.value(value)).toEqual(value)
    const sheltered = { signature: 'a@x.org', data: '4242424242424242', format: 'text' }
    expect(redactor.value(sheltered)).toEqual({ signature: '[EMAIL_1]', data: '[CARD_1]', format: 'text' })
  })

  test.each([
    [{ format: 'text', data: `ghp_${'Fake0123abcd'.repeat(3)}` }, 'data'],
    [{ call_id: `id-ghp_${'Fake0123abcd'.repeat(3)}` }, 'call_id'],
    [{ format: 'iban', data: 'GB82WEST12345698765432' }, 'data'],
    [{ signature: 'open-sesame-42' }, 'signature'],
  ])('a value that only looks encoded is masked: %j', (value, key) => {
    expect(createRedactor({ secrets: ['open-sesame-42'] }).value(value)[key]).toMatch(/^(id-)?\[[A-Z_]+_1\]$/)
  })

  test("providers' signatures and ids stay whole", () => {
    const bytes = fc.uint8Array({ minLength: 24, maxLength: 600, size: 'max' })
    fc.assert(
      fc.property(fc.noBias(bytes), fc.constantFrom('base64', 'base64url'), (random, encoding) => {
        const signature = Buffer.from(random).toString(encoding)
        const value = { signature, call_id: `call_${signature.replace(/\W/g, '').slice(0, 24)}` }
        expect(redactor.value(value)).toEqual(value)
      }),
    )
  })

  test('a clip as long as one line of a key stays whole', () => {
    const clip = { type: 'audio', mimeType: 'audio/wav', data: 'UklGRiYAAABXQVZFZm10IBAA'.repeat(3).slice(0, 64) }
    expect(redactor.value(clip)).toEqual(clip)
  })

  test('too deep a value is refused', () => {
    expect(() => redactor.value(JSON.parse(`${'['.repeat(99)}${']'.repeat(99)}`))).toThrow('nested')
  })
})

describe('a finder', () => {
  const finder = async (text) =>
    [...text.matchAll(/zorp|EMAIL/g)].map((m) => ({ type: 'NAME', start: m.index, end: m.index + 4 }))

  test('adds spans to text and values, outside placeholders', async () => {
    const { text } = await redactor.textWith(finder, 'zorp, zorp@x.org, [EMAIL_1]')
    expect(text).toBe('[NAME_1], [EMAIL_2], [EMAIL_1]')
    expect(await redactor.valueWith(finder, { a: ['hi zorp'] })).toEqual({ a: ['hi [NAME_1]'] })
  })

  test('that fails lets nothing out', async () => {
    await expect(redactor.textWith(() => Promise.reject(new Error('down')), 'a')).rejects.toThrow('down')
    await expect(redactor.textWith(() => [{ type: 'NAME', start: 0, end: 9 }], 'a')).rejects.toThrow('outside')
  })
})

const SECRET_HEADS = [`sk-${'ant'}-`, `ey${'J'}aaaaaaaa.`, 'password="', 'token=', `-----BEGIN ${'PRIVATE'} KEY-----\n`]

test('ten megabytes overflow no stack once the engine has stopped optimising patterns, as in a long-lived process', () => {
  const script = `import { createRedactor } from 'doorward/redact'
    const heads = ${JSON.stringify(sized(['token='], SECRET_HEADS))}
    console.log(heads.every((head) => createRedactor().find(head + 'aB3'.repeat(3_400_000) + '.x').length === 1))`
  const words = ['--no-regexp-optimization', '--input-type=module', '--eval', script]
  expect(execFileSync(process.execPath, words, { encoding: 'utf8' })).toBe('true\n')
})

test.each(SECRET_HEADS)('megabytes after %j are one secret, whole or streamed', (head) => {
  const text = `${head}${'aB3'.repeat(sized(350_000, 3_400_000))}.x`
  expect(redactor.find(text)).toHaveLength(1)
  const filter = redactor.filter()
  expect(filter.push(text, false).text + filter.push('', true).text).toBe(redactor.text(text).text)
})

test('YAML stays valid where whole values are hidden', () => {
  const yaml = 'a@x.org: 1\nto: [b@x.org, c@x.org]\ndb: { password: hunter2, port: 1 }\nphone: 4155550132 # home\n'
  expect(redact(yaml).spans).toHaveLength(5)
  expect(parseDocument(redact(yaml).text).errors).toEqual([])
})
