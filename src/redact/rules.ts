// Every built-in rule, in the order in which they are tried.
import { ADDRESSES } from './addresses.ts'
import { BIRTHDATE } from './birthdates.ts'
import { EMAIL, NETWORK } from './contact.ts'
import { NAMES } from './names.ts'
import { CUED_NUMBERS, NUMBERS } from './numbers.ts'
import { PASSWORDS } from './passwords.ts'
import { here, PLACEHOLDER, whole } from './pattern.ts'
import { PHONES } from './phones.ts'
import { PROVIDER_KEYS } from './providers.ts'
import { UNLABELLED_NUMBER } from './records.ts'
import { HIDDEN, type RedactionRule } from './rule.ts'

const PLACEHOLDERS: RedactionRule = { type: HIDDEN, signs: ['[A', '[_'], value: here`${PLACEHOLDER}` }

/** Stepped over, so that the `n` of `\n` or the `20` of `%20` is not read as the start of a word. */
const ESCAPES: RedactionRule = {
  signs: ['\\n', '\\\\', '%2'],
  value: here`\\(?:u[\da-fA-F]{4}|[nrt\\"])|%(?:0[9AD]|2[0-9A-F]|3[A-F])`,
}

const MEDIA: RedactionRule = {
  on: ['any'],
  cue: { phrases: () => ['base'], gap: whole`,`, words: 0 },
  value: here`(?<=;base64,)[A-Za-z\d+/=]+`,
}

/** The engine reads fields several times as fast from objects that all have the same ones. */
function inOneShape(rule: RedactionRule): RedactionRule {
  const { type, exceptionTo, value, on, cue, prefixes, capitalPrefixes, signs, hint, unless, check } = rule
  return { type, exceptionTo, value, on, cue, prefixes, capitalPrefixes, signs, hint, unless, check }
}

/** Where two match at one place, the earlier wins. */
export const RULES: readonly RedactionRule[] = [
  PLACEHOLDERS,
  MEDIA,
  ...PROVIDER_KEYS,
  ...PASSWORDS,
  EMAIL,
  ...NUMBERS,
  BIRTHDATE,
  NETWORK,
  ...CUED_NUMBERS,
  ...PHONES,
  UNLABELLED_NUMBER,
  ...ADDRESSES,
  ...NAMES,
  ESCAPES,
].map(inOneShape)
