// Keeps a denied file's content out of what a model reads, whichever tool reached the file.
// It masks what the denied files hold now, and withholds what a search or a diff says comes from one, which covers git's history.
import { builtin } from '../base/builtin.ts'
import { isObject, type Json, type JsonObject, MAX_DEPTH } from '../base/json.ts'
import { memoized } from '../base/lazy.ts'
import type { ValueRedactor } from '../door/parts.ts'
import { deniedFilesIn, textOfFile } from '../policy/constraints/denied-files.ts'
import { type FileSettings, folders, PATTERNS, presetSetting } from '../policy/constraints/files.ts'
import { pathBelow } from '../policy/constraints/locate.ts'
import type { Policy } from '../policy/index.ts'
import { section } from '../policy/setting.ts'
import { SettingPath } from '../policy/setting-path.ts'
import { codingFiles, SECRET_NAMES, secretFileTest } from './coding-files.ts'
import { textsToMask } from './denied-texts.ts'
import { ListingCache } from './listing-cache.ts'

const WITHHELD = '[withheld: this file is off limits]'
/** Up to this many entries, reading the folders is as quick as reading a saved list of them. */
const SMALL_PROJECT = 500
const MOST_CHARACTERS = 4 * 1024 * 1024
const PREFIX_LENGTH = 4

/** The settings of each `path` and `shell` rule that denies any file, at any depth of the tools' arguments. */
function denyingSettings(value: Json | undefined): JsonObject[] {
  if (!isObject(value)) return []
  return Object.entries(value).flatMap(([key, inner]) => {
    if ((key !== 'path' && key !== 'shell') || !isObject(inner) || !inner.root) return denyingSettings(inner)
    const { root, preset, files } = inner as JsonObject
    const { deny } = (isObject(files) ? files : inner) as JsonObject
    const denied = key === 'path' || isObject(files) ? deny : undefined
    return preset || denied ? [{ root, ...(preset && { preset }), ...(denied && { deny: denied }) } as JsonObject] : []
  })
}

class DeniedFiles {
  readonly #roots: string[]
  readonly #rules: FileSettings[]
  readonly #isSecret = secretFileTest()
  readonly #cache: ListingCache

