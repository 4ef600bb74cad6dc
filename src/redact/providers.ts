// Secrets that are known by their form alone: providers' keys and tokens, and private keys.
import { here, later, oneOf } from './pattern.ts'
import type { RedactionRule } from './rule.ts'

const type = 'SECRET'
const ALNUM = String.raw`[A-Za-z\d]`
const URLSAFE = String.raw`[\w-]`
const BASE64 = String.raw`[A-Za-z\d+/]`
const HEX = String.raw`[a-f\d]`
/** Several issuers have added parts after a dot, for routing or as a signature. */
const DOTTED_PARTS = String.raw`(?:\.${URLSAFE}{8,}){0,4}`

/** Prefixes, and what follows them. Lengths are lower bounds, since providers lengthen their keys. */
const KEYS: Record<string, string> = {
  'sk-': String.raw`(?:(?:proj|ant|svcacct|admin|or|lf|None)-${URLSAFE}{16,}|(?:sp|ws)-[\w.-]{20,}(?<!\.)|(?:[a-z]{2,8}-)?${ALNUM}{20}${URLSAFE}*)`,
  'sk_live_ sk_test_ sk_prod_ sk_org_ sk_org_live_ sk_org_test_ rk_live_ rk_test_ rk_prod_': `${ALNUM}{10,}`,
  // An installation token is `ghs_`, the app's id and a JWT.
  'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_': String.raw`(?:\d{1,12}_eyJ[\w.-]{20,}(?<!\.)|\w{20,}${DOTTED_PARTS})`,
  'glpat- gldt- glrt- glrtr- glwt- glptt- glcbt- gloas- glft- glimt- glagent- glsoat- glffct- GR1348941': String.raw`${URLSAFE}{20,}(?:\.\w{2}\.\w{9}|\.\w{9})?`,
  'xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xoxo- xoxe.xoxb- xoxe.xoxp- xapp- xwfp-': String.raw`\d${URLSAFE}{9,}`,
  'AKIA ASIA ABIA ACCA': String.raw`[A-Z\d]{16}(?![A-Za-z\d+])`,
  AIza: String.raw`${URLSAFE}{35,45}(?![\w+-])`,
  'AQ.': `${URLSAFE}{30,}${DOTTED_PARTS}`,
  'GOCSPX- ya29. hvs. hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct. sntrys_ sntryu_ glsa_ glc_ ops_eyJ ATATT3 ATCTT3 ABSK bedrock-api-key- ATBB atlasv1. fo1_ fm1a_ fm1r_ fm2_ whsec_ dt0c01.': String.raw`[\w+/=.-]{24,}(?<!\.)`,
  'pypi-AgE dckr_pat_ dckr_oat_ tgp_v1_ wandb_v1_ CCIPAT_ CCIPRJ_ CFPAT- sgp_ tk-us- FLWSECK- FLWSECK_TEST- tvly- nvapi- lsv2_ pcsk_ sb_secret_ sq0atp- sq0csp- pscale_tkn_ pscale_pw_ pscale_oauth_ sha256~ HRKU- NRII- figd_ PMAK- NRAK- tskey- xkeysib- AGE-SECRET-KEY- bb_live_ fio-u- dnkey- tfp_ duffel_live_ duffel_test_': `${URLSAFE}{20,}`,
  'npm_ hf_ gsk_ xai- pplx- r8_ shpat_ shpss_ shpca_ shppa_ lin_api_ lin_oauth_ csk- bkua_ squ_ sqp_ sqa_ EZAK EZTK ntn_ secret_ sbp_ sk_ dop_v1_ doo_v1_ dor_v1_ rubygems_ pul- nfp_ pnu_ rdme_ AKCp cmVmd CLOJARS_ p8e- shippo_live_ shippo_test_ api_org_ cfut_ cfat_ cfk_ cfast_ fpk_': `${ALNUM}{30,}`,
  'vcp_ vci_ vca_ vcr_ vck_ fw_ LTAI': `${ALNUM}{20,}`,
  // Square's and Meta's access tokens. Base64 has such runs too, after a plus or a slash.
  EAA: String.raw`(?<![+/]EAA)(?:A${URLSAFE}{60}|${ALNUM}{90,})(?![\w+/=-])`,
  re_: `${ALNUM}{8}_${ALNUM}{24}(?!${ALNUM})`,
  'A3-': String.raw`[A-Z\d]{6}-[A-Z\d-]{11,12}(?:-[A-Z\d]{5}){3}`,
  pat: String.raw`${ALNUM}{14}\.${HEX}{64}`,
  'access-production- access-development- access-sandbox-': String.raw`${HEX}{8}-[a-f\d-]{27}`,
  'webhook.office.com/webhookb2/': String.raw`[\w@/-]{100,}`,
  'dapi key- fc-': String.raw`${HEX}{32}(?:-\d)?(?!${ALNUM})`,
  'v1.0-': `${HEX}{24}-${HEX}{146}`,
  'SG.': String.raw`${URLSAFE}{16,32}\.${URLSAFE}{16,}`,
  eyJ: String.raw`(?<![_-]eyJ)${URLSAFE}{8,}\.${URLSAFE}{2,}\.${URLSAFE}*(?:\.${URLSAFE}{8,}){0,2}`,
  'hooks.slack.com/': String.raw`(?:services|workflows|triggers)/[\w/]{24,}`,
  'discord.com/api/ discordapp.com/api/': String.raw`(?:v\d{1,2}/)?webhooks/\d{10,24}/${URLSAFE}{30,}`,
}

