// Keys, tokens and passwords: known by a provider's prefix, or by the words before them.
import { EVERYDAY, kindOf } from './lexicon.ts'
import { ASSIGN, here, oneOf, PLACEHOLDER, whole } from './pattern.ts'
import type { Rule } from './rule.ts'

const type = 'SECRET'
const ALNUM = String.raw`[A-Za-z\d]`
const URLSAFE = String.raw`[\w-]`
const BASE64 = String.raw`[A-Za-z\d+/]`
const HEX = String.raw`[a-f\d]`

/** Prefixes, and what follows them. Lengths are lower bounds, since providers lengthen their keys. */
const KEYS: Record<string, string> = {
  'sk-': `(?:(?:proj|ant|svcacct|admin|or|lf|None)-${URLSAFE}{16,}|(?:[a-z]{2,8}-)?${ALNUM}{20}${URLSAFE}*)`,
  'sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_': `${ALNUM}{10,}`,
  'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_': String.raw`\w{20,}`,
  'glpat- gldt- glrt- glptt- glcbt- gloas- glft- glimt- glagent- glsoat- glffct- GR1348941': String.raw`${URLSAFE}{20,}(?:\.\w{2}\.\w{9}|\.\w{9})?`,
  'xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xoxo- xoxe.xoxb- xoxe.xoxp- xapp-': String.raw`\d${URLSAFE}{9,}`,
  'AKIA ASIA ABIA ACCA': String.raw`[A-Z\d]{16}(?![A-Za-z\d+])`,
  AIza: String.raw`${URLSAFE}{35,45}(?![\w+-])`,
  'GOCSPX- ya29. hvs. hvb. hvr. dp.pt. dp.st. sntrys_ sntryu_ glsa_ glc_ ops_eyJ ATATT3 ABSK bedrock-api-key- fo1_ fm2_ dt0c01.': String.raw`[\w+/=.-]{24,}(?<!\.)`,
  'pypi-AgE dckr_pat_ tvly- nvapi- lsv2_ pcsk_ sb_secret_ sq0atp- sq0csp- pscale_tkn_ pscale_pw_ pscale_oauth_ sha256~ HRKU- NRII- figd_ PMAK- NRAK- tskey- xkeysib- AGE-SECRET-KEY-': `${URLSAFE}{20,}`,
  'npm_ hf_ gsk_ xai- pplx- r8_ whsec_ shpat_ shpss_ shpca_ shppa_ lin_api_ ntn_ secret_ sbp_ sk_ dop_v1_ doo_v1_ dor_v1_ rubygems_ pul- nfp_ pnu_ rdme_ AKCp cmVmd CLOJARS_ p8e- shippo_live_ shippo_test_ api_org_': `${ALNUM}{30,}`,
  'vcp_ vci_ vca_ vcr_ vck_ LTAI': `${ALNUM}{20,}`,
  'A3-': String.raw`[A-Z\d]{6}-[A-Z\d-]{11,12}(?:-[A-Z\d]{5}){3}`,
  pat: String.raw`${ALNUM}{14}\.${HEX}{64}`,
  'access-production- access-development- access-sandbox-': String.raw`${HEX}{8}-[a-f\d-]{27}`,
  'webhook.office.com/webhookb2/': String.raw`[\w@/-]{100,}`,
  'dapi key-': `${HEX}{32}(?!${ALNUM})`,
  'SG.': String.raw`${URLSAFE}{16,32}\.${URLSAFE}{16,}`,
  eyJ: String.raw`(?<![_-]eyJ)${URLSAFE}{8,}\.${URLSAFE}{2,}\.${URLSAFE}*(?:\.${URLSAFE}{8,}){0,2}`,
  'hooks.slack.com/': String.raw`(?:services|workflows|triggers)/[\w/]{24,}`,
  'discord.com/api/webhooks/': String.raw`\d{10,24}/${URLSAFE}{30,}`,
}

const PROVIDER_KEY: Rule = {
  type,
  prefixes: Object.keys(KEYS).join(' '),
  value: here`${Object.entries(KEYS)
    .map(([prefixes, rest]) => oneOf(prefixes.replaceAll('.', '\\.')) + rest)
    .join('|')}`,
  // Words joined by hyphens, such as a class name, are not a key.
  check: (value) => value.length > 80 || /[A-Z\d]/.test(value.slice(4)),
}

const PEM_LABEL = String.raw`[A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----`
const PEM_BODY = String.raw`[\w+/=\s\\]`

/** With or without its last line. The first line alone, as in code that parses keys, is not one. */
const PRIVATE_KEY: Rule = {
  type,
  signs: ['--'],
  value: here`-----BEGIN ${PEM_LABEL}(?:
    ${PEM_BODY}{8,}-----END ${PEM_LABEL}|
    [^]{0,160}?(?<!${BASE64})${BASE64}{32}(?:[^-]{0,16000}-----END ${PEM_LABEL}|${PEM_BODY}*(?<![\s\\]|\\[rn])))`,
}

