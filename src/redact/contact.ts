// E-mail addresses and network addresses.
import { LETTER } from './letters.ts'
import { ending, here, hereInAnyCase, later } from './pattern.ts'
import type { RedactionRule } from './rule.ts'
import { anyOf } from './vocabulary.ts'

const FILE_ENDING = /\.(?:png|jpe?g|gif|svg|webp|[cm]?js|tsx?|json|css|tgz|patch|service|socket|timer|target|slice)$/i

/** Text from a PDF or a scan has stray spaces. So has code, as in `self.w @ x.T`, and so only common endings count. */
const SPACED = String.raw`(?:[A-Za-z\d-]{1,30}(?:[._][A-Za-z\d-]{1,30}){1,3} @ ?|[A-Za-z\d._-]{2,64}@ ?)
  (?:[A-Za-z\d-]{2,40}\.){0,3}[A-Za-z\d-]{2,40}(?:\.| \. |\. (?=com|org|fr))(?:com|org|edu|gov|eu|fr|de|at|ch|be|es|it|pt|br|uk)(?![${LETTER}\d_(]|\.\w)`

export const EMAIL: RedactionRule = {
  type: 'EMAIL',
  on: ['mailbox'],
  value: later(
    () => here`[${LETTER}\d](?:[${LETTER}\d_.+-]|['’](?=[A-Za-z])|%2B|\\u00[c-fC-F]\w){0,63}(?:@|%40|\\u0040)
    (?:[${LETTER}\d-]{1,63}\.){1,8}(?:xn--[a-z\d-]{2,40}|[A-Za-z]{2,24})(?![A-Za-z\d])|${SPACED}`,
  ),
  // `git@host:repo` and `https://user@host` name an account on a server, and `icon@2x.png` a file.
  check: (value, before) => !FILE_ENDING.test(value) && !value.startsWith('git@') && !before.endsWith('://'),
}

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
const IPV4 = String.raw`${OCTET}(?:\.${OCTET}){3}`
const VERSION = ending`(?:${anyOf('versionWords')}|\bv|\bver|\brev|oid)\W{0,5}|[=~<>]=|[\^§]\s?|[^\W\d]-|(?<![/\w])[A-Z]\w+/`
const NOBODY = /^(?:0|127|255|22[4-9]|23\d|169\.254)\.|\.0\.0$/

function isIpv6(value: string): boolean {
  const groups = value.split(':').filter(Boolean).length
  const halves = value.split('::').length
  return halves === 1 ? groups === 8 : halves === 2 && groups < 8 && /^[\da-f]{4}:/i.test(value) && groups > 1
}

const isIpv4 = (value: string, before: string): boolean =>
  !NOBODY.test(value) &&
  !VERSION.test(before.slice(-24)) &&
  // Four small numbers are more often a version or a heading.
  (/^(?:10|\d{3})\.|\d{3}|\d\d\.\d\d/.test(value) || /(?:\bip|addr|host|from|\/\/).{0,12}$/i.test(before))

const isMacOrIpv6 = (value: string): boolean =>
  /\d/.test(value) && (/^(?:\w\w:)+\w\w$/.test(value) ? value.length === 17 && /[1-9a-e]/i.test(value) : isIpv6(value))

export const NETWORK: RedactionRule = {
  type: 'IP',
  on: ['figures', 'group'],
  value: later(
    () => hereInAnyCase`(?<!\w\.|_)${IPV4}(?!\w|\.\d|-[a-z\d]{1,12}(?![\w.]))|
    (?<![\da-f]:|::)(?:[\da-f]{4}:(?:[\da-f]{0,4}:){1,6}(?:${IPV4}|[\da-f]{1,4})|
      [\da-f]{1,3}(?::[\da-f]{1,4}){7}|[\da-f]{2}(?::[\da-f]{2}){5})(?!\w|:[\da-f])`,
  ),
  check: (value, before) => (value.includes(':') ? isMacOrIpv6(value) : isIpv4(value, before)),
}