/** Words such as `npm` and `--help` start as keys do, and are far too short for one. */
const LONG_ENOUGH = here`\S{14}|-----B`
const hint = (text: string, at: number): boolean => LONG_ENOUGH.test(text, at)

const PROVIDER_KEY: RedactionRule = {
  type,
  hint,
  prefixes: () => Object.keys(KEYS).join(' '),
  value: later(
    () =>
      here`${Object.entries(KEYS)
        .map(([prefixes, rest]) => oneOf(prefixes.replaceAll('.', '\\.')) + rest)
        .join('|')}`,
  ),
  // Words joined by hyphens, such as a class name, are not a key.
  check: (value) => value.length > 80 || /[A-Z\d]/.test(value.slice(4)),
}

const PEM_LABEL = String.raw`[A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----`
const PEM_BODY = String.raw`[\w+/=\s\\]`

/** With or without its last line. The first line alone, as in code that parses keys, is not one. */
const PRIVATE_KEY = String.raw`-----BEGIN ${PEM_LABEL}(?:
  ${PEM_BODY}{8,}-----END ${PEM_LABEL}|
  [^]{0,160}?(?<!${BASE64})${BASE64}{32}(?:[^-]{0,16000}-----END ${PEM_LABEL}|${PEM_BODY}*(?<![\s\\]|\\[rn])))`

const TELEGRAM_TOKEN = String.raw`(?:bot)?\d{8,12}:AA[\w-]{33}`
/** The bot's id in base64, a time and a signature. */
const DISCORD_TOKEN = String.raw`[MNO][DTjz][AEIMQUYcgk]${ALNUM}{20,25}\.${URLSAFE}{6}\.${URLSAFE}{27,}`
/** It looks like any hash, so it counts only soon after the id of its account or key. */
const TWILIO_TOKEN = `${ALNUM}{32}(?!${ALNUM})(?<=(?:AC|SK)${HEX}{32}[^]{33,112})`
const GOOGLE_REFRESH_TOKEN = `1//0${URLSAFE}{40,}`
const MAILCHIMP_KEY = String.raw`${HEX}{32}-us\d{1,2}(?!${ALNUM})`
/** The keys of Azure's AI services, among others, have a fixed mark after 52 characters. */
const AZURE_KEY = `${ALNUM}{52}JQQJ9${ALNUM}{19,}={0,2}`

const KEY_WITHOUT_PREFIX: RedactionRule = {
  type,
  hint,
  on: ['long'],
  signs: ['--'],
  prefixes: () => 'bot',
  value: later(
    () => here`${PRIVATE_KEY}|${TELEGRAM_TOKEN}|${DISCORD_TOKEN}|${TWILIO_TOKEN}|${AZURE_KEY}|${MAILCHIMP_KEY}|
    ${GOOGLE_REFRESH_TOKEN}`,
  ),
}

export const PROVIDER_KEYS: readonly RedactionRule[] = [PROVIDER_KEY, KEY_WITHOUT_PREFIX]
