// A host's settings file. Only Doorward's own entries change: comments, order and line endings stay.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { applyEdits, findNodeAtLocation, type JSONPath, modify, type ParseError, parse, parseTree } from 'jsonc-parser'
import { DoorwardError } from '../../base/error.ts'
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import { HOOK_COMMAND } from './host.ts'

const BOM = '\ufeff'
/** The comma after a value, past any comments. */
const COMMA = /^((?:\s|\/\/.*(?=[\r\n])|\/\*(?:[^*]|\*(?!\/))*\*\/)*),/

/** One of Doorward's hooks, and where it stands. */
export interface InstalledHook {
  readonly event: string
  readonly command: string
  readonly path: JSONPath
}

export class Settings {
  readonly file: string
  readonly #bom: string
  #text: string

  constructor(file: string) {
    const text = existsSync(file) ? readFileSync(file, 'utf8') : ''
    const unusable = (problem: string): DoorwardError =>
      new DoorwardError('bad-settings', `${file} ${problem}, and is unchanged. Fix it, then try again.`)
    if (text.includes('\ufffd')) throw unusable('is not UTF-8 text')
    this.file = file
    this.#bom = text.startsWith(BOM) ? BOM : ''
    this.#text = text.trim() ? text.slice(this.#bom.length) : '{}\n'
    const errors: ParseError[] = []
    const value = parse(this.#text, errors, { allowTrailingComma: true })
    if (errors[0]) throw unusable(`is not JSON at line ${this.#text.slice(0, errors[0].offset).split('\n').length}`)
    const hooks = isObject(value) ? (value.hooks ?? {}) : undefined
    if (!isObject(hooks)) throw unusable('must be an object, with an object under "hooks"')
  }

  /** Whether it holds just this, with no comment. */
  holdsOnly(value: JsonObject): boolean {
    return this.#text.replace(/\s/g, '') === JSON.stringify(value)
  }

  save(): void {
    writeFileSync(this.file, this.#bom + this.#text)
  }

  get value(): JsonObject {
    return parse(this.#text, [], { allowTrailingComma: true })
  }

  get entries(): InstalledHook[] {
    const find = (item: Json, path: JSONPath): InstalledHook[] => {
      if (Array.isArray(item)) return item.flatMap((one, i) => find(one, [...path, i]))
      if (!isObject(item)) return []
      const { command, hooks = null } = item as JsonObject
      if (typeof command === 'string' && HOOK_COMMAND.test(command)) return [{ event: String(path[1]), command, path }]
      const inner = find(hooks, [...path, 'hooks'])
      // A group that holds no other hook counts as part of ours, so that it is removed with it.
      return inner[0] && (hooks as Json[]).length === 1 ? [{ ...inner[0], path }] : inner
    }
    return Object.entries(this.value.hooks ?? {}).flatMap(([event, list]) => find(list, ['hooks', event]))
  }

  /** An index of -1 adds to a list. */
  set(path: JSONPath, value: Json | undefined): void {
    const indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? '  '
    const eol = this.#text.includes('\r\n') ? '\r\n' : '\n'
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol }
    this.#text = applyEdits(this.#text, modify(this.#text, path, value, { formattingOptions }))
  }

  /** Takes out Doorward's entries, and the lists that this leaves empty. */
  clear(): void {
    for (const { path } of this.entries.reverse())
      for (let at = path; at.length > 0; at = at.slice(0, -1)) {
        if (at !== path && this.#node(at)?.children?.length) break
        this.#remove(at)
      }
  }

  #node(path: JSONPath): ReturnType<typeof parseTree> {
    const tree = parseTree(this.#text)
    return tree && findNodeAtLocation(tree, path)
  }

  /** The library's own removal takes the comments on both sides too. */
  #remove(path: JSONPath): void {
    const found = this.#node(path)
    const node = found?.parent?.type === 'property' ? found.parent : found
    if (!node) return
    const head = this.#text.slice(0, node.offset)
    const tail = this.#text.slice(node.offset + node.length)
    const siblings = node.parent?.children ?? []
    const previous = siblings[siblings.indexOf(node) - 1]
    // The last item has no comma of its own, so the one before it goes.
    const cut = previous && !COMMA.test(tail) ? previous.offset + previous.length : head.length
    const kept = head.slice(0, cut) + head.slice(cut).replace(COMMA, '$1')
    // The item's indent is removed too, and so is its line if nothing else stood on it.
    const unindented = kept.replace(/^[ \t]*$(?![\s\S])/m, '')
    const endsLine = /^,?[ \t]*\r?\n/.test(tail)
    this.#text = (endsLine ? unindented.replace(/\r?\n$/, '') : unindented) + tail.replace(COMMA, '$1')
  }
}
