// Walks a JSON value for redaction, and marks what must reach a provider unchanged.
import { DoorwardError } from '../base/error.ts'
import { type Json, type JsonObject, MAX_DEPTH } from '../base/json.ts'
import type { Steps } from '../base/slices.ts'
import { clarify, type Labels } from './labels.ts'
import { STEP } from './rule.ts'

/** What takes the place of a key, a string or a number. `label` says what the text is, and is empty for a key. */
type Rewrite = (text: string, label: string, opaque: boolean) => string | Steps<string>

/** Starting on a string takes about as long as reading so many characters. */
const COST_OF_STRING = 64

/** Signed or encrypted by a provider, which refuses the conversation if one character changes. */
const OPAQUE_KEY = /^(?:signature|thought_?signature|encrypted_(?:content|index)|tool_(?:call|use)_id|call_id)$/i
const MEDIA_KEY = /^(?:data|blob|bytes|base64|b64_json|file_data|image|audio)$/i
const MEDIA_MARKS = ['mimeType', 'mime_type', 'media_type', 'mediaType', 'format']
const ENCODED = /^[\w+/=-]+$/

/** Whether a field holds media or a provider's signed data, rather than text. */
export function isOpaque(holder: JsonObject, key: string, value: Json): boolean {
  if (typeof value !== 'string' || !(OPAQUE_KEY.test(key) || MEDIA_KEY.test(key))) return false
  if (!ENCODED.test(value) || !/[a-z]/i.test(value)) return false
  if (OPAQUE_KEY.test(key)) return true
  return value.length > 1024 || holder.type === 'redacted_thinking' || MEDIA_MARKS.some((mark) => mark in holder)
}

const TITLE = /^(?!-)[^@=:/]{0,64}$/
const FLAG = /^--?(?!no-)[a-z][\w-]+$/i
/** Short flags that take a password, each with the word of the command that gives it this meaning. */
const PASSWORD_FLAGS: Readonly<Record<string, RegExp>> = {
  '-p': /(?:^|\/)(?:sshpass|login)$/,
  '-a': /(?:^|\/)redis-cli$/,
  '-u': /(?:^|\/)curl$/,
  '--user': /(?:^|\/)curl$/,
}
const MYSQL = /(?:^|\/)(?:mysql|mariadb)[a-z-]*$/
/** A command names its program among its first words, after `sudo` or `docker exec` at the latest. */
const LEADING_WORDS = 12

/** In a command that is given as a list, a flag is the label of the word after it: `['psql', '--password', 'x']`. */
function labelInCommand(list: readonly Json[], index: number, program: Json | undefined): string | undefined {
  const [flag, word] = [list[index - 1], list[index]]
  const runs = (name: RegExp): boolean =>
    [program, ...list.slice(0, Math.min(index, LEADING_WORDS))].some((one) => typeof one === 'string' && name.test(one))
  if (typeof word === 'string' && word.startsWith('-'))
    return /^-p\S{4}/.test(word) && runs(MYSQL) ? 'password' : undefined
  if (typeof flag !== 'string' || !flag.startsWith('-')) return undefined
  const needed = PASSWORD_FLAGS[flag]
  if (needed && runs(needed)) return 'password'
  return FLAG.test(flag) ? flag : undefined
}

/** Spreadsheets and databases give a table as a list of rows. Its titles are the first row, or stand beside the list. */
const isTitles = (list: Json | undefined): list is string[] =>
  Array.isArray(list) && list.every((title) => typeof title === 'string' && TITLE.test(title))

/** JSON in a string in JSON is common. Each further level reads the same text again, so there is a limit. */
const MOST_JSON_TEXTS = 3
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g
/** An object lists such keys first. With a space added, they keep their place. */
const INTEGER_KEY = /"(\d+)"(?=\s*:)/g

/** Rewrites the keys, strings and numbers of a JSON text, and leaves all else as it is written. Nothing if it is not JSON. */
function* rewriteJsonText(
  json: string,
  labels: Labels,
  rewrite: (text: string, label: string, opaque: boolean) => Steps<string>,
): Steps<string | undefined> {
  const places: { text: string; label: string; opaque: boolean }[] = []
  const note: Rewrite = (text, label, opaque) => {
    places.push({ text, label, opaque })
    return text
  }
  try {
    yield* rewriteValue(JSON.parse(json.replace(INTEGER_KEY, '"$1 "')), labels, note, MOST_JSON_TEXTS)
  } catch {
    return undefined
  }
  let [result, copied, count] = ['', 0, 0]
  for (const { 0: written, index } of json.matchAll(STRING_OR_NUMBER)) {
    const place = places[count++]
    const isString = written.startsWith('"')
    // A long number is read as it is written, since parsing rounds it.
    const text: string = isString ? JSON.parse(written) : written.replace(/\.0+$/, '')
    // A repeated key drops a field, and the labels would then belong to other values.
    if (!place || (isString && place.text !== text && place.text !== `${text} `)) return undefined
    const masked = yield* rewrite(text, place.label, place.opaque)
    if (masked === text) continue
    result += json.slice(copied, index) + JSON.stringify(masked)
    copied = index + written.length
  }
  return result + json.slice(copied)
}