/** A variable, a template or a blank to fill in. Hiding one sends an agent to repair what is not broken. */
export const REFERENCE = here`(?:\$[{(]|\$[A-Z_]+\d?$|\$env:|[#%]?\{|<.*>$|%[\w(]+(?:%|\)s)$|%s$|[*x.•…_-]+$|YOUR|[Yy]our[-_ ]|[a-z_-]+\.\.\.$|%s\W|${PLACEHOLDER})`
/** An expression or a type, where a value could have stood. */
const CODE =
  /^[!&*@+-]{0,2}[A-Za-z_$][\w$]*(?:[(<[]|(?:\??\.|::|->)[A-Za-z_$#]+\d{0,2}(?:$|[.([!?]))|^(?:[[(/~=>|]|\.\.?\/|\w+:\/\/)/
const NOT_A_VALUE = whole`${oneOf(`true false null nil none undefined yes no on off string str text number int bool boolean any
  unknown bytes required optional empty await new this self function async typeof include omit same-origin hidden`)}`
/** Says where a value comes from. A placeholder in its place would also break the file. */
const YAML_TAG = /^!(?:![a-z]+|vault|secret|env_var|Ref|Sub|GetAtt|ImportValue)$/
const NAMES_ITSELF = /^\D*(?:pass|pwd|secret|token|key|contraseña|clave)\D*$/i

/** "Incorrect" or "expired", rather than a word that someone chose. */
const isEveryday = (word: string): boolean =>
  (kindOf(word) & EVERYDAY) !== 0 || /(?:ed|ing|ly|ble|ive|less|d[ao]|t[ao])$|_/.test(word)

const isRandom = (value: string): boolean =>
  (/\d/.test(value) && /[a-z]/i.test(value)) || (value.match(/[a-z][A-Z]/g)?.length ?? 0) > 2 + value.length / 8

const QUOTED = String.raw`(?<=\\")[^"\\\r\n]+|(?<=")(?:[^"\\\r\n]|\\.)[^"\\\r\n]*(?:\\.[^"\\\r\n]*){0,200}|(?<=')[^'\r\n]+|(?<=\x60)[^\x60\r\n]+`
/** It ends where a query, a list or a tag goes on, and leaves closing punctuation to the sentence. */
const BARE = String.raw`[^\s"'\x60\\,;<&][^\s"'\x60\\,;<&]*(?:[&;,<](?![\w-]{1,40}[=:]|/)[^\s"'\x60\\,;<&]+){0,8}(?<![.)\]}:])`
const VALUE = here`${QUOTED}|${BARE}`
const LONG = 200

function isPassword(value: string, before: string, next: string): boolean {
  if (value.length > LONG) return true
  if (YAML_TAG.test(value) || REFERENCE.test(value) || NOT_A_VALUE.test(value) || !/[\p{L}\d]/u.test(value))
    return false
  if (/identified by [^'"]?$/i.test(before.slice(-16)) || (/^`/.test(next) && / `$/.test(before) && !/\d/.test(value)))
    return false
  const assigned = /[:=>]\W{0,8}$/.test(before.slice(-9))
  if (/["'`]$/.test(before))
    // Not a label in a translation file, nor the code between two strings.
    return !(NAMES_ITSELF.test(value) && /^[A-Z]| /.test(value)) && !/^[,;)+] |^\)|^\D* \D* \D*[.?!:]$/.test(value)
  if (value.length < 3 || /^[\w$.]+=$/.test(value)) return false
  // With nothing but a space after the cue, it is more often a sentence going on.
  if (!assigned && !/ (?:is|was|es|era|será|to|as|now) $/.test(before.slice(-8)))
    return isRandom(value) && !CODE.test(value)
  if (/[A-Z]=$/.test(before)) return !/^[/~(]|^[\w.]+[([]/.test(value)
  if (CODE.test(value) || /^\$[a-z_]+$/i.test(value)) return false
  if (/\d|[^\s\p{L}_$!?*/|'’-]|\p{L}[$!*]\p{L}/u.test(value)) return !NAMES_ITSELF.test(value) || /[@#$]/.test(value)
  // A plain word counts only as all that is left of a line of settings.
  const isLast = /^[\r\n\\&<]?$/.test(next)
  const setting = assigned
    ? isLast || (next === ' ' && /(?:^|\n)[ \t-]*\w+: $/.test(before) && !isEveryday(value))
    : !isEveryday(value)
  return (
    setting &&
    !(/ = $/.test(before) && isEveryday(value)) &&
    !NAMES_ITSELF.test(value) &&
    !/^[a-z]+[A-Z]|^[A-Z_]+$/.test(value)
  )
}

const SAID = String.raw`(?: (?:for|to|of|de|del|para)(?: \S+){1,3})?(?: (?:is|was|es|era|será|to|as))?(?: now)?:? ["'\x60]?`

const PASSWORD: Rule = {
  type,
  on: ['any'],
  cue: {
    phrases: `password, passwd, passphrase, passcode, pwd, db pw, db pass, smtp pass, user pass, admin pass, pgpassword,
      contraseña, clave de acceso, mi clave, senha, passwort, mot de passe, client secret, secret key, identified by`,
    gap: whole`${ASSIGN}|${SAID}| {1,40}\| |" value="`,
    words: 6,
  },
  value: VALUE,
  check: isPassword,
}

const PAGING = /(?:page|next|continuation|cursor|sync|public|publishable|idempotency|cache)[_-]?(?:token|key)\W+$/i

/** Most keys and sessions are only names for things. */
const PLAIN_KEY =
  /(?:(?<!(?:api|access|private|account|auth|app|license|signing|encryption|master|subscription)[ _-]?)key|session)\d*(?:\W+|\W(?:is|es)\W+)$/i

/** These words also have everyday meanings, so the value must look like a key. */
const TOKEN: Rule = {
  type,
  on: ['any'],
  cue: {
    phrases: `token, secret, key, session, apikey, accesskey, privatekey, key base, key data, auth, authtoken, accesstoken, authorization, bearer,
      basic, credential, credentials, pass, clave, secreto, cookie, sig, x amz signature, session id, sessid, phpsessid`,
    gap: whole`${ASSIGN}(?:(?:token|bot|apikey) )?|(?: is| es)?:? ["'\x60]?`,
    words: 1,
  },
  value: here`(?!(?:[Bb]earer|Basic|[Tt]oken|Bot) )(?:${QUOTED}|${BARE})`,
  unless: (before) =>
    PAGING.test(before) || (PLAIN_KEY.test(before) && !/(?:_KEY|[?&]key|session)=["']?$/.test(before)),
  check(value, before) {
    const unbroken = value.search(/\s|$/)
    if (value.length > LONG) return unbroken >= 8 && unbroken
    if (unbroken < Math.max(8, value.length)) return false
    if (PLAIN_KEY.test(before.slice(-32))) return /^[\w+/=-]{20,}$/.test(value) && isRandom(value)
    if (REFERENCE.test(value) || /:\/\/|^\.{0,2}\/[a-z]+\/|^~|\]\(|^[A-Z_]+=./.test(value)) return false
    if (/[A-Z]=["']?$|[Aa]uthorization\W{1,6}\w+ $/.test(before.slice(-32)))
      return !NAMES_ITSELF.test(value) && !/^[\w.]+[([]/.test(value)
    const quoted = /["']$/.test(before)
    return isRandom(value) && (quoted || !CODE.test(value)) && (value.length >= 16 || /[:=]\W{0,3}$/.test(before))
  },
}

const PIN: Rule = {
  type,
  on: ['number'],
  cue: {
    phrases: `pin, cvv, cvc, otp, security code, verification code, access code, código de seguridad, código de verificación`,
    gap: whole`(?:[ _]?(?:code|number))?(?:${ASSIGN}|(?: is| es)?[:,]? \(?)`,
    words: 2,
  },
  value: here`\d{3,8}(?!\w|[.-]\d)`,
}

/** The password of `scheme://user:password@host`, and of `curl -u user:password`. */
const URL_PASSWORD: Rule = {
  type,
  on: ['afterColon'],
  cue: {
    phrases: `http, https, ftp, ftps, sftp, ssh, git, postgres, postgresql, mysql, mariadb, mongodb, redis, rediss, amqp,
      amqps, smtp, smtps, imap, imaps, ldap, ldaps, mssql, sqlserver, oracle, clickhouse, neo j, bolt, nats, mqtt, ws, wss,
      socks, socks h, rtsp, smb, snowflake, cockroachdb, curl`,
    gap: here`(?:(?:\+\w+)?://[^\s:/"']*|.* (?:-u|--user) ["']?[^\s:]+):$`,
    words: 6,
  },
  value: here`(?<!(?:-u|--user) \S{1,64})[^\s/"'\\]{1,256}(?=@[\w[$])|(?<=(?:-u|--user) \S{1,64})[^\s"'\\]{1,256}`,
  check: (value) => !REFERENCE.test(value),
}

/** A password after `-p`, for the programs where that is what it means. */
const FLAG_PASSWORD: Rule = {
  type,
  on: ['any'],
  cue: {
    phrases: 'mysql, mysqldump, mysqladmin, mariadb, sshpass, docker login',
    gap: here`(?: [^|;&\n]*)? -(?:p ["']?)?$`,
    words: 10,
  },
  value: here`(?<=(?:mysql|mariadb).{0,80} -)p(?:[^\s"'\\]{4,128}|'[^'\n]{1,128}'|"[^"\n]{1,128}")|(?<=(?:sshpass|login.{0,80}) -p ["']?)[^\s"'\\]{1,128}`,
  check: (value) => !/^p?["']?[$<[{]|^p(?:ass)?word$/i.test(value),
}

const TELEGRAM_TOKEN: Rule = { type, on: ['figures'], prefixes: 'bot', value: here`(?:bot)?\d{8,12}:AA[\w-]{33}` }

export const SECRETS: readonly Rule[] = [
  PRIVATE_KEY,
  PROVIDER_KEY,
  TELEGRAM_TOKEN,
  URL_PASSWORD,
  FLAG_PASSWORD,
  PASSWORD,
  TOKEN,
  PIN,
]
