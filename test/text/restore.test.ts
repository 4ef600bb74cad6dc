import { expect, test } from 'vitest'
import { restoreFilter } from '../../src/text/output/index.ts'

test('placeholders are restored with no door, wherever the stream is split', () => {
  const text = 'Mail [EMAIL_1] or email_1, not [EMAIL_12].'
  for (let at = 0; at <= text.length; at++) {
    const filter = restoreFilter([['[EMAIL_1]', 'ana@example.com']])
    const shown = filter.push(text.slice(0, at), false).text + filter.push(text.slice(at), true).text
    expect(shown).toBe('Mail ana@example.com or ana@example.com, not [EMAIL_12].')
  }
})