  constructor(settings: readonly JsonObject[], file: string | undefined) {
    const fields = section({ root: folders, preset: presetSetting({ coding: codingFiles }), deny: PATTERNS.deny }, [
      'root',
    ])
    const distinct = new Map(settings.map((one) => [JSON.stringify(one), one]))
    this.#rules = [...distinct.values()].map((one) =>
      SettingPath.read(file ? { file } : {}, (at) => fields.read(one, at)),
    )
    this.#roots = [...new Set(this.#rules.flatMap(({ root }) => root))]
    // The agent may not touch the store's folder, which lies beside the policy.
    const saved = file && builtin('node:path').join(file, '../.doorward/listings.json')
    this.#cache = new ListingCache(saved, JSON.stringify([[...distinct.keys()], this.#roots, SECRET_NAMES]))
  }

  /** Asked of every file in the project, so it looks only at what can deny a file for its content. */
  readonly #isDenied = (path: string): boolean =>
    this.#rules.some(({ root, preset, deny = [] }) =>
      root.some((folder) => {
        const name = pathBelow(folder, path)
        return name !== undefined && ((preset && this.#isSecret(name)) || deny.some((matches) => matches(name)))
      }),
    )

  /** Whether a name in a tool's output is that of a denied file. */
  isNamed(name: string, mustExist: boolean): boolean {
    if (name.length > 1024 || name.includes('\0')) return false
    const paths = this.#roots.map((root) => builtin('node:path').resolve(root, name))
    const exists = (path: string): boolean => builtin('node:fs').existsSync(path)
    return paths.some((path) => this.#isDenied(path) && (!mustExist || exists(path)))
  }

  texts(): string[] {
    const { files, entries } = deniedFilesIn(this.#roots, this.#isDenied, this.#cache)
    this.#cache.finish(entries > SMALL_PROJECT)
    let size = 0
    return files.flatMap((file) => {
      const content = (size < MOST_CHARACTERS && textOfFile(file)) || ''
      size += content.length
      if (content.includes('\0')) return []
      const examples = ['example', 'sample', 'template'].map((ending) =>
        file.replace(/(?<=\.env)[^/]*$|$/, `.${ending}`),
      )
      const open = examples.filter((example) => !this.isNamed(example, false))
      return textsToMask(content, open.map((example) => textOfFile(example) ?? '').join('\n'))
    })
  }
}

/** `path:text`, `path:12:text` or `path-12-text`, perhaps after a commit. Prose has a space after its colon. */
const SEARCH_LINE = /^((?:[\w/~^-]+:)??([^\s:./]*[./][^\s:]*?)(?::\d+:|-\d+-|:(?=\S)))(?=.*\S)/
const DIFF_HEADER = /^(?:---|\+\+\+) "?(?:[a-z]\/)?([^\t"\r]+)/
// biome-ignore lint/suspicious/noControlCharactersInRegex: colours start with the escape character
const COLOUR = /\u001b\[[\d;]*[mK]/g

function withoutDeniedLines(text: string, denied: DeniedFiles): string {
  if (!text.includes(':') && !text.includes('+++ ') && !/-\d+-/.test(text)) return text
  const isDenied = memoized((name) => denied.isNamed(name, true))
  const lines = text.split('\n')
  const plain = text.includes('\u001b') ? lines.map((line) => line.replace(COLOUR, '')) : lines
  let inDeniedDiff = false
  const kept = plain.map((line, i) => {
    const startsDiff = line.startsWith('--- ') && plain[i + 1]?.startsWith('+++ ')
    if (startsDiff)
      inDeniedDiff = plain.slice(i, i + 2).some((one) => denied.isNamed(DIFF_HEADER.exec(one)?.[1] ?? '', false))
    if (startsDiff || (line.startsWith('+++ ') && plain[i - 1]?.startsWith('--- '))) return lines[i]
    inDeniedDiff &&= /^(?:[ +\\@-]|\r?$)/.test(line)
    if (inDeniedDiff && line.trim() !== '') return (/^@@.*?@@/.exec(line)?.[0] ?? line[0]) + WITHHELD
    const [, start, name] = SEARCH_LINE.exec(line.slice(0, 400)) ?? []
    return start && name && isDenied(name) ? start + WITHHELD : lines[i]
  })
  return kept.join('\n')
}

const splitsWord = (text: string, at: number): boolean => /^\w\w$/.test(text.slice(Math.max(at - 1, 0), at + 1))

/** Gives a function that masks these texts. They are looked up by their first characters, so their number costs little. */
function maskerOf(texts: readonly string[], name: (value: string) => string): (text: string) => string {
  const byPrefix = new Map<string, string[]>()
  const spellings = new Set(texts.flatMap((text) => [text, JSON.stringify(text).slice(1, -1)]))
  for (const text of [...spellings].sort((a, b) => b.length - a.length)) {
    const prefix = text.slice(0, PREFIX_LENGTH)
    byPrefix.get(prefix)?.push(text) ?? byPrefix.set(prefix, [text])
  }
  const firsts = new Set([...byPrefix.keys()].map((prefix) => prefix.charCodeAt(0)))
  return (text) => {
    let [masked, copied] = ['', 0]
    for (let at = 0; firsts.size > 0 && at + PREFIX_LENGTH <= text.length; at++) {
      if (!firsts.has(text.charCodeAt(at))) continue
      // `PORT=80` is not found in `PORT=8080`. In JSON, a line starts after the n of `\n`.
      const isWhole = ({ length }: string): boolean =>
        length >= 12 || ((!splitsWord(text, at) || text[at - 2] === '\\') && !splitsWord(text, at + length))
      const found = byPrefix
        .get(text.slice(at, at + PREFIX_LENGTH))
        ?.find((one) => text.startsWith(one, at) && isWhole(one))
      if (found === undefined) continue
      masked += text.slice(copied, at) + name(found)
      copied = at + found.length
      at = copied - 1
    }
    return masked + text.slice(copied)
  }
}

const PATH_KEY = /^(?:path|file|file_?name|file_?path)$/i
const CONTENT_KEY = /^(?:content|text|lines?|match|snippet|patch|diff)$/i

/** Nothing, if the policy denies no file. */
export function deniedFileRedactor({ written, file }: Policy): ValueRedactor | undefined {
  const settings = denyingSettings(written.tools)
  if (settings.length === 0) return undefined
  let compiled: DeniedFiles | undefined
  return (top, name) => {
    compiled ??= new DeniedFiles(settings, file)
    const denied = compiled
    const mask = maskerOf(denied.texts(), (value) => name('SECRET', value))
    const redact = (value: Json, depth: number): Json => {
      if (typeof value === 'string') return mask(withoutDeniedLines(value, denied))
      // The built-in redactor, which comes next, refuses a value that is nested more deeply.
      if (depth > MAX_DEPTH || typeof value !== 'object' || value === null) return value
      if (Array.isArray(value)) return value.map((item) => redact(item, depth + 1))
      const fields = Object.entries(value)
      const isOfDenied = fields.some(
        ([key, path]) => PATH_KEY.test(key) && typeof path === 'string' && denied.isNamed(path, false),
      )
      const field = (key: string, inner: Json): Json =>
        isOfDenied && CONTENT_KEY.test(key) && typeof inner === 'string' ? WITHHELD : redact(inner, depth + 1)
      return Object.fromEntries(fields.map(([key, inner]) => [key, field(key, inner)]))
    }
    return redact(top, 0)
  }
}