/**
 * One walk through a value. It is a class because V8 makes a prototype and a hidden class for each generator function,
 * and nested functions would be made again for every value. That cost more than masking a small one.
 */
class Walk {
  readonly #labels: Labels
  readonly #rewrite: Rewrite
  readonly #jsonTexts: number
  #work = 0

  constructor(labels: Labels, rewrite: Rewrite, jsonTexts: number) {
    this.#labels = labels
    this.#rewrite = rewrite
    this.#jsonTexts = jsonTexts
  }

  *#rewriteText(text: string, label: string, opaque = false): Steps<string> {
    this.#work += text.length + COST_OF_STRING
    if (this.#work > STEP) {
      this.#work = 0
      yield
    }
    const result = this.#rewrite(text, label, opaque)
    return typeof result === 'string' ? result : yield* result
  }

  /** A string that holds JSON is read by its keys, so a tool gets the same masking whether or not it parses its result. */
  *#rewriteString(text: string, label: string, opaque: boolean, level: number): Steps<string> {
    const mayBeJson = level < MOST_JSON_TEXTS && /^\s*[[{]\s*["[{]/.test(text) && !this.#labels.isCue(label)
    const json =
      mayBeJson && (yield* rewriteJsonText(text, this.#labels, (...inner) => this.#rewriteString(...inner, level + 1)))
    return json || (yield* this.#rewriteText(text, label, opaque))
  }

  /** `holder` is the object that has this value as a field. `cues` are by column, if the value is a table's row. */
  *copy(value: Json, label: string, depth: number, holder?: JsonObject, cues?: readonly string[]): Steps<Json> {
    if (typeof value === 'string' || typeof value === 'number') {
      const text = yield* this.#rewriteString(`${value}`, label, false, this.#jsonTexts)
      return text === `${value}` ? value : text
    }
    if (typeof value !== 'object' || value === null) return value
    if (depth >= MAX_DEPTH)
      throw new DoorwardError('too-deep', `A value to redact is nested more than ${MAX_DEPTH} levels deep. Flatten it.`)
    if (!Array.isArray(value)) return yield* this.#copyFields(value, label, depth)
    const items: Json[] = []
    const titles = [holder?.columns, holder?.headers, value[0]].find(isTitles)
    // In a list of pairs such as `[['password', 'x'], ['role', 'y']]`, the first is no heading.
    const isPairs = titles === value[0] && titles?.length === 2 && !this.#labels.isCue(titles[1] as string)
    const columns = isPairs ? undefined : titles?.map((title) => clarify(title, titles))
    for (const [index, item] of value.entries()) {
      const flag = labelInCommand(value, index, holder?.command)
      const own = [flag, cues?.[index]].find((cue) => cue && this.#labels.isCue(cue)) ?? label
      items.push(yield* this.copy(item, own, depth + 1, undefined, item === titles ? undefined : columns))
    }
    return items
  }

  *#copyFields(object: JsonObject, outer: string, depth: number): Steps<JsonObject> {
    const keys = Object.keys(object)
    const fields: [string, Json][] = []
    let clashes = 1
    let taken: Set<string> | undefined
    for (const key of keys) {
      const masked = yield* this.#rewriteText(key, '')
      let renamed = masked
      if (masked !== key) {
        // Two keys may get one placeholder, and neither field may be lost.
        taken ??= new Set(keys)
        while (taken.has(renamed)) renamed = `${masked} (${++clashes})`
        taken.add(renamed)
      }
      const field = object[key] as Json
      const label = key === 'value' || key === 'number' ? this.#labelOfValue(object, outer) : clarify(key, keys)
      const steps = isOpaque(object, key, field)
        ? this.#rewriteText(field as string, label, true)
        : this.copy(field, label, depth + 1, object)
      fields.push([renamed, yield* steps])
    }
    return Object.fromEntries(fields)
  }

  /** In `{ name: 'DB_PASSWORD', value }` and in `{ phone: { value } }`, the key "value" itself says nothing. */
  #labelOfValue({ name, key }: JsonObject, outer: string): string {
    const named = name ?? key
    return typeof named === 'string' && !this.#labels.isCue(outer) ? named : outer
  }
}

/** A copy of the same shape with every key, string and number rewritten. A number stays one unless it changes. */
export function rewriteValue(top: Json, labels: Labels, rewrite: Rewrite, jsonTexts = 0): Steps<Json> {
  return new Walk(labels, rewrite, jsonTexts).copy(top, '', 0)
}
