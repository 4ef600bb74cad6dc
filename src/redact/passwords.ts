// Secrets that are known by the words before them: passwords, tokens and PINs.
import { CODE, KEYWORD, REFERENCE, VARIABLE } from './blanks.ts'
import { CASELESS, UNSPACED } from './letters.ts'
import { EVERYDAY, kindOf } from './lexicon.ts'
import { ASSIGN, anywhere, ending, here, later, whole } from './pattern.ts'
import type { RedactionRule } from './rule.ts'
import { anyOf, wordsOf } from './vocabulary.ts'

const type = 'SECRET'

/** Says where a value comes from. A placeholder in its place would also break the file. */
const YAML_TAG = /^!(?:![a-z]+|vault|secret|env_var|Ref|Sub|GetAtt|ImportValue)$/
const CALL = /^[\w.]+[([]/
const NAMES_ITSELF = whole`\D*${anyOf('secretWords')}\D*`
const ADJECTIVE = here`.*(?:${anyOf('adjectiveEndings')}$|_)`
const SPACE_BEFORE = `(?: |(?=[${UNSPACED}]))`
const SPACE_AFTER = `:?(?: |(?<=[${UNSPACED}]:?))`
const IS = SPACE_BEFORE + anyOf('isWords')
const IS_OR_WAS = SPACE_BEFORE + anyOf('isWords', 'passwordLinks')
const AFTER_LINK = ending`(?:${IS_OR_WAS}| now) ?`

/** "Incorrect" or "expired", rather than a word that someone chose. */
const isEveryday = (word: string): boolean => (kindOf(word) & EVERYDAY) !== 0 || ADJECTIVE.test(word)

const isRandom = (value: string): boolean =>
  (/\d/.test(value) && /[a-z]/i.test(value)) || (value.match(/[a-z][A-Z]/g)?.length ?? 0) > 2 + value.length / 8

const QUOTED = String.raw`(?<=\\")[^"\\\r\n]+|(?<=")(?:[^"\\\r\n]|\\.)[^"\\\r\n]*(?:\\.[^"\\\r\n]*){0,200}|(?<=')[^'\r\n]+|(?<=\x60)[^\x60\r\n]+`
const BARE_CHARACTER = String.raw`[^\s"'\x60\\,;<&，；、。،।]`
/** It ends where a query, a list or a tag goes on, and leaves closing punctuation to the sentence. */
const BARE = String.raw`${BARE_CHARACTER}+(?:[&;,<，；、。](?![\w-]{1,40}[=:]|[/${UNSPACED}])${BARE_CHARACTER}+){0,8}(?<![.)\]}:])`
const PHRASE_WORD = String.raw`(?!${anyOf('sentenceWords')}\b)[\w!@$%*-]{1,40}`
/** The rest of a line of YAML, unless it reads as a sentence. */
const PASSPHRASE = String.raw`(?<=(?:^|\n)[ \t-]{0,24}[a-z_]{1,32}: )(?=[a-z\d])${PHRASE_WORD}(?: ${PHRASE_WORD}){2,7}(?= #|\r?\n|$)`
/** From a setting's name to its value, where each is a field of its own: `name: DB_PASSWORD`, then `value:`. */
const PAIRED = String.raw`(?:\\?["'],?\s{0,24}|\r?\n {1,24})(?:\\?")?value${ASSIGN}`
/** From one string of a call or a list to the next: `set('password', '…')`, `['--password', '…']`. */
const NEXT_STRING = String.raw`\\?["'],(?:\s|\\[rn]){0,40}\\?["']`
/** The same in a list of YAML. */
const NEXT_ITEM = String.raw`["']?\r?\n {0,40}- ["']?`
const AFTER_STRING = ending`${NEXT_STRING}|\n *- ["']?`
const AFTER_FLAG = ending`(?:["']|- )--?(?!no-)[a-z][\w-]*(?:${NEXT_STRING}|${NEXT_ITEM})`
const AFTER_FIRST_ARGUMENT = /\(["'][\w-]+["'], ?["']$/
/** Where a program declares its options, the string after a flag is its other name or its help. */
const DECLARED_FLAG = /(?:option|argument|flag)\w*\(\s*(?:["']-\w["'], ?)?["'][\w-]+["'],\s*["']$/i

const followsString = (before: string): boolean => AFTER_STRING.test(before.slice(-48))

/** Whether a string that follows another is the value of that one. */
function isArgument(value: string, before: string): boolean {
  if (AFTER_FLAG.test(before)) return !value.startsWith('-') && !DECLARED_FLAG.test(before)
  return AFTER_FIRST_ARGUMENT.test(before) && isRandom(value)
}

/** A longer value is hidden unread. */
const LONG = 200

const CASELESS_LETTER = anywhere`[${CASELESS}]`

/** In a sentence of Chinese or Korean no space need follow the value, so it ends where that script goes on. */
const inSentence =
  (isSecret: (value: string, before: string, next: string) => boolean | number) =>
  (value: string, before: string, next: string): boolean | number => {
    if (CASELESS_LETTER.test(before.slice(-1)) && !/^\w/.test(value)) return false
    const end = CASELESS_LETTER.exec(value)?.index
    if (end === undefined || /[:=>"'`|]\s*$/.test(before.slice(-9))) return isSecret(value, before, next)
    return end > 0 && isSecret(value.slice(0, end), before, ' ') && end
  }

function isPassword(value: string, before: string, next: string): boolean {
  if (value.length > LONG) return true
  if (YAML_TAG.test(value) || REFERENCE.test(value) || KEYWORD.test(value) || !/[\p{L}\d]/u.test(value)) return false
  const isProse = /identified by [^'"]?$/i.test(before.slice(-16))
  const isCodeSpan = next === '`' && before.endsWith(' `') && !/\d/.test(value)
  if (isProse || isCodeSpan) return false
  if (followsString(before)) return isArgument(value, before)
  return /["'`]$/.test(before) ? isQuotedPassword(value) : isBarePassword(value, before, next)
}

const isMember = (value: string): boolean => value.includes('.') && VARIABLE.test(value)

/** A name such as `s3_secret` is a variable where code goes on around it. At the end of a setting, it is the value. */
function isVariable(value: string, before: string, next: string): boolean {
  if (/["'`]$/.test(before) || !VARIABLE.test(value)) return false
  return value.includes('.') || /[,;)]/.test(next) || / :?= $|[(,{] ?\w+(?:=|: )$/.test(before.slice(-40))
}

function isQuotedPassword(value: string): boolean {
  const isLabel = NAMES_ITSELF.test(value) && /^[A-Z]| /.test(value)
  const isSentence = /^\D* \D* \D*[.?!:]$/.test(value)
  const isBetweenStrings = /^[,;+] |^\)/.test(value)
  return !isLabel && !isSentence && !isBetweenStrings
}

function isBarePassword(value: string, before: string, next: string): boolean {
  if (value.length < 3 || /^[\w$.]+=$/.test(value)) return false
  const assigned = /[:=>]\W{0,8}$/.test(before.slice(-9))
  // With nothing but a space after the cue, it is more often a sentence going on.
  if (!assigned && !AFTER_LINK.test(before.slice(-16))) return isRandom(value) && !CODE.test(value)
  // In an environment variable any value counts, but for a path and a call.
  if (/[A-Z]=$/.test(before)) return !/^[/~(]/.test(value) && !CALL.test(value) && !isMember(value)
  if (CODE.test(value) || isVariable(value, before, next) || /^\$[a-z_]+$/i.test(value)) return false
  if (value.includes(' ')) return true
  const isWord = !/\d|[^\s\p{L}_$!?*/|'’-]|\p{L}[$!*]\p{L}/u.test(value)
  if (!isWord) return !NAMES_ITSELF.test(value) || /[@#$]/.test(value)
  if (NAMES_ITSELF.test(value) || /^[a-z]+[A-Z]|^[A-Z_]+$/.test(value)) return false
  return assigned ? isSetting(value, before, next) : /[a-z]/i.test(value) && !isEveryday(value)
}

/** A plain word counts only as all that is left of a line of settings. In a program it is a variable. */
function isSetting(word: string, before: string, next: string): boolean {
  const isLast = /^[\r\n\\&<]?$/.test(next)
  if (before.endsWith(' = ')) return isLast && !isEveryday(word) && !/(?: {4}|self\.|this\.)\w+ = $/.test(before)
  return isLast || (next === ' ' && /(?:^|\n)[ \t-]*\w+: $/.test(before) && !isEveryday(word))
}

const SAID = String.raw`(?: ${anyOf('ofWords')}(?: \S+){1,3})?(?:${IS_OR_WAS})?(?: now)?${SPACE_AFTER}["'\x60]?`

const PASSWORD: RedactionRule = {
  type,
  on: ['any'],
  cue: {
    phrases: () => wordsOf('passwordCues'),
    gap: later(() => whole`${ASSIGN}|${SAID}| {1,40}\| |${PAIRED}|${NEXT_STRING}|${NEXT_ITEM}|`),
    words: 6,
  },
  value: later(() => here`${QUOTED}|${PASSPHRASE}|${BARE}`),
  // Only in a script without spaces may the value touch its cue.
  unless: (before) => /[\wÀ-ӿ]/.test(before.slice(-1)),
  check: inSentence(isPassword),
}

const PAGING = /(?:page|next|continuation|cursor|sync|public|publishable|idempotency|cache)[_-]?(?:token|key)\W+$/i

/** Most keys and sessions are only names for things. */
const PLAIN_KEY = ending`(?:(?<!(?:api|access|private|account|auth|app|license|signing|encryption|master|subscription)[ _-]?)key|session)\d*(?:\W+|${IS}\W+)`

/** Words and numbers with signs between, as in `uploads/2024/report-v2`, that say nothing of a secret. */
function isDescriptive(value: string): boolean {
  const parts = value.split(/[/=_-]/)
  return (
    parts.length > 1 &&
    parts.every((part) => /^[a-z]*\d*$/.test(part)) &&
    parts.some((part) => /^[a-z]{4,}$/.test(part) && kindOf(part) & EVERYDAY) &&
    !/pass|secret|token|key|live|test|prod/.test(value)
  )
}

function isToken(value: string, before: string, next: string): boolean | number {
  const unbroken = value.search(/\s|$/)
  if (value.length > LONG) return unbroken >= 8 && unbroken
  const label = before.slice(-32)
  if (unbroken < value.length || value.length < (/_(?:PASS|SECRET)=["']?$/.test(label) ? 4 : 8)) return false
  if (isVariable(value, before, next)) return false
  if (PLAIN_KEY.test(label)) return /^[\w+/=-]{20,}$/.test(value) && isRandom(value) && !isDescriptive(value)
  if (REFERENCE.test(value) || KEYWORD.test(value) || /:\/\/|^\.{0,2}\/[a-z]+\/|^~|\]\(|^[A-Z_]+=./.test(value))
    return false
  if (followsString(before)) return isArgument(value, before) && !isDescriptive(value)
  // In a variable or a header any value counts, but for a call and the name of another variable.
  if (/[A-Z]=["']?$|[Aa]uthorization\W{1,6}\w+ $/.test(label))
    return !(NAMES_ITSELF.test(value) && /[A-Z_.]|^(?:token|key)$/.test(value)) && !CALL.test(value)
  const quoted = /["']$/.test(label)
  return isRandom(value) && (quoted || !CODE.test(value)) && (value.length >= 16 || /[:=]\W{0,3}$/.test(label))
}

/** These words also have everyday meanings, so the value must look like a key. */
const TOKEN: RedactionRule = {
  type,
  on: ['any'],
  cue: {
    phrases: () => wordsOf('tokenCues'),
    gap: later(
      () =>
        whole`${ASSIGN}(?:(?:token|bot|apikey) )?|(?:${IS})?${SPACE_AFTER}["'\x60]?|${PAIRED}|${NEXT_STRING}|${NEXT_ITEM}`,
    ),
    words: 1,
  },
  value: later(() => here`(?!(?:[Bb]earer|Basic|[Tt]oken|Bot) )(?:${QUOTED}|${BARE})`),
  unless: (before) =>
    PAGING.test(before) || (PLAIN_KEY.test(before) && !/(?:_KEY|[?&]key|session)=["']?$/.test(before)),
  check: inSentence(isToken),
}

const PIN: RedactionRule = {
  type,
  on: ['number'],
  cue: {
    phrases: () => wordsOf('pinCues'),
    gap: later(() => whole`(?:[ _]?(?:code|number))?(?:${ASSIGN}|(?:${IS})?,?${SPACE_AFTER}\(?|)`),
    words: 2,
  },
  value: here`\d{3,8}(?!\w|[.-]\d)`,
}

const USER_FLAG = `(?:-u|--user)(?: |${NEXT_STRING})`

/** The secret in `scheme://user:password@host`, `scheme://token@host` and `curl -u user:password`. */
const URL_PASSWORD: RedactionRule = {
  type,
  on: ['afterColon', 'mailbox'],
  cue: {
    phrases: () =>
      `http, https, ftp, ftps, sftp, ssh, git, postgres, postgresql, mysql, mariadb, mongodb, redis, rediss, amqp,
      amqps, smtp, smtps, imap, imaps, ldap, ldaps, mssql, sqlserver, oracle, clickhouse, neo j, bolt, nats, mqtt, ws, wss,
      socks, socks h, rtsp, smb, snowflake, cockroachdb, curl`.split(/,\s+/),
    gap: later(() => here`(?:(?:\+\w+)?://[^\s:/"']*|.*[ "']${USER_FLAG}[^\s:]+):$|://$`),
    words: 6,
  },
  value: later(
    () => here`(?<=://)(?=[A-Za-z]{0,64}\d)\w{20,256}(?=@\w)|
    (?<!//|${USER_FLAG}\S{1,64})[^\s/"'\\]{1,256}(?=@[\w[$])|
    (?<=${USER_FLAG}\S{1,64})[^\s"'\\]{1,256}`,
  ),
  check: (value) => !REFERENCE.test(value),
}

/** A password after `-p`, for the programs where that is what it means. */
const FLAG_PASSWORD: RedactionRule = {
  type,
  on: ['any'],
  cue: {
    phrases: () => ['mysql', 'mysqldump', 'mysqladmin', 'mariadb', 'sshpass', 'docker login'],
    gap: later(() => here`(?:["', ][^|;&\n]*)?[ "']-(?:p(?: ["']?|${NEXT_STRING}))?$`),
    words: 10,
  },
  value: later(
    () =>
      here`(?<=(?:mysql|mariadb).{0,80}[ "']-)p(?:[^\s"'\\;]{4,128}|'[^'\n]{1,128}'|"[^"\n]{1,128}")|(?<=(?:sshpass(?: |${NEXT_STRING})|login.{0,80}[ "'])-p(?: ["']?|${NEXT_STRING}))[^\s"'\\]{1,128}`,
  ),
  check(value, before) {
    // After a folder or a container named mysql, it is another program's option: `-print`, `-p3306:3306`.
    const isOption =
      before.endsWith('-') && (/^p\d+:\d+$/.test(value) || (/^[a-z]+$/.test(value) && kindOf(value) === EVERYDAY))
    return !isOption && !/^p?["']?[$<[{]|^p(?:ass)?word$/i.test(value)
  },
}

export const PASSWORDS: readonly RedactionRule[] = [URL_PASSWORD, FLAG_PASSWORD, PASSWORD, TOKEN, PIN]
